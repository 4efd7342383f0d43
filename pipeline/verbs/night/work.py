"""An evening's games, from the keys to the work and its figures: what `night` does."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from math import ceil
from typing import Any

import numpy as np

from ...config.choices.catalog import Choice
from ...config.points.maker import MAX_SIMULATED_CARDS
from ...config.read.layers import Assignments
from ...config.read.resolve import Resolver
from ...engines.break_even import Accounts, Jackpot, Method, break_even
from ...engines.exact import why_not_exact
from ...engines.tasks import Errand
from ...formats.amounts import Amount
from ...formats.patterns import stages_of
from ...formats.programmes import Item, parse_head_counts, parse_items
from ...formats.set_record import GameOfANight
from ...formats.values import blaming
from ...plan.plan import MAX_POINTS, Point
from ...rules import Impossible, InputError, Scenario
from ...views.money import written
from ..common.recipes import Found, Recipe, prepare_recipes
from ..common.tables import TablePlan, plan_table, some_shapes
from ..verb import Prepared
from .books import deal_books, set_defaults_of_books
from .dataset import VARIABLES
from .figures import BREAK, Crowd, Terms, largest_crowd, night_figures, prize_money
from .games import GameWork, has_early_prizes, is_a_prize

_FEWEST_GAMES = 200  # for a game among one of the crowds
_GAMES_TO_BREAK_EVEN = 2000  # for a jackpot's chance at each crowd that is tried


def prepare(resolver: Resolver) -> Prepared:
    set_defaults_of_books(resolver)
    planned, recipe_for = plan_nights(resolver)
    has_books = planned.plan.config.get("books")
    if has_books and not planned.table(planned.plan.points[0], "deck").is_stored:
        planned.maker.check_ids()  # but a stored night prints as it did before
    attrs = {"currency": planned.currency} | ({"secret": "seed"} if has_books else {})
    prepared = prepare_recipes(planned.plan, recipe_for, VARIABLES, (), **attrs)
    return _with_books(prepared, planned) if has_books else prepared


def plan_nights(resolver: Resolver) -> tuple[TablePlan, Callable[[Point], Recipe]]:
    """The nights that the user asked for, and what gives the work for any one night."""
    _choose_one_crowd(resolver.assignments)
    planned = plan_table(resolver, "programme")
    items_of, crowds_of = cache(_items), cache(_crowds)
    games = 0

    def recipe_for(point: Point) -> Recipe:
        nonlocal games
        items = items_of(planned.table(point, "programme"))
        is_random = "attendance" in point.labels
        crowds = crowds_of(
            planned.table(point, "attendance") if is_random else point.labels["players"]
        )
        if (games := games + len(items) * len(crowds)) > 5 * MAX_POINTS:
            raise InputError(
                f"the games of all the crowds are past the limit of {5 * MAX_POINTS:,}",
                "take fewer values at a time",
            )
        return _Night(planned, point, items, crowds).recipe()

    return planned, recipe_for


def _choose_one_crowd(given: Assignments) -> None:
    """Of `players` and `attendance`, the one that was set later says how many come."""
    if "attendance" in given:
        if given["attendance"].layer == given["players"].layer:
            raise InputError("players and attendance both say how many come", "keep one")
        del given[min("attendance", "players", key=lambda key: given[key].layer)]


def _with_books(prepared: Prepared, planned: TablePlan) -> Prepared:
    plan, (point, *others) = prepared.plan, planned.plan.points
    if others:
        raise InputError("books are for one night", "give each key one value")
    items = _items(planned.table(point, "programme"))
    games = _Night(planned, point, items, {}).games
    played_for = {
        row: _played_for(number, items[row], planned.currency)
        for number, row in enumerate(games, 1)
    }
    books = deal_books(planned, games, played_for)
    warnings = list(plan.warnings)
    if plan.config["books"] < (players := int(point.labels.get("players", 0))):
        warnings.append(f"the times are for {players:,} players, who need more books than these")
    return prepared._replace(plan=replace(plan, warnings=tuple(warnings)), write_first=books.save)


def _played_for(number: int, item: Item, currency: str) -> GameOfANight:
    *prizes, consolation = (
        _in_words(Item(item.place, "", (amount,)), currency)
        for amount in (*item.prizes, item.consolation)
    )
    return GameOfANight(number, item.name, tuple(prizes), item.within, consolation)


def _items(programme: Choice) -> list[Item]:
    table = programme.rows
    stages = [len(stages_of(each.document)) if each else 0 for each in table.patterns]
    with blaming(str(programme)):
        return parse_items(table.records, stages, table.may_have_decimal_commas)


def _crowds(attendance: Choice | int) -> dict[int, float]:
    """The chance of each number of players."""
    if not isinstance(attendance, Choice):
        return {attendance: 1}
    with blaming(str(attendance)):
        counts = parse_head_counts(attendance.rows.records)
    return {players: nights / len(counts) for players, nights in Counter(counts).items()}


class _Night:
    def __init__(
        self, planned: TablePlan, point: Point, items: Sequence[Item], crowds: Mapping[int, float]
    ) -> None:
        self._planned, self._point, self._items, self._crowds = planned, point, items, crowds
        self._programme = planned.table(point, "programme")
        self._cards_each, self._exact = int(point.labels["cards_each"]), planned.plan.settings.exact
        self._terms = Terms(*(float(point.labels[name]) for name in Terms._fields))
        self.games = {
            row: self._scenario(row, 1).game for row, item in enumerate(items) if item.prizes
        }

    def _scenario(self, row: int, players: int, games: int = 0) -> Scenario:
        keys = {"cards": players * self._cards_each, "games": games}
        scenario = self._planned.game_of_row(self._point, self._programme, row, **keys)
        if not scenario.game.winnable:
            with blaming(str(self._programme)), blaming(self._items[row].place, "pattern"):
                raise Impossible("the balls that are called cannot complete its pattern")
        return scenario

    def recipe(self) -> Recipe:
        work = {
            (players, row): self._work(row, players, chance)
            for players, chance in self._crowds.items()
            for row in self.games
            if players
        }
        errands = [self._break_even()]
        errands += [each for own in work.values() for each in own.errands]

        def figures(found: Found) -> dict[str, Any]:
            results = dict(zip(errands, found.errands, strict=True))
            lengths: dict[Scenario, np.ndarray] = {}
            played = {
                place: own.played(answer, results, lengths)
                for (place, own), answer in zip(work.items(), found.answers, strict=True)
            }
            rows = range(len(self._items))
            crowds = [
                Crowd(
                    players, chance, [played.get((players, row), BREAK) for row in rows if players]
                )
                for players, chance in self._crowds.items()
            ]
            night = night_figures(self._items, crowds, self._terms)
            for name, (players, error) in found.errands[0].items():
                night |= {name: players, f"stderr_{name}": error}
            return night

        return Recipe(figures, self._texts(), errands, [own.length for own in work.values()])

    def _work(self, row: int, players: int, chance: float) -> GameWork:
        item, game, nights = self._items[row], self.games[row], self._point.games
        cards = players * self._cards_each
        why_not = why_not_exact(game, cards) if self._exact else "exact=false"
        if why_not and not nights:
            with blaming(str(self._programme)), blaming(item.place):
                raise InputError(why_not, "drop games=0")
        if game.deck is not None and cards > len(game.deck):
            raise Impossible(
                f"{players:,} players need {cards:,} cards, and the deck has {len(game.deck):,}",
                "lower players or cards_each",
            )
        # Even an exact game is simulated for a player's chance, if it has several prizes.
        is_simulated = why_not or (nights and has_early_prizes(item))
        if is_simulated and cards > MAX_SIMULATED_CARDS:
            raise InputError(
                f"{self._programme}: {item.place} is simulated, and {players:,} players with "
                f"{self._cards_each:,} cards each are past the limit of {MAX_SIMULATED_CARDS:,} "
                "cards for that",
                "lower players or cards_each"
                + ("" if why_not else ", or add games=0 for the exact figures alone"),
            )
        # As many games as those nights would hold, since a game that comes twice shares its error.
        repeats = sum(other.digest == game.digest for other in self.games.values())
        games = max(ceil(nights * repeats * chance), min(nights, _FEWEST_GAMES))
        scenario = self._scenario(row, players, games if why_not else 0)
        return GameWork(self._point, item, scenario, not why_not, games)

    def _break_even(self) -> Errand:
        """Every prize is an amount plus so much for each player, so two crowds tell both parts."""
        price = self._terms.price
        jackpots: dict[tuple[str, int], Jackpot] = {}
        margin, fixed = price, self._terms.costs
        for row, game in self.games.items():
            item = self._items[row]
            least, extra = prize_money(item, takings=0)
            least_with_one, extra_with_one = prize_money(item, takings=price)
            margin, fixed = margin - (least_with_one - least), fixed + least
            if item.within:
                # Jackpots of the same game and limit share one chance, and so its error.
                key = game.digest, item.within
                same = jackpots.get(key, Jackpot(game, item.within, 0, 0))
                jackpots[key] = same._replace(
                    amount=same.amount + extra,
                    for_each_player=same.for_each_player + extra_with_one - extra,
                )
        deck = next(iter(self.games.values())).deck
        most = largest_crowd(self._cards_each) if deck is None else len(deck) // self._cards_each
        # With games=0 this night is exact, but one with another crowd may not be.
        games = min(self._point.games or _GAMES_TO_BREAK_EVEN, _GAMES_TO_BREAK_EVEN)
        accounts = Accounts(margin, fixed, tuple(jackpots.values()), self._cards_each)
        arguments = accounts, most, Method(self._exact, self._point.seed, games)
        return Errand(break_even, arguments, effort=0.15 * len(jackpots) + 1e-4)

    def _texts(self) -> dict[str, list[str]]:
        patterns, numbers = self._programme.rows.patterns, list(self.games)
        return {
            "game_name": [
                item.name or (f"Game {numbers.index(row) + 1}" if item.prizes else "Break")
                for row, item in enumerate(self._items)
            ],
            "game_pattern": [pattern.label if pattern else "" for pattern in patterns],
            "game_prize": [_in_words(item, self._planned.currency) for item in self._items],
            "game_gifts": [
                ", ".join(each.words for each in (*item.prizes, item.consolation) if each.words)
                for item in self._items
            ],
            "game_shapes": [
                "\n\n\n".join(map(some_shapes, self.games[row].goals)) if item.prizes else ""
                for row, item in enumerate(self._items)
            ],
        }


def _in_words(item: Item, currency: str) -> str:
    def one(amount: Amount) -> str:
        if amount.words:
            return amount.words
        return f"{100 * amount.value:g}%" if amount.is_share else written(amount.value, currency)

    shown = item.prizes if any(map(is_a_prize, item.prizes[:-1])) else item.prizes[-1:]
    prizes = " + ".join(map(one, shown)) if any(map(is_a_prize, shown)) else ""
    if not item.within:
        return prizes
    otherwise = f", or else {one(item.consolation)}" if is_a_prize(item.consolation) else ""
    return f"{prizes} within {item.within} calls{otherwise}".strip()
