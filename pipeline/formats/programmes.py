"""A night's programme and its past head counts, from their records."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..rules import BadFile, InputError
from ..rules.variant import MAX_BALLS
from .amounts import Amount, AmountReader
from .prize_words import is_in_words
from .records import Record
from .values import Place, bad_value, blaming, quote, whole_number

MAX_PLAYERS = 100_000
MAX_JACKPOTS = 12
_LONGEST_NAME = 80
_OF_A_GAME = ("prize", "within", "consolation")
_NOTHING = re.compile(r"\D{0,4}0+([.,]0+)?\D{0,4}")  # as in $0.00
_BREAK = re.compile(r"(\d+(?:[.,]\d{1,2})?(?:e\+\d\d)?) ?(?:m|min|mins|minutes)?\.?", re.IGNORECASE)
_TIME = re.compile(r"(\d{1,2})(?:[:.h](\d\d)(?::00)?)? ?(?:([ap])\.?m\.?)?", re.IGNORECASE)


class Item(NamedTuple):
    """A game of the programme, or a break."""

    place: Place
    name: str
    prizes: tuple[Amount, ...] = ()  # one for each stage; a break has none
    within: int | None = None  # the last prize is paid only for a win by this call
    consolation: Amount = Amount(0)
    minutes: float = 0  # of a break


def parse_items(
    records: Sequence[Record], stages: Sequence[int], may_have_decimal_commas: bool
) -> list[Item]:
    """`stages` says how many each record's pattern has, and is 0 where there is no pattern."""
    amounts = AmountReader(amounts_in(records), may_have_decimal_commas)
    items = []
    for (place, cells), count in zip(records, stages, strict=True):
        with blaming(place):
            name = " ".join(cells.get("name", "").split())
            if len(name) > _LONGEST_NAME:
                fault = f"is longer than the limit of {_LONGEST_NAME} characters"
                raise InputError(f"the name {fault}", key="name", plain_fault=f"it {fault}")
            item = Item(place, name)
            items.append(_game(item, cells, count, amounts) if count else _break(item, cells))
    if not any(item.prizes for item in items):
        raise BadFile("has only breaks", "give a row a pattern")
    if sum(item.within is not None for item in items) > MAX_JACKPOTS:
        fault = f"has more than the limit of {MAX_JACKPOTS}"
        raise BadFile(f"{fault} games with a `within`", plain_fault=f"{fault} jackpots")
    return items


def amounts_in(records: Sequence[Record]) -> list[str]:
    """The text of each amount of money in a programme or a pay table."""
    cells = [each.get(name, "") for _, each in records for name in ("pays", "prize", "consolation")]
    return [part.strip() for cell in cells for part in cell.split("+")]


def _game(item: Item, cells: Mapping[str, Any], stages: int, amounts: AmountReader) -> Item:
    if cells.get("minutes", "0") != "0":
        raise InputError(
            "a game has no minutes of its own",
            "put a break in a row with no pattern",
            key="minutes",
        )

    def read(what: str, text: str) -> Amount:
        text = " ".join(text.split())
        if is_in_words(text) and len(text) <= _LONGEST_NAME:
            return Amount(0, words=text)
        if re.search(r"%.*\b(min|max)", text, re.IGNORECASE):
            raise _bad_cell(
                what,
                text,
                "has a floor or a cap, which is not supported",
                "give a share or an amount",
            )
        if re.search(r"\d.* [^\W\d]{4}|[^\W\d]{4} .*\d", text):
            raise _bad_cell(
                what,
                text,
                "is not an amount",
                "write what it costs, as in $25, or name a prize in words with no figure",
            )
        found = amounts.read(what, text, may_be_share=True)
        if 0 < found.value < 1 and re.fullmatch(r"[\d.,]+", text):
            raise _bad_cell(
                what,
                text,
                "could be an amount or a share of the takings",
                f"write {100 * found.value:g}%, or add a currency sign",
            )
        return found

    if "/" in cells.get("within", ""):
        raise _bad_cell(
            "within",
            cells["within"],
            "is a ladder of limits, which is not supported",
            "give one limit and one prize, and a consolation for a later win",
        )
    prizes = [read("prize", part) for part in cells.get("prize", "0").split("+")]
    if len(prizes) not in (1, stages):
        raise InputError(
            f"it has {len(prizes)} prizes for {stages} stages",
            "give one for each stage, or one for the last",
            key="prize",
        )
    item = item._replace(prizes=(*[Amount(0)] * (stages - len(prizes)), *prizes))
    consolation = read("consolation", cells.get("consolation", "0"))
    if "within" not in cells:
        if consolation.value or consolation.words:
            raise InputError(
                "a consolation needs a `within`, the call after which it is paid",
                key="within",
                plain_fault="a consolation needs the call after which it is paid",
            )
        return item
    are_alike = consolation.is_share == prizes[-1].is_share and not prizes[-1].words
    if are_alike and consolation.value > prizes[-1].value:
        raise InputError("the consolation is more than the prize", "swap them", key="consolation")
    within = whole_number("within", cells["within"], 1, MAX_BALLS)
    return item._replace(within=within, consolation=consolation)


def _break(item: Item, cells: Mapping[str, Any]) -> Item:
    if "minutes" not in cells:
        raise InputError("it has neither a pattern nor minutes", "give one, or remove the row")
    if not all(_NOTHING.fullmatch(cells.get(name, "0")) for name in _OF_A_GAME):
        raise InputError(
            "it has a prize or a limit, but no pattern", "add the pattern", key="pattern"
        )
    length = _BREAK.fullmatch(cells["minutes"])
    if length is None or (minutes := float(length[1].replace(",", "."))) > 24 * 60:
        raise _bad_cell(
            "minutes", cells["minutes"], "is not the length of a break", "write it as 15"
        )
    return item._replace(minutes=minutes)


def _bad_cell(column: str, text: str, fault: str, fix: str) -> InputError:
    return InputError(f"{quote(text)} {fault}", fix, where=f"{column} ", key=column)


def parse_head_counts(records: Sequence[Record]) -> list[int]:
    counts = []
    for place, cells in records:
        with blaming(place):
            if "players" not in cells:
                raise InputError("players is empty", "write 0 if nobody came, or remove the row")
            if re.fullmatch(r"\d+\.\d{3}", cells["players"]):
                raise InputError(f"players {cells['players']} could be read two ways", "drop the .")
            digits = re.sub(r"[, ](?=\d{3}$)", "", cells["players"])
            counts.append(whole_number("players", digits, 0, MAX_PLAYERS))
    return counts


def time_of_day(key: str, value: object) -> str:
    """As hours and minutes of the 24-hour clock."""
    if match := _TIME.fullmatch(str(value).strip()):
        hour, minute, half = int(match[1]), int(match[2] or 0), (match[3] or "").lower()
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return f"{hour % 12 + 12 * (half == 'p') if half else hour:02}:{minute:02}"
    raise bad_value(key, value, "is not a time of day", "write it as 19:00 or 7:30pm")
