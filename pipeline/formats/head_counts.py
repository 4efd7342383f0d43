"""Past nights' head counts, from their records."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..rules import InputError
from .amounts import AmountReader
from .programmes import MAX_CARDS_EACH, MAX_PLAYERS, amounts_in
from .records import Record
from .values import blaming, whole_number


class Turnout(NamedTuple):
    """Who came on one night. Its cards and takings are None where they follow from the players."""

    players: int
    cards: int | None = None  # in play in each game
    takings: float | None = None


def parse_head_counts(records: Sequence[Record], may_have_decimal_commas: bool) -> list[Turnout]:
    amounts = AmountReader(amounts_in(records), may_have_decimal_commas)
    given = [name for name in ("cards", "takings") if any(name in cells for _, cells in records)]
    nights = []
    for place, cells in records:
        with blaming(place):
            if "players" not in cells:
                raise InputError("players is empty", "write 0 if nobody came, or remove the row")
            night = Turnout(_count("players", cells["players"], MAX_PLAYERS))
            if "cards" in cells:
                cards = _count("cards", cells["cards"], MAX_PLAYERS * MAX_CARDS_EACH)
                night = night._replace(cards=cards)
            if "takings" in cells:
                night = night._replace(takings=amounts.read("takings", cells["takings"]).value)
            _check(night, [name for name in given if name not in cells])
            nights.append(night)
    return nights


def _count(column: str, cell: str, most: int) -> int:
    if re.fullmatch(r"\d+\.\d{3}", cell):
        raise InputError(f"{column} {cell} could be read two ways", "drop the .", key=column)
    return whole_number(column, re.sub(r"[, ](?=\d{3}\b)", "", cell), 0, most)


def _check(night: Turnout, blank: Sequence[str]) -> None:
    if night.players and blank:
        fault = f"{blank[0]} is empty, and other nights have theirs"
        raise InputError(fault, "fill it in, or remove the row", key=blank[0])
    if not night.players and (night.cards or night.takings):
        raise InputError("it has cards or takings, but no players", key="players")
    if night.players and night.cards == 0:
        raise InputError("it has players, but no cards", key="cards")
