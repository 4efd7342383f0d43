"""Record: add settled games to the counts, which tally.py describes."""

from collections import namedtuple
from typing import Any

import numpy as np

from ...tally import COUNTS, PARTS, Tally
from ..program import NEVER
from .jit import glue, inline
from .lanes import count, full, load, where
from .memory import Memory
from .settle import count_winners

# Jitted code cannot read a dict. Each field is (stage, entry), as long as any stage needs.
CountsByStage = namedtuple("CountsByStage", COUNTS)  # type: ignore[misc]


def empty_counts(stages: list[Tally]) -> Any:
    lengths = {name: max(len(tally[name]) for tally in stages) for name in COUNTS}
    return CountsByStage(
        **{name: np.zeros((len(stages), length), np.int64) for name, length in lengths.items()}
    )


def add_to_tallies(counts: Any, stages: list[Tally]) -> None:
    for stage, tally in enumerate(stages):
        for name, total in tally.counts.items():
            if len(total):
                total += getattr(counts, name)[stage, : len(total)]


@glue
def record(memory: Memory, stage: int, cards: int, games: int, counts: Any) -> None:
    """Add the stage just settled, in the first `games` games of the round, to `counts`."""
    most_winners, all_winners = counts.winners_histogram.shape[1], 0
    for game in range(games):
        winners = memory.winners[game]
        counts.histogram[stage, memory.ended_at[stage, game]] += 1
        counts.winners_histogram[stage, np.uintp(min(winners, most_winners) - 1)] += 1
        all_winners += winners
    counts.winners[stage, 0] += all_winners

    ended_at, played = load(memory.ended_at, stage), load(memory.game_numbers, 0) < games
    for kind in range(memory.kinds):
        kind_at = load(memory.kind_at, stage * memory.kinds + kind)
        counts.won_by[stage, kind] += count((kind_at <= ended_at) & played)
    if counts.card_wins.size:
        for card in range(cards):
            row = stage * cards + card
            wins = count((load(memory.won_at, row) <= ended_at) & played)
            if len(memory.chosen) == 0:
                counts.card_wins[stage, card] += wins
            elif wins:
                for game in range(games):
                    if memory.won_at[row, game] <= memory.ended_at[stage, game]:
                        counts.card_wins[stage, memory.chosen[card, game]] += 1


@glue
def record_beyond_first_card(
    memory: Memory, stage: int, cards: int, prizes: int, my_cards: int, games: int, counts: Any
) -> None:
    """The same for the counts that the plain game does not have."""
    if counts.ties.size:
        for game in range(games):
            counts.ties[stage, 0] += memory.winners[game] > prizes
    if counts.deck_winners.size:
        for game in range(games):
            counts.deck_winners[stage, memory.winners[game] - 1] += 1
    if stage > 0:
        for game in range(games):
            gap = memory.ended_at[stage, game] - memory.ended_at[stage - 1, game]
            counts.gap_histogram[stage, gap] += 1
        played = load(memory.game_numbers, 0) < games
        counts.repeat_winner[stage, 0] += count(_has_repeat_winner(memory, stage, cards) & played)
    if my_cards:
        ended_at = load(memory.ended_at, stage)
        count_winners(memory, stage * cards, my_cards, ended_at, memory.my_winners)
        for game in range(games):
            if memory.my_winners[game]:
                share = memory.my_winners[game] * PARTS**2 // memory.winners[game]
                counts.my_wins[stage, 0] += 1
                counts.my_share[stage, 0] += share // PARTS
                counts.my_share[stage, 1] += share % PARTS


@inline
def _has_repeat_winner(memory: Memory, stage: int, cards: int) -> Any:
    """A mask of the games in which a winner of the stage had won an earlier one."""
    soonest = full(NEVER)  # at which a winner of an earlier stage has this stage's pattern
    for earlier in range(stage):
        earlier_end = load(memory.ended_at, earlier)
        for card in range(cards):
            had_won = load(memory.won_at, earlier * cards + card) <= earlier_end
            won_at = load(memory.won_at, stage * cards + card)
            soonest = where(had_won, min(soonest, won_at), soonest)
    return soonest <= load(memory.ended_at, stage)
