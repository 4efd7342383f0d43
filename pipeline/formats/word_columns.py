"""A list of words in a table: one column goes on the cards, and the caller may read another."""

import re
from collections.abc import Mapping
from statistics import mode
from typing import NamedTuple

from ..rules import BadFile, InputError, Problem
from ..rules.variant import Clues
from .table import Row
from .values import first_few, quote
from .words import KEYS_OF_OBJECTS, Remarks, as_word, checked_words, is_printable, loosely, skipped

_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?%?")
_QUESTION = re.compile(r"\?|\d [-+x×÷*/] \d")
_USUAL_HEADING = re.compile(
    r"(question|answer|clue|word|term|definition|item|phrase|artist|song|title|track|name)s?"
    r"|\w+ (name|title)(\(s\))?|word ?list",
    re.IGNORECASE,
)
_TITLE = r"((song|track) )?(name|title)|song|track"
# The headings of the columns to suggest, with the likeliest first.
_FOR_THE_CARDS = ("answers?", "(word|term|item|phrase)s?", "ball", _TITLE)
_FOR_THE_CALLER = ("(question|clue|definition)s?", "call|nickname")
_WEIGHT_HEADING = re.compile(r"weight|count|freq|prob|chance", re.IGNORECASE)
_NUMBERED_BALLS = [[str(ball + 1) for ball in range(balls)] for balls in (75, 80, 90)]
_TOTAL = re.compile(r"(totals?|sum):?", re.IGNORECASE)
_MOST_NAMED = 12  # columns in a message


class Columns(NamedTuple):
    """The values of variant.show and variant.say: each a heading, a number from 1, or None."""

    show: str | None = None
    say: str | None = None


def several_columns(rows: list[Row]) -> InputError:
    """What to say of a table whose columns have not been chosen."""
    top, *below = [row for row in rows if _filled(row) > 1]
    names = {at + 1: cell for at, cell in enumerate(top.cells) if cell}
    if 2 * (len(below) + 1) < sum(bool(row.text) for row in rows):
        return _needs_a_column(
            f"has several columns on some lines, and {top.place} has {_listed(top)}",
            "keep only the words, or choose their column with variant.show=",
        )
    if len(names) == 2 and below and _are_weights(top, below):
        return _needs_a_column(
            f"has a number beside each word, as in {below[0]}, but weights are not supported: "
            "every word is as likely as any other",
            f"keep only the words, with variant.show={min(names)}; or if the numbers are answers, "
            f"use variant.show={max(names)} variant.say={min(names)}",
        )
    cause = f"has several columns, and {top.place} has {_listed(top)}"
    if len(names) == 2 and [row.cells[0] for row in below] in _NUMBERED_BALLS:
        show, say = map(_as_typed, names.values())
        return _needs_a_column(
            cause, f"for the names of balls, add variant.show={show} variant.say={say}"
        )
    return _needs_a_column(cause, _how_to_choose(names, _is_heading(top, below)))


def _needs_a_column(fault: str, fix: str) -> BadFile:
    return BadFile(fault, fix, key="variant.show", plain_fix="keep only the words")


def likely_columns(names: Mapping[int, str]) -> tuple[int, int]:
    """The numbers of the columns that are headed as for the cards and for the caller, or 0."""
    show, say = (
        next((at for kind in kinds for at in names if re.fullmatch(kind, loosely(names[at]))), 0)
        for kinds in (_FOR_THE_CARDS, _FOR_THE_CALLER)
    )
    return show, say


def _how_to_choose(names: dict[int, str], are_headings: bool) -> str:
    """The keys that suit the first row of a table, whose cells are given by their numbers."""
    show, say = likely_columns(names)
    if show and say and show != say:
        return f"add variant.show={_as_typed(names[show])} variant.say={_as_typed(names[say])}"
    if show or len(names) > 2:
        example = _as_typed(names[show]) if show else min(names)
        return (
            f"choose the one for the cards by its heading or number, as in variant.show={example}, "
            "and any that the caller reads with variant.say="
        )
    first, second = sorted(names, key=lambda at: at != say)
    named = f"variant.show={_as_typed(names[second])} variant.say={_as_typed(names[first])}"
    if are_headings or say:
        return f"for questions and answers, add {named}"
    if any(map(_NUMBER.fullmatch, names.values())):
        return f"for questions and answers, add variant.show={second} variant.say={first}"
    return f"if those are headings, add {named}; if not, put question and answer above them"


