"""The keys of a sweep, which other verbs share. Parsing, help, axes and plots all read them."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, get_args

from ..engines.simulation import KernelName
from ..formats import values
from ..formats.patterns import MODIFIERS
from ..formats.table_columns import COLUMNS
from ..formats.text import encoding_name
from ..formats.values import Parser, between, flag, optional, or_word, positive, text, user_path
from ..formats.words import as_word
from ..rules.pattern import MAX_SHAPES
from ..rules.scenario import MOST_WINNER_BINS, WINNER_BINS
from ..rules.variant import MAX_BALLS, MAX_SIDE
from ..support.terminal import counted
from .key import Key
from .pace import PACE_KEYS

MAX_CARDS = 10**12  # in play
MAX_GAMES = 10**12
MAX_WORKERS = 10_000
USUAL_CHECKPOINTS = "outputs/checkpoints"


def _checkpoints(key: str, value: object) -> Path | None:
    if values.canonical(value) in ("true", "yes", "on", "false", "no", "off"):
        return Path(USUAL_CHECKPOINTS) if flag(key, value) else None
    return None if values.is_null(value) else Path(text(key, value))  # as typed, even with a ~


def _letters(key: str, value: object) -> str:
    return "null" if values.is_null(value) else text(key, value).upper()


def _seed(key: str, value: object) -> int:
    """A new seed is too long to be found by trying them all against a printed card."""
    seed = or_word("new", between(0, 2**63 - 1))(key, value)
    return secrets.randbits(63) if isinstance(seed, str) else seed


def _column(key: str, value: object) -> str:
    return as_word(text(key, value))


def _column_key(name: str) -> Key:
    return Key(name, "text", optional(_column))


def _sub_key(name: str, parse: Parser[Any], label: str, **more: Any) -> Key:
    return Key(name, "swept", parse, label=label, **more)


_ENCODING_HELP = "of text files that are not Unicode, such as cp1251; else it is detected"
_KERNELS = get_args(KernelName)

# The order is that of the dataset's dimensions, after those in ALWAYS_DIMENSIONS.
_TABLE = [
    Key(
        "variant",
        "swept",
        default="us75",
        help="{variant}; variant.size=4, variant.balls=40, variant.words=FILE, "
        "variant.show=COLUMN, variant.say=COLUMN",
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
        label="card set",
        words=("random", "strips"),
    ),
    Key(
        "free_space",
        "swept",
        optional(flag),
        help="true or false; the variant's unless set",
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
        default=True,
        help="false gives each card count its own games, at more cost",
        label="whether the card counts share their games",
        phrase=lambda nested: "nested" if nested else "not nested",
        words=("true", "false"),
    ),
    *PACE_KEYS.values(),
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
    # Settings; each is a field of `Settings` or `Question`
    Key("exact", "setting", flag, True, "work out exact answers too"),
    Key(
        "precision",
        "setting",
        optional(positive),
        help="play each point until its standard error is this small",
    ),
    Key("won_by", "setting", flag, False, "record which kind of shape won"),
    Key(
        "within",
        "list",
        optional(between(1, MAX_BALLS)),
        help="add the chance of a win within so many calls, as in within=50,60",
    ),
    Key(
        "max_winners",
        "setting",
        between(2, MOST_WINNER_BINS),
        default=WINNER_BINS,
        help="count a game's winners up to this many",
    ),
    Key(
        "kernel",
        "setting",
        values.among(_KERNELS),
        "auto",
        "numba or numpy: it changes only the speed",
        words=_KERNELS,
    ),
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
    ),
    Key("report", "setting", flag, True, "write report.html and plots/"),
    Key("note", "text", optional(text), help="words to keep with the run"),
]

KEYS = {key.name: key for key in _TABLE}
# Every plan has these. A sub-key takes its default from its choice, and a verb gives its own.
DEFAULTS = {
    key.name: key.default for key in _TABLE if key.name == key.group and key.name not in PACE_KEYS
}
BY_COORDINATE = {key.coordinate: key for key in _TABLE if key.role == "swept"}
ALWAYS_DIMENSIONS = ("cards", "free_space", "pattern", "calling")
# A value of these is a name in conf/ or the path of a file, and brings sub-keys with it.
GROUPS = ("variant", "pattern", "calling", "cluster")
TABLE_KEYS = tuple(COLUMNS)  # each names a file of rows
FILE_KEYS = (*GROUPS, "deck", "variant.words", *TABLE_KEYS)
READING_KEYS = ("encoding", "variant.show", "variant.say")  # they say how those files are read
# A verb names those of a sweep's keys that it takes. A sub-key goes with its group.
GAME_KEYS = ("variant", "free_space", "calling", "deck", "seed", "encoding", "sweep")
POINT_KEYS = ("pattern", "cards", "prizes")
RUN_KEYS = (
    *("games", "points", "zip", "exclude", "exact", "kernel", "cluster"),
    *("output", "checkpoints", "report", "note"),
)


class KeyTable(dict[str, Key]):
    """The keys in one verb's plans: all those of a sweep, and its `own`, which may replace some.

    The user may set only its own and those that it has `shared`; the others keep their defaults.
    `owners` names a verb for each key of any other, to tell a user who gives it.
    """

    def __init__(
        self,
        verb: str = "sweep",
        shared: Collection[str] = KEYS,
        own: Iterable[Key] = (),
        owners: Mapping[str, str] | None = None,
    ) -> None:
        own_keys = {key.name: key for key in own}
        # Among a dataset's dimensions, the pace comes last.
        super().__init__(sorted((KEYS | own_keys).items(), key=lambda item: item[0] in PACE_KEYS))
        self.verb, self.owners = verb, owners or {}
        self.taken = [name for name in self if {name, self[name].group} & {*shared, *own_keys}]
        self.defaults = DEFAULTS | {
            name: key.default for name, key in own_keys.items() if key.default is not None
        }
        self.by_coordinate = {key.coordinate: key for key in self.values() if key.role == "swept"}
