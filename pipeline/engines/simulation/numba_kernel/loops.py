"""The loops that run the steps. The plain game has its own, which forgets each card once scored."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...tally import Counts, Tally
from ..program import NEVER, Caller, Dealer, Program, Scorer
from .call import call
from .deal import begin_dealing
from .jit import Entry, entry, glue
from .lanes import LANES, STREAMS, full, store
from .memory import Dealing, Scoring, Settling, allocate
from .record import add_to_tally, empty_counts, record, record_beyond_first_card
from .sampling import State
from .score import begin_scoring
from .settle import drop_losers, play_card, play_to_first_card, settle_stage

Seeds = NDArray[np.uint64]
_FEW_CARDS = 16  # settling so many again costs less than dropping their losers


def play(program: Program, cards: Sequence[int], seeds: Seeds, games: Counts, tally: Tally) -> None:
    counts = empty_counts(tally)
    loop, arguments = _loop_for(program, cards, counts)
    loop(seeds, games, *arguments)
    add_to_tally(counts, tally)


def form_to_compile(program: Program, cards: Sequence[int], tally: Tally) -> str:
    """A name for what `play` would first have to compile, or "" if nothing."""
    loop, arguments = _loop_for(program, cards, empty_counts(tally))
    return loop.form_to_compile(np.empty((0, 0), np.uint64), np.empty(0, np.int64), *arguments)


def _loop_for(
    program: Program, cards: Sequence[int], counts: Any
) -> tuple[Entry[..., None], tuple[Any, ...]]:
    """The loop that plays this program, and its arguments after the seeds and the games."""
    steps = (program.caller, program.dealer, program.scorer, np.array(cards, np.int64))
    memory = allocate(program, cards[-1], kinds=counts.won_by.shape[1])
    # To name a deck's winners at each card count, the plain loop would go through every card again.
    if program.first_card_wins and not (len(cards) > 1 and len(program.dealer.deck)):
        return _play_plain, (*steps, *memory, counts)
    return _play_stages, (*steps, program.prizes, program.my_cards, *memory, counts)


@entry
def _play_plain(
    seeds: Seeds,
    games: Counts,
    caller: Caller,
    dealer: Dealer,
    scorer: Scorer,
    cards: Counts,
    dealing: Dealing,
    scoring: Scoring,
    settling: Settling,
    counts: Any,
) -> None:
    for block in range(len(games)):
        _begin_block(seeds, block, dealing.rng)
        for played in range(0, games[block], LANES):
            call(caller, dealing)
            begin_dealing(dealing.deck, dealing.rng, dealing.chosen, played == 0)
            plain_round(
                dealer,
                scorer,
                cards,
                min(games[block] - played, LANES),
                dealing,
                scoring,
                settling,
                counts,
            )


@entry
def _play_stages(
    seeds: Seeds,
    games: Counts,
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
    for block in range(len(games)):
        _begin_block(seeds, block, dealing.rng)
        for played in range(0, games[block], LANES):
            call(caller, dealing)
            begin_dealing(dealing.deck, dealing.rng, dealing.chosen, played == 0)
            wanted = min(games[block] - played, LANES)
            staged_round(
                dealer, scorer, cards, prizes, my_cards, wanted, dealing, scoring, settling, counts
            )


@glue
def _begin_block(seeds: Seeds, block: int, rng: State) -> None:
    for word in range(rng.size):
        rng[word // STREAMS, word % STREAMS] = seeds[block, word]


@glue
def plain_round(
    dealer: Dealer,
    scorer: Scorer,
    cards: Counts,
    games: int,
    dealing: Dealing,
    scoring: Scoring,
    settling: Settling,
    counts: Any,
) -> None:
    """Play against `called_at` until a card wins, and count the first `games` of the round.

    They are counted each time that the deal reaches one of the card counts in `cards`.
    """
    begin_scoring(scoring)
    store(settling.ended_at, 0, full(NEVER))
    for point in range(len(cards)):
        dealt = cards[point - 1] if point else 0
        play_to_first_card(dealer, scorer, dealt, cards[point], dealing, scoring, settling)
        record(scoring, settling, 0, cards[point], games, counts, point)


@glue
def staged_round(
    dealer: Dealer,
    scorer: Scorer,
    cards: Counts,
    prizes: int,
    my_cards: int,
    games: int,
    dealing: Dealing,
    scoring: Scoring,
    settling: Settling,
    counts: Any,
) -> None:
    """The same for a game of one or more stages, the last of which has the `prizes`."""
    begin_scoring(scoring)
    stages = len(scorer.needs)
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
