"""`pay`: what one card returns against a pay table."""

from functools import partial

from ...formats.amounts import amount
from ...formats.values import among, bad_value, between
from ...plan.key import Key
from ...plan.keys import GAME_KEYS, POINT_KEYS, RUN_KEYS
from ..common.keys import changed, price_key
from ..verb import Verb, lazy

MAX_PLAYS = 10**9
USUAL_BANDS = {"plays": [10**4, 10**6], "confidence": [90, 95, 99]}


def _share(least: float, most: float, key: str, value: object) -> float:
    """A percentage, or a fraction as in 0.94."""
    text = str(value).strip()
    try:
        share = round(float(text.removesuffix("%")) / (100 if text.endswith("%") else 1), 12)
    except ValueError:
        share = -1
    if not least <= share <= most:
        limits = f"{100 * least:g}% to {100 * most:g}%"
        raise bad_value(key, value, f"is not a share from {limits}", "write it as 95% or 0.95")
    return share


def _confidence(key: str, value: object) -> float:
    """In percent. No confidence is above 1, so a larger number needs no sign."""
    is_bare = str(value).split(".")[0].lstrip("0").isdecimal() and "%" not in str(value)
    return round(100 * _share(0.5, 0.999, key, f"{value}%" if is_bare else value), 10)


def _step(key: str, value: object) -> float:
    if (step := amount(key, value)) < 1e-6:
        raise bad_value(key, value, "is too small", "use 0.01 for whole cents")
    return step


VERB = Verb(
    "pay",
    "what one card returns against a pay table, or the prizes for a return",
    about="""\
The table is a CSV file, a workbook or YAML. within is a call, end (the last call), or both:

  name,pattern,within,pays,group,fixed
  Jackpot,blackout,50,10000,,yes
  Quick line,line,30 or end,3
  Winner,line,end,1,game

Only pattern, within and pays are needed. The highest row of each group is paid.
pattern, cards and prizes are those of the game that ends a row with end.
A key with several values, several tables, or a column of prizes for each limit makes a sweep.""",
    shared=(*GAME_KEYS, *POINT_KEYS, *RUN_KEYS),
    keys=(
        Key(
            "table",
            "swept",
            help="the file of prizes; table= may be left out",
            label="pay table",
            phrase=str,
        ),
        Key(
            "rule",
            "swept",
            among(("highest", "all")),
            default="highest",
            help="pay the highest row of each group that a card meets, or all",
            label="which prizes are paid",
            phrase=lambda rule: "every row paid" if rule == "all" else "highest row paid",
            words=("highest", "all"),
        ),
        price_key(1, "what a card costs"),
        Key(
            "target",
            "swept",
            partial(_share, 0.01, 2),
            help="tune the prizes that are not fixed to this return, as in 94%; writes tuned.csv",
            label="target return",
            phrase=lambda target: f"target {100 * target:g}%",
        ),
        Key(
            "round",
            "swept",
            _step,
            default=1,
            help="tuned prizes are multiples of this amount",
            label="step of the tuned prizes",
            phrase="in multiples of {:g}".format,
        ),
        Key(
            "plays",
            "list",
            between(1, MAX_PLAYS),
            default=USUAL_BANDS["plays"],
            help="give bands for the return of so many cards",
        ),
        Key("confidence", "list", _confidence, USUAL_BANDS["confidence"], "of those bands, in %"),
        changed("games", help="the most to simulate for a row, usually 1e6; 0 for exact answers"),
        changed("precision", help="the standard error to aim for in a simulated return"),
    ),
    files="table",
    prepare=lazy(f"{__name__}.work:prepare"),
    report=lazy(f"{__name__}.sheet:pay_sheet"),
    csv_rows=lazy(f"{__name__}.summary:by_row"),
)
