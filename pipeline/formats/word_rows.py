"""Turn a list of words into rows, as a workbook would have them, from text or from JSON.

A comma may end a line, divide it or be part of a phrase. Only the whole list can tell which.
"""

import json
import re

from ..rules import BadFile, Problem
from .documents import invalid_json, json_object
from .table import Row, find_separator, lines_of, read_rows, read_text, split_rows
from .values import quote
from .words import KEYS_OF_OBJECTS, Remarks
from .workbook import is_workbook

_ANSWER_MARKS = (" -> ", " → ", " = ")
_MARKS = (*_ANSWER_MARKS, ", ", " - ", " – ", " — ", ": ")  # may divide a line, or may not
_QUOTED = re.compile("(['\u2018\u201c\u201e«])(.+)['\u2019\u201d\u201c»]")
_LIST_IN_CODE = re.compile(r"\A(\s*(?:[\w ]+= *)?)\[(\s*['\"].*['\"],?\s*)\];?\s*\Z", re.DOTALL)
_OBJECT_FIRST = re.compile(r'[\s\[]*\{\s*"[^"]*"\s*:')
_NUMBERED = re.compile(r"\d+[.)]|[-*•–]")


def table_rows(data: bytes) -> list[Row]:
    """The rows; or if they have one column, divided at a mark that they have, as in 7 x 8 = 56."""
    rows = read_rows(data)
    if not is_workbook(data) and _has_commas_in_questions(text := read_text(data), rows):
        rows = list(split_rows(lines_of(text)))
    lines = [row.text for row in rows if row.text]
    mark = _shared_mark(lines[1:]) if all(row.width < 2 for row in rows) else None
    if mark is None:
        return rows
    return [Row(row.place, [each.strip() for each in _divided(row.text, mark)]) for row in rows]


def _has_commas_in_questions(text: str, rows: list[Row]) -> bool:
    """As in "If x = 4, what is 2x? = 8", where the comma divides no columns."""
    mark = _shared_mark([line for line in text.split("\n") if line.strip()][1:])
    is_ragged = len({row.width for row in rows if row.text}) > 1
    is_prose = not re.search(r'[\t;|"]|,\S', text)
    return mark in _ANSWER_MARKS and is_prose and (is_ragged or f"?{mark}" in text)


def _divided(line: str, mark: str) -> list[str]:
    """A question may have the mark too, so it runs to its question mark, or else to the last."""
    question, found, answer = line.rpartition(f"?{mark}")
    if found:
        return [f"{question}?", answer]
    is_answer_last = mark in _ANSWER_MARKS and not line.endswith("?")
    return line.rsplit(mark, 1) if is_answer_last else line.split(mark, 1)


def list_rows(text: str, titles: int, is_csv: bool, remarks: Remarks) -> list[Row]:
    """The rows below so many lines of titles. Only a table gives rows with several cells."""
    lines = lines_of(_without_code(text), "word")
    lines[:titles] = [""] * titles
    separator = find_separator("\n".join(lines))
    rows = list(split_rows(lines, separator, is_note=lambda cell: is_csv))
    filled = [cells for row in rows if (cells := [cell for cell in row.cells if cell])]
    wide = [cells for cells in filled if len(cells) > 1]
    body = [line.strip() for line in lines if line.strip()]

    if len(filled) == 1 or (len(wide) > len(filled) / 2 and _is_wrapped(body, rows, separator)):
        rows = [Row(row.place, [cell]) for row in rows for cell in row.cells if cell]
    elif not wide and separator in "".join(body):
        pass  # one column, with empty ones beside it
    elif wide and _is_table(body, filled, separator, is_csv):
        return rows
    else:
        rows = _whole_lines(lines, is_csv)
        _note_shared_mark(body, remarks)
    if all(_QUOTED.fullmatch(row.text) for row in rows if row.text):
        return [Row(row.place, [row.text[1:-1]]) for row in rows]
    return rows


def _note_shared_mark(lines: list[str], remarks: Remarks) -> None:
    """A line in double quotes is plainly one phrase. A sum with its answer is hardly ever one."""
    bare = ["" if line.startswith('"') else line.rstrip(",; ") for line in lines]
    if mark := _shared_mark(bare):
        example = quote(next(line for line in bare if mark in line))
        fix = "for questions and answers, add variant.show=2 variant.say=1"
        if mark in _ANSWER_MARKS:
            cause = f"has lines such as {example}, which would put the answers beside the questions"
            whole = "to keep each line whole, put it in double quotes"
            doubt = BadFile(cause, f"{fix}; {whole}", key="variant.show", plain_fix=whole)
            remarks.doubts.append(doubt)
        else:
            cause = f"lines such as {example} go on the cards whole"
            remarks.warnings.append(Problem(cause, fix, plain_fix=""))


