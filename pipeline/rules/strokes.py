"""Redraw a figure on a grid of another size.

A figure is read as strokes that every grid understands: the whole card, the first, middle or last
row or column, the diagonals, and the cells where those rows and columns cross.
"""

from .bad_input import Impossible, InputError

Cells = frozenset[tuple[int, int]]


def _landmarks(length: int, first: str, last: str) -> dict[str, int]:
    return {first: 0, last: length - 1} | ({"middle": length // 2} if length % 2 else {})


def _strokes(rows: int, columns: int) -> dict[str, Cells]:
    """Every stroke that the grid has, the longest first."""
    down, across = _landmarks(rows, "top", "bottom"), _landmarks(columns, "left", "right")
    strokes = {"whole card": [(r, c) for r in range(rows) for c in range(columns)]}
    strokes |= {f"{name} row": [(r, c) for c in range(columns)] for name, r in down.items()}
    strokes |= {f"{name} column": [(r, c) for r in range(rows)] for name, c in across.items()}
    if rows == columns:
        strokes["falling diagonal"] = [(r, r) for r in range(rows)]
        strokes["rising diagonal"] = [(r, rows - 1 - r) for r in range(rows)]
    for row_name, r in down.items():
        for column_name, c in across.items():
            name = "centre" if row_name == column_name else f"{row_name} {column_name} cell"
            strokes[name] = [(r, c)]
    return {name: frozenset(cells) for name, cells in strokes.items()}


def read_strokes(cells: Cells, rows: int, columns: int) -> list[str]:
    """The names of strokes that together make up the figure."""
    names, left = [], cells
    for name, stroke in _strokes(rows, columns).items():
        if stroke <= cells and stroke & left:
            names.append(name)
            left -= stroke
    if left:
        raise InputError(
            "follow_grid needs a shape made of outer or middle rows and columns, diagonals, "
            "corners or the whole card",
            "remove it, or use any_position",
        )
    return names


def draw_strokes(names: list[str], rows: int, columns: int) -> Cells:
    strokes = _strokes(rows, columns)
    for name in names:
        if name not in strokes:
            raise Impossible(f"a {rows}×{columns} card has no {name}")
    return frozenset().union(*(strokes[name] for name in names))
