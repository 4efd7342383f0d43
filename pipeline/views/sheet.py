"""A report in sections, each of some sentences and a table: one for each of a few points."""

import textwrap
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..support.terminal import printable
from .figures import KEY_TO_SIMULATED, SIMULATED
from .points import Points, spread
from .report import Report
from .sentences import Finding
from .table import Table, render, with_words_wrapped
from .templates import TEMPLATES

if TYPE_CHECKING:
    from .report_plots import Picture

_MOST_IN_FULL = 6  # points of a sweep


class Section(NamedTuple):
    title: str
    findings: Sequence[Finding]
    columns: Mapping[str, list[str]]  # the cells under each heading; empty columns are left out
    text_columns: int  # how many of the first columns hold text and not numbers
    shapes: Sequence[str] = ()  # for each row, its pattern as the dataset holds it
    pictures: Callable[[], Iterable["Picture"]] = tuple  # they are drawn only for a page
    has_totals: bool = False  # in its last row
    more: Sequence[Table] = ()  # smaller tables, to follow it

    @property
    def table(self) -> Table:
        columns = {
            name: [*map(printable, cells)] for name, cells in self.columns.items() if any(cells)
        }
        is_simulated = any(cell.startswith(SIMULATED) for each in columns.values() for cell in each)
        texts = frozenset(list(self.columns)[: self.text_columns])
        return Table("", columns, texts, [KEY_TO_SIMULATED] if is_simulated else [])


class Sheet(Report):
    """`in_full` takes one point. The other two take all those of a sweep, for its first section."""

    def __init__(
        self,
        points: Points,
        name: str,
        in_full: Callable[[Points], Section],
        in_brief: Callable[[Points], Mapping[str, list[str]]],
        in_a_sentence: Callable[[Points], Sequence[Finding]] = lambda _: (),
        said_in_sentences: Collection[str] = (),
    ) -> None:
        varying = points.varying()
        is_random = "calling" in points and set(points["calling"]) == {"random"}
        unsaid = [*(() if varying else said_in_sentences), *["calling"] * is_random]
        super().__init__(points, name, unsaid)
        done = points.take(points["status"] == "done")
        reasons = dict.fromkeys(filter(None, points["reason"]))
        notes = [Finding("Take note", f"{reason[0].upper()}{reason[1:]}.") for reason in reasons]

        shown = spread(len(done), _MOST_IN_FULL)
        sections = [in_full(done.take([at])) for at in shown]
        if len(points) == 1 and sections:
            self.sections = [sections[0]._replace(findings=[*sections[0].findings, *notes])]
            return
        labels = {
            "case": points.names(varying),
            "status": [status.removeprefix("done") for status in points["status"]],
        }
        findings = [*(in_a_sentence(done) if len(done) else ()), *notes[:_MOST_IN_FULL]]
        titled = zip(sections, done.take(shown).names(varying), strict=True)
        self.sections = [
            Section("", findings, labels | dict(in_brief(points)), text_columns=2),
            *(section._replace(title=title) for section, title in titled),
        ]

    def as_text(self) -> str:
        """A sweep is given by its first section, which has a line for each point."""
        section, lines = self.sections[0], [self.setting, ""]
        for finding in section.findings:
            lines.append(
                textwrap.fill(f"{finding.heading}. {finding.text}", 98, subsequent_indent="  ")
            )
        table = section.table
        if table.columns:
            lines.append(render(with_words_wrapped(table)).removeprefix("\n"))
        lines += [f"\n{render(each)}" for each in section.more]
        return "\n".join(lines)

    def files(self) -> dict[str, bytes]:
        template = TEMPLATES.get_template("sheet.html.jinja")
        return {"report.html": self.page(template, sections=self.sections)}
