"""The table of keys: all that a user can set. Parsing, --help, the axes and the plots read it."""

import secrets
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from ..engines.simulation import KernelName
from ..formats import values
from ..formats.patterns import MODIFIERS
from ..formats.text import encoding_name
from ..formats.values import Parser, between, flag, optional, or_word, positive, text, user_path
from ..formats.words import as_word
from ..rules import InputError
from ..rules.pattern import MAX_SHAPES
from ..rules.scenario import MOST_WINNER_BINS, WINNER_BINS
from ..rules.variant import MAX_BALLS, MAX_SIDE
from ..support.terminal import counted
from .check_keys import CHECK_KEYS
from .key import TABLE_VERBS, Key, Role
from .money_keys import MONEY_KEYS, PACE_KEYS, TABLE_KEYS

MAX_CARDS = 10**12  # in play
MAX_GAMES = 10**12
MAX_WORKERS = 10_000
USUAL_CHECKPOINTS = "outputs/checkpoints"
_LONGEST_TITLE = 60


def _checkpoints(key: str, value: object) -> Path | None:
    if values.canonical(value) in ("true", "yes", "on", "false", "no", "off"):
        return Path(USUAL_CHECKPOINTS) if flag(key, value) else None
    return None if values.is_null(value) else Path(text(key, value))  # as typed, even with a ~


def _letters(key: str, value: object) -> str:
    return "null" if values.is_null(value) else text(key, value).upper()


def _short_text(key: str, value: object) -> str:
    title = " ".join(text(key, value).split())
    if len(title) > _LONGEST_TITLE or not title.isprintable():
        raise InputError(
            f"{key}={values.shown(title)} will not fit on a card",
            f"use up to {_LONGEST_TITLE} printable characters",
        )
    return title


def _seed(key: str, value: object) -> int:
    """A new seed is too long to be found by trying them all against a printed card."""
    seed = or_word("new", between(0, 2**63 - 1))(key, value)
    return secrets.randbits(63) if isinstance(seed, str) else seed


def _column(key: str, value: object) -> str:
    return as_word(text(key, value))


def _column_key(name: str) -> Key:
    return Key(name, "text", optional(_column), for_every_verb=True)


def _deal_key(name: str, role: Role, parse: Parser[Any], help: str) -> Key:
    return Key(name, role, parse, help=help, verbs=("deal",))


def _words_on_cards(name: str, help: str, for_a_night: str) -> Key:
    key = _deal_key(name, "literal", optional(_short_text), help)
    return replace(key, verbs=("deal", "night"), help_in={"night": for_a_night})


def _sub_key(name: str, parse: Parser[Any], label: str, **more: Any) -> Key:
    return Key(name, "swept", parse, label=label, **more)


_ENCODING_HELP = "of text files that are not Unicode, such as cp1251; else it is detected"
_KERNELS = ("auto", *get_args(KernelName))

