"""An evening's games, from the keys to the work and its figures: what `night` does."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from ..config.choices.catalog import Choice
from ..config.table_plans import TablePlan, plan_table
from ..derived.night import BREAK, CERTAIN, Crowd, Played, Terms, night_figures, prize_money
from ..engines.exact import why_not_exact
from ..engines.night import Jackpot, break_even, jackpot_chance, share_of_winners
from ..engines.tasks import Errand, Figures
from ..engines.within import Estimate, first_games
from ..formats.amounts import Amount
from ..formats.patterns import stages_of
from ..formats.programmes import MAX_PLAYERS, Item, parse_head_counts, parse_items
from ..formats.values import blaming
from ..plan.money_keys import PAUSE_OF_A_NIGHT, SECONDS_A_CALL, USUAL_PLAYERS
from ..plan.outcome import Answer
from ..plan.plan import MAX_POINTS, Point
from ..rules import Game, Impossible, InputError, Question, Scenario
from ..runner.effort import game_effort
from ..views.money import written
from .books import deal_books
from .tables import Found, Prepared, Recipe, prepare_work, some_shapes

USUAL_NIGHTS = 5000
_FEWEST_GAMES = 200  # for a game among one of the crowds
_CARD_GAMES_FOR_A_PLAYER = 12  # for each night that is asked for; every card is some player's
_NO_WINNERS = Question(max_winners=2)  # a prize costs the same however many share it
_DEFAULTS = {"players": USUAL_PLAYERS, "cards_each": 1, "price": 0, "costs": 0}
_PACE = {"seconds": SECONDS_A_CALL, "pause": PAUSE_OF_A_NIGHT}


def prepare(
    overrides: Sequence[str],
    keys: Mapping[str, Any],
    config_dir: Path | None = None,
    config_name: str = "config",
    defaults: Mapping[str, Any] | None = None,
) -> Prepared:
    defaults = {**_DEFAULTS, **_PACE, "games": USUAL_NIGHTS, **(defaults or {})}
    planned = plan_table("night", overrides, keys, config_dir, config_name, defaults)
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

    prepared = prepare_work(planned, recipe_for, ("games", "cards", "pattern"))
    return _with_books(prepared, planned) if planned.plan.config.get("books") else prepared


def _with_books(prepared: Prepared, planned: TablePlan) -> Prepared:
    plan, (point, *others) = prepared.plan, planned.plan.points
    if others:
        raise InputError("books are for one night", "give each key one value")
    night = _Night(planned, point, _items(planned.table(point, "programme")), {})
    cards_each = int(point.labels["cards_each"])
    books = deal_books(night.games, plan.config["books"], cards_each, point.seed, point.card_ids)
    if plan.settings.output:
        books.check_nothing_is_lost(plan.settings.output)
    if not point.seed:
        warning = "seed=0 gives the same books and calls every night; add seed=new for others"
        plan = replace(plan, warnings=(*plan.warnings, warning))
    return prepared._replace(plan=plan, write_more=books.save)


def _items(programme: Choice) -> list[Item]:
    table = programme.document
    stages = [len(stages_of(each.document)) if each else 0 for each in table["patterns"]]
    with blaming(str(programme)):
        return parse_items(table["records"], stages, table["commas"])


def _crowds(attendance: Choice | int) -> dict[int, float]:
    """The chance of each number of players."""
    if not isinstance(attendance, Choice):
        return {attendance: 1}
    with blaming(str(attendance)):
        counts = parse_head_counts(attendance.document["records"])
    return {players: nights / len(counts) for players, nights in Counter(counts).items()}


@dataclass(frozen=True)
class _Needs:
    """The work for one game among one crowd. What has no errand is exact, or is not needed."""

    length: Point
    jackpot: Errand | None
    player: Errand | None


class _Night:
    def __init__(
        self, planned: TablePlan, point: Point, items: Sequence[Item], crowds: Mapping[int, float]
    ) -> None:
        self._planned, self._point, self._items, self._crowds = planned, point, items, crowds
        self._programme = planned.table(point, "programme")
        self._cards_each, self._exact = int(point.labels["cards_each"]), planned.plan.settings.exact
        self._terms = Terms(*(float(point.labels[name]) for name in Terms._fields))
        self.games = {row: self._game(row, 1) for row, item in enumerate(items) if item.prizes}

    def _game(self, row: int, players: int, games: int = 0) -> Game:
        keys = {"cards": players * self._cards_each, "games": games}
        game = self._planned.game_of_row(self._point, self._programme, row, **keys).game
        if not game.winnable:
            place = f"{self._programme}: {self._items[row].place}"
            raise Impossible(f"{place}: the balls that are called cannot complete its pattern")
        return game

    def recipe(self) -> Recipe:
        needs = {
            (players, row): self._needs(row, players, chance)
            for players, chance in self._crowds.items()
            for row in self.games
            if players
        }
        errands = [self._break_even()]
        errands += [each for own in needs.values() for each in (own.jackpot, own.player) if each]

        def figures(found: Found) -> dict[str, Any]:
            results = dict(zip(errands, found.errands, strict=True))
            lengths: dict[Scenario | None, np.ndarray] = {}
            played = {
                (players, row): _played(own, self._items[row], answer, results, lengths)
                for ((players, row), own), answer in zip(needs.items(), found.answers, strict=True)
            }
            rows = range(len(self._items))
            crowds = [
                Crowd(
                    players, chance, [played.get((players, row), BREAK) for row in rows if players]
                )
                for players, chance in self._crowds.items()
            ]
            players, error = found.errands[0]["figure"]
            night = night_figures(self._items, crowds, self._terms)
            return night | {"break_even_players": players, "stderr_break_even_players": error}

        return Recipe(figures, self._texts(), errands, [own.length for own in needs.values()])

    def _needs(self, row: int, players: int, chance: float) -> _Needs:
        item, game, seed = self._items[row], self.games[row], self._point.seed
        cards, nights = players * self._cards_each, self._point.games
        is_exact = self._exact and not why_not_exact(game, cards)
        # As many games as those nights would hold, since a game that comes twice shares its error.
        repeats = sum(other.digest == game.digest for other in self.games.values())
        games = max(ceil(nights * repeats * chance), min(nights, _FEWEST_GAMES))
        self._game(row, players, 0 if is_exact else games)  # which refuses too many cards
        if not (is_exact or nights):
            why = why_not_exact(game, cards) or "exact=false"
            raise InputError(f"{self._programme}: {item.place}: {why}", "drop games=0")
        scenario, limits = Scenario(game, cards, _NO_WINNERS), _limits(item, game)
        effort = game_effort(scenario, "numpy")

        jackpot = player = None
        if item.within and not is_exact:
            arguments = scenario, item.within, seed, games
            jackpot = Errand(jackpot_chance, arguments, min(games, first_games(cards)) * effort)
        if is_exact and not any(limits[:-1]):
            within = (limits[-1],) if limits[-1] < game.calls else ()
            question = replace(_NO_WINNERS, my_cards=self._cards_each, within=within)
            scenario = Scenario(game, cards, question)
        elif nights:
            some = max(
                ceil(_CARD_GAMES_FOR_A_PLAYER * nights / cards), min(nights, _FEWEST_GAMES // 2)
            )
            some = min(some, games)
            player = Errand(
                share_of_winners, (scenario, self._cards_each, limits, seed, some), some * effort
            )
        labels = {**self._point.labels, "cards": cards}
        length = Point(labels, scenario, "", 0 if is_exact else games, seed, played=scenario)
        return _Needs(length, jackpot, player)

    def _break_even(self) -> Errand:
        """Every prize is an amount plus so much for each player, so two crowds tell both parts."""
        price, jackpots = self._terms.price, []
        margin, fixed = price, self._terms.costs
        for row, game in self.games.items():
            item = self._items[row]
            least, extra = prize_money(item, takings=0)
            least_with_one, extra_with_one = prize_money(item, takings=price)
            margin, fixed = margin - (least_with_one - least), fixed + least
            if item.within:
                jackpots.append(Jackpot(game, item.within, extra, extra_with_one - extra))
        deck = next(iter(self.games.values())).deck
        most = MAX_PLAYERS if deck is None else len(deck) // self._cards_each
        how = self._exact, self._point.seed, min(self._point.games, 2000)
        arguments = margin, fixed, tuple(jackpots), self._cards_each, most, how
        return Errand(break_even, arguments, effort=0.15 * len(jackpots) + 1e-4)

    def _texts(self) -> dict[str, list[str]]:
        patterns, numbers = self._programme.document["patterns"], list(self.games)
        return {
            "game_name": [
                item.name or (f"Game {numbers.index(row) + 1}" if item.prizes else "Break")
                for row, item in enumerate(self._items)
            ],
            "game_pattern": [pattern.label if pattern else "" for pattern in patterns],
            "game_prize": [_in_words(item, self._planned.currency) for item in self._items],
            "game_shapes": [
                "\n\n\n".join(map(some_shapes, self.games[row].goals)) if item.prizes else ""
                for row, item in enumerate(self._items)
            ],
        }


def _limits(item: Item, game: Game) -> tuple[int, ...]:
    """The call by which each stage must be won to count as a win; 0 if it has no prize."""
    has_prizes = any(prize.value for prize in item.prizes)
    limits = [game.calls if prize.value or not has_prizes else 0 for prize in item.prizes]
    if item.within and not item.consolation.value:
        limits[-1] = min(limits[-1], item.within)
    return tuple(limits)


def _played(
    needs: _Needs,
    item: Item,
    answer: Answer,
    results: Mapping[Errand, Figures],
    lengths: dict[Scenario | None, np.ndarray],
) -> Played:
    """`lengths` lets the items that are the same game share one array."""
    odds, tally, scenario = answer.odds, answer.tally, needs.length.scenario
    assert scenario is not None
    if odds:
        pmf, error = odds.pmf, 0.0
    else:
        assert tally is not None
        pmf = tally["histogram"] / tally.games
        error = max((tally.variance / tally.games) ** 0.5, 1 / tally.games)
    in_time, player_wins = CERTAIN, Estimate()
    if needs.jackpot:
        in_time = Estimate(*results[needs.jackpot]["figure"])
    elif odds and item.within:
        in_time = Estimate(odds.cdf[item.within - 1], 0)
    if needs.player:
        player_wins = Estimate(*results[needs.player]["figure"])
    elif odds and odds.p_my_win_within is not None:
        (limit,) = scenario.question.within
        player_wins = Estimate(odds.p_my_win_within[limit - 1], 0)
    elif odds:
        player_wins = Estimate(odds.p_my_win, 0)
    pmf = lengths.setdefault(replace(scenario, question=Question()), np.array([0, *pmf]))
    return Played(pmf, error, in_time, player_wins)


def _in_words(item: Item, currency: str) -> str:
    def one(amount: Amount) -> str:
        return f"{100 * amount.value:g}%" if amount.is_share else written(amount.value, currency)

    prizes = " + ".join(map(one, item.prizes)) if any(each.value for each in item.prizes) else ""
    if not item.within:
        return prizes
    otherwise = f", or else {one(item.consolation)}" if item.consolation.value else ""
    return f"{prizes} within {item.within} calls{otherwise}".strip()
