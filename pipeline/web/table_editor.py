"""A table that is edited in a form, as a pay table and a night's programme are."""

import csv
import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from io import StringIO
from itertools import zip_longest
from typing import Any

from ..config.choices.rows import as_a_name
from ..formats.records import Record, may_have_decimal_commas, read_records
from ..formats.table_columns import COLUMNS, Columns, names_of
from ..formats.values import Place, blaming, canonical, flag, not_found
from ..formats.words import guarded, unguarded
from ..rules import InputError
from ..verbs import VERBS
from .form import Form, Invalid, Upload
from .grids import NUMBER_GRIDS, chosen_grid, offer
from .plain_words import in_plain_words, notes_on_upload
from .typed_patterns import checked_pattern, for_a_verb, from_a_file, is_named

MAX_ROWS = 100
Cells = dict[str, str]
_BREAKS = ("a break", "break", "interval", "intermission")  # in the place of a pattern
# A limit of so many calls, for each one of a 75-ball game, is about as hard to meet.
_PACE = {"us75": 1, "uk90": 0.95, "uk80": 0.87, "speed30": 0.24}


def records_of(upload: Upload, key: str, columns: Columns | None = None) -> list[Record]:
    keys = {key for verb in VERBS.values() for key in verb.table()}
    return read_records(upload.content, upload.suffix, columns or COLUMNS[key], keys)


@dataclass(frozen=True)
class TableEditor:
    """The form has a field `row_NAME` for each column, with a value for each row."""

    key: str  # that takes the table's file
    columns: Mapping[str, str]  # the label of each
    # Refuses the records of a file, which may have decimal commas, if they could be misread.
    check_upload: Callable[[Sequence[Record], bool], object]
    rarer: Collection[str] = ()  # the columns that a row shows only when they are wanted
    # For each column that is a list to choose from, the label of each value. A cell may be blank.
    options: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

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
            "rarer": self.rarer,
            "options": self.options,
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
            form.keep_for_undo("The rows were replaced by those of the file.", self.as_fields([]))
            form.notes["rows_file"] = notes_on_upload(upload.content)
        elif what == "add" and len(rows) >= MAX_ROWS:
            form.refuse("rows", f"The limit is {MAX_ROWS} rows.")
        elif what == "add":
            rows.append({"pattern": "line"})
        elif what == "remove" and at is not None:
            form.values |= self.as_fields(rows)
            form.keep_for_undo(f"Row {number} was removed.", self.as_fields([]), at)
            del rows[at]
        elif what == "raise" and at:
            rows.insert(at - 1, rows.pop(at))
        form.values |= self.as_fields(rows)

    def _read(self, form: Form, upload: Upload) -> list[Cells]:
        """The file may have the screen's own words, for its headings and in its cells."""
        columns, records = COLUMNS[self.key], []
        labels = dict(zip(names_of([*self.columns.values()], columns), self.columns, strict=True))
        columns = columns._replace(
            other_names={**columns.other_names, **labels}, most_rows=MAX_ROWS
        )
        try:
            records, errors = records_of(upload, self.key, columns), []
            for place, cells in records:
                try:
                    self._as_typed(place, cells)
                except InputError as error:
                    errors.append(error)
            if errors:
                raise InputError.of_all(errors)
            self.check_upload(records, may_have_decimal_commas(upload.content))
            if lost := {name for _, cells in records for name in cells} - self.columns.keys():
                raise InputError(f"the page has no column {min(lost)}", "remove it")
        except InputError as error:
            said = in_plain_words(error, labels=self.columns)
            if error.row:  # the file is not shown, so the message must say where to look in it
                places = {place.row: place.words for place, _ in records}
                said = f"See {places.get(error.row, f'row {error.row}')}. {said}"
            form.refuse("rows_file", said)
            raise Invalid from None
        return [{name: unguarded(cell) for name, cell in cells.items()} for _, cells in records]

    def _as_typed(self, place: Place, cells: dict[str, Any]) -> None:
        if "minutes" in self.columns and canonical(cells.get("pattern")) in _BREAKS:
            del cells["pattern"]
        for name, cell in list(cells.items()):
            with blaming(place, name):
                if name == "pattern":
                    cells[name] = from_a_file(cell)
                elif name in self.options and canonical(cell) == "as usual":
                    del cells[name]
                elif name in self.options:
                    cells[name] = _option(name, cell, self.options[name])

    def checked(self, form: Form) -> list[Cells]:
        """The rows, with no cell that could be taken for a file. The verb checks the rest."""
        rows = self.of(form)
        if not 1 <= len(rows) <= MAX_ROWS:
            form.refuse("rows", f"Give from 1 to {MAX_ROWS} rows.")
        for number, row in enumerate(rows, 1):
            for name, options in self.options.items():
                if row[name] and row[name] not in options:
                    form.refuse(f"{name}-{number}", f"{self.columns[name]}: choose one of these.")
            with suppress(Invalid), self.blaming(form), blaming(Place("", number), "pattern"):
                row["pattern"] = row["pattern"] and checked_pattern(row["pattern"])
        return rows

    @contextmanager
    def blaming(self, form: Form, fields: Collection[str] = ()) -> Iterator[None]:
        """Put a complaint beside its row and mark its cell; or beside one of these `fields`."""
        try:
            yield
        except InputError as error:
            part = error.key if error.key in self.columns else "row"
            name = f"{part}-{error.row}" if error.row else "rows"
            name = error.key if error.key in fields and error.key else name
            form.refuse(name, in_plain_words(error, "the table", self.columns))
            raise Invalid from None

    def _in_use(self, rows: Sequence[Cells]) -> list[str]:
        return [n for n in self.columns if n not in self.rarer or any(row[n] for row in rows)]

    def as_json(self, rows: Sequence[Cells]) -> bytes:
        """For the verb."""
        names = self._in_use(rows)
        table = [
            {name: row[name] for name in names} | {"pattern": for_a_verb(row["pattern"])}
            for row in rows
        ]
        return json.dumps(table, ensure_ascii=False, indent=1).encode()

    def as_csv(self, rows: Sequence[Cells]) -> bytes:
        """For a spreadsheet, and to be uploaded again."""
        text, names = StringIO(), self._in_use(rows)
        lines = ([guarded(row[name]) for name in names] for row in rows)
        csv.writer(text, quoting=csv.QUOTE_ALL).writerows([names, *lines])
        return text.getvalue().encode("utf-8-sig")


