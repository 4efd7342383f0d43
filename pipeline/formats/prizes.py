"""The prizes of a programme's game: amounts, shares, ladders and prizes in words."""

import re
from collections.abc import Mapping
from itertools import pairwise

from ..rules import InputError
from ..rules.prizes import NOTHING, Amount, Prizes
from ..rules.variant import MAX_BALLS
from .amounts import AmountReader
from .prize_words import is_in_words
from .values import bad_cell, whole_number

LONGEST_NAME = 80
_FLOOR, _CAP = r"min(?:imum)?\.?|at least", r"max(?:imum)?\.?|at most|up to"
# The words before a share's floor or cap, with any punctuation, as in "4% (min. $12)".
_BOUND = re.compile(rf"[\s,(]*(?:(?:but|and) )?\b({_FLOOR}|{_CAP})(?![^\W\d])[\s:]*", re.IGNORECASE)
_NO_PRIZE = re.compile(r"nil|nothing|no( prize| consolation)?", re.IGNORECASE)
_SHARES_WITH_ONE_SIGN = re.compile(r"(\d\d?(\.\d+)? ?/ ?)+[\d.]+ ?%")  # as in 50/30/20%
_OF_THE_TAKINGS = re.compile(r"(?<=%) of (?:the )?(?:takings|sales)", re.IGNORECASE)


def amounts_of(cell: str) -> list[str]:
    """The text of each amount in a cell, which may have stages, a ladder, floors and caps."""
    return [part.strip(" )") for part in re.split("[+/]", _BOUND.sub("+", cell))]


def parse_prizes(cells: Mapping[str, str], stages: int, amounts: AmountReader) -> Prizes:
    """From the cells `prize`, `within` and `consolation` of a game with so many stages."""
    written = cells["within"].split("/") if "within" in cells else []
    limits = [whole_number("within", each.strip(), 1, MAX_BALLS) for each in written]
    *earlier, last = cells.get("prize", "0").split("+")
    if len(earlier) not in (0, stages - 1):
        raise InputError(
            f"it has {len(earlier) + 1} prizes for {stages} stages",
            "give one for each stage, or one for the last",
            key="prize",
        )
    early = [parse_amount("prize", each, amounts) for each in earlier] or [NOTHING] * (stages - 1)
    if _SHARES_WITH_ONE_SIGN.fullmatch(last.strip()):
        fix = "give each share its %, and each amount a currency sign"
        raise bad_cell("prize", last.strip(), "could be read two ways", fix)
    is_one_gift = len(limits) < 2 and is_in_words(last.strip())  # as "Tea/coffee set" is
    parts = [last] if is_one_gift else last.split("/")
    rungs = [parse_amount("prize", each, amounts) for each in parts]
    consolation = parse_amount("consolation", cells.get("consolation", "0"), amounts)
    if len(rungs) > 1 and not limits:
        fix = "write the prizes of stages as 20+50, a share as 50%, or give a ladder its limits"
        raise bad_cell("prize", last.strip(), "has several prizes, but no limits", fix)
    if limits and len(rungs) != len(limits):
        raise InputError(
            f"its ladder has {len(rungs)} of the prizes and {len(limits)} of the limits",
            "give a prize for each limit, as in 800/400 and 51/53, and any later one as the "
            "consolation",
            key="prize" if len(rungs) < len(limits) else "within",
        )
    if limits:
        return _ladder(early, rungs, limits, consolation)
    if consolation.is_something:
        raise InputError(
            "a consolation needs a `within`, the call after which it is paid",
            key="within",
            plain_fault="a consolation needs the call after which it is paid",
        )
    return Prizes((*early, *rungs))


def _ladder(
    early: list[Amount], rungs: list[Amount], limits: list[int], consolation: Amount
) -> Prizes:
    """A hall may write its ladder from either end."""
    if len(set(limits)) < len(limits):
        raise InputError("its ladder has one limit twice", "keep one", key="within")
    top, *later = (rung for _, rung in sorted(zip(limits, rungs, strict=True)))
    if any(_is_more(slower, faster) for faster, slower in pairwise([top, *later])):
        fix = "write the prizes in the order of their limits"
        raise InputError("its ladder pays more for a later win", fix, key="prize")
    if _is_more(consolation, [top, *later][-1]):
        raise InputError("the consolation is more than the prize", "swap them", key="consolation")
    return Prizes((*early, top), tuple(sorted(limits)), (*later, consolation))


def _is_more(one: Amount, other: Amount) -> bool:
    """Whether that is so whatever the takings are."""
    is_bounded = other.floor or one.cap is not None
    are_alike = one.is_share == other.is_share and not other.words and not is_bounded
    return are_alike and one.value > other.value


def parse_amount(column: str, text: str, amounts: AmountReader) -> Amount:
    """An amount, a prize in words, or a share with any floor and cap."""
    text = " ".join(text.split())
    if _NO_PRIZE.fullmatch(text):
        return NOTHING
    if is_in_words(text) and len(text) <= LONGEST_NAME:
        return Amount(0, words=text)
    figure, *bounds = _BOUND.split(_OF_THE_TAKINGS.sub("", text)) if "%" in text else [text]
    if re.search(r"\d.* [^\W\d]{4}|[^\W\d]{4} .*\d", figure):
        fix = "write what it costs, as in $25, or name a prize in words with no figure"
        raise bad_cell(column, text, "is not an amount", fix)
    found = amounts.read(column, figure, may_be_share=True)
    if 0 < found.value < 1 and re.fullmatch(r"[\d.,]+", text):
        fix = f"write {100 * found.value:g}%, or add a currency sign"
        raise bad_cell(column, text, "could be an amount or a share of the takings", fix)

    floors, caps = list[float](), list[float]()
    for word, bound in zip(bounds[::2], bounds[1::2], strict=True):
        is_floor = re.fullmatch(_FLOOR, word, re.IGNORECASE)
        (floors if is_floor else caps).append(amounts.read(column, bound.rstrip(")")).value)
    if len(floors) > 1 or len(caps) > 1 or (bounds and not found.is_share):
        raise bad_cell(column, text, "cannot be read", "write it as 4% min 12 max 100")
    if floors and caps and floors > caps:
        raise bad_cell(column, text, "has a floor above its cap", "swap them")
    return found._replace(floor=sum(floors), cap=caps[0] if caps else None)
