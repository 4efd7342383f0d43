"""Simulate a pay table row by row. Each row's games are forced to meet it, however rare that is."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
from numpy.random import BitGenerator
from numpy.typing import NDArray

from ...rules import Goal, Question, Scenario
from ..exact.binomial import Floats
from ..simulation.numpy_kernel.call import call
from ..simulation.numpy_kernel.deal import mark
from ..simulation.numpy_kernel.score import score
from ..simulation.numpy_kernel.settle import settle_stages
from ..simulation.program import Bytes, compile_game
from ..within.estimates import RELATIVE_ERROR, first_games
from ..within.games import call_early, deal_balls, named_stream
from .rows import Figure, Row

_FIRST_GAMES = 2000
_GAMES_FOR_ROWS = 10**6  # in all, for rows that are seldom paid and hardly move the return
_BLOCK = 2**14  # games at a time, among few cards
_CALLS_IN_A_PART = 2
_COMMON = 0.02  # a row that waits for the end, and is met more often, gains nothing from forcing


@dataclass
class _Part:
    """The games in which a row's pattern comes after one call and by another, and their sums."""

    number: int  # of the row
    after: int
    by: int
    rng: BitGenerator
    is_forced: bool = True
    games: int = 0
    heaviest: float = 0.0  # the most that a game has weighed
    sums: Floats = field(default_factory=lambda: np.zeros(len(Figure)))
    squares: Floats = field(default_factory=lambda: np.zeros(len(Figure)))

    @property
    def means(self) -> Floats:
        return self.sums / self.games

    @property
    def variances(self) -> Floats:
        return (self.squares / self.games - self.means**2).clip(0)