def _option(column: str, cell: object, options: Mapping[str, str]) -> str:
    """The value that a file's cell stands for."""
    if "yes" in options:
        return "yes" if canonical(cell) == "free" or flag(column, cell) else "no"
    for value, label in options.items():
        if canonical(as_a_name(column, cell)) == value or canonical(cell) == canonical(label):
            return value
    raise not_found(column, cell, list(options.values()))


def pattern_options(form: Form, in_stages: bool) -> dict[str, str]:
    """The grid's patterns, and any others in the table that have names."""
    offered = offer(chosen_grid(form)).patterns
    names = [name for name, each in offered.items() if in_stages or not each.is_staged]
    names += ["line+double_line", "line+double_line+blackout"] * in_stages
    usual_first = sorted(names, key=lambda name: name in offered and not offered[name].is_usual)

    def label(name: str) -> str:
        parts = (offered[p].label if p in offered else p.replace("_", " ") for p in name.split("+"))
        return ", then ".join(parts).capitalize()

    return {
        name: label(name) for name in [*usual_first, *filter(is_named, form.all("row_pattern"))]
    }


def fit_example(form: Form, example: Form) -> None:
    """While a table has its example's patterns and limits, they follow the kind of card."""

    def on(grid: str) -> dict[str, list[str]]:
        fits = {"", *offer(grid).patterns}
        return {
            "row_pattern": [
                name if fits >= {*name.split("+")} else "double_line"
                for name in example.all("row_pattern")
            ],
            "row_within": [
                str(round(int(limit) * _PACE[grid])) if limit.isdecimal() else limit
                for limit in example.all("row_within")
            ],
        }

    table = {name: form.all(name) for name in ("row_pattern", "row_within")}
    if example.all("row_pattern") and table in map(on, NUMBER_GRIDS):
        form.values |= on(chosen_grid(form, NUMBER_GRIDS))
