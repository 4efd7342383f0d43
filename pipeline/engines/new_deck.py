"""Deal a set of random cards, all different, for people to play with."""

from collections import Counter
from collections.abc import Iterator
from math import perm, prod

import numpy as np

from ..rules import Deck, Game, InputError
from .fixed_draws import FixedDraws
from .simulation.numpy_kernel.deal import deal_strips
from .simulation.program import blackout, compile_game
from .ticket_counts import tickets_by_split

# Cards are drawn so many at a time however many are wanted, so a larger set starts with a smaller.
_BATCH = 1024
_MOST_MISSES = 100_000  # strips in a row that repeat a card


def possible_cards(game: Game) -> int:
    """How many cards there are. Two cards differ if any cell does."""
    variant = game.variant
    if variant.ticket:
        return sum(tickets_by_split(variant.ticket))
    filled = Counter(
        variant.pool_of(cell) for cell in range(variant.cells) if cell != game.free_cell
    )
    return prod(perm(variant.pool_size, cells) for cells in filled.values())


def deal_deck(game: Game, cards: int, seed: int) -> Deck:
    if cards > (possible := possible_cards(game)):
        raise InputError(
            f"cards={cards}, but only {possible:,} different cards exist",
            "ask for fewer, or use more balls or a larger card",
        )
    strips = _random_strips(game, seed)
    dealt: dict[bytes, None] = {}  # a set that keeps its order
    misses = 0
    while len(dealt) < cards:
        strip = next(strips)[: cards - len(dealt)]
        if dealt.keys().isdisjoint(strip):
            dealt.update(dict.fromkeys(strip))
            misses = 0
        else:
            misses += 1
        if game.strips and misses > _MOST_MISSES:
            raise InputError(
                f"cards={cards}, but after {len(dealt):,} every strip that was tried repeated a "
                "card",
                "ask for fewer, or use deck=random",
            )
    return Deck(game.variant, b"".join(dealt))


def unused_strips(game: Game, seed: int, used: set[bytes]) -> Iterator[list[bytes]]:
    """Strips whose cards are not yet among those `used`, to which it adds them."""
    misses = 0
    for strip in _random_strips(game, seed):
        if used.isdisjoint(strip):
            used.update(strip)
            misses = 0
            yield strip
        elif (misses := misses + 1) > _MOST_MISSES:
            raise InputError(f"after {len(used):,} cards, no new one was found", "ask for fewer")


def _random_strips(game: Game, seed: int) -> Iterator[list[bytes]]:
    """Without strips, each card is one by itself. A free centre is 0."""
    draws, every_cell = FixedDraws(seed, _BATCH), blackout(game.variant, strips=game.strips)
    numbers = np.zeros((game.variant.cells, game.strip_size, _BATCH), np.uint8)
    while True:
        balls = deal_strips(draws, compile_game(every_cell).dealer)
        numbers[list(every_cell.live_cells)] = balls + 1
        if game.free_cell is not None:
            numbers[game.free_cell] = 0
        for strip in numbers.T:
            yield [card.tobytes() for card in strip]
