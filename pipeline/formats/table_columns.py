"""What each column of a pay table, a programme or a list of head counts is, by its heading.

A column is used, passed over or refused. One that could change the answer is never passed over.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from ..rules import InputError
from .amounts import has_amount, signs_in
from .values import quote

MONEY = ("pays", "prize", "consolation", "adds", "price", "takings")
CHOICES = ("pattern", "variant", "calling")  # the columns that name a choice, or write one out
# A limit as a hall writes it: "55 calls", "by call 55" or "55 numbers or less".
LIMIT = re.compile(
    r"(?:(?:within|in|by|up to|≤|<=) ?)?(?:(?:call|ball) )?(\d+)(?:st|nd|rd|th)?"
    r"(?:[ -]?(?:call|ball|number)s?)?(?: draw| or (?:less|fewer|under))?",
    re.IGNORECASE,
)

_LIMITS = ["calls", "balls", "limit", "call_limit", "ball_limit", "by_call", "only_by_call"]
_LIMITS += [f"{what}_or_less" for what in ("numbers", "calls", "balls")]
_PRIZES = ["pay", "pays", "payout", "prize", "prizes", "prize_money", "amount"]
_CONSOLATIONS = ["consolation_prize", "otherwise", "or_else"]
_PLAYERS = ["attendance", "people", "head_count", "headcount", "count", "total_players"]
_TAKINGS = ["sales", "revenue", "income", "total_takings"]
_CENTRES = ["centre", "center", "free_centre", "free_center"]
_RARER = ("variant", "calling", "free_space", "cards_each", "price", "rises", "adds")

_NOTE = re.compile(r"(\w+_)?(note|comment|remark)s?(_\w+)?|description")
_LABEL = re.compile(
    r"(\w+_)?date|day|week|month|year|time|night|title|page|index|unnamed_0|no|nr|id"
    r"|(game|row|page|week|night|serial)(_no|_nr|_number|_id)?"
)
# Headings that tell of money or of a rule, even above cells that hold only words.
_MONEY_OR_RULE = re.compile(
    r"(\w+_)?(prize|jackpot|bonus|consolation|payout|pay|price|cost|fee|taking|rise|add|limit"
    r"|fixed|group|variant|grid|calling|calling_order|wild|progressive|rollover)s?"
)
# What a hall may mean by a heading that is too loose to be read as that column.
_LOOSE = dict.fromkeys(["progressive", "rollover", "rolls_over", "snowball", "increase"], "rises")
_LOOSE |= dict.fromkeys(["locked", "lock", "frozen", "keep"], "fixed")
_DATE = re.compile(r"[0-3]?\d(/[0-3]?\d|([./])[0-3]?\d\2\d{2,4})|\d{4}([./]\d\d?){2}\.?")
_SCALE = re.compile(r"\(.*(\d|cents|pence|thousand).*\)", re.IGNORECASE)


class Columns(NamedTuple):
    needed: tuple[str, ...]
    optional: tuple[str, ...]
    other_names: Mapping[str, str]  # what else people call them
    most_rows: int

    @property
    def known(self) -> tuple[str, ...]:
        return (*self.needed, *self.optional)

    @property
    def may_be_bare(self) -> bool:
        """Whether a list of numbers with no heading will do."""
        return self.needed == ("players",)


COLUMNS = {
    "table": Columns(
        ("pattern", "within", "pays"),
        ("name", "group", "fixed"),
        {"result": "pattern", "outcome": "pattern", "prize_name": "name", "title": "name"}
        | dict.fromkeys(_LIMITS, "within")
        | dict.fromkeys(_PRIZES, "pays"),
        1000,
    ),
    "programme": Columns(
        ("pattern",),
        ("name", "prize", "within", "consolation", "minutes", *_RARER),
        {"game": "name", "game_name": "name", "title": "name", "break": "minutes"}
        | dict.fromkeys(_LIMITS, "within")
        | dict.fromkeys(_PRIZES, "prize")
        | dict.fromkeys(_CONSOLATIONS, "consolation")
        | dict.fromkeys(_CENTRES, "free_space")
        | {"grid": "variant", "cards_per_player": "cards_each"},
        100,
    ),
    "attendance": Columns(
        ("players",),
        ("cards", "takings"),
        dict.fromkeys(_PLAYERS, "players")
        | dict.fromkeys(_TAKINGS, "takings")
        | {"cards_sold": "cards"},
        10_000,
    ),
}


def names_of(headings: Sequence[str], columns: Columns) -> list[str]:
    """Each heading as a column's name: "Pays ($)" is pays. One of our own names comes first."""
    bare = ["no" if each == "#" else re.sub(r"\(.*\)", "", each.lower()) for each in headings]
    names = ["_".join(re.findall(r"[^\W_]+", each)) for each in bare]
    if "game_name" in names or "title" in names:  # then "Game" has the games' numbers
        names = ["no" if name == "game" else name for name in names]
    others = {other: name for other, name in columns.other_names.items() if name not in names}
    return [others.get(name, name) for name in names]


