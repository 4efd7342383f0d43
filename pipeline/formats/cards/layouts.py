"""Tell a table with one card a line from a table of blocks."""

from collections.abc import Iterator
from itertools import chain

from ...rules import InputError, Variant
from .entry import Entry, count_balls, usual
from .grids import block_entries
from .limits import MAX_TITLES
from .one_line import line_entries
from .rows import Notes, Row, holds_numbers

_SAMPLE = 60


def table_entries(rows: Iterator[Row], variant: Variant, notes: Notes) -> Iterator[Entry]:
    """The cards in `rows`, if any. The first rows decide the layout, and the rest must keep it."""
    head: list[Row] = []
    sample: list[Row] = []
    titles = 0
    for row in rows:
        if row.is_blank:
            if head and not head[-1].is_blank:
                head.append(row)
            continue
        head.append(row)
        if holds_numbers(row, variant):
            sample.append(row)
        elif not sample and (titles := titles + 1) > MAX_TITLES:
            raise InputError(
                f"has no numbers in its first {MAX_TITLES} lines, from {head[0]}; "
                "write the cards as numbers, near the top"
            )
        if len(sample) == _SAMPLE or len(head) > 10 * _SAMPLE:
            break
    if not sample:
        notes.skipped += [str(row) for row in head if not row.is_blank]
        return
    widths = [width for row in sample if (width := count_balls(row.cells))]
    if not widths or is_whole_card(usual(widths), variant):
        yield from line_entries(head, rows, variant, notes)
    else:
        yield from block_entries(chain(head, rows), sample, variant, notes)


def is_whole_card(width: int, variant: Variant) -> bool:
    """Whether a line of `width` cells is nearer to a whole card than to a line of a grid."""
    side = max(variant.rows, variant.columns)
    return side == variant.cells or width > (side + variant.cells) / 2
