"""The loops that run the steps. The plain game has its own, which forgets each card once scored."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...tally import Counts, Tally
from ..program import Caller, Dealer, Program, Scorer
from .call import call
from .jit import entry, glue
from .lanes import LANES, STREAMS
from .memory import Memory, allocate
from .record import add_to_tally, empty_counts, record, record_beyond_first_card
from .settle import begin_round, drop_losers, play_card, play_to_first_card, settle_stage

Seeds = NDArray[np.uint64]
_FEW_CARDS = 16  # settling so many again costs less than dropping their losers


def play(
    program: Program, card_counts: Sequence[int], seeds: Seeds, games: Counts, tally: Tally
) -> None:
    counts, cards = empty_counts(tally), np.array(card_counts, np.int64)
    memory = allocate(program, card_counts[-1], kinds=counts.won_by.shape[1])
    steps = (program.caller, program.dealer, program.scorer)
    # To name a deck's winners at each card count, the plain loop would go through every card again.
    if program.first_card_wins and not (len(cards) > 1 and len(program.dealer.deck)):
        _play_plain(*steps, cards, seeds, games, memory, counts)
    else:
        _play_stages(*steps, cards, program.prizes, program.my_cards, seeds, games, memory, counts)
    add_to_tally(counts, tally)


@entry
def _play_plain(
    caller: Caller,
    dealer: Dealer,
    scorer: Scorer,
    cards: Counts,
    seeds: Seeds,
    games: Counts,
    memory: Memory,
    counts: Any,
) -> None:
    for block in range(len(games)):
        _begin_block(seeds, block, memory)
        for played in range(0, games[block], LANES):
            call(caller, memory)
            plain_round(dealer, scorer, cards, min(games[block] - played, LANES), memory, counts)


@entry
def _play_stages(
    caller: Caller,
    dealer: Dealer,
    scorer: Scorer,
    cards: Counts,
    prizes: int,
    my_cards: int,
    seeds: Seeds,
    games: Counts,
    memory: Memory,
    counts: Any,
) -> None:
    for block in range(len(games)):
        _begin_block(seeds, block, memory)
        for played in range(0, games[block], LANES):
            call(caller, memory)
            wanted = min(games[block] - played, LANES)
            staged_round(dealer, scorer, cards, prizes, my_cards, wanted, memory, counts)


@glue
def _begin_block(seeds: Seeds, block: int, memory: Memory) -> None:
    for word in range(memory.rng.size):
        memory.rng[word // STREAMS, word % STREAMS] = seeds[block, word]
    for card in range(len(memory.deck_order)):
        memory.deck_order[card] = card


@glue
def plain_round(
    dealer: Dealer, scorer: Scorer, cards: Counts, games: int, memory: Memory, counts: Any
) -> None:
    """Play against `called_at` until a card wins, and count the first `games` of the round.

    They are counted each time that the deal reaches one of the card counts in `cards`.
    """
    begin_round(memory)
    for point in range(len(cards)):
        dealt = cards[point - 1] if point else 0
        play_to_first_card(dealer, scorer, dealt, cards[point], memory)
        record(memory, 0, cards[point], games, counts, point)


@glue
def staged_round(
    dealer: Dealer,
    scorer: Scorer,
    cards: Counts,
    prizes: int,
    my_cards: int,
    games: int,
    memory: Memory,
    counts: Any,
) -> None:
    """The same for a game of one or more stages, the last of which has the `prizes`."""
    begin_round(memory)
    stages = len(scorer.needs)
    held = kept = 0  # places in use in `won_at`: now, and when the losers were last dropped
    for point in range(len(cards)):
        if held > 2 * kept + _FEW_CARDS:
            held = kept = drop_losers(memory, held, my_cards)
        for card in range(cards[point - 1] if point else 0, cards[point]):
            play_card(dealer, scorer, card, held, memory)
            held += 1
        for stage in range(stages):
            stage_prizes = min(prizes, cards[point]) if stage == stages - 1 else 1
            row = point * stages + stage
            settle_stage(memory, stage, held, stage_prizes)
            record(memory, stage, held, games, counts, row)
            record_beyond_first_card(
                memory, stage, held, stage_prizes, my_cards, games, counts, row
            )
