"""Loose values from a command line, a YAML file or Python, parsed into checked ones."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches
from numbers import Real
from os import PathLike
from os.path import expanduser
from pathlib import Path
from typing import Any, TypeVar

from ..rules import BadFile, InputError, Problem

T = TypeVar("T")
Parser = Callable[[str, Any], T]  # takes the key, for its messages, and the value

_LEAST_WORKER_BYTES = 10**8


@dataclass(frozen=True)
class Place:
    """Where an entry of a table stands."""

    words: str  # as its file has it, such as "line 5"
    row: int  # counted from 1 below the headings

    def __str__(self) -> str:
        return self.words


def canonical(name: object) -> str:
    """Names ignore case, and `-` equals `_`."""
    return str(name).strip().lower().replace("-", "_")


def check_digits(value: object) -> None:
    """Python refuses even to print a number of thousands of digits."""
    if isinstance(value, int) and value.bit_length() > 1000:
        raise InputError("a number has hundreds of digits, which is past the limit")


def spell(value: object) -> str:
    """A value as the command line takes it."""
    check_digits(value)
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, bool) else str(value)


def shown(value: object) -> str:
    """A value short enough for a message."""
    spelled = spell(value)
    return spelled if len(spelled) <= 60 else f"{spelled[:57]}..."


def quote(text: str, limit: int = 40) -> str:
    """The user's text, short and safe for a terminal."""
    return repr(text if len(text) <= limit else text[:limit] + "…")


def first_few(items: Sequence[str], most: int = 3) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def settled(doubts: Sequence[InputError], is_stored: bool) -> list[Problem]:
    """Refuse an ambiguous file. A run's own copy must repeat that run, so it only gets warnings."""
    if doubts and not is_stored:
        raise doubts[0]
    return [Problem(doubt.cause, "it is read as it was for the stored run") for doubt in doubts]


def too_many(what: str, limit: int) -> InputError:
    return BadFile(f"has more than the limit of {limit:,} {what}", "use a part of the file")


def is_null(value: object) -> bool:
    return value is None or (isinstance(value, str) and canonical(value) in ("null", "none", "~"))


def not_found(what: str, name: object, known: Collection[str]) -> InputError:
    nearest = get_close_matches(canonical(name), known, n=1)
    error = InputError(f"{shown(name)!r} not found", where=f"{what} ")
    if nearest:
        plain = f"did you mean {nearest[0].replace('_', ' ')!r}?"
        return replace(error, fix=f"did you mean {nearest[0]!r}?", plain_fix=plain)
    if 0 < len(known) <= 16:
        return replace(error, fix=f"choose from {', '.join(known)}")
    return replace(error, fix="--help lists them all", plain_fix="")


def bad_value(key: str, value: object, fault: str, fix: str = "") -> InputError:
    """Such as "cards=0 is too small"."""
    return InputError(f"{shown(value)} {fault}", fix, where=f"{key}=", key=key)


def bad_cell(column: str, text: str, fault: str, fix: str) -> InputError:
    """Such as "prize 'x1' is not an amount"."""
    return InputError(f"{quote(text)} {fault}", fix, where=f"{column} ", key=column)


@contextmanager
def blaming(source: str | Place, key: str | None = None) -> Iterator[None]:
    """Put the file, choice or row that is at fault, if any, before any input error."""
    try:
        yield
    except InputError as error:
        is_news = source and not error.cause.startswith(f"{source}: ")
        row = source.row if isinstance(source, Place) else None
        raise error.after(f"{source}: " if is_news else "", key, row) from None


def one_of(key: str, value: object, choices: Collection[str]) -> str:
    if canonical(value) not in choices:
        raise not_found(key, value, choices)
    return canonical(value)


def whole_number(key: str, value: object, least: int, most: int) -> int:
    """An integer, which may be written 1e6 or 1_000_000."""
    try:
        number = Decimal(int(str(value), 16) if str(value).startswith("0x") else str(value))
    except (InvalidOperation, ValueError):
        number = Decimal("NaN")
    if not number.is_finite() or number != number.to_integral_value():
        raise bad_value(key, value, "is not a whole number", f"use one from {least} to {most:,}")
    if number < least:
        raise bad_value(key, value, "is too small", f"use {least} or more")
    if number > most:
        raise bad_value(key, value, "is past the limit", f"use at most {most:,}")
    return int(number)


def positive(key: str, value: object) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise bad_value(key, value, "is not a positive number")
    return number


def flag(key: str, value: object) -> bool:
    word = canonical(value)
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise bad_value(key, value, "is neither true nor false", "use true/false or yes/no")
    return word in ("true", "yes", "on", "1")


def text(key: str, value: object) -> str:
    if not isinstance(value, str | Real | PathLike) or isinstance(value, bool):
        raise bad_value(key, value, "should be a name or a path")
    if not str(value).strip() or "\0" in str(value):
        raise InputError(f"{key}={shown(value)!r} needs a value")
    return str(value)


def user_path(key: str, value: object) -> Path:
    return Path(expanduser(text(key, value)))


def memory(key: str, value: object) -> str:
    """An amount such as 4GB. A bare number is megabytes to Slurm, but bytes to Dask."""
    amount = text(key, value)
    try:
        too_small = float(amount) < _LEAST_WORKER_BYTES
    except ValueError:
        return amount
    if too_small:
        raise InputError(
            f"{key}={shown(amount)} would be bytes, too few for a worker",
            f"add a unit, as in {shown(amount)}MB or {shown(amount)}GB",
        )
    return amount


def between(least: int, most: int) -> Parser[int]:
    return lambda key, value: whole_number(key, value, least, most)


def among(choices: Collection[str]) -> Parser[str]:
    return lambda key, value: one_of(key, value, choices)


def optional(parse: Parser[T]) -> Parser[T | None]:
    return lambda key, value: None if is_null(value) else parse(key, value)


def or_word(word: str, parse: Parser[T]) -> Parser[T | str]:
    def parse_either(key: str, value: object) -> T | str:
        if canonical(value) == word:
            return word
        try:
            return parse(key, value)
        except InputError as error:
            raise replace(error, fix=f"{error.fix}, or {word}") from None

    return parse_either
