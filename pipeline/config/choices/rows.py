"""Read a table, and find the pattern and any other choices that each of its rows names."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from ...formats.documents import as_yaml
from ...formats.records import OWN_TABLE, Record, may_have_decimal_commas, read_records
from ...formats.table_columns import CHOICES, COLUMNS
from ...formats.values import blaming
from ...rules import InputError

_GRIDS = {"75": "us75", "80": "uk80", "90": "uk90", "30": "speed30"}
_GRID_BY_ITS_BALLS = re.compile(r"(?:us|uk)? ?(\d\d)(?:[ -]?balls?)?(?: bingo)?", re.IGNORECASE)


class Rows(NamedTuple):
    """What a choice has if it is a table."""

    records: Sequence[Record] = ()
    choices: Sequence[Mapping[str, Any]] = ()  # the `Choice` for each group that a record names
    may_have_decimal_commas: bool = False

    @property
    def patterns(self) -> list[Any]:
        """The `Choice` of each record's pattern, or None."""
        return [each.get("pattern") for each in self.choices]

    @property
    def names_a_file(self) -> bool:
        return any(each.copy for row in self.choices for each in row.values())

    def by_limit(self) -> dict[str, "Rows"]:
        """The tables of a file that has a column of prizes for each limit; else nothing."""
        records, choices = defaultdict(list), defaultdict(list)
        for (place, cells), chosen in zip(self.records, self.choices, strict=True):
            own = dict(cells)
            if limit := own.pop(OWN_TABLE, None):
                records[limit].append(Record(place, own))
                choices[limit].append(chosen)
        return {at: self._replace(records=records[at], choices=choices[at]) for at in records}

    def standing_alone(self) -> bytes:
        """The table as YAML, with the user's own choices written out."""
        own = [
            {
                group: {"name": each.label} | each.document
                for group, each in row.items()
                if each.copy
            }
            for row in self.choices
        ]
        rows = [cells | choices for (_, cells), choices in zip(self.records, own, strict=True)]
        return as_yaml({"rows": rows})


def read_table(
    content: bytes,
    suffix: str,
    kind: str,
    key_names: Collection[str],
    choose: Callable[[str, object], Any],
) -> Rows:
    """`choose` takes a group and a cell. One error names all the cells that it cannot find."""
    records = read_records(content, suffix, COLUMNS[kind], key_names)
    choices: list[dict[str, Any]] = [{} for _ in records]
    errors = []
    for (place, cells), found in zip(records, choices, strict=True):
        for group in (group for group in CHOICES if group in cells):
            try:
                with blaming(place, group):
                    found[group] = choose(group, as_a_name(group, cells[group]))
            except InputError as error:
                errors.append(error)
    if errors:
        raise InputError.of_all(errors)
    return Rows(records, choices, may_have_decimal_commas(content))


def as_a_name(group: str, cell: object) -> object:
    """People write "90-ball" for uk90, and "Wild digit" for wild_digit."""
    if group == "pattern" or not isinstance(cell, str) or "." in cell:
        return cell
    balls = _GRID_BY_ITS_BALLS.fullmatch(cell) if group == "variant" else None
    return _GRIDS.get(balls[1], cell) if balls else "_".join(cell.split())
