"""What wins on one particular grid."""

from dataclasses import dataclass
from math import comb
from typing import Self

from .bad_input import Impossible


@dataclass(frozen=True)
class Goal:
    """A card wins once `need` of the shapes are complete.

    A shape is a sorted tuple of cells. `kinds` names each one ("row"), or holds "" for no name.
    """

    rows: int
    columns: int
    shapes: tuple[tuple[int, ...], ...]
    kinds: tuple[str, ...]
    need: int = 1

    def __post_init__(self) -> None:
        if not 1 <= self.need <= len(self.shapes):
            raise Impossible(
                f"it needs {self.need} of its shapes, but has {len(self.shapes)} "
                f"on a {self.rows}×{self.columns} card"
            )

    @property
    def summary(self) -> str:
        count = len(self.shapes)
        return "1 shape" if count == 1 else f"any {self.need} of {count} shapes"

    @property
    def is_full_house(self) -> bool:
        """Whether a card cannot win with any cell unmarked."""
        return all(
            sum(cell not in shape for shape in self.shapes) < self.need
            for cell in range(self.rows * self.columns)
        )

    @property
    def ignores_places(self) -> bool:
        """Whether it matters only how many cells are marked, as for a full house or any five."""
        size = len(self.shapes[0])
        every_set = len(self.shapes) == comb(self.rows * self.columns, size)
        return (
            every_set and all(len(shape) == size for shape in self.shapes)
        ) or self.is_full_house

    def draw(self, shape: tuple[int, ...]) -> list[str]:
        """One shape as rows of X and dots."""
        cells = ["."] * (self.rows * self.columns)
        for cell in shape:
            cells[cell] = "X"
        marks = "".join(cells)
        return [marks[at : at + self.columns] for at in range(0, len(marks), self.columns)]

    def to_text(self) -> str:
        """The summary, then a paragraph for each shape: `kind:` if it has one, and its rows."""
        paragraphs = [self.summary]
        for shape, kind in zip(self.shapes, self.kinds, strict=True):
            heading = [f"{kind}:"] if kind else []
            paragraphs.append("\n".join(heading + self.draw(shape)))
        return "\n\n".join(paragraphs)

    @classmethod
    def from_text(cls, text: str) -> Self:
        """The inverse of `to_text`."""
        summary, *paragraphs = text.split("\n\n")
        shapes, kinds = [], []
        for paragraph in paragraphs:
            kind, _, grid = paragraph.rpartition(":\n")
            rows = grid.split("\n")
            shapes.append(tuple(cell for cell, mark in enumerate("".join(rows)) if mark == "X"))
            kinds.append(kind)
        need = int(summary.split()[1]) if summary.startswith("any") else 1
        return cls(len(rows), len(rows[0]), tuple(shapes), tuple(kinds), need)
