"""The words for a set of cards. A file is read into the form's box, where it can be put right."""

import csv
from contextlib import suppress
from io import StringIO

from ..formats.table import Row, read_rows, read_text, reading_warnings
from ..formats.values import shown
from ..formats.word_columns import Columns
from ..formats.word_lists import WordList, read_word_list
from ..formats.word_rows import json_rows, table_rows
from ..rules import InputError
from .form import Form, Upload, in_plain_words

FILE = "words.txt"
_MOST_COLUMNS = 30
UNKNOWN_ALPHABET = (
    "The file does not say what alphabet it is in. If its words look wrong here, paste them in "
    "instead, or save it as UTF-8."
)


def take_upload(form: Form) -> None:
    if upload := form.upload("words_file"):
        form["edit"] = "words"  # so that they are seen before they are printed
        with form.blaming("words_file", "The file"):
            form["words"], warnings = _as_text(upload)
        form["show"] = form["say"] = ""
        notes = [
            *map(_as_note, warnings),
            UNKNOWN_ALPHABET * bool(reading_warnings(upload.content)),
        ]
        if any(notes):
            form.notes["words_file"] = " ".join(notes)


def _as_text(upload: Upload) -> tuple[str, list[str]]:
    """A word on each line; or a table, with tabs between its cells, as a spreadsheet pastes it."""
    try:
        found = read_word_list(upload.content, upload.suffix)
    except InputError:
        is_json = upload.suffix == ".json"
        rows = (
            json_rows(read_text(upload.content, None))[0] if is_json else read_rows(upload.content)
        )
        if not _top_of_table(rows):
            raise
        text = StringIO()
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(row.cells for row in rows)
        return text.getvalue(), []
    return "\n".join(found.words), found.warnings


def _top_of_table(rows: list[Row]) -> Row | None:
    wide = [row for row in rows if row.width > 1]
    return wide[0] if len(wide) > max(sum(bool(row.text) for row in rows) / 2, 1) else None


def _as_note(warning: str) -> str:
    return in_plain_words(warning.rpartition("; ")[0] or warning)  # the rest is about keys


def columns_in(form: Form) -> dict[str, str]:
    """If the list is a table, the number and the first cell of each column."""
    with suppress(InputError):
        if top := _top_of_table(table_rows(read_rows(form["words"].encode()))):
            cells = enumerate(top.cells[:_MOST_COLUMNS], 1)
            return {str(at): f"column {at} ({shown(cell)})" for at, cell in cells if cell}
    return {}


def chosen_columns(form: Form) -> Columns | None:
    """Until they are chosen, two columns that look like questions and answers are taken so."""
    columns = columns_in(form)
    if len(columns) == 2 and form["show"] not in columns:
        try:
            read_word_list(form["words"].encode(), ".txt")
        except InputError as error:
            if error.fix.startswith("for questions and answers"):
                form["say"], form["show"] = columns
    if form["show"] not in columns:
        return None
    says_another = form["say"] in columns and form["say"] != form["show"]
    return Columns(form["show"], form["say"] if says_another else None)


def words_in(form: Form) -> WordList:
    with form.blaming("words", "The list"):
        found = read_word_list(form["words"].encode(), ".txt", columns=chosen_columns(form))
    return found._replace(warnings=[*map(_as_note, found.warnings)])
