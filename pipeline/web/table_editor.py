"""A table that is edited in a form, as a pay table and a night's programme are."""

import csv
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from io import StringIO
from itertools import zip_longest
from typing import Any

from ..config.choices.catalog import Catalog
from ..formats.records import Record, may_have_decimal_commas, read_records
from ..formats.table_columns import COLUMNS
from ..formats.values import Place, blaming, canonical, not_found
from ..formats.words import guarded, unguarded
from ..rules import InputError
from ..verbs import VERBS
from .form import Form, Invalid, Upload
from .grids import NUMBER_GRIDS, chosen_grid, offer
from .plain_words import in_plain_words, notes_on_upload

MAX_ROWS = 100
Cells = dict[str, str]


@dataclass(frozen=True)
class TableEditor:
    """The form has a field `row_NAME` for each column, with a value for each row."""

    key: str  # that takes the table's file
    columns: Mapping[str, str]  # the label of each
    # Refuses the records of a file, which may have decimal commas, if they could be misread.
    check_upload: Callable[[Sequence[Record], bool], object]

    def of(self, form: Form) -> list[Cells]:
        columns = (form.all(f"row_{name}") for name in self.columns)
        rows = zip_longest(*columns, fillvalue="")
        return [dict(zip(self.columns, row, strict=True)) for row in rows]

    def for_template(self, form: Form) -> dict[str, Any]:
        """What a screen needs to show the table, and the grid that it is played on."""
        grid = chosen_grid(form, NUMBER_GRIDS)
        return {
            "grids": NUMBER_GRIDS,
            "grid": grid,
            "offer": offer(grid),
            "columns": self.columns,
            "rows": self.of(form),
        }

    def as_fields(self, rows: Sequence[Mapping[str, str]]) -> dict[str, list[str]]:
        return {f"row_{name}": [row.get(name, "") for row in rows] for name in self.columns}

    def edit(self, form: Form) -> None:
        """Take in a file, or add, raise or remove a row."""
        rows, (what, _, number) = self.of(form), form["edit"].partition(" ")
        at = {str(at + 1): at for at in range(len(rows))}.get(number)
        if upload := form.upload("rows_file"):
            form["edit"] = "rows_file"
            rows = self._read(form, upload)
            form.notes["rows_file"] = notes_on_upload(upload.content)
        elif what == "add" and len(rows) >= MAX_ROWS:
            form.refuse("rows", f"The limit is {MAX_ROWS} rows.")
        elif what == "add":
            rows.append({"pattern": "line"})
        elif what == "remove" and at is not None:
            del rows[at]
        elif what == "raise" and at:
            rows.insert(at - 1, rows.pop(at))
        form.values |= self.as_fields(rows)

    def _read(self, form: Form, upload: Upload) -> list[Cells]:
        columns, records = COLUMNS[self.key]._replace(most_rows=MAX_ROWS), []
        keys = {key for verb in VERBS.values() for key in verb.table()}
        try:
            records = read_records(upload.content, upload.suffix, columns, keys)
            for place, cells in records:
                with blaming(place, "pattern"):
                    if "pattern" in cells:
                        cells["pattern"] = _built_in(cells["pattern"])
            self.check_upload(records, may_have_decimal_commas(upload.content))
        except InputError as error:
            said = in_plain_words(error, labels=self.columns)
            if error.row:  # the file is not shown, so the message must say where to look in it
                places = {place.row: place.words for place, _ in records}
                said = f"See {places.get(error.row, f'row {error.row}')}. {said}"
            form.refuse("rows_file", said)
            raise Invalid from None
        return [{name: unguarded(cell) for name, cell in cells.items()} for _, cells in records]

    def checked(self, form: Form) -> list[Cells]:
        """The rows, with patterns that cannot be taken for files. The verb checks the rest."""
        rows = self.of(form)
        if not 1 <= len(rows) <= MAX_ROWS:
            form.refuse("rows", f"Give from 1 to {MAX_ROWS} rows.")
        with self.blaming(form):
            for number, row in enumerate(rows, 1):
                with blaming(Place(f"row {number}", number), "pattern"):
                    row["pattern"] = row["pattern"] and _built_in(row["pattern"])
        return rows

    @contextmanager
    def blaming(self, form: Form) -> Iterator[None]:
        """Put a complaint beside its row, and mark its cell."""
        try:
            yield
        except InputError as error:
            part = error.key if error.key in self.columns else "row"
            name = f"{part}-{error.row}" if error.row else "rows"
            form.refuse(name, in_plain_words(error, "the table", self.columns))
            raise Invalid from None

    def as_json(self, rows: Sequence[Cells]) -> bytes:
        return json.dumps(rows, ensure_ascii=False, indent=1).encode()

    def as_csv(self, rows: Sequence[Cells]) -> bytes:
        """For a spreadsheet, and to be uploaded again."""
        text = StringIO()
        lines = ([guarded(cell) for cell in row.values()] for row in rows)
        csv.writer(text, quoting=csv.QUOTE_ALL).writerows([self.columns, *lines])
        return text.getvalue().encode("utf-8-sig")


@cache
def _catalog() -> Catalog:
    return Catalog()


def _built_in(pattern: object) -> str:
    """The main names of its stages, as in line+blackout for "Line + Full House"."""
    if not isinstance(pattern, str):
        raise InputError("its pattern is drawn, and here it must have one of the usual names")
    names = [canonical("_".join(part.split())) for part in pattern.split("+")]
    for name in names:
        if name not in (known := _catalog().files("pattern")):
            raise not_found("pattern", name, known)
    return "+".join(_catalog().choose("pattern", name).label for name in names)


def pattern_options(form: Form, in_stages: bool) -> dict[str, str]:
    """The grid's patterns, and any others that an uploaded table brought."""
    offered = offer(chosen_grid(form)).patterns
    names = [name for name, each in offered.items() if in_stages or not each.is_staged]
    names += ["line+double_line", "line+double_line+blackout"] * in_stages
    usual_first = sorted(names, key=lambda name: name in offered and not offered[name].is_usual)

    def label(name: str) -> str:
        parts = (offered[p].label if p in offered else p.replace("_", " ") for p in name.split("+"))
        return ", then ".join(parts).capitalize()

    return {name: label(name) for name in [*usual_first, *filter(None, form.all("row_pattern"))]}
