"""The limits and the prizes of a pay table, from its records."""

from collections.abc import Sequence
from typing import NamedTuple

from ..rules import InputError
from ..rules.variant import MAX_BALLS
from .amounts import AmountReader
from .records import Record
from .values import Place, between, blaming, or_word


class PayRow(NamedTuple):
    place: Place
    within: int | None  # None is the call that ends the game
    pays: float


def parse_pay_rows(records: Sequence[Record], may_have_decimal_commas: bool) -> list[PayRow]:
    amounts = AmountReader([cells.get("pays", "") for _, cells in records], may_have_decimal_commas)
    rows = []
    for place, cells in records:
        with blaming(place):
            if empty := [name for name in ("pattern", "within", "pays") if name not in cells]:
                raise InputError(
                    f"{empty[0]} is empty",
                    "fill it in, or remove the row",
                    key=empty[0],
                    plain_fault="this is empty",
                )
            within = or_word("end", between(1, MAX_BALLS))("within", cells["within"])
            pays = amounts.read("pays", cells["pays"]).value
        rows.append(PayRow(place, None if isinstance(within, str) else within, pays))
    return rows
