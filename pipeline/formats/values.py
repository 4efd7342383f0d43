"""Loose values from a command line, a YAML file or Python, parsed into checked ones."""

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches
from numbers import Real
from os import PathLike
from os.path import expanduser
from pathlib import Path

from ..rules import InputError

MAX_POINTS = 20_000


def canonical(name: object) -> str:
    """Names ignore case, and `-` equals `_`."""
    return str(name).strip().lower().replace("-", "_")


def shown(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return "null" if value is None else text if len(text) <= 60 else f"{text[:57]}..."


def is_null(value: object) -> bool:
    return value is None or (isinstance(value, str) and canonical(value) in ("null", "none", "~"))


def not_found(what: str, name: object, known: Collection[str]) -> InputError:
    word = canonical(name)
    nearest = get_close_matches(word, known, n=1) or [k for k in known if k == f"letter_{word}"]
    if nearest:
        return InputError(f"{what} {shown(name)!r} not found; did you mean {nearest[0]!r}?")
    fix = f"choose from {', '.join(known)}" if len(known) <= 16 else "--help lists them all"
    return InputError(f"{what} {shown(name)!r} not found; {fix}")


@contextmanager
def blaming(source: str) -> Iterator[None]:
    """Put the name of the file or choice that is at fault before any input error."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{source}: {error}" if source else str(error)) from None


def one_of(key: str, value: object, choices: Collection[str]) -> str:
    if canonical(value) not in choices:
        raise not_found(key, value, choices)
    return canonical(value)


def whole_number(key: str, value: object, least: int, most: int) -> int:
    """An integer, which may be written 1e6 or 1_000_000."""
    try:
        number = Decimal(str(value))
    except (InvalidOperation, ValueError):
        number = Decimal("NaN")
    if not number.is_finite() or number != number.to_integral_value():
        raise InputError(
            f"{key}={shown(value)} is not a whole number; use one from {least} to {most:,}"
        )
    if number < least:
        raise InputError(f"{key}={shown(value)} is too small; use {least} or more")
    if number > most:
        raise InputError(f"{key}={shown(value)} is past the limit; use at most {most:,}")
    return int(number)


def positive(key: str, value: object) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise InputError(f"{key}={shown(value)} is not a positive number")
    return number


def flag(key: str, value: object) -> bool:
    word = canonical(value)
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise InputError(
            f"{key}={shown(value)} is neither true nor false; use true/false or yes/no"
        )
    return word in ("true", "yes", "on", "1")


def text(key: str, value: object) -> str:
    if not isinstance(value, str | Real | PathLike) or isinstance(value, bool):
        raise InputError(f"{key}={shown(value)} should be a name or a path")
    if not str(value).strip() or "\0" in str(value):
        raise InputError(f"{key}={shown(value)!r} needs a value")
    return str(value)


def user_path(key: str, value: object) -> Path:
    return Path(expanduser(text(key, value)))


def too_many_values(key: str, value: object) -> InputError:
    return InputError(
        f"{key}={shown(value)} has more than {MAX_POINTS:,} values, the limit for a sweep; "
        "use fewer, such as a range with a step"
    )
