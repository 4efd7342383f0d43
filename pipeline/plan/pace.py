"""The keys that turn calls into minutes."""

import re

from ..formats.values import Parser, positive, shown
from ..rules import InputError
from .key import Key

SECONDS_A_CALL = 10


def _length(most: int, may_be_zero: bool = True, is_seconds: bool = True) -> Parser[float]:
    """Seconds may be written as a clock shows them, as in 1:30. For minutes that is ambiguous."""

    def parse(key: str, value: object) -> float:
        if is_seconds and (clock := re.fullmatch(r"(\d{1,4}):([0-5]\d)", str(value))):
            value = 60 * int(clock[1]) + int(clock[2])
        number = 0.0 if may_be_zero and str(value) in ("0", "0.0") else positive(key, value)
        if number > most:
            raise InputError(f"{key}={shown(value)} is past the limit", f"use at most {most:,}")
        return int(number) if number.is_integer() else number

    return parse


# A sweep that sets any of these gives minutes too.
PACE_KEYS = {
    key.name: key
    for key in (
        Key(
            "seconds",
            "swept",
            _length(3600, may_be_zero=False),
            default=SECONDS_A_CALL,
            help="the seconds from one call to the next; also gives each game's length in minutes",
            label="seconds a call",
            phrase="{:g} seconds a call".format,
        ),
        Key(
            "pause",
            "swept",
            _length(3600),
            default=0,
            help="the seconds that it takes to check each stage's claim",
            label="seconds to check a claim",
            phrase="{:g} seconds a claim".format,
        ),
        Key(
            "minutes",
            "swept",
            _length(24 * 60, is_seconds=False),
            help="the minutes available; gives the chance of ending in time, and names the longest "
            "game that does so 9 times in 10",
            label="minutes available",
            phrase="{:g} minutes".format,
        ),
    )
}
