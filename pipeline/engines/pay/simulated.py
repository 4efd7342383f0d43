"""Estimate a pay table row by row: how many games each row gets, and what they show."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from time import monotonic
from typing import NamedTuple

import numpy as np

from ...rules import Scenario
from ...rules.pay_table import Target
from ..exact.binomial import Floats
from ..simulation import Stream
from ..stopping import stop_if_withdrawn
from ..uncertainty import standard_error
from ..within.estimates import RELATIVE_ERROR, first_games
from .games import Played, TableGames
from .rows import Figure, Row, in_groups
from .strata import Stratum, strata_of

MOST_UNSEEN_ROWS = 10  # that each get all their games; more rows share the games of so many
_FIRST_GAMES = 2000
_GAMES_FOR_ROWS = 10**6  # in all, for rows that are seldom paid and hardly move the return
_MORE_IF_IT_STOPS = 8  # times as many for a row that stops, since many of its games end too soon
_BLOCK = 2**14  # games at a time, among few cards
_LATE = 0.1  # once so few games go on, it pays to deal spare cards
_ROUGH = 0.05  # a chance with a larger relative error rests on few games


class Budget(NamedTuple):
    """How long to simulate."""

    aim: float  # for the standard error of the mean prize
    games: int  # the most for one row
    if_unseen: int  # the fewest for a row that is paid in none of them
    target: Target | None = None  # then the aim is for the prizes as they will be, once tuned


class Simulation:
    """Each row has games of its own, which are forced to meet it if that is rare.

    `known` has the exact (figure, row), and NaN elsewhere. `wanted` are the rows to simulate.
    """

    def __init__(
        self,
        rows: Sequence[Row],
        scenario: Scenario,
        seed: int,
        budget: Budget,
        known: Floats,
        wanted: Sequence[int],
    ) -> None:
        self._rows, self._budget, self._known = rows, budget, known
        self._games, self._is_wild = TableGames(rows, scenario), bool(scenario.game.calling.wild)
        self._name = f"pay {self._games.scenario.game.digest} {scenario.cards} {seed}"
        self._groups = in_groups(rows)
        self._largest = np.array([1, 1, sum(group[0].pays for group in self._groups)])
        self._cards = self._games.scenario.cards
        trial = self._games.ordinary(Stream(f"{self._name} trial", 0, first_games(self._cards)))
        self._by_row = {at: strata_of(at, rows[at], scenario, self._games, trial) for at in wanted}
        self._parts = [part for parts in self._by_row.values() for part in parts]
        first = min(_FIRST_GAMES, first_games(self._cards))
        for part in self._parts:
            part.wanted = max(min(budget.games // len(self._by_row[part.number]), first), 1)

    @property
    def games(self) -> int:
        return sum(part.games for part in self._parts)

    def as_numbers(self) -> dict[str, Floats]:
        return {f"stratum {at}": part.as_numbers() for at, part in enumerate(self._parts)}

    def restore(self, numbers: Mapping[str, Floats]) -> None:
        for at, part in enumerate(self._parts):
            part.restore(numbers[f"stratum {at}"])

    def play(self, until: float) -> bool:
        """Whether it finished before that time. Where it pauses has no effect on its figures."""
        block = max(min(_BLOCK, 32 * _BLOCK // self._cards), 1)
        while behind := [part for part in self._parts if part.games < part.wanted]:
            part = behind[0]
            name = f"{self._name} {self._rows[part.number].place} {part.by}"
            batch = Stream(name, part.games, min(part.games + block, part.wanted))
            stop_if_withdrawn()
            if part.by:
                is_late = part.at_most < _LATE
                self._add(part, self._games.forced(batch, part.number, part.by, is_late))
            else:
                self._add(part, self._games.ordinary(batch, part.number))
            if len(behind) == 1 and part.games == part.wanted:
                self._plan_next_round()
            elif monotonic() > until:
                return False
        return True

    def figures(self) -> Floats:
        """The (value or error, figure, row), with those that were known."""
        found = np.array([self._known, 0 * self._known])
        for number, parts in self._by_row.items():
            values = np.sum([part.means for part in parts], axis=0)
            own = [values, np.linalg.norm(self._errors(parts), axis=0)]
            found[..., number] = np.where(np.isnan(found[..., number]), own, found[..., number])
        return found

    def totals(self, highest: Floats) -> Floats:
        """What all the groups pay, (amount or chance, outcome), given who is the highest row."""
        found = defaultdict[float, float](float)
        for number, row in enumerate(self._rows):
            seen = defaultdict[float, float](float)
            for part in self._by_row.get(number, ()):
                for total, weight in part.totals.items():
                    seen[total] += weight / part.games
            in_all = sum(seen.values())
            for total, weight in seen.items() if in_all else [(row.pays, 1)]:
                found[total] += highest[number] * weight / (in_all or 1)
        return np.array([list(found), list(found.values())])

    def _plan_next_round(self) -> None:
        """Neyman's allocation: each part gets games in proportion to how much it may vary."""
        budget, chances = self._budget, self.figures()[0, Figure.PAID]
        deviations = {
            number: self._errors(parts)[:, Figure.PAID] * np.sqrt([part.games for part in parts])
            for number, parts in self._by_row.items()
            if np.isnan(self._known[:, number]).any()
        }
        pays = self._pays(chances) * np.isnan(self._known[Figure.PAID])
        in_money = sum(pays[number] * each.sum() for number, each in deviations.items())
        unseen = sum(not chances[number] for number in deviations)
        if_unseen = budget.if_unseen * MOST_UNSEEN_ROWS / max(unseen, MOST_UNSEEN_ROWS)
        for number, each in deviations.items():
            most = max(max(_GAMES_FOR_ROWS, budget.if_unseen) // len(deviations), 10 * _FIRST_GAMES)
            if self._rows[number].stops:
                most *= _MORE_IF_IT_STOPS
            for_the_row = if_unseen
            if chance := chances[number]:
                for_the_row = min((each.sum() / (RELATIVE_ERROR * chance)) ** 2, most)
            for_the_return = pays[number] * each * in_money / budget.aim**2
            needed = np.maximum(for_the_row * each / (each.sum() or 1), for_the_return)
            _want_more(self._by_row[number], needed, budget.games)

    def _pays(self, chances: Floats) -> Floats:
        """The prizes; or for a target, about what they will be."""
        pays, target = np.array([row.pays for row in self._rows], float), self._budget.target
        if target is not None:
            is_free = np.array([row.place not in target.fixed for row in self._rows])
            if free := pays @ (chances * is_free):
                pays[is_free] *= max(target.mean - (pays @ chances - free), 0) / free
        return pays

    def _errors(self, parts: Sequence[Stratum]) -> Floats:
        """The standard errors of a row's parts, (part, figure)."""
        errors = np.array([part.errors(self._largest) for part in parts])
        if not self._is_wild:
            return errors
        # A lucky card, which was not yet dealt, may meet the row by its wild numbers alone. So a
        # figure that rests on few games is no surer than if they had been ordinary ones.
        values = np.sum([part.means for part in parts], axis=0)
        is_rough = np.linalg.norm(errors, axis=0) >= _ROUGH * values
        unseen = [min(standard_error(0, part.games), part.at_most) for part in parts]
        return np.asarray(np.maximum(errors, np.outer(unseen, self._largest * is_rough)))

    def _add(self, part: Stratum, played: Played) -> None:
        has_groups, games = len(self._groups) > 1, self._games
        weight = played.weight * part.shares[games.won_at(part.number, played)]
        total, is_taken = np.zeros(len(weight)), np.zeros(len(weight), bool)
        by_group = {group[0].group: is_taken.copy() for group in self._groups}
        for number, row in enumerate(self._rows if has_groups else self._rows[: part.number + 1]):
            is_paid = games.meets(number, played) & ~by_group[row.group]
            if number == part.number:
                paid, highest = weight * is_paid, weight * (is_paid & ~is_taken)
            if has_groups or number == part.number:
                total += row.pays * is_paid
            by_group[row.group] |= is_paid
            is_taken |= is_paid
        values = np.array([paid, highest, paid * total])
        part.sums += values.sum(axis=1)
        part.squares += (values**2).sum(axis=1)
        part.games += len(weight)
        part.heaviest = max(part.heaviest, played.heaviest)
        if has_groups:
            amounts, which = np.unique(total, return_inverse=True)
            for amount, each in zip(amounts, np.bincount(which, highest), strict=True):
                if each:  # three digits keep the outcomes few
                    part.totals[float(f"{amount:.3g}")] += each


def _want_more(parts: Sequence[Stratum], needed: Floats, budget: int) -> None:
    """Add a round of games to a row's parts. They share what is left of its budget."""
    games = np.array([part.games for part in parts])
    totals = np.ceil(np.minimum(1.05 * needed, 4 * games)).astype(np.int64)
    more = np.where(needed > games, totals - games, 0)
    if more.sum() > (left := max(budget - games.sum(), 0)):
        more = (more / more.sum() * left).astype(np.int64)
    for part, each in zip(parts, more.tolist(), strict=True):
        part.wanted += each