def _without_code(text: str) -> str:
    """A list copied from a program, as in words = ["otter", "heron"], loses its brackets."""
    return _LIST_IN_CODE.sub(lambda found: "\n" * found[1].count("\n") + found[2], text)


def _is_wrapped(body: list[str], rows: list[Row], separator: str) -> bool:
    """Whether this is one long line that was broken after its commas, and not a table."""
    is_ragged = len({len(row.cells) for row in rows if row.text}) > 1
    is_open = sum(line.endswith(separator) for line in body[:-1]) > (len(body) - 1) / 2
    return is_open and (is_ragged or f"{separator} " in body[0])


def _is_table(body: list[str], filled: list[list[str]], separator: str, is_csv: bool) -> bool:
    if all(_NUMBERED.fullmatch(cells[0]) and len(cells) == 2 for cells in filled):
        return False
    if all(separator in line for line in body) and (is_csv or separator != ","):
        return True
    if sum(len(cells) > 1 for cells in filled) <= len(filled) / 2:
        return False
    is_prose = all(line.count(",") == f"{line} ".count(", ") for line in body)
    ends_in_numbers = all(len(cells) > 1 and cells[-1].isdecimal() for cells in filled[1:])
    return not is_prose or ends_in_numbers or separator != ","


def _whole_lines(lines: list[str], is_csv: bool) -> list[Row]:
    """A word for each line, without a comma at its end. A tab still starts another column."""
    ended = [re.sub(r"(?<=[^\s,;])\s*[,;][\s,;]*$", "", line) for line in lines]
    indented = {f"line {at}" for at, line in enumerate(lines, 1) if re.match(r"\t| {2}", line)}
    rows = []
    for row in split_rows(ended, is_note=lambda cell: is_csv):
        first, _, rest = row.text.partition("\t")
        cells = [first, *rest.split("\t")] if rest and not _NUMBERED.match(first) else row.cells
        rows.append(Row(row.place, ["", *cells] if row.place in indented else cells))
    return rows


def _shared_mark(lines: list[str]) -> str | None:
    """Of several, one that follows a question mark is the likeliest."""
    marks = [mark for mark in _MARKS if sum(mark in line for line in lines) > 2 * len(lines) / 3]
    return max(marks, key=lambda mark: sum(f"?{mark}" in line for line in lines), default=None)


def is_json(text: str, suffix: str) -> bool:
    """By its suffix, or by beginning with an object, which no other list does."""
    return suffix.lower() == ".json" or bool(_OBJECT_FIRST.match(text))


def json_rows(text: str) -> list[Row]:
    """A row for each item. If the items are objects, their keys come first, as headings."""
    try:
        items = json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=json_object)
    except json.JSONDecodeError as error:
        raise invalid_json(error) from None
    except RecursionError:
        items = None
    if isinstance(items, dict):  # a list with a title, or else each question with its answer
        lists = [value for value in items.values() if isinstance(value, list)]
        items = lists[0] if len(lists) == 1 else None if lists else list(map(list, items.items()))
    if not isinstance(items, list) or len(set(map(type, items))) > 1:
        raise BadFile("is not a JSON list of words", 'write ["otter", "heron", ...]')
    if all(isinstance(tier, list) and set(map(type, tier)) == {dict} for tier in items):
        items = [item for tier in items for item in tier]
    head = []
    if items and isinstance(items[0], dict):
        keys = list(dict.fromkeys(key for item in items for key in item))
        head, items = [Row(KEYS_OF_OBJECTS, keys)], [list(map(item.get, keys)) for item in items]
    lines = (item if isinstance(item, list) else [item] for item in items)
    rows = [Row(f"item {at}", list(map(_text, line))) for at, line in enumerate(lines, 1)]
    return head + rows


def _text(value: object) -> str:
    """Several names, as of a song's artists, are joined. Anything more deeply nested is empty."""
    parts = value if isinstance(value, list) else [value]
    return ", ".join(str(part).strip() for part in parts if isinstance(part, str | bool))
