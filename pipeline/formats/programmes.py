"""A night's programme, from its records."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..rules import BadFile, InputError
from ..rules.prizes import NOTHING, Amount, Prizes
from ..rules.variant import MAX_BALLS
from .amounts import AmountReader
from .prizes import LONGEST_NAME, amounts_of, parse_amount, parse_prizes
from .records import Record
from .table_columns import MONEY
from .values import Place, bad_cell, bad_value, blaming, canonical, flag, whole_number

MAX_PLAYERS = 100_000
MAX_CARDS_EACH = 1000
MAX_JACKPOTS = 12
MAX_LIMITS = 20  # in all the ladders, since the chance of a loss goes through every outcome
_OF_A_GAME = ("prize", "within", "consolation", "price", "rises", "adds")
_NOTHING = re.compile(r"\D{0,4}0+([.,]0+)?\D{0,4}")  # as in $0.00
_BREAK = re.compile(r"(\d+(?:[.,]\d{1,2})?(?:e\+\d\d)?) ?(?:m|min|mins|minutes)?\.?", re.IGNORECASE)
_TIME = re.compile(
    r"(\d{1,2})(?: ?[:.h] ?(\d\d)(?::00)?)? ?(?:h|hrs?|uhr|([ap])\.?m\.?)?", re.IGNORECASE
)


class Item(NamedTuple):
    """A game of the programme, or a break."""

    place: Place
    name: str
    prizes: Prizes = Prizes()  # a break has no stages
    minutes: float = 0  # of a break
    free_space: bool | None = None  # this and the next are None for the night's own
    cards_each: int | None = None
    price: float = 0  # on top of the night's
    # After a night on which its top prize is not won: the calls by which its limits rise, and what
    # joins that prize.
    rises: int = 0
    adds: Amount = NOTHING

    @property
    def is_a_game(self) -> bool:
        return bool(self.prizes.stages)

    @property
    def rolls_over(self) -> bool:
        return bool(self.rises or self.adds.is_something)


def parse_items(
    records: Sequence[Record], stages: Sequence[int], may_have_decimal_commas: bool
) -> list[Item]:
    """`stages` says how many each record's pattern has, and is 0 where there is no pattern."""
    amounts = AmountReader(amounts_in(records), may_have_decimal_commas)
    items = []
    for (place, cells), count in zip(records, stages, strict=True):
        with blaming(place):
            name = " ".join(cells.get("name", "").split())
            if len(name) > LONGEST_NAME:
                fault = f"is longer than the limit of {LONGEST_NAME} characters"
                raise InputError(f"the name {fault}", key="name", plain_fault=f"it {fault}")
            item = Item(place, name)
            items.append(_game(item, cells, count, amounts) if count else _break(item, cells))
    if not any(item.is_a_game for item in items):
        raise BadFile("has only breaks", "give a row a pattern")
    if any(item.price for item in items) and not any("prize" in cells for _, cells in records):
        fix = "a price is what each player pays, so head the column prize if it is what they win"
        raise BadFile("has prices, but no prizes", fix)
    if sum(bool(item.prizes.limits) for item in items) > MAX_JACKPOTS:
        fault = f"has more than the limit of {MAX_JACKPOTS}"
        raise BadFile(f"{fault} games with a `within`", plain_fault=f"{fault} jackpots")
    if sum(len(item.prizes.limits) for item in items) > MAX_LIMITS:
        raise BadFile(f"has more than {MAX_LIMITS} limits in all its ladders, which is the most")
    return items


def amounts_in(records: Sequence[Record]) -> list[str]:
    """The text of each amount of money in a table."""
    cells = [each[name] for _, each in records for name in MONEY if name in each]
    return [part for cell in cells for part in amounts_of(cell)]


def _game(item: Item, cells: Mapping[str, Any], stages: int, amounts: AmountReader) -> Item:
    if cells.get("minutes", "0") != "0":
        fix = "put a break in a row with no pattern"
        raise InputError("a game has no minutes of its own", fix, key="minutes")
    rises = re.sub(r"(?i)^\+| ?(call|ball|number)s?$", "", cells.get("rises", "0"))
    item = item._replace(
        prizes=parse_prizes(cells, stages, amounts),
        price=amounts.read("price", cells.get("price", "0")).value,
        rises=whole_number("rises", rises, 0, MAX_BALLS),
        adds=parse_amount("adds", cells.get("adds", "0").removeprefix("+"), amounts),
    )
    if "free_space" in cells:
        is_free = canonical(cells["free_space"]) == "free"
        item = item._replace(free_space=is_free or flag("free_space", cells["free_space"]))
    if "cards_each" in cells:
        cards_each = whole_number("cards_each", cells["cards_each"], 1, MAX_CARDS_EACH)
        item = item._replace(cards_each=cards_each)
    if item.adds.words:
        raise bad_cell("adds", item.adds.words, "is not an amount", "write it as 25 or 10%")
    if item.rolls_over and not item.prizes.limits:
        raise InputError(
            "only a jackpot rises or grows, and this game has no `within`",
            "give the call by which it must be won",
            key="within",
            plain_fault="only a jackpot rises or grows",
        )
    return item


def _break(item: Item, cells: Mapping[str, Any]) -> Item:
    if "minutes" not in cells:
        raise InputError("it has neither a pattern nor minutes", "give one, or remove the row")
    if not all(_NOTHING.fullmatch(cells.get(name, "0")) for name in _OF_A_GAME):
        fault = "it has a prize, a price or a limit, but no pattern"
        raise InputError(fault, "add the pattern", key="pattern")
    length = _BREAK.fullmatch(cells["minutes"])
    if length is None or (minutes := float(length[1].replace(",", "."))) > 24 * 60:
        raise bad_cell(
            "minutes", cells["minutes"], "is not the length of a break", "write it as 15"
        )
    return item._replace(minutes=minutes)


def time_of_day(key: str, value: object) -> str:
    """As hours and minutes of the 24-hour clock."""
    if match := _TIME.fullmatch(str(value).strip()):
        hour, minute, half = int(match[1]), int(match[2] or 0), (match[3] or "").lower()
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return f"{hour % 12 + 12 * (half == 'p') if half else hour:02}:{minute:02}"
    raise bad_value(key, value, "is not a time of day", "write it as 19:00 or 7:30pm")
