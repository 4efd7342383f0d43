"""The answer of `pay` or `night`: parts of sentences and a table, for a terminal or a page."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import xarray as xr

from ..results.dataset import UNTITLED
from ..results.points import secret_keys
from ..support.terminal import printable
from .figures import KEY_TO_SIMULATED, SIMULATED
from .points import Points, spread
from .sentences import Finding
from .table import Table, render
from .templates import TEMPLATES

_SAID_IN_SENTENCES = ("price", "costs", "cards_each")
_MOST_PARTS = 6  # points of a sweep that are given in full


class Part(NamedTuple):
    title: str
    findings: Sequence[Finding]
    columns: Mapping[str, list[str]]  # the cells under each heading; empty columns are left out
    text_columns: int  # how many of the first columns hold text and not numbers
    shapes: Sequence[str] = ()  # for each row, its pattern as the dataset holds it

    @property
    def table(self) -> Table:
        columns = {
            name: [*map(printable, cells)] for name, cells in self.columns.items() if any(cells)
        }
        is_simulated = any(cell.startswith(SIMULATED) for each in columns.values() for cell in each)
        texts = frozenset(list(self.columns)[: self.text_columns])
        return Table("", columns, texts, [KEY_TO_SIMULATED] if is_simulated else [])


@dataclass(frozen=True)
class Sheet:
    dataset: xr.Dataset
    title: str
    setting: str
    parts: Sequence[Part]

    def as_text(self) -> str:
        """A sweep is given by its first part, which has a line for each point."""
        part, lines = self.parts[0], [self.setting, ""]
        for finding in part.findings:
            lines.append(
                textwrap.fill(f"{finding.heading}. {finding.text}", 98, subsequent_indent="  ")
            )
        table = part.table
        if table.columns:
            lines.append(render(table).removeprefix("\n"))
        return "\n".join(lines)

    def as_html(self) -> str:
        attrs = self.dataset.attrs
        command = str(attrs.get("command", ""))
        for key in secret_keys(self.dataset):
            command = re.sub(rf"(?i)\b({key}[=:]\W*)\d[\w.+]*", rf"\1{key.upper()}", command)
        return TEMPLATES.get_template("sheet.html.jinja").render(
            title=self.title,
            setting=self.setting,
            parts=self.parts,
            verb=attrs["verb"],
            command=command,
            created=str(attrs.get("created", "")),
        )


def make_sheet(
    dataset: xr.Dataset,
    title: str,
    in_full: Callable[[Points], Part],
    in_brief: Callable[[Points], Mapping[str, list[str]]],
    in_a_sentence: Callable[[Points], Sequence[Finding]],
) -> Sheet:
    """`in_full` takes one point. The other two take all those of a sweep, for its first part."""
    points = Points.of(dataset)
    varying, usual = points.varying(), points.words.unsaid | {"calling": "random"}
    unsaid = [*(varying or _SAID_IN_SENTENCES), *secret_keys(dataset)]
    common = [key for key in points.keys if key not in unsaid]
    said = [key for key in common if key == "variant" or points[key][0] != usual.get(key)]
    note = str(dataset.attrs.get("title", ""))
    title = title if note == UNTITLED else note
    done = points.take(points["status"] == "done")
    reasons = dict.fromkeys(filter(None, points["reason"]))
    notes = [Finding("Take note", f"{reason[0].upper()}{reason[1:]}.") for reason in reasons]

    parts = [in_full(done.take([at])) for at in spread(len(done), _MOST_PARTS)]
    if len(points) == 1 and parts:
        parts = [parts[0]._replace(findings=[*parts[0].findings, *notes])]
    else:
        names = done.take(spread(len(done), _MOST_PARTS)).names(varying)
        parts = [part._replace(title=name) for part, name in zip(parts, names, strict=True)]
        labels = {
            "case": points.names(varying),
            "status": [s.removeprefix("done") for s in points["status"]],
        }
        findings = [*(in_a_sentence(done) if len(done) else ()), *notes[:_MOST_PARTS]]
        parts.insert(0, Part("", findings, labels | dict(in_brief(points)), text_columns=2))
    return Sheet(dataset, title, printable(points.name(0, said)), parts)
