"""A pattern as people draw it, and how it is laid on a grid."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations, product
from math import comb, prod

from .bad_input import Impossible, InputError
from .goal import Goal
from .separate_shapes import join_separate
from .strokes import Cells, draw_strokes, read_strokes
from .variant import Variant

MAX_SHAPES = 20_000
_MOST_WAYS = 10 * MAX_SHAPES  # to meet an all_of; many of them may cover the same cells


@dataclass(frozen=True)
class Drawing:
    """The marked (row, column) cells of a small grid."""

    rows: int
    columns: int
    cells: Cells

    def __post_init__(self) -> None:
        if not self.cells:
            raise InputError("no cell is marked, so it needs no call", "mark cells with X")

    def turned(self) -> "Drawing":
        cells = frozenset((c, self.rows - 1 - r) for r, c in self.cells)
        return Drawing(self.columns, self.rows, cells)

    def mirrored(self) -> "Drawing":
        cells = frozenset((r, self.columns - 1 - c) for r, c in self.cells)
        return Drawing(self.rows, self.columns, cells)

    def cropped(self) -> "Drawing":
        rows, columns = zip(*self.cells, strict=True)
        top, left = min(rows), min(columns)
        cells = frozenset((r - top, c - left) for r, c in self.cells)
        return Drawing(max(rows) - top + 1, max(columns) - left + 1, cells)


@dataclass(frozen=True)
class Shape:
    """A drawing, and the ways in which it may be moved. With `any_cells=n`, any n cells will do."""

    drawing: Drawing
    kind: str = ""
    rotations: bool = False
    mirrors: bool = False
    any_position: bool = False
    any_corner: bool = False
    avoid_centre: bool = False
    follow_grid: bool = False
    any_cells: int | None = None

    def __post_init__(self) -> None:
        if not self.kind.isprintable():
            raise InputError(f"kind {self.kind!r} must be one line of text")
        if self.follow_grid:
            read_strokes(self.drawing.cells, self.drawing.rows, self.drawing.columns)

    def placements(self, variant: Variant) -> list[tuple[int, ...]]:
        """Every set of cells that the shape stands for on this grid."""
        placed = [cells for form in self._forms() for cells in self._place(form, variant)]
        if not placed:
            raise self._why_it_does_not_fit(variant)
        if self.any_cells is not None:
            placed = _parts(placed, self.any_cells)
        return [cells for cells in placed if not (self.avoid_centre and variant.centre in cells)]

    def _why_it_does_not_fit(self, variant: Variant) -> Impossible:
        rows, columns = self.drawing.rows, self.drawing.columns
        why = f"it is drawn {rows}×{columns}, which does not fit a {variant.size} card"
        if rows <= variant.rows and columns <= variant.columns:
            return Impossible(
                why, "draw the whole card, or add pattern.any_position=true", plain_fix=""
            )
        if (rows, columns) == (variant.rows, variant.printed_columns):
            return Impossible(
                why,
                "blanks lie elsewhere on each ticket, so drop them, and draw just the "
                f"{variant.columns} numbers of each row",
                plain_fix="",
            )
        return Impossible(why)

    def _forms(self) -> list[Drawing]:
        forms = [self.drawing]
        if self.rotations:
            for _ in range(3):
                forms.append(forms[-1].turned())
        if self.mirrors:
            forms += [form.mirrored() for form in forms]
            forms += [form.turned().turned() for form in forms]
        return list(dict.fromkeys(forms))

    def _place(self, form: Drawing, variant: Variant) -> Iterator[tuple[int, ...]]:
        rows, columns = variant.rows, variant.columns
        if self.follow_grid:
            strokes = read_strokes(form.cells, form.rows, form.columns)
            if variant.ticket and any(name.endswith(("column", "diagonal")) for name in strokes):
                raise Impossible("a ticket has blanks, so it has no whole columns or diagonals")
            form = Drawing(rows, columns, draw_strokes(strokes, rows, columns))
        if self.any_position or self.any_corner:
            form = form.cropped()
        elif (form.rows, form.columns) != (rows, columns):
            return
        lowest, rightmost = rows - form.rows, columns - form.columns
        for top in range(lowest + 1):
            for left in range(rightmost + 1):
                if self.any_position or (top in (0, lowest) and left in (0, rightmost)):
                    yield tuple(sorted((top + r) * columns + left + c for r, c in form.cells))


def _parts(shapes: list[tuple[int, ...]], size: int) -> list[tuple[int, ...]]:
    """Every way to take `size` cells from one of the shapes, which all have the same size."""
    if size > len(shapes[0]):
        raise Impossible(f"it needs {size} cells of a shape that has {len(shapes[0])} on this card")
    if len(shapes) * comb(len(shapes[0]), size) > MAX_SHAPES:
        raise InputError(f"it makes more than {MAX_SHAPES:,} shapes, which is the limit")
    return [part for cells in shapes for part in combinations(cells, size)]


@dataclass(frozen=True)
class AllOf:
    """Several patterns on one card. Each way to have them all counts as one shape."""

    parts: tuple["Pattern", ...]
    kind: str = ""
    follow_grid = False

    def placements(self, variant: Variant) -> list[tuple[int, ...]]:
        goals = [part.on(variant) for part in self.parts]
        if prod(comb(len(goal.shapes), goal.need) for goal in goals) > _MOST_WAYS:
            raise InputError(f"all_of can be met in more than {_MOST_WAYS:,} ways, the limit")
        ways = product(*(combinations(goal.shapes, goal.need) for goal in goals))
        return [tuple(sorted(set().union(*chain(*way)))) for way in ways]


@dataclass(frozen=True)
class Pattern:
    """Shapes, any `need` of which win. Without `overlap`, those must share no cell."""

    shapes: tuple[Shape | AllOf, ...]
    need: int = 1
    overlap: bool = True

    def __post_init__(self) -> None:
        if not self.shapes:
            raise InputError("it has no shape", "draw one with X and dots")

    def on(self, variant: Variant) -> Goal:
        """Lay the pattern on a grid. Shapes that cover the same cells count once.

        A `follow_grid` shape is left out if the grid lacks it, as an oblong card lacks diagonals.
        """
        kinds: dict[tuple[int, ...], str] = {}
        for number, shape in enumerate(self.shapes, 1):
            try:
                for cells in shape.placements(variant):
                    kinds.setdefault(cells, shape.kind)
            except Impossible as error:
                which = f"shape {number}: " if len(self.shapes) > 1 else ""
                if not shape.follow_grid or (number == len(self.shapes) and not kinds):
                    raise error.after(which) from None
            if len(kinds) > MAX_SHAPES:
                raise InputError(f"it makes more than {MAX_SHAPES:,} shapes, which is the limit")
        if self.need > 1 and not self.overlap:
            joined = join_separate(kinds, self.need, MAX_SHAPES)
            return Goal(variant.rows, variant.columns, tuple(joined), tuple(joined.values()))
        return Goal(variant.rows, variant.columns, tuple(kinds), tuple(kinds.values()), self.need)
