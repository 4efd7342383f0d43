"""Settle: go through the cards to find when each stage ends, and how many win it."""

from typing import Any

from ...tally import Counts
from ..program import NEVER, Dealer, Scorer
from .jit import glue, inline
from .lanes import LANES, full, load, next_lane, store, where
from .memory import Dealing, Scoring, Settling
from .score import score_card, take_score

_BATCH = 255  # the most cards whose winners can be counted in one byte


@glue
def play_to_first_card(
    dealer: Dealer,
    scorer: Scorer,
    start: int,
    stop: int,
    dealing: Dealing,
    scoring: Scoring,
    memory: Settling,
) -> None:
    """Deal and score more cards of the plain game, and update `ended_at` and `winners`."""
    stage = 0
    ended_at = load(memory.ended_at, stage)
    for first in range(start, stop, _BATCH):
        before_batch, winners = ended_at, full(0)
        for card in range(first, min(first + _BATCH, stop)):
            won_at = take_score(scoring, score_card(dealer, scorer, card, dealing, scoring), stage)
            if len(memory.won_at):
                store(memory.won_at, card, won_at)
            winners = where(won_at == ended_at, winners + 1, winners)
            winners = where(won_at < ended_at, full(1), winners)
            ended_at = min(ended_at, won_at)
        store(memory.batch, 0, winners)
        store(memory.batch, 1, where(ended_at < before_batch, full(1), full(0)))
        for game in range(LANES):
            earlier_winners = 0 if memory.batch[1, game] else memory.winners[game]
            memory.winners[game] = earlier_winners + memory.batch[0, game]
    store(memory.ended_at, stage, ended_at)


@glue
def play_card(
    dealer: Dealer,
    scorer: Scorer,
    card: int,
    place: int,
    dealing: Dealing,
    scoring: Scoring,
    memory: Settling,
) -> None:
    """Deal a card and score it in every stage. It takes this `place` in `won_at` and `chosen`."""
    first_row = score_card(dealer, scorer, card, dealing, scoring)
    if len(memory.chosen) and place < card:
        for game in range(LANES):
            memory.chosen[game, place] = memory.chosen[game, card]
    for stage in range(len(scorer.needs)):
        store(memory.won_at, stage * memory.cards + place, take_score(scoring, first_row, stage))


@inline
def settle_stage(memory: Settling, stage: int, cards: int, prizes: int) -> None:
    """Fill the stage's `ended_at`, and `winners`, from `won_at`. Stages are settled in order."""
    first_row = stage * memory.cards
    if prizes == 1:
        ended_at = full(NEVER)
        for row in range(first_row, first_row + cards):
            ended_at = min(ended_at, load(memory.won_at, row))
    else:
        # Binary search for the latest time that has fewer than `prizes` winners before it.
        store(memory.ended_at, stage, full(0))
        for shift in range(8):
            bit = 128 >> shift
            just_before = load(memory.ended_at, stage) + (bit - 1)
            count_winners(memory, first_row, cards, just_before, memory.winners)
            for game in range(LANES):
                memory.ended_at[stage, game] += bit if memory.winners[game] < prizes else 0
        ended_at = load(memory.ended_at, stage)
    if stage > 0:
        ended_at = max(ended_at, load(memory.ended_at, stage - 1))
    store(memory.ended_at, stage, ended_at)
    count_winners(memory, first_row, cards, ended_at, memory.winners)


@inline
def count_winners(memory: Settling, first_row: int, cards: int, time: Any, out: Counts) -> None:
    """Fill `out`, (game,), with how many of the `cards` from `first_row` on have won by `time`."""
    for game in range(LANES):
        out[game] = 0
    for first in range(0, cards, _BATCH):
        winners = full(0)
        for card in range(first, min(first + _BATCH, cards)):
            winners = where(load(memory.won_at, first_row + card) <= time, winners + 1, winners)
        store(memory.batch, 0, winners)
        for game in range(LANES):
            out[game] += memory.batch[0, game]


@inline
def drop_losers(memory: Settling, cards: int, my_cards: int) -> int:
    """Move each game's winners up behind my cards, and return how many places that leaves in use.

    More cards never make a stage longer, so a card that has won no stage never will. The exception
    is a prize for every card, but then every card is a winner.
    """
    stages, most, kept = len(memory.ended_at), my_cards, memory.spare
    for game in range(LANES):
        kept[game] = my_cards
    for card in range(my_cards, cards):
        has_won = load(memory.won_at, card) <= load(memory.ended_at, 0)
        for stage in range(1, stages):
            won_at = load(memory.won_at, stage * memory.cards + card)
            has_won = has_won | (won_at <= load(memory.ended_at, stage))
        game = next_lane(has_won, 0)
        while game < LANES:
            place = kept[game]
            for first_row in range(0, stages * memory.cards, memory.cards):
                time = memory.won_at[first_row + card, game]
                memory.won_at[first_row + card, game] = NEVER
                memory.won_at[first_row + place, game] = time
            if len(memory.chosen):
                memory.chosen[game, place] = memory.chosen[game, card]
            kept[game], most = place + 1, max(most, place + 1)
            game = next_lane(has_won, game + 1)
    return most