class Simulation:
    """The first card of the scenario is ours. The others only say when the game ends."""

    def __init__(self, rows: Sequence[Row], scenario: Scenario, pays_all: bool, seed: int) -> None:
        game, variant = scenario.game, scenario.game.variant
        self._rows, self._pays_all, self._seed = rows, pays_all, seed
        self._has_end = any(row.within is None for row in rows)
        # A first stage that any cell wins makes the kernel deal the whole card.
        cells = tuple((c,) for c in range(variant.rows * variant.columns) if c != game.free_cell)
        any_cell = Goal(variant.rows, variant.columns, cells, ("",) * len(cells))
        if self._has_end:
            game = replace(game, earlier=(any_cell, *game.earlier))
            self._scenario = Scenario(game, scenario.cards, Question(draws_my_cards=True))
        else:
            self._scenario = Scenario(replace(rows[0].game, goal=any_cell), 1)
        self._program = compile_game(self._scenario.game)
        dealt = self._scenario.game.live_cells
        self._cells = [[dealt.index(cell) for cell in row.game.live_cells] for row in rows]
        self._scorers = [compile_game(row.game).scorer for row in rows]
        self._can_force = not (game.calling.in_turn or game.calling.wild)

    def figures(self, wanted: Sequence[int], aim: float, budget: int) -> tuple[Floats, int]:
        """For the wanted rows: (value or error, figure, row), and how many games that took.

        Games are added until the mean prize is known to within `aim`, or a row has its `budget`.
        """
        trial = self._deal_and_call(self._stream("trial"), first_games(self._scenario.cards))
        by_row = [self._parts(number, *trial[:2]) for number in wanted]
        parts = [part for each in by_row for part in each]
        most = np.array([max(budget // len(each), 1) for each in by_row for _ in each])
        games = np.minimum(min(_FIRST_GAMES, first_games(self._scenario.cards)), most)
        while (games > [part.games for part in parts]).any():
            for part, total in zip(parts, games.tolist(), strict=True):
                self._play(part, total)
            needed = self._games_needed(by_row, aim)
            more = np.minimum(np.minimum(1.1 * needed, 4 * games), most).astype(int)
            games = np.where(needed > games, more, games)
        return np.stack([*map(_estimates, by_row)], axis=-1), int(games.sum())

    def _games_needed(self, by_row: Sequence[Sequence[_Part]], aim: float) -> Floats:
        """Neyman's allocation: each part gets games in proportion to how much it varies."""
        paid = Figure.MET if self._pays_all else Figure.HIGHEST
        for_rows, in_money = [], []
        for parts in by_row:
            deviations = np.sqrt([part.variances[paid] for part in parts])
            chance = sum(part.means[paid] for part in parts)
            for_rows += [*deviations * deviations.sum() / ((RELATIVE_ERROR * chance) ** 2 or 1)]
            in_money += [*deviations * self._rows[parts[0].number].pays]
        for_the_return = np.array(in_money) * sum(in_money) / aim**2
        most = max(_GAMES_FOR_ROWS // len(for_rows), 10 * _FIRST_GAMES)
        return np.asarray(np.maximum(for_the_return, np.minimum(for_rows, most)))

    def _parts(self, number: int, marked_at: Bytes, ends: NDArray[np.int64]) -> list[_Part]:
        """Some trial games show whether the row is common, and how long a game may last."""
        row, last = self._rows[number], self._scenario.game.calls
        is_common = np.mean(self._won_at(number, marked_at) <= (row.within or ends)) > _COMMON
        if row.within and self._can_force and row.ways.bound(row.within) < 1:
            return [_Part(number, 0, row.within, self._stream(row.place))]
        if row.within or is_common or not self._can_force:
            return [_Part(number, 0, last, self._stream(row.place), is_forced=False)]
        # A rare pattern comes in time mostly in long games, so those are cut into short parts.
        stop = min(int(ends.max()) + 3 * _CALLS_IN_A_PART, last)
        edges = [0, *range(int(np.median(ends)), stop, _CALLS_IN_A_PART), last]
        spans = [(after, by) for after, by in pairwise(edges) if row.ways.bound(by)]
        return [_Part(number, *span, self._stream((row.place, span))) for span in spans]

    def _stream(self, name: object) -> BitGenerator:
        name = f"pay {self._scenario.game.digest} {self._scenario.cards} {self._seed} {name}"
        return named_stream(name)

    def _play(self, part: _Part, total: int) -> None:
        block = max(min(_BLOCK, 32 * _BLOCK // self._scenario.cards), 1)
        while (games := min(block, total - part.games)) > 0:
            marked_at, ends, weight = self._deal_and_call(part.rng, games, part)
            rows = range(len(self._rows) if self._pays_all else part.number + 1)
            won_at = np.array([self._won_at(number, marked_at) for number in rows])
            met = np.array([won_at[n] <= (self._rows[n].within or ends) for n in rows])
            own = weight * (met[part.number] & (won_at[part.number] > part.after))
            total_pay = [row.pays for row in self._rows] @ met if self._pays_all else 0
            values = np.array([own, own * ~met[: part.number].any(axis=0), own * total_pay])
            part.sums += values.sum(axis=1)
            part.squares += (values**2).sum(axis=1)
            part.games, part.heaviest = part.games + games, max(part.heaviest, weight.max())

    def _won_at(self, number: int, marked_at: Bytes) -> Bytes:
        """The call, counted from 1, on which our card has a row's pattern."""
        own = marked_at[self._cells[number], None]
        return np.asarray(score(self._scorers[number], 0, 0, own).won_at[0] + 1)

    def _deal_and_call(
        self, rng: BitGenerator, games: int, part: _Part | None = None
    ) -> tuple[Bytes, NDArray[np.int64], Floats]:
        """When our cells are marked, (cell, game); the last call of each game; and its weight."""
        program, game = self._program, self._scenario.game
        hands = deal_balls(rng, program, self._scenario, games)
        ours, weight = hands[0][:, :1], np.ones(games)
        if part is None or not part.is_forced:
            called_at = call(rng, program, games)
            marked_at = mark(called_at, ours)[:, 0]
        else:
            ways, cells = self._rows[part.number].ways, self._cells[part.number]
            way, weight = ways.pick(rng, part.by, games)
            called_at = call_early(rng, ours[cells, 0].T, way, game.calls, part.by)
            marked_at = mark(called_at, ours)[:, 0]
            weight = weight / ways.count_complete(marked_at[cells], part.by)
        if not self._has_end:
            return marked_at, np.full(games, game.calls), weight
        marks = [mark(called_at, hand) for hand in hands]
        stages = range(1, len(game.goals))
        scores = [[score(program.scorer, stage, 0, each) for each in marks] for stage in stages]
        ending = settle_stages(scores, program.prizes)[-1]
        return marked_at, ending.ended_at.astype(np.int64) + 1, weight


def _estimates(parts: Sequence[_Part]) -> Floats:
    """A row's (value or error, figure). Games that were all alike still get one game's error."""
    values = np.sum([part.means for part in parts], axis=0)
    errors = np.sqrt(np.sum([part.variances / part.games for part in parts], axis=0))
    one_game = np.where(values > 0, values, parts[0].heaviest) / sum(part.games for part in parts)
    return np.array([values, np.maximum(errors, one_game)])
