"""An evening's games, from the keys to the work and its figures: what `night` does."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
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
from ...formats.head_counts import Turnout, parse_head_counts
from ...formats.programmes import MAX_PLAYERS
from ...formats.values import blaming
from ...plan.plan import MAX_POINTS, Point
from ...rules import Impossible, InputError, Scenario
from ..common.recipes import Found, Recipe, prepare_recipes
from ..common.tables import TablePlan, plan_table
from ..verb import Prepared
from .books import deal_books, set_defaults_of_books
from .dataset import OF_A_SEASON, VARIABLES
from .figures import BREAK, Crowd, Played, Terms, night_figures, prize_money
from .games import GameWork, has_early_prizes
from .programme import Programme, items_of
from .season import season_figures

_FEWEST_GAMES = 200  # for a game among one of the crowds
_GAMES_TO_BREAK_EVEN = 2000  # for a jackpot's chance at each crowd that is tried
_MOST_CARDS_TO_BREAK_EVEN = 10**6  # since a jackpot among so many may have to be simulated
_MOST_NIGHTS_IN_ALL = 50_000  # in the seasons of all the points


def prepare(resolver: Resolver) -> Prepared:
    set_defaults_of_books(resolver)
    planned, recipe_for = plan_nights(resolver)
    has_books = planned.plan.config.get("books")
    if has_books and not planned.table(planned.plan.points[0], "deck").is_stored:
        planned.maker.check_ids()  # but a stored night prints as it did before
    attrs = {"currency": planned.currency} | ({"secret": "seed"} if has_books else {})
    is_a_season = any("nights" in point.labels for point in planned.plan.points)
    variables = VARIABLES | (OF_A_SEASON if is_a_season else {})
    prepared = prepare_recipes(planned.plan, recipe_for, variables, (), **attrs)
    return _with_books(prepared, planned) if has_books else prepared


def plan_nights(resolver: Resolver) -> tuple[TablePlan, Callable[[Point], Recipe]]:
    """The nights that the user asked for, and what gives the work for any one night."""
    _choose_one_crowd(resolver.assignments)
    planned = plan_table(resolver, "programme")
    nights = sum(int(point.labels.get("nights", 0)) for point in planned.plan.points)
    if nights > _MOST_NIGHTS_IN_ALL:
        fault = (
            f"the seasons have {nights:,} nights in all, and the limit is {_MOST_NIGHTS_IN_ALL:,}"
        )
        raise InputError(fault, "take fewer values at a time")
    cached_items, cached_crowds = cache(items_of), cache(_crowds)
    prices = {point.labels["price"] for point in planned.plan.points}
    games = 0

    def recipe_for(point: Point) -> Recipe:
        nonlocal games
        items = cached_items(planned.table(point, "programme"))
        is_random = "attendance" in point.labels
        crowds = cached_crowds(
            planned.table(point, "attendance") if is_random else point.labels["players"]
        )
        if len(prices) > 1 and any(each.takings for each in crowds):
            raise price_changes_nothing(planned.table(point, "attendance"))
        if (games := games + len(items) * len(crowds)) > 5 * MAX_POINTS:
            raise InputError(
                f"the games of all the crowds are past the limit of {5 * MAX_POINTS:,}",
                "take fewer values at a time",
            )
        return _Night(Programme(planned, point, items), crowds).recipe()

    return planned, recipe_for


def price_changes_nothing(attendance: Choice) -> InputError:
    """For a sweep of prices, or a search for one, among past nights that have their takings."""
    fault = f"{attendance} has each night's takings, so no price would change them"
    return InputError(fault, "head that column note to pass it over")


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
    books = deal_books(Programme(planned, point, items_of(planned.table(point, "programme"))))
    warnings = list(plan.warnings)
    if plan.config["books"] < (players := int(point.labels.get("players", 0))):
        warnings.append(f"the times are for {players:,} players, who need more books than these")
    return prepared._replace(plan=replace(plan, warnings=tuple(warnings)), write_first=books.save)


def _crowds(attendance: Choice | int) -> dict[Turnout, float]:
    """The chance of each."""
    if not isinstance(attendance, Choice):
        return {Turnout(attendance): 1}
    with blaming(str(attendance)):
        past = parse_head_counts(attendance.rows.records, attendance.rows.may_have_decimal_commas)
    return {crowd: nights / len(past) for crowd, nights in Counter(past).items()}


class _Night:
    def __init__(self, programme: Programme, crowds: Mapping[Turnout, float]) -> None:
        self._programme, self._crowds = programme, crowds
        self._point, self._items, self._games = programme.point, programme.items, programme.games
        self._exact = programme.planned.plan.settings.exact
        self._terms = Terms(*(float(self._point.labels[name]) for name in Terms._fields))

    def _cards(self, crowd: Turnout, row: int) -> int:
        """A past night's own count of cards is not for a game that has its own `cards_each`."""
        if crowd.cards is None or self._items[row].cards_each:
            return crowd.players * self._games[row].cards_each
        return crowd.cards

    def _takings(self, crowd: Turnout) -> float:
        if crowd.takings is None:
            return crowd.players * self._programme.price
        return crowd.takings + crowd.players * sum(item.price for item in self._items)

    def recipe(self) -> Recipe:
        places = [(crowd, row) for crowd in self._crowds if crowd.players for row in self._games]
        # How often a night has each game among so many cards. Those that are alike share the work.
        per_night: dict[tuple[str, int], float] = defaultdict(float)
        for crowd, row in places:
            per_night[self._games[row].game.digest, self._cards(crowd, row)] += self._crowds[crowd]
        work = {}
        for crowd, row in places:
            if (row, cards := self._cards(crowd, row)) not in work:
                often = per_night[self._games[row].game.digest, cards]
                work[row, cards] = self._work(row, crowd.players, cards, often)
        search, largest_crowd = self._break_even()
        errands = [search, *(each for own in work.values() for each in own.errands)]

        def figures(found: Found) -> dict[str, Any]:
            results = dict(zip(errands, found.errands, strict=True))
            lengths: dict[Scenario, np.ndarray] = {}
            played = {
                place: own.played(answer, results, lengths)
                for (place, own), answer in zip(work.items(), found.answers, strict=True)
            }
            crowds = [self._crowd(crowd, played) for crowd in self._crowds]
            night = night_figures(self._items, crowds, self._terms)
            for name, (players, error) in found.errands[0].items():
                night |= {name: players, f"stderr_{name}": error}
            return night | self._season(crowds, night)

        texts = self._programme.texts() | {"largest_crowd": largest_crowd}
        return Recipe(figures, texts, errands, [own.length for own in work.values()])

    def _crowd(self, crowd: Turnout, played: Mapping[tuple[int, int], Played]) -> Crowd:
        empty = Crowd(crowd.players, self._crowds[crowd], self._takings(crowd))
        if not crowd.players:
            return empty
        games, my_part = [BREAK] * len(self._items), [0.0] * len(self._items)
        for row, own in self._games.items():
            cards = self._cards(crowd, row)
            games[row], my_part[row] = played[row, cards], min(own.cards_each / cards, 1)
        pays = [prize_money(item, empty.takings) for item in self._items]
        return empty._replace(games=games, pays=pays, my_part=my_part)

    def _season(self, crowds: list[Crowd], night: Mapping[str, Any]) -> dict[str, Any]:
        point = self._point
        if not (nights := int(point.labels.get("nights", 0))):
            return {}
        season = season_figures(
            self._items, crowds, self._terms.costs, nights, point.games, point.seed
        )
        if nights == 1:  # then the chance of a loss need not be drawn
            season["p_season_loss"] = night["p_loss"]
            season["stderr_p_season_loss"] = night["stderr_p_loss"]
        return season

    def _work(self, row: int, players: int, cards: int, per_night: float) -> GameWork:
        item, own, nights = self._items[row], self._games[row], self._point.games
        game, table = own.game, self._programme.table
        why_not = why_not_exact(game, cards) if self._exact else "exact=false"
        if why_not and not nights:
            with blaming(str(table)), blaming(item.place):
                raise InputError(why_not, "drop games=0")
        if game.deck is not None and cards > len(game.deck):
            raise Impossible(
                f"{players:,} players need {cards:,} cards, and the deck has {len(game.deck):,}",
                "lower players or cards_each",
            )
        # Even an exact game is simulated for a player's chance, if it has several prizes.
        is_simulated = why_not or (nights and has_early_prizes(item.prizes))
        if is_simulated and cards > MAX_SIMULATED_CARDS:
            raise InputError(
                f"{table}: {item.place} is simulated, and the {cards:,} cards of {players:,} "
                f"players are past the limit of {MAX_SIMULATED_CARDS:,} cards for that",
                "lower players or cards_each"
                + ("" if why_not else ", or add games=0 for the exact figures alone"),
            )
        # As many games as those nights would hold, since a game that comes twice shares its error.
        games = max(ceil(round(nights * per_night, 6)), min(nights, _FEWEST_GAMES))
        scenario = self._programme.scenario(row, cards, games if why_not else 0)
        mine = min(own.cards_each, cards)
        return GameWork(self._point, item.prizes, scenario, mine, not why_not, games)

    def _break_even(self) -> tuple[Errand, int]:
        """The search, and the largest crowd that it looks at.

        Where past nights have their own cards and takings, each player has the average of them.
        """
        players = sum(crowd.players * chance for crowd, chance in self._crowds.items())
        crowds = self._crowds if players else {Turnout(1): 1}

        def for_each_player(total: Callable[[Turnout], float]) -> float:
            mean = sum(total(crowd) * chance for crowd, chance in crowds.items())
            return round(mean / (players or 1), 9)

        sure, most = [], MAX_PLAYERS
        jackpots: dict[tuple[str, int, float], Jackpot] = {}
        for row, own in self._games.items():
            prizes = self._items[row].prizes
            cards_each = for_each_player(partial(self._cards, row=row))
            room = _MOST_CARDS_TO_BREAK_EVEN if own.game.deck is None else len(own.game.deck)
            most = min(most, max(int(room / cards_each), 1))
            sure += [*prizes.stages[:-1], prizes.rungs[-1]]
            for limit, step in zip(prizes.limits, pairwise(prizes.rungs), strict=True):
                # Jackpots of the same game and limit share one chance, and so its error.
                key = own.game.digest, limit, cards_each
                same = jackpots.get(key, Jackpot(own.game, limit, cards_each, ()))
                jackpots[key] = same._replace(prizes=(*same.prizes, step))
        # With games=0 this night is exact, but one with another crowd may not be.
        games = min(self._point.games or _GAMES_TO_BREAK_EVEN, _GAMES_TO_BREAK_EVEN)
        price = for_each_player(self._takings)
        accounts = Accounts(price, self._terms.costs, tuple(sure), tuple(jackpots.values()))
        arguments = accounts, most, Method(self._exact, self._point.seed, games)
        return Errand(break_even, arguments, effort=0.15 * len(jackpots) + 1e-4), most