def limits_in(headings: Sequence[str], columns: Columns) -> dict[int, str]:
    """The limit above each column of prizes, if it is a pay table that has one for each limit."""
    if "pays" not in columns.needed or {"within", "pays"} & {*names_of(headings, columns)}:
        return {}
    return {at: limit[1] for at, each in enumerate(headings) if (limit := LIMIT.fullmatch(each))}


def is_note(name: str) -> bool:
    return _NOTE.fullmatch(name) is not None


def holds_shares(heading: str) -> bool:
    """Whether a bare number below it is a share: it is below "Prize (%)", not "Prize ($ or %)"."""
    says_share = re.search(r"%|per ?cent", heading, re.IGNORECASE)
    return bool(says_share) and not re.search(r"\bor\b|[/$¢-¥₠-⃀]", heading, re.IGNORECASE)


def check_columns(
    headings: Sequence[str], below: Sequence[Sequence[str]], columns: Columns, keys: Collection[str]
) -> None:
    """Refuse a column that is neither used nor harmless. `below` has each one's filled cells."""
    names = names_of(headings, columns)
    missing = [name for name in columns.known if name not in names]
    for at, (heading, name, cells) in enumerate(zip(headings, names, below, strict=True)):
        column = f"the column {quote(heading)}" if heading else f"column {at + 1}, with no heading,"
        if name in columns.known:
            if names.count(name) > 1:
                same = [quote(headings[at]) for at, each in enumerate(names) if each == name]
                fault = f"{' and '.join(same)} are two columns for"
                raise InputError(f"{fault} {name}", "keep one", key=name, plain_fault=f"{fault} it")
            if name in MONEY and _SCALE.search(heading):
                raise InputError(
                    f"{column} has a unit or a limit in its heading",
                    "write each amount in full, and a limit in the column within",
                    plain_fix="write each amount in full, and a limit in a column of its own",
                )
        elif cells and not is_note(name) and (signs_in(cells) or not _LABEL.fullmatch(name)):
            meant = get_close_matches(name, missing, n=1, cutoff=0.8)
            meant += [each for each in missing if each.startswith(f"{name}_")]
            meant += _loosely_meant(name, cells, missing)
            figure = None if _counts_rows(cells, at) else next(filter(_is_figure, cells), None)
            if meant or figure or name in keys or _MONEY_OR_RULE.fullmatch(name):
                raise _not_used(column, figure or cells[0], meant, missing, name in keys)


def _loosely_meant(name: str, cells: Sequence[str], missing: list[str]) -> list[str]:
    is_a_grid = name in ("type", "game_type") and any(re.search(r"\d", cell) for cell in cells)
    meant = "variant" if is_a_grid else _LOOSE.get(name)
    return [each for each in missing if each == meant]


def _not_used(
    column: str, cell: str, meant: list[str], missing: list[str], is_a_key: bool
) -> InputError:
    unlikely = ("name", "minutes", "group", "fixed", *_RARER)
    could_be = [name for name in missing if name not in unlikely][:2]
    fix = "head it note to pass it over"
    plain_fix = f"give it one of the headings above if it is that, or {fix}"
    if meant:
        fix = f"did you mean {meant[0]!r}? If not, {fix}"
    elif "jackpot" in column.lower() and "consolation" in missing:
        fix = f"write a jackpot as the prize, and the usual prize as its consolation; or {fix}"
    elif could_be and not is_a_key:
        fix = f"head it {' or '.join(could_be)} if it is that, or {fix}"
    reason = ": its value is set for the whole table, not row by row"
    reason *= is_a_key and not meant
    return InputError(
        f"{column} has {quote(cell)}, which would not be used{reason}", fix, plain_fix=plain_fix
    )


def _counts_rows(cells: Sequence[str], column: int) -> bool:
    numbers = [cell.rstrip(".") for cell in cells]
    counts = ([str(start + row) for row in range(len(cells))] for start in (0, 1))
    return numbers in counts and (column == 0 or len(cells) > 2)


def _is_figure(cell: str) -> bool:
    """Whether it is an amount, a share or a limit, or has one."""
    return not _DATE.fullmatch(cell) and bool(has_amount(cell) or LIMIT.fullmatch(cell))
