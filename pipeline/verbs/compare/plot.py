"""The differences and their margins: as lines with bands along a number, or else as named rows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from xarray import Dataset

from ...views.plots import style
from ...views.plots.panels import Frame, Panels
from ...views.points import Points, is_numeric
from ...views.report_plots import Picture, pictures
from ...views.topic import Part, Plot

_MOST_PICTURES = 4


def difference_pictures(points: Points, along: str, baseline: str) -> Iterator[Picture]:
    """A few values of the key get a picture each, as a large effect would flatten a small one."""
    by = points.dataset.attrs["by"]
    parts = [points.dataset]
    if along != by:
        compared = points.having("difference")
        places = np.unique(compared.indices[by][np.array(compared.names([by])) != baseline])
        groups = places[:, None] if len(places) <= _MOST_PICTURES else [places]
        parts = [points.dataset.isel({by: group}) for group in groups]

    def draw(dataset: Dataset, frame: Frame) -> None:
        shown = replace(Points.of(dataset), words=points.words).having("difference")
        draw_differences(frame, shown, along, baseline)

    for number, part in enumerate(parts, 1):
        plot = Plot(draw, Part.OVERVIEW, "")
        yield from pictures(replace(points, dataset=part), {f"difference_{number}": plot})


def draw_differences(frame: Frame, points: Points, along: str, baseline: str) -> None:
    by, has_lines = points.dataset.attrs["by"], is_numeric(points[along])
    if has_lines:
        points = points.take(points[along].argsort(kind="stable"))
        panels = Panels(frame, points, points.independent_of(along))
    else:
        panels = Panels(frame, points, points.varying(), style.MOST_ROWS)
    shown, lead = panels.points, panels.lead
    for ax, series, at in panels.series():
        change, margin = shown["difference"][at], shown["margin"][at]
        if has_lines:
            x, colour = shown[along][at].astype(float), style.colour(series)
            panels.draw_line(ax, series, x, change)
            ax.fill_between(x, change - margin, change + margin, color=colour, alpha=0.2, lw=0)
            if len(x) == 1:  # neither a line nor a band would show
                ax.errorbar(x, change, margin, color=colour, marker=".")
        else:
            ax.errorbar(change, [series] * len(at), xerr=margin, **style.marker(0))
    for ax, _ in panels.cells:
        (ax.axhline if has_lines else ax.axvline)(0, color="black", linewidth=0.8)
    label = f"difference in {points.dataset.attrs['figure']}"
    if has_lines:
        style.whole_numbers(lead, shown[along].astype(float), style.plain(shown.words.label(along)))
        panels.legend(panels.names, markers=False)
    else:
        panels.name_rows(panels.names)
    (lead.set_ylabel if has_lines else lead.set_xlabel)(label)

    kind, note = "band" if has_lines else "bar", "Exact."
    if (shown["stderr_difference"] > 0).any():
        note = f"Simulated; 19 times in 20, every {kind} holds its true difference."
    if np.isnan(shown["margin"]).any():
        note = "Simulated where it has no exact figure, with no known error."
    subject = shown.name(0, [by]) if shown.count([by]) == 1 else "The difference"
    title = f"{subject[0].upper()}{subject[1:]}, against {baseline}"
    panels.finish(style.plain(title), [note])
