"""Parse a calling scheme's document into a `Calling`."""

from collections.abc import Sequence
from typing import Any

from ..rules import Calling, Goal, Impossible, InputError, Variant
from ..rules.calling import WILD_DIVISORS
from ..rules.variant import MAX_BALLS
from .documents import Document, check_keys
from .values import among, flag, is_null, one_of, optional, text


def parse_calling(
    document: Document, variant: Variant, goals: Sequence[Goal], free_space: bool
) -> Calling:
    check_keys(document, ("draw", "order", "column", "columns", "skip_unused", "wild"))
    in_turn = one_of("draw", document.get("draw", "shuffled"), ("shuffled", "in_turn")) == "in_turn"
    named = [key for key in ("order", "column", "columns") if not is_null(document.get(key))]
    if len(named) > 1:
        raise InputError(f"give only one of {' and '.join(named)}")
    if "order" in named and not in_turn:
        raise InputError("order has no effect on a shuffled draw", "add draw: in_turn")
    skip_unused = flag("skip_unused", document.get("skip_unused", False))
    if variant.ticket and (in_turn or named or skip_unused):
        raise Impossible(
            "it goes by columns, and a pattern lies in different columns on each ticket"
        )
    if (in_turn or named) and variant.pools != variant.columns:
        raise Impossible("it goes by columns, and on this card any ball can be in any column")

    pools = _pools(named[0], document[named[0]], variant) if named else [*range(variant.pools)]
    if skip_unused:
        free = variant.centre if free_space else None
        used = {
            variant.pool_of(cell)
            for goal in goals
            for shape in goal.shapes
            for cell in shape
            if cell != free
        }
        pools = [pool for pool in pools if pool in used] or pools
    wild: Any = optional(among(WILD_DIVISORS))("wild", document.get("wild"))
    if wild and variant.words:
        raise Impossible("wild numbers go by a ball's number, and these balls are words")
    return Calling(tuple(pools), in_turn, wild)


def _pools(key: str, value: object, variant: Variant) -> list[int]:
    letters = text(key, "".join(map(str, value)) if isinstance(value, list) else value).upper()
    if len(letters) > MAX_BALLS:
        raise InputError(f"{key} has {len(letters):,} letters", f"the limit is {MAX_BALLS}")
    if key == "column" and len(letters) != 1:
        raise InputError(f"column={letters} should be one letter of {variant.letters}")
    for letter in letters:
        if letter not in variant.letters:
            raise Impossible(
                f"the card has no column {letter}", f"its columns are {variant.letters}"
            )
    if key == "order" and len(set(letters)) != variant.columns:
        raise Impossible(f"order={letters} must name each of the columns {variant.letters}")
    return [variant.letters.index(letter) for letter in letters]
