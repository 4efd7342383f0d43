"""Record: add settled games to the counts, which tally.py describes."""

from collections import namedtuple
from typing import Any

import numpy as np

from ...tally import COUNTS, PARTS, Tally
from ..program import NEVER
from .jit import glue, inline
from .lanes import LANES, count, full, lane_numbers, load, next_lane, where
from .memory import Scoring, Settling
from .settle import count_winners

# Jitted code cannot read a dict. Each field is (row, entry), as long as any stage needs. There is
# a row for each stage of the smallest card count, then for each stage of the next, and so on.
CountsByStage = namedtuple("CountsByStage", COUNTS)  # type: ignore[misc]
Games = tuple[int, int]  # the start and stop of those in a round that are counted


def empty_counts(tally: Tally) -> Any:
    """Zeros for all that a stacked tally counts."""
    stages = tally.stages
    rows = len(tally["histogram"]) * len(stages)
    lengths = {name: max(stage[name].shape[1] for stage in stages) for name in COUNTS}
    return CountsByStage(
        **{name: np.zeros((rows, length), np.int64) for name, length in lengths.items()}
    )


def add_to_tally(counts: Any, tally: Tally) -> None:
    stages = tally.stages
    for number, stage in enumerate(stages):
        for name, total in stage.counts.items():
            if total.size:
                total += getattr(counts, name)[number :: len(stages), : total.shape[1]]


@glue
def record(
    scoring: Scoring, memory: Settling, stage: int, cards: int, games: Games, counts: Any, row: int
) -> None:
    """Add the stage just settled, in these games of the round, to a row of `counts`."""
    most_winners, all_winners = counts.winners_histogram.shape[1], 0
    for game in range(games[0], games[1]):
        winners = memory.winners[game]
        counts.histogram[row, memory.ended_at[stage, game]] += 1
        counts.winners_histogram[row, np.uintp(min(winners, most_winners) - 1)] += 1
        all_winners += winners
    counts.winners[row, 0] += all_winners

    ended_at, played = load(memory.ended_at, stage), _lanes_of(games)
    for kind in range(scoring.kinds):
        kind_at = load(scoring.kind_at, stage * scoring.kinds + kind)
        counts.won_by[row, kind] += count((kind_at <= ended_at) & played)
    if counts.card_wins.size:
        for card in range(cards):
            has_won = (load(memory.won_at, stage * memory.cards + card) <= ended_at) & played
            if len(memory.chosen) == 0:
                counts.card_wins[row, card] += count(has_won)
            else:
                game = next_lane(has_won, 0)
                while game < LANES:
                    counts.card_wins[row, memory.chosen[game, card]] += 1
                    game = next_lane(has_won, game + 1)


@glue
def record_beyond_first_card(
    memory: Settling,
    stage: int,
    cards: int,
    prizes: int,
    my_cards: int,
    games: Games,
    counts: Any,
    row: int,
) -> None:
    """The same for the counts that the plain game does not have."""
    if counts.ties.size:
        for game in range(games[0], games[1]):
            counts.ties[row, 0] += memory.winners[game] > prizes
    if counts.deck_winners.size:
        for game in range(games[0], games[1]):
            counts.deck_winners[row, memory.winners[game] - 1] += 1
    if stage > 0:
        for game in range(games[0], games[1]):
            gap = memory.ended_at[stage, game] - memory.ended_at[stage - 1, game]
            counts.gap_histogram[row, gap] += 1
        played = _lanes_of(games)
        counts.repeat_winner[row, 0] += count(_has_repeat_winner(memory, stage, cards) & played)
        if counts.winners_so_far.size:
            _count_winners_so_far(memory, stage, my_cards if my_cards else cards)
            most = counts.winners_so_far.shape[1] - 1
            for game in range(games[0], games[1]):
                counts.winners_so_far[row, min(memory.spare[game], most)] += 1
    if my_cards:
        ended_at, my_winners = load(memory.ended_at, stage), memory.spare
        count_winners(memory, stage * memory.cards, my_cards, ended_at, my_winners)
        for game in range(games[0], games[1]):
            if my_winners[game]:
                share = my_winners[game] * PARTS**2 // memory.winners[game]
                counts.my_wins[row, 0] += 1
                counts.my_share[row, 0] += share // PARTS
                counts.my_share[row, 1] += share % PARTS


@inline
def _lanes_of(games: Games) -> Any:
    return (lane_numbers() >= games[0]) & (lane_numbers() < games[1])


@inline
def _count_winners_so_far(memory: Settling, stage: int, cards: int) -> None:
    """Fill `memory.spare` with how many of the first cards have won a stage up to this one."""
    for game in range(LANES):
        memory.spare[game] = 0
    for card in range(cards):
        has_won = load(memory.won_at, card) <= load(memory.ended_at, 0)
        for later in range(1, stage + 1):
            won_at = load(memory.won_at, later * memory.cards + card)
            has_won = has_won | (won_at <= load(memory.ended_at, later))
        game = next_lane(has_won, 0)
        while game < LANES:
            memory.spare[game] += 1
            game = next_lane(has_won, game + 1)


@inline
def _has_repeat_winner(memory: Settling, stage: int, cards: int) -> Any:
    """A mask of the games in which a winner of the stage had won an earlier one."""
    soonest = full(NEVER)  # at which a winner of an earlier stage has this stage's pattern
    for earlier in range(stage):
        earlier_end = load(memory.ended_at, earlier)
        for card in range(cards):
            had_won = load(memory.won_at, earlier * memory.cards + card) <= earlier_end
            won_at = load(memory.won_at, stage * memory.cards + card)
            soonest = where(had_won, min(soonest, won_at), soonest)
    return soonest <= load(memory.ended_at, stage)
