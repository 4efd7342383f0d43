"""The loops that run the steps."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...tally import Counts, Tally
from ..program import NESTED_BLOCK, Bytes, Program
from .call import call
from .contenders import Contenders
from .deal import MOST_BYTES, Chosen, call_for_one_card, can_call_for_one_card, deal_hands
from .record import record
from .sampling import Source, choose
from .score import Score, score
from .settle import settle_first_card, settle_stages
from .streams import Streams

Seeds = NDArray[np.uint64]
_MOST_NESTED_BLOCKS = 255  # side by side
_CARD_GAMES_FOR_A_COUNT = 2**20  # enough to hide what it costs to call, settle and record


def play(program: Program, cards: Sequence[int], seeds: Seeds, games: Counts, tally: Tally) -> None:
    # Once it has freed a block this large, glibc stops handing smaller ones back to the system
    # after every hand, only to fault them in again (a sixth of the time).
    np.empty(MOST_BYTES, np.uint8)
    points = [row.stages for row in tally.rows]
    if program.nested:
        _play_nested(program, cards, seeds, games, points)
        return
    most_games = MOST_BYTES // _bytes_per_game(program, cards[0])
    for seed, block_games in zip(seeds, games, strict=True):
        rng = np.random.SFC64(seed[:4])
        for played in range(0, block_games, most_games):
            hands, chosen = _deal(rng, program, cards[0], min(most_games, block_games - played))
            play_hands(program, hands, chosen, points[0])


def _play_nested(
    program: Program, cards: Sequence[int], seeds: Seeds, games: Counts, points: list[list[Tally]]
) -> None:
    """Play many blocks side by side. A block is dealt whole, even if only some of it is counted."""
    held = cards[-1] if len(cards) == 1 else min(cards[-1], 2 * (program.prizes + program.my_cards))
    remembered = 0 if program.first_card_wins else held * len(program.scorer.needs)
    most_games = MOST_BYTES // max(_bytes_per_game(program, cards[-1]), remembered)
    most_games = min(most_games, _CARD_GAMES_FOR_A_COUNT * len(cards) // cards[-1])
    at_once = min(most_games // NESTED_BLOCK, _MOST_NESTED_BLOCKS) | 1  # odd: see `block_size`
    for first in range(0, len(games), at_once):
        keys, counted = seeds[first : first + at_once], games[first : first + at_once].sum()
        dealt, chosen = _deal(Streams(keys), program, cards[-1], len(keys) * NESTED_BLOCK)
        hands = (hand[..., :counted] for hand in dealt)
        chosen = None if chosen is None else chosen[:, :counted]
        if len(cards) == 1:
            play_hands(program, hands, chosen, points[0])
        else:
            play_card_counts(program, hands, chosen, dict(zip(cards, points, strict=True)))


def _bytes_per_game(program: Program, cards: int) -> int:
    """In the largest array that grows with the deck or the pattern."""
    return max(4 * cards if len(program.dealer.deck) else 0, len(program.scorer.shape_kinds))


def _deal(
    rng: Source, program: Program, cards: int, games: int
) -> tuple[Iterable[Bytes], Chosen | None]:
    """When each hand's cells are marked, and which cards are in play if they are part of a deck."""
    if cards == 1 and can_call_for_one_card(program):
        return [call_for_one_card(rng, program, games)], None
    deck_size = len(program.dealer.deck)
    if cards >= deck_size:
        chosen, called_at = None, call(rng, program, games)
    elif program.nested:  # the calls must not depend on how many cards are chosen
        called_at, chosen = call(rng, program, games), choose(rng, deck_size, cards, games)
    else:
        chosen, called_at = choose(rng, deck_size, cards, games), call(rng, program, games)
    return deal_hands(rng, program, cards, called_at, chosen), chosen


def play_hands(
    program: Program, hands: Iterable[Bytes], chosen: Chosen | None, stages: list[Tally]
) -> None:
    """Score, settle and record some games, given when each hand's cells are marked."""
    kinds = [len(tally["won_by"]) for tally in stages]
    if program.first_card_wins:
        scores = (score(program.scorer, 0, kinds[0], hand) for hand in hands)
        endings = [settle_first_card(scores, name_winners=len(program.dealer.deck) > 0)]
    else:
        by_hand = [
            [score(program.scorer, stage, kinds[stage], hand) for stage in range(len(stages))]
            for hand in hands
        ]
        endings = settle_stages(list(zip(*by_hand, strict=True)), program.prizes)
    for stage, tally in enumerate(stages):
        record(program, endings[stage], endings[:stage], chosen, tally)


def play_card_counts(
    program: Program, hands: Iterable[Bytes], chosen: Chosen | None, points: dict[int, list[Tally]]
) -> None:
    """The same for several card counts. `points` has each one's tally of each stage."""
    kinds = [len(tally["won_by"]) for tally in points[max(points)]]
    contenders, dealt = Contenders(program), 0
    for hand in hands:
        size = hand.shape[1]
        edges = [0, *(place for place in range(1, size) if dealt + place in points), size]
        by_stage = [_score_parts(program, *stage, hand, edges) for stage in enumerate(kinds)]
        for part, scores in zip(np.diff(edges).tolist(), zip(*by_stage, strict=True), strict=True):
            contenders.add(scores, None if chosen is None else chosen[dealt : dealt + part])
            dealt += part
            if dealt in points:
                endings, in_play = contenders.settle()
                for stage, tally in enumerate(points[dealt]):
                    record(program, endings[stage], endings[:stage], in_play, tally)


def _score_parts(
    program: Program, stage: int, kinds: int, hand: Bytes, edges: list[int]
) -> list[Score]:
    """Score the cards between each two edges. Without kinds, one call serves them all."""
    parts = [slice(first, stop) for first, stop in pairwise(edges)]
    if kinds:
        return [score(program.scorer, stage, kinds, hand[:, part]) for part in parts]
    won_at, no_kinds = score(program.scorer, stage, kinds, hand)
    return [Score(won_at[part], no_kinds) for part in parts]
