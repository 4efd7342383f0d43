"""The rules of a game: all that decides how it is played, for any number of cards."""

import hashlib
import json
from collections import Counter
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Literal

from .bad_input import Impossible, InputError
from .calling import Calling
from .deck import Deck
from .goal import Goal
from .identity import fields_that_are_set
from .live_shapes import LiveShapes, find_live_shapes, sorted_json
from .ticket import Ticket
from .variant import Variant

MAX_STAGES = 20
# In a digest, the fields that have been released keep this order. Any others come after them.
_RELEASED_ORDER = ("wild", "earlier", "prizes", "ticket", "strips")


@dataclass(frozen=True)
class Game:
    """The rules, for any number of cards. Without a deck, cards are dealt at random.

    Random cards are independent, or come in `strips`, each of which holds every ball once.

    A game in stages plays the `earlier` goals first, and `goal` last, on the same cards and calls.
    The last stage goes on until `prizes` cards have its goal.

    If it is `nested`, any number of cards is the start of one deal, played on the same calls.
    """

    variant: Variant
    goal: Goal
    free_space: bool
    calling: Calling
    deck: Deck | None = None
    earlier: tuple[Goal, ...] = ()
    prizes: int | Literal["all"] = 1
    strips: bool = False
    nested: bool = False

    def __post_init__(self) -> None:
        if self.prizes != "all" and self.prizes < 1:
            raise InputError(f"prizes={self.prizes}: a game needs at least 1 prize")
        if len(self.goals) > MAX_STAGES:
            raise InputError(f"{len(self.goals)} stages are too many", f"the limit is {MAX_STAGES}")
        if self.strips:
            if self.deck is not None:
                raise InputError("strips are dealt at random, so they cannot come from a deck")
            self.variant.strip_size()
        if self.free_space and self.variant.ticket:
            raise Impossible("a ticket has no free centre", "use free_space=false")
        if self.free_space and self.variant.centre is None:
            raise Impossible(f"a {self.variant.size} card has no centre", "use free_space=false")
        self.variant.check_filled(self.free_space)
        for stage, goal in enumerate(self.goals, 1):
            self._check_goal(goal, f"stage {stage}: " if self.earlier else "")
        if self.deck is not None and not self.free_space and not self.deck.cards.all():
            card = self.deck.cards.all(axis=1).argmin() + 1
            raise Impossible(
                f"free_space=false needs a number in every centre cell, and card {card} has none"
            )

    def _check_goal(self, goal: Goal, where: str) -> None:
        if (self.free_cell,) in goal.shapes:
            number = goal.shapes.index((self.free_cell,)) + 1
            raise Impossible(
                f"{where}shape {number} is only the free centre, so it needs no call",
                "mark another cell or use free_space=false",
            )
        if self.deck is not None and not self.deck.rows_known and not goal.ignores_places:
            raise Impossible(
                f"{where}it lists each ticket's numbers by column, so their rows are unknown",
                "list them row by row, or use pattern=full_house",
            )
        if self.calling.wild:
            cells = {cell for shape in goal.shapes for cell in shape if cell != self.free_cell}
            if not {self.variant.pool_of(cell) for cell in cells} <= set(self.calling.pools):
                raise Impossible(
                    f"{where}wild numbers would mark a column that is never called, so only some "
                    "games would end",
                    "call every column that the pattern uses",
                )

    @property
    def goals(self) -> tuple[Goal, ...]:
        """The goal of each stage, in the order played."""
        return (*self.earlier, self.goal)

    @cached_property
    def _before_last_stage(self) -> "Game":
        return replace(self, goal=self.earlier[-1], earlier=self.earlier[:-1], prizes=1)

    @property
    def stages(self) -> tuple["Game", ...]:
        """The game up to each of its stages. The last is this game."""
        return (*self._before_last_stage.stages, self) if self.earlier else (self,)

    @property
    def last_stage_alone(self) -> "Game":
        """The game as if no stage came before its last."""
        return self._without_earlier if self.earlier else self

    @cached_property
    def _without_earlier(self) -> "Game":
        return replace(self, earlier=())

    @cached_property
    def for_one_prize(self) -> "Game":
        """The game as if it ended at the first winner of its last stage."""
        return replace(self, prizes=1)

    @cached_property
    def not_nested(self) -> "Game":
        return replace(self, nested=False)

    def prizes_among(self, cards: int) -> int:
        return cards if self.prizes == "all" else self.prizes

    @property
    def strip_size(self) -> int:
        """How many random cards are dealt together."""
        return self.variant.strip_size() if self.strips else 1

    @property
    def free_cell(self) -> int | None:
        return self.variant.centre if self.free_space else None

    @property
    def calls(self) -> int:
        """How many balls the caller has."""
        return len(set(self.calling.pools)) * self.variant.pool_size

    @cached_property
    def _live(self) -> LiveShapes:
        goal, called = self.goal, frozenset(self.calling.pools)
        return find_live_shapes(goal.shapes, goal.kinds, self.variant, called, self.free_cell)

    @property
    def live_shapes(self) -> tuple[tuple[tuple[int, ...], str], ...]:
        """The last stage's shapes that calls can complete, as (cells to be called, kind)."""
        return self._live.shapes

    @cached_property
    def live_cells(self) -> tuple[int, ...]:
        """The cells that some live shape of any stage needs, pool by pool."""
        cells = {cell for stage in self.stages for cell in stage._live.cells}
        return tuple(sorted(cells, key=lambda cell: (self.variant.pool_of(cell), cell)))

    @property
    def cells_by_pool(self) -> dict[int, int]:
        """How many live cells each pool has, for the pools that have any."""
        return Counter(map(self.variant.pool_of, self.live_cells))

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        """The last stage's named kinds of shape, in the order drawn."""
        return tuple(kind for kind in dict.fromkeys(self.goal.kinds) if kind)

    @cached_property
    def scoring_steps(self) -> int:
        """About how many comparisons it takes to score a card."""
        return sum(
            stage._live.size + 2 * stage.goal.need * len(stage.live_shapes) for stage in self.stages
        )

    @property
    def winnable(self) -> bool:
        """Whether the calls can bring every stage to an end."""
        return all(len(stage.live_shapes) >= stage.goal.need for stage in self.stages)

    @property
    def winnable_part(self) -> "Game | None":
        """The game up to the last stage that can end, or None if even the first cannot."""
        return next((stage for stage in reversed(self.stages) if stage.winnable), None)

    @cached_property
    def digest(self) -> str:
        """A name for what is played. It seeds the random streams, so it must never change."""
        variant, calling = self.variant, self.calling
        content: list[object] = [
            [variant.rows, variant.columns, variant.pools, variant.pool_size],
            ["SHAPES", self.goal.need, self.free_space],
            [calling.pools, calling.in_turn],
        ]
        others = (
            fields_that_are_set(variant, but=("rows", "columns", "pools", "pool_size"))
            | fields_that_are_set(calling, but=("pools", "in_turn"))
            | fields_that_are_set(self, but=("variant", "goal", "free_space", "calling", "deck"))
        )
        order = dict.fromkeys([*_RELEASED_ORDER, *sorted(others)])
        content += [{name: others[name]} for name in order if name in others]
        # The shapes go in afterwards, since their text is slow to make and many games share it.
        text = json.dumps(content, default=_as_json).replace(
            '"SHAPES"', sorted_json(self.goal.shapes)
        )
        digest = hashlib.sha256(text.encode())
        if self.deck is not None:
            cards = self.deck.cards.copy()
            if self.free_cell is not None:
                cards[:, self.free_cell] = 0
            digest.update(cards.tobytes())
        return digest.hexdigest()

    def __hash__(self) -> int:
        return hash(self.digest)


def _as_json(part: Any) -> object:
    if isinstance(part, Goal):
        return [sorted(part.shapes), part.need]
    return part.column_sizes if isinstance(part, Ticket) else asdict(part)
