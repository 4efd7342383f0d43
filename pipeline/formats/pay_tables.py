"""The rows of a pay table, from its records."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..rules import BadFile, InputError
from ..rules.variant import MAX_BALLS
from .amounts import AmountReader
from .records import OWN_TABLE, Record
from .table_columns import LIMIT
from .values import Place, between, blaming, flag, or_word
from .words import unguarded

_END = r"(?:the )?(?:game )?end(?: of (?:the )?game)?"
_OR_END = re.compile(rf"(?P<first>.+) or {_END}|{_END}(?: or (?P<last>.+))?", re.IGNORECASE)
_TICKS = ("x", "y", "fixed", "✓", "✔")


class PayRow(NamedTuple):
    place: Place
    within: int | None  # None is the call that ends the game
    or_end: bool  # whether the game's end counts, if it is sooner
    pays: float
    name: str
    group: str
    is_fixed: bool

    @property
    def limit(self) -> str:
        """As a table has it."""
        return f"{self.within} or end" if self.or_end else str(self.within or "end")


def parse_pay_rows(records: Sequence[Record], may_have_decimal_commas: bool) -> list[PayRow]:
    """Those of one table. Groups that differ only in their letters' case are one."""
    if len(limits := dict.fromkeys(cells.get(OWN_TABLE) for _, cells in records)) > 1:
        raise BadFile(f"has {len(limits)} tables, one for each limit", "keep one column of prizes")
    amounts = AmountReader([cells.get("pays", "") for _, cells in records], may_have_decimal_commas)
    rows, groups = [], dict[str, str]()
    for place, cells in records:
        with blaming(place):
            if empty := [name for name in ("pattern", "within", "pays") if name not in cells]:
                raise InputError(
                    f"{empty[0]} is empty",
                    "fill it in, or remove the row",
                    key=empty[0],
                    plain_fault="this is empty",
                )
            limit, pays = _limit(cells["within"]), amounts.read("pays", cells["pays"]).value
            fixed = cells.get("fixed", "n").lower()
            is_fixed = fixed in _TICKS or (fixed != "n" and flag("fixed", fixed))
        name, group = (unguarded(" ".join(cells.get(key, "").split())) for key in ("name", "group"))
        group = groups.setdefault(group.casefold(), group)
        rows.append(PayRow(place, *limit, pays, name, group, is_fixed))
    return rows


def _limit(cell: str) -> tuple[int | None, bool]:
    if both := _OR_END.fullmatch(" ".join(cell.split())):
        cell = both["first"] or both["last"] or "end"
    number = LIMIT.fullmatch(cell)
    within = or_word("end", between(1, MAX_BALLS))("within", number[1] if number else cell)
    return (None, False) if isinstance(within, str) else (within, bool(both))
