"""Deal a set of random cards, all different, for people to play with."""

from collections import Counter
from math import perm, prod

import numpy as np
from numpy.typing import NDArray

from ..rules import Deck, Game, InputError

# Cards are drawn so many at a time however many are wanted, so a larger set starts with a smaller.
_BATCH = 256


def possible_cards(game: Game) -> int:
    """How many cards there are. Two cards differ if any cell does."""
    variant = game.variant
    cells_by_pool = Counter(map(variant.pool_of, _filled_cells(game)))
    return prod(perm(variant.pool_size, cells) for cells in cells_by_pool.values())


def deal_deck(game: Game, cards: int, seed: int) -> Deck:
    if cards > (possible := possible_cards(game)):
        raise InputError(
            f"cards={cards}, but only {possible:,} different cards exist; "
            "ask for fewer, or use more balls or a larger card"
        )
    rng = np.random.default_rng(seed)
    dealt: dict[bytes, None] = {}
    while len(dealt) < cards:
        dealt |= dict.fromkeys(card.tobytes() for card in _random_cards(rng, game))
    return Deck(game.variant, b"".join(list(dealt)[:cards]))


def _filled_cells(game: Game) -> list[int]:
    return [cell for cell in range(game.variant.cells) if cell != game.free_cell]


def _random_cards(rng: np.random.Generator, game: Game) -> NDArray[np.uint8]:
    """A batch, (card, cell), with 0 in a free centre."""
    variant = game.variant
    cards = np.zeros((_BATCH, variant.cells), np.uint8)
    for pool in range(variant.pools):
        cells = [cell for cell in _filled_cells(game) if variant.pool_of(cell) == pool]
        balls = np.tile(variant.balls_of(pool), (_BATCH, 1))
        cards[:, cells] = rng.permuted(balls, axis=1)[:, : len(cells)]
    return cards
