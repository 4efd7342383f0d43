"""Amounts of money as people write them: $1,000, 2,50 €, 50p or 40%."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Real

from ..rules import InputError
from ..rules.prizes import Amount
from .values import quote

MAX_AMOUNT = 10**12
_CODES = "USD|EUR|GBP|CAD|AUD|NZD|CHF|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON|ZAR|INR|JPY|CNY|PHP|MXN|BRL"
# Ł is what £ becomes when a short file in Windows-1252 is taken for Central European.
_SYMBOL = "[$¢-¥₠-⃀Ł]"
_HUNDREDTHS = {"p": "£", "¢": "$", "c": ""}  # and the sign of the whole unit, if it is certain
_SIGN = rf"[A-Z]{{0,3}}{_SYMBOL}|{_CODES}|[Kk]r\.?|zł|Kč|Ft|Fr\.?|Rs\.?|R"
_AMOUNT = re.compile(
    rf"(?P<minus>[-−(])?\s*(?P<before>(?:{_SIGN})\s*)?(?P<late_minus>[-−])?"
    r"(?P<number>[\d.,]*\d(?:[ '\u2019]\d{3})*(?:[.,]\d+)?(?:[Ee][-+]?\d{1,2})?)(?:[.,]-)?"
    rf"(?P<after>\s*(?:{_SIGN}|[%pc]))?\)?",
    re.ASCII,
)
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # from full-width forms
_DASH = re.compile(rf"(?:{_SIGN})?\s*[-–—−]+\s*(?:{_SIGN})?")
_SIGNED_NUMBER = re.compile(rf"{_SYMBOL} ?\d|\d ?(?:{_SYMBOL}|%)")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")  # a thousands mark, or a decimal one
_WITH_POINT = re.compile(r"(\d{1,3}(,\d{2,3})*,\d{3}|\d*)(\.\d+)?(e[-+]?\d+)?", re.IGNORECASE)


class AmountReader:
    """Reads the amounts of one table, which tell together what 1,000 or 1.000 means.

    `may_have_decimal_commas` is for a file such as a spreadsheet writes where 2,5 is a number.
    """

    def __init__(self, texts: Sequence[str] = (), may_have_decimal_commas: bool = False) -> None:
        self._first_sign = signs_in(texts)[:1]
        numbers = [match["number"] for match in map(_match, texts) if match]
        marks = {_decimal_mark(each) for each in numbers if not _EITHER_WAY.fullmatch(each)}
        self._marks, self._may_have_decimal_commas = marks - {""}, may_have_decimal_commas

    def read(self, key: str, text: str, may_be_share: bool = False) -> Amount:
        try:
            return self._read(text, may_be_share)
        except InputError as error:
            raise error.after(f"{key} ", key) from None

    def _read(self, text: str, may_be_share: bool) -> Amount:
        match = _match(text)
        is_share = match is not None and match[0].endswith("%")
        if match is None or (is_share and not may_be_share):
            examples = "25, $1,000, 40% or Hamper" if may_be_share else "25, 2.50 or $1,000"
            raise InputError(f"{quote(text)} is not an amount", f"write it as {examples}")
        if len(signs := dict.fromkeys([*self._first_sign, *signs_in([text])])) > 1:
            raise InputError(f"{quote(text)} mixes {' with '.join(signs)}", "use one of them")
        value = self._number(quote(text), match["number"], match["before"])
        if (match["after"] or "").strip() in _HUNDREDTHS:
            if match["before"] or value % 1:  # £1.50p is a way to write £1.50
                raise InputError(f"{quote(text)} could be read two ways", "write it as 1.50")
            value /= 100
        if value and (match["minus"] or match["late_minus"]):
            raise InputError(f"{quote(text)} is negative", "use 0 or more")
        if value > (100 if is_share else MAX_AMOUNT):
            most = "100%" if is_share else f"{MAX_AMOUNT:,}"
            raise InputError(f"{quote(text)} is past the limit of {most}")
        return Amount(float(value / 100 if is_share else value), is_share)

    def _number(self, named: str, number: str, sign: str | None) -> Decimal:
        mark = _decimal_mark(number)
        if either_way := _EITHER_WAY.fullmatch(number):
            has_decimal_point = sign in ("$", "£")
            writes_commas = has_decimal_point or not self._may_have_decimal_commas
            if len(self._marks) == 1 and not (has_decimal_point and "," in self._marks):
                (mark,) = self._marks
            elif either_way[1] == "," and writes_commas and not self._marks:
                mark = "."
            else:
                whole, part = number.split(either_way[1])
                raise InputError(
                    f"{named} could be {whole}{part} or about {whole}",
                    f"write {whole}{part}, or {whole}.{part}0 if those are decimals",
                )
        number = re.sub("[ '\u2019]", "", number)
        number = number.translate(str.maketrans(",.", ".,")) if mark == "," else number
        if not _WITH_POINT.fullmatch(number):
            raise InputError(f"{named} is not an amount", "check its commas and points")
        return Decimal(number.replace(",", ""))


def _match(text: str) -> re.Match[str] | None:
    return _AMOUNT.fullmatch(" ".join(text.translate(_NARROW).split())) if len(text) < 100 else None


def _decimal_mark(number: str) -> str:
    """The mark that a number's style has before its decimals, or "" if it does not show."""
    marks = re.findall("[.,]", number)
    if len(marks) > 1 and len(set(marks)) == 1:  # then those divide the thousands
        return "," if marks[0] == "." else "."
    return marks[-1] if marks else ""


def as_plain_number(number: object) -> str:
    """A number as text that cannot be read in two ways."""
    text = f"{number:.15g}"
    return f"{text}0" if _EITHER_WAY.fullmatch(text) else text


def amount(key: str, value: object) -> float:
    """The value of a key such as `price`. A whole one stays an integer, as it was typed."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    found = AmountReader().read(key, as_plain_number(value) if is_number else str(value)).value
    return int(found) if found.is_integer() else found


def signs_in(texts: Iterable[str]) -> list[str]:
    """The different currency signs that these amounts have."""
    signs = (currency_in([text]).format("").strip() for text in texts)
    return [sign for sign in dict.fromkeys(signs) if sign]


def currency_in(texts: Iterable[str], as_written: bool = False) -> str:
    """How the first of these texts with a currency sign writes an amount: "${}", "{} €" or "{}".

    That of 50p is "£{}", or `as_written` "{}p".
    """
    for match in filter(None, map(_match, texts)):
        before, after = match["before"] or "", match["after"] or ""
        if after.strip() in _HUNDREDTHS and not as_written:
            before, after = _HUNDREDTHS[after.strip()], ""
        if (before or after) and not after.endswith("%"):
            return f"{before}{{}}{after}".replace("Ł", "£")
    return "{}"


def is_dash(text: str) -> bool:
    """Whether it is a dash for nothing, as in the `$-` of a spreadsheet's Accounting format."""
    return _DASH.fullmatch(text) is not None


def has_amount(text: str) -> bool:
    """Whether it is one amount or several, as in 20+40, or has one with a sign among its words."""
    parts = re.split("[+/]", text)
    return all(map(_match, parts)) or _SIGNED_NUMBER.search(text) is not None
