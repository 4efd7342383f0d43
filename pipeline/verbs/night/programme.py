"""A programme's rows as the games of one night, each with its own rules, and in words."""

from dataclasses import dataclass
from typing import Any

from ...config.choices.catalog import RANDOM_DECK, STRIPS, Choice
from ...formats.patterns import stages_of
from ...formats.programmes import Item, parse_items
from ...formats.values import blaming
from ...formats.variants import is_ticket
from ...plan.plan import Point
from ...rules import Game, Impossible, Scenario
from ...support.terminal import counted
from ...views.money import prize_in_words, prizes_in_words, written
from ...views.vocabulary import spoken_choice, spoken_pattern
from ..common.tables import TablePlan, some_shapes


def items_of(programme: Choice) -> list[Item]:
    table = programme.rows
    stages = [len(stages_of(each.document)) if each else 0 for each in table.patterns]
    with blaming(str(programme)):
        return parse_items(table.records, stages, table.may_have_decimal_commas)


@dataclass(frozen=True)
class GameOfRow:
    """One game, with the night's keys wherever its row is blank."""

    game: Game
    cards_each: int
    rules: dict[str, Any]  # as a set's record has them
    card_ids: tuple[str, ...]  # of a deck that is a file


class Programme:
    """The programme of one of the user's points. `games` go by their rows."""

    def __init__(self, planned: TablePlan, point: Point, items: list[Item]) -> None:
        self.planned, self.point, self.items = planned, point, items
        self.table = planned.table(point, "programme")
        self._keys = self._keys_of_rows()
        self.games = {row: self._game(row) for row, item in enumerate(items) if item.is_a_game}
        self.price = float(point.labels["price"]) + sum(item.price for item in items)
        deck = planned.table(point, "deck")
        if deck.copy and all(each.game.deck is None for each in self.games.values()):
            fault = f"{deck}: no game of the programme is played on its kind of card"
            raise Impossible(fault, "drop deck=")

    def _keys_of_rows(self) -> list[dict[str, Any]]:
        """In a night that has tickets, `deck=strips` is meant for those alone."""
        grid, deck = (self.planned.table(self.point, key) for key in ("variant", "deck"))
        rows = self.table.rows.choices
        on_tickets = [bool(own) and is_ticket(own.get("variant", grid).document) for own in rows]
        only_tickets_have_strips = deck is STRIPS and any(on_tickets)
        found: list[dict[str, Any]] = [{} for _ in rows]
        for keys, item, is_on_tickets in zip(found, self.items, on_tickets, strict=True):
            if only_tickets_have_strips and not is_on_tickets:
                keys["deck"] = RANDOM_DECK
            if item.free_space is not None:
                keys["free_space"] = item.free_space
        return found

    def scenario(self, row: int, cards: int, games: int) -> Scenario:
        keys = self._keys[row] | {"cards": cards, "games": games}
        return self.planned.game_of_row(self.point, self.table, row, **keys)

    def _game(self, row: int) -> GameOfRow:
        item, keys = self.items[row], self._keys[row] | {"cards": 1, "games": 0}
        point = self.planned.point_of_row(self.point, self.table, row, **keys)
        assert point.scenario is not None
        if not point.scenario.game.winnable:
            with blaming(str(self.table)), blaming(item.place, "pattern"):
                raise Impossible("the balls that are called cannot complete its pattern")
        cards_each = item.cards_each or int(self.point.labels["cards_each"])
        rules = self.planned.maker.rules_of(point)
        return GameOfRow(point.scenario.game, cards_each, rules, point.card_ids)

    def texts(self) -> dict[str, list[Any]]:
        """The variables that describe each row."""
        numbers = {row: number for number, row in enumerate(self.games, 1)}
        rows = [
            self._texts_of_game(row, numbers[row]) if row in numbers else {"game_name": "Break"}
            for row in range(len(self.items))
        ]
        for item, row in zip(self.items, rows, strict=True):
            row["game_name"] = item.name or row["game_name"]
        names = rows[next(iter(self.games))]
        texts = {name: [row.get(name, "") for row in rows] for name in names}
        return texts | {"game_price": [item.price for item in self.items]}

    def _texts_of_game(self, row: int, number: int) -> dict[str, str]:
        item, game, pattern = self.items[row], self.games[row].game, self.table.rows.patterns[row]
        gifts = (each.words for each in (*item.prizes.stages, *item.prizes.later))
        return {
            "game_name": f"Game {number}",
            "game_pattern": pattern.label,
            "game_goal": spoken_pattern(
                pattern.label, bool(game.variant.ticket and not pattern.copy)
            ),
            "game_variant": self.games[row].rules["variant"]["name"],
            "game_rules": ", ".join(self._own_rules(row)),
            "game_prize": prizes_in_words(item.prizes, self.planned.currency),
            "game_rollover": " and ".join(self._rollover(item)),
            "game_gifts": ", ".join(filter(None, gifts)),
            "game_shapes": "\n\n\n".join(map(some_shapes, game.goals)),
        }

    def _own_rules(self, row: int) -> list[str]:
        """Where any game has its own grid, every game says which it is played on."""
        item, own, choices = self.items[row], self.games[row], self.table.rows.choices
        said = []
        if is_mixed := any("variant" in each for each in choices):
            said.append(
                spoken_choice(own.rules["variant"]["name"]) + " in strips" * own.game.strips
            )
        if item.cards_each:
            card = "ticket" if own.game.variant.ticket else "card"
            said.append(f"{counted(item.cards_each, card)} each")
        if "calling" in choices[row]:
            said.append(f"{spoken_choice(choices[row]['calling'].label)} calling")
        is_said = item.free_space is not None or (is_mixed and not own.game.free_space)
        if is_said and own.game.variant.centre is not None and not own.game.variant.ticket:
            said.append("free centre" if own.game.free_space else "no free centre")
        if item.price:
            said.append(f"{written(item.price, self.planned.currency)} extra")
        return said

    def _rollover(self, item: Item) -> list[str]:
        limits = "limits rise" if len(item.prizes.limits) > 1 else "limit rises"
        said = [f"its {limits} by {counted(item.rises, 'call')}"] if item.rises else []
        if item.adds.is_something:
            said.append(f"{prize_in_words(item.adds, self.planned.currency)} joins that prize")
        return said
