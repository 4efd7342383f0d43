"""Deal, call and score the games of a pay table. They are ordinary, or forced to meet a row."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import Game, Goal, Question, Scenario
from ..exact.binomial import Floats
from ..exact.one_strip import shares_no_ball
from ..simulation import Stream
from ..simulation.numpy_kernel import Generators, call, deal, mark, play
from ..simulation.numpy_kernel.score import score
from ..simulation.program import Bytes, compile_game
from ..within.games import call_early
from .forcing import MOST_WAYS, force_calls
from .rivals import can_be_worked_out, draw_wins, pick_wins, with_spares
from .rows import Row


class Played(NamedTuple):
    """Some games of our card. Calls are counted from 1."""

    marked_at: Bytes  # (cell, game), counted from 0 as the kernel does
    ends: NDArray[np.int64]  # (game,) the last call
    weight: Floats  # (game,) how many ordinary games it stands for
    won_at: dict[Game, Bytes]  # a cache, since rows may share a pattern
    heaviest: float = 1.0  # the most that one of them could have weighed


class TableGames:
    """The first card of the scenario is ours. The others only say when the game ends."""

    def __init__(self, rows: Sequence[Row], scenario: Scenario) -> None:
        game, variant = scenario.game, scenario.game.variant
        self._rows, self._has_end = rows, any(row.stops for row in rows)
        self._whole = scenario
        self.has_exact_rivals = self._has_end and can_be_worked_out(scenario)
        # A first stage that any cell wins makes the kernel deal the whole card.
        cells = tuple(
            (cell,)
            for cell in range(variant.cells)
            if cell != game.free_cell and variant.pool_of(cell) in game.calling.pools
        )
        any_cell = Goal(variant.rows, variant.columns, cells, ("",) * len(cells))
        if self._has_end:
            game = replace(game, earlier=(any_cell, *game.earlier))
            cards = 1 if self.has_exact_rivals else scenario.cards
        else:
            game, cards = replace(rows[0].game, goal=any_cell), 1
        self.scenario = Scenario(game, cards, Question(draws_my_cards=True))
        self.is_shuffled = shares_no_ball(game, 1)
        self._program = compile_game(game)
        self._cells = [[*map(game.live_cells.index, row.game.live_cells)] for row in rows]
        self._scorers = [compile_game(row.game).scorer for row in rows]

    def can_force(self, number: int) -> bool:
        return self.is_shuffled or self._rows[number].ways.count <= MOST_WAYS

    def ordinary(self, stream: Stream, number: int | None = None) -> Played:
        hands = self._deal(stream, self.scenario.cards)
        return self._played(stream, hands, call(self._program, stream), number)

    def forced(self, stream: Stream, number: int, limit: int, is_late: bool) -> Played:
        """Games in which our card has the pattern of the row with that number by call `limit`.

        If it `is_late`, the other cards would end most of those games too soon.
        """
        game, ways, cells = self.scenario.game, self._rows[number].ways, self._cells[number]
        hands = self._deal(stream, with_spares(self._whole) if is_late else self.scenario.cards)
        card = hands[0][cells, 0]
        if self.is_shuffled:
            way, weight = ways.pick(stream, limit)
            called_at = call_early(stream, card.T, way, game.calls, limit)
        else:
            assert ways.listed is not None
            ordinary = call(self._program, stream)
            called_at, weight = force_calls(stream, game, ordinary, card, ways.listed, limit)
        played = self._played(stream, hands, called_at, number)
        complete = ways.count_complete(played.marked_at[cells], limit)
        heaviest, weight = weight.max(), played.weight * weight / complete.clip(1)
        return played._replace(weight=weight, heaviest=heaviest)

    def won_at(self, number: int, played: Played) -> Bytes:
        """The call on which our card has a row's pattern, in each game."""
        game = self._rows[number].game
        if game not in played.won_at:
            own = played.marked_at[self._cells[number], None]
            played.won_at[game] = score(self._scorers[number], 0, 0, own).won_at[0] + 1
        return played.won_at[game]

    def meets(self, number: int, played: Played) -> NDArray[np.bool_]:
        row, won_at = self._rows[number], self.won_at(number, played)
        return (won_at <= row.within) & (won_at <= played.ends if row.stops else True)

    def _deal(self, stream: Stream, cards: int) -> list[Bytes]:
        return list(deal(self._program, stream, cards, shuffle_deck=True)[0])

    def _played(
        self, stream: Stream, hands: Sequence[Bytes], called_at: Bytes, number: int | None
    ) -> Played:
        """Exact or spare rivals wait for the row with that number. A game weighs that chance."""
        ends, weight = np.full(stream.games, self.scenario.game.calls), np.ones(stream.games)
        if self._has_end:
            ending = play(self._program, called_at, hands)[-1]
            ends = ending.ended_at.astype(np.int64) + 1
        played = Played(mark(called_at, hands[0][:, :1])[:, 0], ends, weight, {})
        has_spares = self._has_end and len(ending.won_at) > self.scenario.cards
        if not (self.has_exact_rivals or has_spares):
            return played
        earliest = np.ones(stream.games, np.uint8)
        if number is not None and self._rows[number].stops:
            earliest = self.won_at(number, played)
        if has_spares:
            ends, weight = pick_wins(self._whole, ending.won_at, earliest)
            return played._replace(ends=ends, weight=weight)
        fractions = Generators(stream.branch("rivals")).fractions()
        game = self.scenario.game
        pools = called_at.reshape(-1, game.variant.pool_size, stream.games)
        by_pool = dict(zip(game.cells_by_pool, pools, strict=False))
        wins, weight = draw_wins(self._whole, by_pool, earliest, fractions)
        return played._replace(ends=np.minimum(ends, wins), weight=weight)
