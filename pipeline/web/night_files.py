"""What else a night's form takes in and gives out: past head counts, and the whole night."""

import json
from collections.abc import Collection
from typing import Any

from ..formats.amounts import as_plain_number
from ..formats.head_counts import Turnout, parse_head_counts
from ..formats.records import may_have_decimal_commas
from ..rules import BadFile
from .form import Form, Upload
from .plain_words import notes_on_upload
from .table_editor import MAX_ROWS, TableEditor, records_of

MAX_PLAYERS = 2000
WHOLE_NIGHT, HEAD_COUNTS = "night.json", "head counts.csv"
_GENERATOR, _FORMAT = "bingo-sweep night", 1
_FIELDS = (
    *("title", "date", "grid", "numbered_centre", "singles", "players", "cards_each", "price"),
    *("costs", "start", "seconds", "pause", "nights", "books", "head_counts", "own_cards"),
)


def take_head_counts(form: Form) -> None:
    """They go into the form's box. Each night is numbered, so none can be taken for a total."""
    if upload := form.upload("head_counts_file"):
        form["edit"] = "head_counts_file"
        with form.blaming("head_counts_file", with_place=True):
            nights = head_counts_in(upload)
        columns = [name for name in Turnout._fields if any(getattr(n, name) for n in nights)]
        lines = [["night", *(columns := columns or ["players"])]]
        for number, night in enumerate(nights, 1):
            lines.append([str(number), *(as_plain_number(getattr(night, c) or 0) for c in columns)])
        if form["head_counts"]:
            form.keep_for_undo("The head counts were replaced.", ["head_counts"])
        form["head_counts"] = "\n".join(map("\t".join, lines))
        form.notes["head_counts_file"] = notes_on_upload(upload.content)


def head_counts_in(upload: Upload) -> list[Turnout]:
    records = records_of(upload, "attendance")
    nights = parse_head_counts(records, may_have_decimal_commas(upload.content))
    if (most := max(night.players for night in nights)) > MAX_PLAYERS:
        raise BadFile(f"has a night of {most:,} players, and the limit is {MAX_PLAYERS:,}")
    return nights


def whole_night(form: Form, editor: TableEditor) -> bytes:
    """Every entry, as it was typed. It has neither the seed nor the cards of any new books."""
    rows = [{name: cell for name, cell in row.items() if cell} for row in editor.of(form)]
    entries = {name: form[name] for name in _FIELDS if form[name]}
    document = {"generator": _GENERATOR, "format": _FORMAT, "entries": entries, "rows": rows}
    return json.dumps(document, ensure_ascii=False, indent=1).encode()


def take_whole_night(form: Form, editor: TableEditor) -> bool:
    """Fill every field from the uploaded file, if that is a whole night."""
    upload = form.upload("rows_file")
    if upload is None or f'"{_GENERATOR}"'.encode() not in upload.content:
        return False
    form["edit"] = "rows_file"
    with form.blaming("rows_file"):
        try:
            document = json.loads(upload.content)
            if document["format"] > _FORMAT:
                raise BadFile("was saved by a later release", "upgrade bingo-sweep")
            entries, rows = document["entries"], document["rows"]
            is_sound = _is_text(entries, _FIELDS) and len(rows) <= MAX_ROWS
            is_sound = is_sound and all(_is_text(row, editor.columns) for row in rows)
        except BadFile:
            raise
        except (KeyError, TypeError, ValueError, RecursionError):
            is_sound = False
        if not is_sound:
            raise BadFile("is a night that has been damaged", "save it from the page again")
    values = {name: [entries.get(name, "")] for name in _FIELDS} | editor.as_fields(rows)
    form.keep_for_undo("The night was replaced by that of the file.", values)
    form.values |= values
    return True


def _is_text(cells: Any, names: Collection[str]) -> bool:
    return isinstance(cells, dict) and all(
        name in names and isinstance(cell, str) for name, cell in cells.items()
    )
