"""The loops that run the steps. The plain game has its own, which forgets each card once scored."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...stopping import stop_if_withdrawn
from ...tally import Counts, Tally
from ..program import NEVER, Caller, Dealer, Program, Scorer
from ..stream import Bits, Stream
from .call import call
from .deal import begin_dealing
from .jit import Entry, entry, glue
from .lanes import LANES, QUARTETS, full, store
from .memory import Dealing, Scoring, Settling, allocate
from .record import add_to_tally, empty_counts, record, record_beyond_first_card
from .settle import drop_losers, play_card, play_to_first_card, settle_stage

_FEW_CARDS = 16  # settling so many again costs less than dropping their losers
_STEPS_AT_A_TIME = 2**31  # of dealing and scoring: a few hundredths of a second
_MOST_ROUNDS = 400  # at a time; for more, the system would map fresh memory for their seeds


def count(program: Program, cards: Sequence[int], stream: Stream, tally: Tally) -> None:
    """Add the stream's games to a stacked tally, which has a row for each rising card count."""
    counts = empty_counts(tally)
    loop, arguments = _loop_for(program, cards, counts)
    steps = (cards[-1] + 20) * (len(program.scorer.shape_cells) + 100)
    batches = stream.batches(LANES * min(_STEPS_AT_A_TIME // (LANES * steps) + 1, _MOST_ROUNDS))
    for batch in batches if stream.games else [stream]:  # with no games, it is only compiled
        stop_if_withdrawn()
        loop(batch.seeds(), batch.skipped, batch.skipped + batch.games, *arguments)
    add_to_tally(counts, tally)


def form_to_compile(program: Program, cards: Sequence[int], tally: Tally) -> str:
    """A name for what `count` would first have to compile, or "" if nothing."""
    loop, arguments = _loop_for(program, cards, empty_counts(tally))
    return loop.form_to_compile(np.empty(0, np.uint64), 0, 0, *arguments)


def _loop_for(
    program: Program, cards: Sequence[int], counts: Any
) -> tuple[Entry[..., None], tuple[Any, ...]]:
    """The loop that plays this program, and its arguments after the games."""
    steps = (program.caller, program.dealer, program.scorer, np.array(cards, np.int64))
    memory = allocate(program, cards[-1])
    # To name a deck's winners at each card count, the plain loop would go through every card again.
    if program.first_card_wins and not (len(cards) > 1 and len(program.dealer.deck)):
        return _count_plain, (*steps, *memory, counts)
    return _count_stages, (*steps, program.prizes, program.my_cards, *memory, counts)


@entry
def _count_plain(
    seeds: Bits,
    start: int,
    stop: int,
    caller: Caller,
    dealer: Dealer,
    scorer: Scorer,
    cards: Counts,
    dealing: Dealing,
    scoring: Scoring,
    settling: Settling,
    counts: Any,
) -> None:
    """Count games `start` to `stop` of these quartets, at each of the card counts in `cards`."""
    for first in range(0, stop, LANES):
        _begin_round(seeds, first, caller, dealer, dealing, scoring)
        games = max(start - first, 0), min(stop - first, LANES)
        store(settling.ended_at, 0, full(NEVER))
        for point in range(len(cards)):
            dealt = cards[point - 1] if point else 0
            play_to_first_card(dealer, scorer, dealt, cards[point], dealing, scoring, settling)
            record(scoring, settling, 0, cards[point], games, counts, point)


@entry
def _count_stages(
    seeds: Bits,
    start: int,
    stop: int,
    caller: Caller,
    dealer: Dealer,
    scorer: Scorer,
    cards: Counts,
    prizes: int,
    my_cards: int,
    dealing: Dealing,
    scoring: Scoring,
    settling: Settling,
    counts: Any,
) -> None:
    """The same for a game of one or more stages, the last of which has the `prizes`."""
    stages = len(scorer.needs)
    for first in range(0, stop, LANES):
        _begin_round(seeds, first, caller, dealer, dealing, scoring)
        games = max(start - first, 0), min(stop - first, LANES)
        held = kept = 0  # places in use in `won_at`: now, and when the losers were last dropped
        for point in range(len(cards)):
            if held > 2 * kept + _FEW_CARDS:
                held = kept = drop_losers(settling, held, my_cards)
            for card in range(cards[point - 1] if point else 0, cards[point]):
                play_card(dealer, scorer, card, held, dealing, scoring, settling)
                held += 1
            for stage in range(stages):
                stage_prizes = min(prizes, cards[point]) if stage == stages - 1 else 1
                row = point * stages + stage
                settle_stage(settling, stage, held, stage_prizes)
                record(scoring, settling, stage, held, games, counts, row)
                record_beyond_first_card(
                    settling, stage, held, stage_prizes, my_cards, games, counts, row
                )


@glue
def _begin_round(
    seeds: Bits, first: int, caller: Caller, dealer: Dealer, dealing: Dealing, scoring: Scoring
) -> None:
    """Make the calls of the games from `first` on. Lanes past the last quartet repeat it."""
    for quartet in range(QUARTETS):
        dealing.seeds[0, quartet] = seeds[min(first // LANES * QUARTETS + quartet, len(seeds) - 1)]
    call(caller, dealing)
    begin_dealing(dealer, dealing, len(caller.draws.words))
    for row in range(len(scoring.kind_at)):
        store(scoring.kind_at, row, full(NEVER))
