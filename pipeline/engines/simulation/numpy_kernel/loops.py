"""The loops that run the steps."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ...tally import Counts, Tally
from ..program import Bytes, Program
from .call import call
from .deal import MOST_BYTES, Chosen, call_for_one_card, can_call_for_one_card, deal_hands
from .record import record
from .sampling import choose
from .score import score
from .settle import settle_first_card, settle_stages


def play(
    program: Program, cards: int, seeds: NDArray[np.uint64], games: Counts, tally: Tally
) -> None:
    # Once it has freed a block this large, glibc stops handing smaller ones back to the system
    # after every hand, only to fault them in again (a sixth of the time).
    np.empty(MOST_BYTES, np.uint8)
    deck_size, stages = len(program.dealer.deck), tally.stages
    bytes_per_game = max(4 * cards if deck_size else 0, len(program.scorer.shape_kinds))
    most_games = MOST_BYTES // bytes_per_game
    for seed, block_games in zip(seeds, games, strict=True):
        rng = np.random.SFC64(seed[:4])
        for played in range(0, block_games, most_games):
            count = min(most_games, block_games - played)
            chosen = choose(rng, deck_size, cards, count) if cards < deck_size else None
            hands: Iterable[Bytes]
            if cards == 1 and can_call_for_one_card(program):
                hands = [call_for_one_card(rng, program, count)]
            else:
                hands = deal_hands(rng, program, cards, call(rng, program, count), chosen)
            play_hands(program, hands, chosen, stages)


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
