"""Everything that decides the odds, and nothing else: no labels, paths or budget."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from .bad_input import Impossible, InputError
from .calling import Calling
from .deck import Deck
from .goal import Goal
from .variant import Variant


@dataclass(frozen=True)
class Game:
    """The rules, for any number of cards. Without a deck, cards are dealt at random."""

    variant: Variant
    goal: Goal
    free_space: bool
    calling: Calling
    deck: Deck | None = None

    def __post_init__(self) -> None:
        centre = self.variant.centre
        if self.free_space and centre is None:
            raise Impossible(f"a {self.variant.size} card has no centre; use free_space=false")
        if self.free_space and (centre,) in self.goal.shapes:
            number = self.goal.shapes.index((centre,)) + 1
            raise Impossible(
                f"shape {number} is only the free centre, so it needs no call; "
                "mark another cell or use free_space=false"
            )
        if self.deck is not None and not self.free_space and not self.deck.cards.all():
            card = self.deck.cards.all(axis=1).argmin() + 1
            raise Impossible(
                f"free_space=false needs a number in every centre cell, and card {card} has none"
            )

    @property
    def free_cell(self) -> int | None:
        return self.variant.centre if self.free_space else None

    @property
    def calls(self) -> int:
        """How many balls the caller has."""
        return len(self.calling.pools) * self.variant.pool_size

    @cached_property
    def live_shapes(self) -> tuple[tuple[tuple[int, ...], str], ...]:
        """The shapes that calls can complete, as (cells to be called, kind), in a fixed order."""
        pool_of, called = self.variant.pool_of, self.calling.pools
        live = []
        for shape, kind in sorted(zip(self.goal.shapes, self.goal.kinds, strict=True)):
            cells = tuple(cell for cell in shape if cell != self.free_cell)
            if all(pool_of(cell) in called for cell in cells):
                live.append((cells, kind))
        return tuple(live)

    @cached_property
    def live_cells(self) -> tuple[int, ...]:
        """The cells that some live shape needs, pool by pool."""
        cells = {cell for shape, _ in self.live_shapes for cell in shape}
        return tuple(sorted(cells, key=lambda cell: (self.variant.pool_of(cell), cell)))

    @property
    def cells_by_pool(self) -> dict[int, int]:
        """How many live cells each pool has, for the pools that have any."""
        return Counter(map(self.variant.pool_of, self.live_cells))

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        """The pattern's named kinds of shape, in the order drawn."""
        return tuple(kind for kind in dict.fromkeys(self.goal.kinds) if kind)

    @cached_property
    def scoring_steps(self) -> int:
        """About how many comparisons it takes to score a card."""
        return sum(len(cells) + 2 * self.goal.need for cells, _ in self.live_shapes)

    @property
    def winnable(self) -> bool:
        return len(self.live_shapes) >= self.goal.need

    @cached_property
    def digest(self) -> str:
        """A name for the content. It seeds the random streams, so it must never change."""
        variant, calling = self.variant, self.calling
        content = [
            [variant.rows, variant.columns, variant.pools, variant.pool_size],
            [sorted(self.goal.shapes), self.goal.need, self.free_space],
            [calling.pools, calling.in_turn],
        ]
        digest = hashlib.sha256(json.dumps(content).encode())
        if self.deck is not None:
            cards = self.deck.cards.copy()
            if self.free_cell is not None:
                cards[:, self.free_cell] = 0
            digest.update(cards.tobytes())
        return digest.hexdigest()

    def __hash__(self) -> int:
        return hash(self.digest)


@dataclass(frozen=True)
class Scenario:
    """A game, and the number of cards in play."""

    game: Game
    cards: int

    def __post_init__(self) -> None:
        if self.cards < 1:
            raise InputError(f"cards={self.cards}: a game needs at least 1 card")
        deck = self.game.deck
        if deck is not None and self.cards > len(deck):
            raise Impossible(
                f"cards={self.cards} is more than the {len(deck)} in the deck; use cards=all"
            )
