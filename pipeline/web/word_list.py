"""The words for a set of cards. A file is read into the form's box, where it can be put right."""

import csv
from contextlib import suppress
from io import StringIO
from zlib import crc32

from ..formats.table import Row, read_rows, read_text
from ..formats.word_columns import Columns, likely_columns
from ..formats.word_lists import WordList, read_word_list
from ..formats.word_rows import is_json, json_rows, table_rows
from ..formats.workbook import is_workbook
from ..rules import InputError, Problem
from .form import Form, Invalid, Upload
from .plain_words import notes_on_upload

FILE = "words.txt"
LABELS = {"variant.show": "On the cards", "variant.say": "The caller says"}
_MOST_COLUMNS = 30


def edit(form: Form) -> None:
    """Take in a file. Another list starts with no columns chosen."""
    is_another = form["list_ends"] and not {*form["list_ends"].split()} & {*ends_of(form).split()}
    if upload := form.upload("words_file"):
        form["edit"] = "words"  # so that they are seen before they are printed
        with form.blaming("words_file"):
            text, warnings = _as_text(upload)
        form.keep_for_undo("The list was replaced.", ["words", "show", "say", "list_ends"])
        form["words"], is_another = text, True
        form.notes["words_file"] = notes_on_upload(upload.content, warnings)
    if is_another:
        form["show"] = form["say"] = ""
    elif form["edit"] == "show" and form["say"] in ("", form["show"]):
        others = {at: cell for at, cell in columns_in(form).items() if at != form["show"]}
        form["say"] = min(others) if len(others) == 1 else _by_headings(others)[1]
    form.values.pop("list_ends", None)


def ends_of(form: Form) -> str:
    """Checksums of the first and the last line. A list that keeps either is the same list."""
    lines = form["words"].strip().splitlines() or [""]
    return " ".join(str(crc32(lines[at].strip().encode())) for at in (0, -1))


def _as_text(upload: Upload) -> tuple[str, list[Problem]]:
    """A word on each line; or a table, with tabs between its cells, as a spreadsheet pastes it."""
    try:
        found = read_word_list(upload.content, upload.suffix)
    except InputError as error:
        written = "" if is_workbook(upload.content) else read_text(upload.content)
        read = table_rows if error.key == "variant.show" else read_rows
        rows = json_rows(written) if is_json(written, upload.suffix) else read(upload.content)
        if not _top_of_table(rows):
            raise
        text = StringIO()
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(row.cells for row in rows)
        return text.getvalue(), []
    return "\n".join(found.words), found.warnings


def _top_of_table(rows: list[Row]) -> Row | None:
    wide = [row for row in rows if row.width > 1]
    return wide[0] if len(wide) > max(sum(bool(row.text) for row in rows) / 2, 1) else None


def columns_in(form: Form) -> dict[str, str]:
    """If the list is a table, the first cell that is filled in each column, by its number."""
    with suppress(InputError):
        if top := _top_of_table(rows := table_rows(form["words"].encode())):
            below = rows[rows.index(top) :]
            firsts = (
                next(filter(None, (row.at(at) for row in below)), "")
                for at in range(min(top.width, _MOST_COLUMNS))
            )
            return {str(at): cell for at, cell in enumerate(firsts, 1) if cell}
    return {}


def chosen_columns(form: Form) -> Columns | None:
    """Until they are chosen, two columns that are no plain list are questions and answers."""
    columns = columns_in(form)
    if columns and form["show"] not in columns and _needs_a_column(form["words"]):
        if len(columns) != 2:
            form.refuse(
                "words", "The list has several columns. Choose the one for the cards below."
            )
            raise Invalid
        first, second = columns
        show, say = _by_headings(columns)
        answers_first = show == first or say == second
        form["show"], form["say"] = (first, second) if answers_first else (second, first)
    if form["show"] not in columns:
        return None
    says_another = form["say"] in columns and form["say"] != form["show"]
    return Columns(form["show"], form["say"] if says_another else None)


def _by_headings(columns: dict[str, str]) -> list[str]:
    """The column for the cards and the caller's. Either is empty if no heading suggests it."""
    return [str(at or "") for at in likely_columns({int(at): columns[at] for at in columns})]


def _needs_a_column(text: str) -> bool:
    """Lines such as "Smith, Ann" could be divided, but are read whole."""
    try:
        read_word_list(text.encode(), ".txt")
    except InputError as error:
        return error.key == "variant.show"
    return False


def words_in(form: Form) -> WordList:
    with form.blaming("words", "the list", LABELS):
        return read_word_list(form["words"].encode(), ".txt", columns=chosen_columns(form))
