"""The loops that run the steps. The plain game has its own, which forgets each card once scored."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...tally import Counts, Tally
from ..program import Caller, Dealer, Program, Scorer
from .call import call
from .jit import entry, glue
from .lanes import LANES, STREAMS
from .memory import Memory, allocate
from .record import add_to_tallies, empty_counts, record, record_beyond_first_card
from .settle import play_every_card, play_to_first_card, settle_stage

Seeds = NDArray[np.uint64]


def play(program: Program, cards: int, seeds: Seeds, games: Counts, tally: Tally) -> None:
    stages = tally.stages
    counts = empty_counts(stages)
    memory = allocate(program, cards, kinds=counts.won_by.shape[1])
    steps = (program.caller, program.dealer, program.scorer)
    if program.first_card_wins:
        _play_plain(*steps, cards, seeds, games, memory, counts)
    else:
        prizes = min(program.prizes, cards)
        _play_stages(*steps, cards, prizes, program.my_cards, seeds, games, memory, counts)
    add_to_tallies(counts, stages)


@entry
def _play_plain(
    caller: Caller,
    dealer: Dealer,
    scorer: Scorer,
    cards: int,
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
    cards: int,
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
    dealer: Dealer, scorer: Scorer, cards: int, games: int, memory: Memory, counts: Any
) -> None:
    """Play against `called_at` until a card wins, and count the first `games` of the round."""
    play_to_first_card(dealer, scorer, cards, memory)
    record(memory, 0, cards, games, counts)


@glue
def staged_round(
    dealer: Dealer,
    scorer: Scorer,
    cards: int,
    prizes: int,
    my_cards: int,
    games: int,
    memory: Memory,
    counts: Any,
) -> None:
    """The same for a game of one or more stages, the last of which has the `prizes`."""
    play_every_card(dealer, scorer, cards, memory)
    stages = len(scorer.needs)
    for stage in range(stages):
        stage_prizes = prizes if stage == stages - 1 else 1
        settle_stage(memory, stage, cards, stage_prizes)
        record(memory, stage, cards, games, counts)
        record_beyond_first_card(memory, stage, cards, stage_prizes, my_cards, games, counts)
