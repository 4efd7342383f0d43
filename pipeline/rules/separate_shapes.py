"""Patterns of several shapes that share no cell, as a double six-pack is played."""

from collections.abc import Mapping

from .bad_input import Impossible, InputError

_MAX_PAIRS = 3_000_000  # the most pairs of shapes to test for overlap, about a second's work

KindsByShape = Mapping[tuple[int, ...], str]


def join_separate(shapes: KindsByShape, need: int, most: int) -> KindsByShape:
    """Every set of cells that `need` of the shapes cover without overlap, as one shape each.

    Its kind is that of its parts, such as "column + row", if they all have one.
    """
    masks = {sum(1 << cell for cell in cells): kind for cells, kind in shapes.items()}
    joined: dict[int, tuple[str, ...]] = {0: ()}  # from the cells, as bits, to the parts' kinds
    pairs = 0
    for _ in range(need):
        pairs += len(joined) * len(masks)
        if pairs > _MAX_PAIRS:
            raise _too_many(len(shapes), need)
        larger: dict[int, tuple[str, ...]] = {}
        for covered, kinds in joined.items():
            for mask, kind in masks.items():
                if not covered & mask:
                    larger.setdefault(covered | mask, (*kinds, kind))
        if not larger:
            raise Impossible(
                f"it needs {need} shapes that share no cell, and no {need} of its {len(shapes)} do",
                "lower need, or let them overlap",
                plain_fix="",
            )
        joined = larger
    if len(joined) > most:
        raise _too_many(len(shapes), need)
    return {_cells(covered): _kind(kinds) for covered, kinds in joined.items()}


def _too_many(shapes: int, need: int) -> InputError:
    return InputError(
        f"there are too many ways to pick {need} of its {shapes:,} shapes that share no cell",
        "lower need, draw fewer shapes, or let them overlap",
        plain_fix="",
    )


def _cells(mask: int) -> tuple[int, ...]:
    return tuple(cell for cell in range(mask.bit_length()) if mask >> cell & 1)


def _kind(kinds: tuple[str, ...]) -> str:
    return " + ".join(sorted(set(kinds))) if all(kinds) else ""
