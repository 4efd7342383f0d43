"""What a topic can bring to the table and the report: sentences, columns and plots."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import xarray as xr

from .plots.panels import Frame
from .plots.selection import NothingToPlot
from .points import Mask, MissingVariable, Points
from .sentences import Finding


class Column(NamedTuple):
    """A column of figures. It is left out if all of its cells are empty."""

    section: str  # the title of the report's table that holds it, which topics may share
    heading: str
    cells: list[str]  # one for each point
    meaning: str  # columns of a section that have the same meaning are explained once
    spelt_out: str = ""  # a heading for players, if the terminal's short one is a term of art


class Part(IntEnum):
    """The report shows its plots in three parts, and within a part in the order of the topics."""

    OVERVIEW = 1
    BY_CALL = 2
    DETAIL = 3


class Plot(NamedTuple):
    """A plot, which takes its name and its file's name from the function that draws it."""

    function: Callable[[xr.Dataset, Frame], None]
    part: Part
    caption: str | Callable[[Points], str]
    is_worth_drawing: Callable[[Points], bool] = lambda points: True  # in the report

    def draw(self, dataset: xr.Dataset, frame: Frame) -> None:
        """Raises NothingToPlot if the dataset lacks what the plot shows."""
        try:
            self.function(dataset, frame)
        except MissingVariable as missing:
            advice = "select points, but keep every variable"
            raise NothingToPlot(f"this dataset has no `{missing.args[0]}`; {advice}") from None


class Topic(NamedTuple):
    """Each function is given every point of the run, and gives nothing if it has nothing to say."""

    findings: Sequence[Callable[[Points], Finding | None]] = ()
    columns: Callable[[Points], Iterable[Column]] = lambda points: ()
    plots: Sequence[Plot] = ()
    # The points at which a finding gives a simulated figure, so that "How sure" can say so.
    is_simulated: Callable[[Points], Mask] | None = None