def read_columns(
    rows: list[Row], columns: Columns, is_sheet: bool, remarks: Remarks
) -> tuple[tuple[str, ...], Clues]:
    """Rows with the same word are one ball, which has the clues of them all."""
    rows = [row for row in rows if row.text]
    if not rows:
        raise BadFile("has no words", "write one on each line")
    top, body = _top_and_body(rows, columns, is_sheet, remarks)
    say = None if columns.say is None else _column("variant.say", columns.say, top)
    others = [at for at, cell in enumerate(top.cells) if cell and at != say]
    if columns.show is not None:
        show = _column("variant.show", columns.show, top)
    elif len(others) == 1:
        show = others[0]
    else:
        raise InputError(
            f"{top.place} has {_listed(top)}", "choose the one for the cards with variant.show="
        )
    if show == say:
        raise InputError("variant.show and variant.say are the same column", "drop variant.say")

    if body and _TOTAL.fullmatch(body[-1].cells[0]) and _is_numbers(body[-1:], show):
        raise InputError(f"{body[-1]} is a row of totals", "delete it")

    clues: dict[str, dict[str, None]] = {}  # the inner ones are sets that keep their order
    width = max(top.width, mode(row.width for row in body or [top]))
    for row in body:
        if row.width > max(width, len(top.cells)):
            raise InputError(
                f"{row} has {row.width} cells, and {top.place} has {top.width}",
                "put quotes around a cell that holds the separator",
            )
        said = clues.setdefault(_cell(row, show, "variant.show"), {})
        if say is not None:
            said[_cell(row, say, "variant.say")] = None
    _note_shared_clues(clues, remarks.warnings)
    _doubt_shared_words(top, body, show, say, remarks)
    return checked_words(clues), () if say is None else tuple(map(tuple, clues.values()))


def _top_and_body(
    rows: list[Row], columns: Columns, is_sheet: bool, remarks: Remarks
) -> tuple[Row, list[Row]]:
    """The first row below any titles, and the rows that are not titles or headings."""
    names = {loosely(name) for name in columns if name and not name.isdecimal()}
    sheets = {_sheet(row) for row in rows if names <= set(map(_as_heading, row.cells))}
    if sheets and (others := sorted(set(map(_sheet, rows)) - sheets)):
        remarks.warnings.append(skipped("for lack of those headings", others))
        rows = [row for row in rows if _sheet(row) in sheets]
    least = min(mode(map(_filled, rows)), 2)  # a title has one cell
    first = next(at for at, row in enumerate(rows) if _filled(row) >= least)
    headed = (at for at, row in enumerate(rows) if names <= set(map(_as_heading, row.cells)))
    start = next((at for at in headed if at >= first), first)
    top, below = rows[start], [row for row in rows[start + 1 :] if not _is_rule(row)]
    if names or _is_heading(top, below):
        return top, [row for row in below if row.cells != top.cells]
    if start:
        remarks.warnings.append(skipped("as titles", rows[:start]))
    is_all_text = not any(_NUMBER.fullmatch(cell) or cell.isnumeric() for cell in top.cells)
    if is_all_text and is_sheet:  # a spreadsheet has headings as often as not; typed lines do not
        fix = "if it is headings, choose columns by those; if not, put question and answer above it"
        remarks.doubts.append(InputError(f"{top} may be headings, or part of the list", fix))
    elif is_all_text:
        cause = f"{top} was read as part of the list"
        remarks.warnings.append(Problem(cause, "delete it if it is headings"))
    return top, [top, *below]


