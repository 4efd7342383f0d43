"""Rows that people put among the entries of a table: totals, averages, and years as titles."""

import re
from collections.abc import Sequence
from statistics import median

from ..rules import InputError
from .table import Row
from .table_columns import COLUMNS, is_note

_SUMS_UP = r"(grand |sub[ -]?)?(totals?|sum|average|avg|mean|median|summe|gesamt|totaal|totale)"
_MENTIONS_A_SUM = re.compile(rf"\b{_SUMS_UP}\b", re.IGNORECASE)
# As "October total" and "Total prizes" do, but not a game that is named "Total blackout".
_NAMES_A_SUM = re.compile(
    rf"(.* )?{_SUMS_UP}( (for|of) .*| prizes?| prize money| payouts?)?[.:]?", re.IGNORECASE
)
_YEAR = re.compile(r"(199|20\d)\d")


def is_no_entry(row: Row, names: Sequence[str]) -> bool:
    """Whether a row says that it sums up others, or is a title among head counts."""
    cells = list(zip(names, row.cells, strict=False))
    if "pattern" in names:
        labels = [pattern] if (pattern := row.at(names.index("pattern"))) else row.cells[:2]
        return any(map(_NAMES_A_SUM.fullmatch, labels))
    if "players" not in names:
        return False
    if not row.at(names.index("players")) and sum(map(bool, row.cells)) == 1:
        return bool(_YEAR.fullmatch(row.text) or not re.search(r"\d", row.text))
    # A night that has a date stays one, whatever is said of it.
    labels = [cell for name, cell in cells if name != "players" and _MENTIONS_A_SUM.search(cell)]
    rest = Row(row.place, ["" if cell in labels else cell for cell in row.cells])
    if _has_date(rest, names):
        return any(re.fullmatch(_SUMS_UP, label, re.IGNORECASE) for label in labels)
    return any(
        _NAMES_A_SUM.fullmatch(cell) if is_note(name) else cell in labels for name, cell in cells
    )


def check_head_counts(rows: Sequence[Row], names: Sequence[str], fewest_summed: int) -> None:
    """Refuse a count with no date beside it that looks like a year, or a total of those above."""
    texts = [re.sub("[, ]", "", row.at(names.index("players"))) for row in rows]
    counts = [int(text) if re.fullmatch(r"\d{1,9}", text) else 0 for text in texts]
    total, usual = 0, median(counts)
    for above, (row, count) in enumerate(zip(rows, counts, strict=True)):
        is_total = count == total and above >= fewest_summed and count > max(counts[:above])
        is_year = _YEAR.fullmatch(str(count)) and count > 1.5 * usual
        if (is_total or is_year) and not _has_date(row, names):
            raise InputError(
                f"{row} looks like {'the total of the nights above' if is_total else 'a year'}",
                "remove it, or if it is a night, give its date in a column beside players",
            )
        total += count


def _has_date(row: Row, names: Sequence[str]) -> bool:
    figures = COLUMNS["attendance"].known
    beside = (cell for name, cell in zip(names, row.cells, strict=False) if name not in figures)
    return any(re.search(r"\d", cell) for cell in beside)