# The order is that of the dataset's dimensions, after those in ALWAYS_DIMENSIONS.
_TABLE = [
    Key(
        "variant",
        "swept",
        default="us75",
        help="{variant}; variant.size=4, variant.balls=40, variant.words=FILE, "
        "variant.show=COLUMN, variant.say=COLUMN",
        help_in={
            "deal": "{variant}; for words, variant=classroom variant.words=FILE; "
            "variant.show=answer variant.say=question choose its columns"
        },
        label="card geometry",
        phrase=str,
    ),
    _sub_key("variant.size", between(1, MAX_SIDE), "side of the card", phrase="{0}×{0}".format),
    _sub_key("variant.rows", between(1, MAX_SIDE), "rows of the card"),
    _sub_key("variant.columns", between(1, MAX_SIDE), "columns of the card"),
    _sub_key("variant.balls", between(1, MAX_BALLS), "words in the list", phrase="{} words".format),
    _sub_key("variant.balls_per_column", between(1, MAX_BALLS), "balls for each column"),
    _sub_key("variant.words", text, "list of words", phrase=str),
    _column_key("variant.show"),
    _column_key("variant.say"),
    _sub_key("variant.letters", _letters, "letters of the columns"),
    _sub_key("variant.free_space", flag, "whether the centre is usually free"),
    Key(
        "pattern",
        "swept",
        default="line",
        help="{pattern}, more with --show-patterns, or a file; stages as in line+blackout",
        help_in={"deal": "what to tune for"},
        label="winning pattern",
        phrase=str,
    ),
    _sub_key("pattern.need", between(1, MAX_SHAPES), "shapes needed", default=1),
    _sub_key("pattern.overlap", flag, "whether the shapes may share cells", default=True),
    *(_sub_key(f"pattern.{name}", flag, name.replace("_", " ")) for name in MODIFIERS),
    Key(
        "calling",
        "swept",
        default="random",
        help="{calling}; calling.order=ONGIB",
        label="calling scheme",
        phrase="{} calling".format,
    ),
    _sub_key("calling.draw", _letters, "how the balls are drawn", default="shuffled"),
    _sub_key("calling.order", _letters, "order of the columns"),
    _sub_key("calling.column", _letters, "column called"),
    _sub_key("calling.columns", _letters, "columns called"),
    _sub_key("calling.skip_unused", flag, "whether unused columns are skipped", default=False),
    _sub_key("calling.wild", _letters, "what makes a number wild"),
    Key(
        "deck",
        "swept",
        default="random",
        help="strips, or a file of cards: CSV, TSV, workbook, JSON, text",
        help_in={"deal": "strips, or a file of cards to print"},
        label="card set",
        words=("random", "strips"),
    ),
    Key(
        "free_space",
        "swept",
        optional(flag),
        help="true or false; the variant's unless set",
        help_in={"deal": "true or false; the variant's unless set"},
        label="whether the centre is free",
        phrase=lambda free: "free centre" if free else "no free centre",
        words=("true", "false"),
    ),
    Key(
        "cards",
        "swept",
        or_word("all", between(1, MAX_CARDS)),
        default=1,
        help="cards in play; with deck=FILE, all of its cards unless set",
        help_in={"deal": "how many to deal; with deck=FILE, the first so many, or else all"},
        label="cards in play",
        units="cards",
        phrase=partial(counted, noun="card"),
        words=("all",),
    ),
    Key(
        "games",
        "swept",
        or_word("auto", between(0, MAX_GAMES)),
        default="auto",
        help="games to simulate at each point, usually 1e6; 0 for exact answers alone",
        help_in={"deal": "the fresh games that measure the tuning, usually 4e6"},
        label="games asked for",
        units="games",
        phrase=partial(counted, noun="game"),
    ),
    Key(
        "seed",
        "swept",
        _seed,
        default=0,
        help="a whole number, or new to pick one",
        help_in={"deal": "a new one unless set; the same seed gives the same cards and calls"},
        label="random seed",
    ),
    Key(
        "prizes",
        "swept",
        or_word("all", between(1, MAX_CARDS)),
        default=1,
        help="call until so many cards have won; also all",
        meaning="how many cards must win before the calling stops, and not an amount of money",
        label="prizes",
        units="cards",
        phrase=partial(counted, noun="prize"),
        words=("all",),
    ),
    Key(
        "my_cards",
        "swept",
        between(0, MAX_CARDS),
        default=0,
        help="how many of the cards one player holds: adds that player's chances",
        meaning="how many of the cards one player holds",
        label="my cards",
        units="cards",
        phrase="{:,} mine".format,
    ),
    Key(
        "nested",
        "swept",
        flag,
        default=False,
        help="play all the card counts on one deal, for about the cost of the largest",
        label="whether the card counts share their games",
        phrase=lambda nested: "nested" if nested else "not nested",
        words=("true", "false"),
        verbs=("sweep",),
    ),
    *MONEY_KEYS,
    # Which combinations to play
    Key(
        "points",
        "selection",
        help="chosen combinations: 'points=[{{cards:1}},{{cards:5,pattern:x}}]'",
        meaning="chosen combinations of the keys",
    ),
    Key(
        "zip",
        "selection",
        help="keys that move together: cards=1,100 games=1e6,1e4 zip=cards,games",
    ),
    Key(
        "exclude",
        "selection",
        help="combinations to leave out: 'exclude=[{{cards:1,pattern:x}}]'",
        meaning="combinations to leave out",
    ),
    Key("sweep", "selection", help="a preset: {sweep}", meaning="a preset"),
    # Settings; each is a field of `Settings`, `Question` or `DealRequest`
    Key("exact", "setting", flag, True, "work out exact answers too"),
    Key(
        "precision",
        "setting",
        optional(positive),
        help="play each point until its standard error is this small",
        help_in={"pay": "the standard error to aim for in a simulated return, as in 0.0001"},
        verbs=("sweep", "pay"),
    ),
    Key("won_by", "setting", flag, False, "record which kind of shape won", verbs=("sweep",)),
    Key(
        "within",
        "list",
        optional(between(1, MAX_BALLS)),
        help="add the chance of a win within so many calls, as in within=50,60",
        verbs=("sweep",),
    ),
    Key(
        "max_winners",
        "setting",
        between(2, MOST_WINNER_BINS),
        default=WINNER_BINS,
        help="count a game's winners up to this many",
        verbs=("sweep",),
    ),
    *CHECK_KEYS,
    Key("kernel", "setting", values.among(_KERNELS), "auto", "numba, numpy", words=_KERNELS),
    Key(
        "cluster",
        "setting",
        default="local",
        meaning="where the games are played",
        help="{cluster}; cluster.workers=4, cluster.processes=true, "
        "cluster.address=tcp://HOST:8786, cluster.scheduler_file=FILE, cluster.timeout=30",
    ),
    Key("cluster.workers", "setting", optional(between(1, MAX_WORKERS))),
    Key("cluster.cores", "setting", optional(between(1, MAX_WORKERS))),
    Key("cluster.processes", "setting", flag),
    Key("cluster.dashboard", "setting", flag),
    Key("cluster.timeout", "setting", positive),
    Key("cluster.memory", "text", optional(values.memory)),
    *(
        Key(f"cluster.{name}", "text", optional(text))
        for name in (
            "address",
            "scheduler_file",
            "walltime",
            "queue",
            "account",
            "interface",
            "host",
        )
    ),
    Key(
        "output",
        "text",
        optional(user_path),
        help="the run's folder, or outputs/<date>/<time>",
        help_in={"deal": "the folder, or outputs/<date>/<time>; no other cards are overwritten"},
        verbs=("sweep", "deal", *TABLE_VERBS),
    ),
    Key(
        "checkpoints",
        "text",
        _checkpoints,
        default=USUAL_CHECKPOINTS,
        help="where finished work is kept; null turns them off",
    ),
    Key(
        "encoding",
        "setting",
        optional(encoding_name),
        help=_ENCODING_HELP,
        help_in={"deal": _ENCODING_HELP},
        for_every_verb=True,
    ),
    Key("report", "setting", flag, True, "write report.html and plots/"),
    Key("note", "text", optional(text), help="words to keep with the run"),
    _deal_key(
        "strips", "setting", optional(between(1, MAX_CARDS)), "whole strips, in place of cards"
    ),
    _deal_key("tune", "setting", flag, "design the set for fewer ties; up to 1,000 cards"),
    _deal_key("per_page", "setting", optional(between(1, 12)), "1 to 12 cards on a page"),
    _words_on_cards("title", "a few words above each card", "above the printed programme"),
    _words_on_cards("free_text", "what a free centre says, or FREE", "in the books' free centres"),
]

KEYS = {key.name: key for key in _TABLE}
# Every plan has these. A sub-key takes its default from its choice, and a verb gives its own.
DEFAULTS = {
    key.name: key.default
    for key in _TABLE
    if key.is_for("sweep") and key.name == key.group and key.name not in PACE_KEYS
}
BY_COORDINATE = {key.coordinate: key for key in _TABLE if key.role == "swept"}
ALWAYS_DIMENSIONS = ("cards", "free_space", "pattern", "calling")
# A value of these is a name in conf/ or the path of a file, and brings sub-keys with it.
GROUPS = ("variant", "pattern", "calling", "cluster")
FILE_KEYS = (*GROUPS, "deck", "variant.words", *TABLE_KEYS)
READING_KEYS = ("encoding", "variant.show", "variant.say")  # they say how those files are read