def _column(key: str, name: str, top: Row) -> int:
    if name.isdecimal():
        found = [at for at in range(top.width) if str(at + 1) == name]
    else:
        found = [at for at, cell in enumerate(top.cells) if _as_heading(cell) == loosely(name)]
    if len(found) != 1:
        raise InputError(
            f"{key}={quote(name)} names {'several columns' if found else 'no column'}, as "
            f"{top.place} has {_listed(top)}",
            "give one of those headings, or its number",
        )
    return found[0]


def _cell(row: Row, column: int, key: str) -> str:
    text = as_word(row.at(column))
    if not text or not is_printable(text):
        found = "text that is too long or cannot be printed" if text else "nothing"
        raise InputError(
            f"{row} has {found} in the column of {key}",
            "correct it, or delete it",
            key=key,
            plain_fault=f"{row} has {found} in that column",
        )
    return text


def _doubt_shared_words(
    top: Row, body: list[Row], show: int, say: int | None, remarks: Remarks
) -> None:
    """Two questions may share an answer, and two songs an artist. Two songs are not one ball."""
    heading = _as_heading(top.at(show))
    if re.match("answer|artist", heading) or not (say is None or re.fullmatch(_TITLE, heading)):
        return
    first: dict[str, Row] = {}
    for row in body:
        other = first.setdefault(word := as_word(row.at(show)), row)
        if other.cells != row.cells:
            cause = f"{other} and {row} would be one ball, {quote(word)}"
            fix = "add words to one of those cells to tell them apart, or delete one row"
            remarks.doubts.append(InputError(cause, fix))


def _note_shared_clues(clues: dict[str, dict[str, None]], warnings: list[Problem]) -> None:
    first: dict[str, str] = {}
    shared = [
        f"{quote(clue)} means both {quote(first[clue])} and {quote(word)}"
        for word, said in clues.items()
        for clue in said
        if first.setdefault(clue, word) != word
    ]
    if shared:
        warnings.append(Problem(f"players cannot tell which word is called: {first_few(shared)}"))


def _is_heading(top: Row, below: list[Row]) -> bool:
    """Whether it has the usual names of columns, or text over a column of numbers."""
    names = {at: cell for at, cell in enumerate(top.cells) if cell}
    is_usual = top.place == KEYS_OF_OBJECTS or all(map(_USUAL_HEADING.fullmatch, names.values()))
    if is_usual or _QUESTION.search(top.text):
        return is_usual
    texts = [at for at, name in names.items() if not any(map(str.isnumeric, name))]
    return any(_is_numbers(below, at) for at in texts)


def _are_weights(top: Row, below: list[Row]) -> bool:
    """Numbers beside words are weights, unless a heading or a sum shows them to be answers."""
    if not _is_numbers(below, top.width - 1):
        return False
    if _is_heading(top, below):
        return bool(_WEIGHT_HEADING.search(top.at(top.width - 1)))
    return not any(re.search(r"[\d?]", "".join(row.cells[: top.width - 1])) for row in below)


def _is_numbers(rows: list[Row], column: int) -> bool:
    return bool(rows) and all(_NUMBER.fullmatch(row.at(column)) for row in rows)


def _is_rule(row: Row) -> bool:
    """Such as the line of dashes under the headings of a table in Markdown."""
    return row.is_blank and all(len(cell) > 2 for cell in row.cells if cell)


def _sheet(row: Row) -> str:
    """As in "sheet 'May'", or nothing if the file has only one."""
    return row.place.rpartition(", row ")[0]


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _as_heading(cell: str) -> str:
    return loosely(as_word(cell))


def _as_typed(heading: str) -> str:
    """In double quotes if it needs any, since cmd.exe keeps single ones."""
    if heading.isalnum():
        return heading
    return f'"{heading}"' if re.fullmatch(r"[\w ()./-]{1,40}", heading) else quote(heading)


def _listed(top: Row) -> str:
    names = [f"{quote(cell)} ({at})" for at, cell in enumerate(top.cells, 1) if cell]
    return first_few(names, _MOST_NAMED)
