"""A run's answer for people, whatever its verb: text for a terminal, and report.html."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any

import xarray as xr
from jinja2 import Template

from ..results.dataset import UNTITLED
from ..results.points import secret_keys
from ..support.terminal import printable
from .points import Points


def title_of(dataset: xr.Dataset, otherwise: str) -> str:
    """The run's note, if it has one."""
    note = str(dataset.attrs.get("title", UNTITLED))
    return otherwise if note == UNTITLED else note


class Report(ABC):
    """`unsaid` are keys that the line under the title leaves out, as its sentences give them."""

    def __init__(self, points: Points, name: str, unsaid: Collection[str] = ()) -> None:
        self.points, self.title = points, title_of(points.dataset, name)
        self._unsaid = {*unsaid, *secret_keys(points.dataset)}

    @abstractmethod
    def as_text(self) -> str: ...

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
