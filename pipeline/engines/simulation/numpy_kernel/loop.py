"""The one loop. Given some games' calls and their cards, it marks, scores and settles them.

A sweep takes both from the stream. Forced games, the rest of a game and the others bring their own.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from ...stopping import stop_if_withdrawn
from ...tally import Tally
from ..program import Bytes, Program
from ..stream import BLOCK, Stream
from .call import call
from .deal import MOST_BYTES, deal, mark
from .record import record
from .score import score
from .settle import Ending, Played

_MOST_BLOCKS = 255  # in a batch
_CARD_GAMES_FOR_A_COUNT = 2**20  # enough to hide what it costs to call, settle and record
_FEW_ROWS = 32  # settling so many again costs less than dropping their losers


def _deal_out(
    program: Program, called_at: Bytes, hands: Iterable[Bytes], pauses: Collection[int] = ()
) -> Iterator[Played]:
    """Yield the games after each hand, and whenever they have one of these numbers of cards."""
    played = Played(program, called_at.shape[1])
    for hand in hands:
        stop_if_withdrawn()
        marked_at, size = mark(called_at, hand), hand.shape[1]
        scores = [score(program.scorer, *stage, marked_at) for stage in enumerate(program.kinds)]
        inside = [place for place in range(1, size) if played.cards + place in pauses]
        for first, stop in pairwise([0, *inside, size]):
            played.add(scores, slice(first, stop))
            yield played


def play(program: Program, called_at: Bytes, hands: Iterable[Bytes]) -> list[Ending]:
    """How each stage ends, with a row for every card.

    `called_at` is when each ball is called, (ball, game), and a hand's balls are rows of it.
    """
    *_, played = _deal_out(program, called_at, hands)
    return played.endings()


def count(program: Program, cards: Sequence[int], stream: Stream, tally: Tally) -> None:
    """Add the stream's games to a stacked tally, which has a row for each rising card count."""
    # Once it has freed a block this large, glibc stops handing smaller ones back to the system
    # after every hand, only to fault them in again (a sixth of the time).
    np.empty(MOST_BYTES, np.uint8)
    tallies = dict(zip(cards, tally.rows, strict=True))
    for batch in stream.batches(_batch_size(program, cards[-1], len(cards))):
        hands, chosen = deal(program, batch, cards[-1])
        most_rows = MOST_BYTES // 4 // batch.games
        for played in _deal_out(program, call(program, batch), hands, tallies):
            if played.cards in tallies:
                record(program, played, chosen, tallies[played.cards])
                most_rows = _FEW_ROWS  # they will be settled again
            if played.cards < cards[-1] and played.rows_added > max(most_rows, played.rows // 2):
                played.drop_losers()


def _batch_size(program: Program, cards: int, card_counts: int) -> int:
    """How many games are best played at once.

    It is an odd number of blocks, since rows a power of two apart evict each other from the cache.
    """
    can_drop = len(program.dealer.deck) == 0
    rows = min(cards, 2 * (program.prizes + program.my_cards)) if can_drop else cards
    bytes_per_game = max(4 * rows, len(program.scorer.shape_kinds))
    games = min(MOST_BYTES // bytes_per_game, _CARD_GAMES_FOR_A_COUNT * card_counts // cards)
    return BLOCK * (min(games // BLOCK, _MOST_BLOCKS) | 1)
