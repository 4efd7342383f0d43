"""A run's answer for people, whatever its verb: text for a terminal, and report.html."""

import re
import shutil
import sys
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Collection
from math import ceil
from typing import Any

import xarray as xr
from jinja2 import Template

from ..results.dataset import UNTITLED
from ..results.points import secret_keys
from ..support.terminal import printable, say
from .figures import KEY_TO_SIMULATED, SIMULATED
from .points import Points
from .sentences import Finding

_MOST_LINES = 48  # in a terminal: two screens of the usual size


def title_of(dataset: xr.Dataset, otherwise: str) -> str:
    """The run's note, if it has one."""
    note = str(dataset.attrs.get("title", UNTITLED))
    return otherwise if note == UNTITLED else note


def _wrapped(finding: Finding, width: int) -> list[str]:
    lines = textwrap.wrap(printable(f"{finding.heading}. {finding.text}"), width)
    for name, sentence in finding.items:
        item = printable(f"- {name}: {sentence}" if name else f"- {sentence}")
        lines += textwrap.wrap(item, width, subsequent_indent="  ")
    return [*lines, *textwrap.wrap(printable(finding.after), width), ""]


class Report(ABC):
    """`unsaid` are keys that the line under the title leaves out, as its sentences give them."""

    def __init__(self, points: Points, name: str, unsaid: Collection[str] = ()) -> None:
        self.points, self.title = points, title_of(points.dataset, name)
        self._unsaid = {*unsaid, *secret_keys(points.dataset)}

    @abstractmethod
    def as_text(self) -> str: ...

    def in_brief(self) -> tuple[list[Finding], str]:
        """What a terminal gets of a long answer: any findings, and the start of this text."""
        return [], self.as_text()

    def show(self) -> None:
        """Print the answer. A pipe gets all of it, and a terminal at most a screen or two."""
        whole, (width, height) = self.as_text(), shutil.get_terminal_size()
        most = max(_MOST_LINES, height)
        if not sys.stdout.isatty() or whole.count("\n") < most:
            return say(whole)
        findings, text = self.in_brief()
        lines = [line for finding in findings for line in _wrapped(finding, min(width, 100))]
        rows = text.split("\n")[:most]
        wraps = ceil(max(map(len, rows)) / width)
        lines += rows[: max((most - len(lines) - 4) // wraps, 8)]
        lines += ["...", *([KEY_TO_SIMULATED] if SIMULATED in "".join(lines) else [])]
        lines.append("The run's summary.csv has every row, and any report has the whole answer.")
        lines.append(f"A pipe, such as `| more`, gets all {len(whole.splitlines()):,} lines.")
        return say("\n".join(lines))

    @abstractmethod
    def files(self) -> dict[str, bytes]:
        """The content of report.html and of any plots, by path in the run's folder."""

    @property
    def setting(self) -> str:
        """What all the points have in common, in words."""
        points, usual = self.points, self.points.words.unsaid
        left_out = {*points.varying(), *self._unsaid}
        common = [key for key in points.keys if key not in left_out]
        said = [key for key in common if key == "variant" or points[key][0] != usual.get(key)]
        return printable(points.name(0, said))

    def page(self, template: Template, **content: Any) -> bytes:
        """report.html, from a template that extends page.html.jinja."""
        dataset = self.points.dataset
        command = str(dataset.attrs.get("command", ""))
        for key in secret_keys(dataset):
            command = re.sub(rf"(?i)\b({key}[=:]\W*)\d[\w.+]*", rf"\1{key.upper()}", command)
        created = str(dataset.attrs.get("created", ""))
        facts = {"command": command, "created": created, "verb": dataset.attrs.get("verb", "")}
        return template.render(title=self.title, setting=self.setting, **facts, **content).encode()
