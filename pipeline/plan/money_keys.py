"""The keys of money and time: those of `pay` and `night`, and the pace of the calling."""

from functools import partial
from typing import Any

from ..formats.amounts import amount
from ..formats.programmes import MAX_PLAYERS, time_of_day
from ..formats.values import Parser, among, between, optional, positive, shown, text
from ..rules import InputError
from ..support.terminal import counted
from .key import TABLE_VERBS, Key

TABLE_KEYS = ("table", "programme", "attendance")  # each names a file of rows
PACE_KEYS = ("seconds", "pause", "minutes")  # a sweep that sets any of these gives minutes too
SECONDS_A_CALL = 10
PAUSE_OF_A_NIGHT = 60
USUAL_PLAYERS = 80


def _length(most: int, may_be_zero: bool = True) -> Parser[float]:
    def parse(key: str, value: object) -> float:
        number = 0.0 if may_be_zero and str(value) in ("0", "0.0") else positive(key, value)
        if number > most:
            raise InputError(f"{key}={shown(value)} is past the limit", f"use at most {most:,}")
        return int(number) if number.is_integer() else number

    return parse


def _swept(
    name: str, verbs: tuple[str, ...], parse: Parser[Any], label: str, help: str = "", **more: Any
) -> Key:
    return Key(name, "swept", parse, help=help, label=label, verbs=verbs, **more)


MONEY_KEYS = [
    _swept("table", ("pay",), text, "pay table", phrase=str),
    _swept(
        "rule",
        ("pay",),
        among(("highest", "all")),
        "which prizes are paid",
        "pay only the highest row that a card meets, or all",
        phrase=lambda rule: "every row paid" if rule == "all" else "highest row paid",
        default="highest",
    ),
    _swept(
        "price",
        TABLE_VERBS,
        amount,
        "price",
        "[1] of a card",
        phrase="price {:g}".format,
        help_in={"night": "[0] what each player pays for the whole night"},
    ),
    _swept("programme", ("night",), text, "programme", phrase=str),
    _swept(
        "players",
        ("night",),
        between(0, MAX_PLAYERS),
        "players",
        f"[{USUAL_PLAYERS}] how many come",
        phrase=partial(counted, noun="player"),
    ),
    _swept(
        "attendance",
        ("night",),
        text,
        "past nights",
        "a file of past nights' head counts, to use in place of players",
        phrase="crowds as in “{}”".format,
    ),
    _swept(
        "cards_each",
        ("night",),
        between(1, 1000),
        "cards each",
        "the cards that a player has in each game",
        default=1,
        phrase=lambda cards: f"{cards:,} each",
    ),
    _swept(
        "costs",
        ("night",),
        amount,
        "costs",
        "what the night costs apart from its prizes, such as the rent",
        default=0,
    ),
    Key(
        "start",
        "text",
        optional(time_of_day),
        help="when the first game starts, as in 19:00 or 7:30pm; the sheet then gives times of day",
        verbs=("night",),
    ),
    Key(
        "books",
        "setting",
        optional(between(1, MAX_PLAYERS)),
        help="also print the programme, so many books, and the caller's sheets",
        verbs=("night",),
    ),
    _swept(
        "seconds",
        ("sweep", "night"),
        _length(3600, may_be_zero=False),
        "seconds a call",
        "the seconds from one call to the next; also gives each game's length in minutes",
        help_in={"night": "the seconds from one call to the next"},
        default=SECONDS_A_CALL,
        phrase="{:g} seconds a call".format,
    ),
    _swept(
        "pause",
        ("sweep", "night"),
        _length(3600),
        "seconds to check a claim",
        "[0] the seconds that it takes to check each stage's claim",
        help_in={"night": f"[{PAUSE_OF_A_NIGHT}] the seconds that it takes to check each claim"},
        phrase="{:g} seconds a claim".format,
    ),
    _swept(
        "minutes",
        ("sweep",),
        _length(24 * 60),
        "minutes available",
        "the minutes available; gives the chance of ending in time, and names the longest game "
        "that does so 9 times in 10",
        phrase="{:g} minutes".format,
    ),
]
