"""The shapes that win, drawn as small cards with a row for each pattern."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ...rules import Goal
from ..cases import spread
from ..wording import phrase
from . import style
from .selection import Floats, NothingToPlot

_MOST_SHAPES = 16
_CARD = 0.8  # the side of a card, where cards are 1 apart
_CELL = 0.86 * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def patterns(dataset: xr.Dataset, ax: Axes) -> None:
    definitions = _definitions(dataset)
    if not definitions:
        raise NothingToPlot(
            "no point has a pattern_definition: choose a pattern that fits the card"
        )
    shown = [definitions[row] for row in spread(len(definitions), style.MOST_ROWS)]
    labels, marked, blank, widest = [], [], [], 0
    for row, (name, text) in enumerate(shown):
        # Only the shapes to be drawn are parsed: there may be thousands.
        summary, *shapes = text.split("\n\n")
        some = [shapes[number] for number in spread(len(shapes), _MOST_SHAPES)]
        goal = Goal.from_text("\n\n".join(["", *some]))
        for column, shape in enumerate(goal.shapes):
            cells = _cells(goal) + np.array([column, row])
            marked.append(cells[list(shape)])
            blank.append(np.delete(cells, shape, axis=0))
        cut = f" ({len(some)} shown)" if len(some) < len(shapes) else ""
        labels.append(f"{style.short(name)}\n{style.plain(summary)}{cut}")
        widest = max(widest, len(some))

    for squares, colour in ((blank, "#dddddd"), (marked, style.colour(0))):
        path = Path.make_compound_path_from_polys(np.concatenate(squares))
        ax.add_artist(PathPatch(path, facecolor=colour, linewidth=0, snap=False))
    ax.set_yticks(range(len(shown)), labels, fontsize=9)
    ax.set(xticks=[], xlim=(-0.5, widest - 0.5), ylim=(len(shown) - 0.5, -0.5))
    ax.set_aspect("equal", anchor="NW")
    ax.tick_params(length=0)
    ax.set_frame_on(False)
    selection = f"A selection: {len(shown)} of {len(definitions):,} patterns."
    style.finish(ax, "The shapes that win", [selection if len(shown) < len(definitions) else ""])


def _definitions(dataset: xr.Dataset) -> list[tuple[str, str]]:
    """A name and a text for each pattern, and for each further way that it falls on a grid."""
    if "pattern_definition" not in dataset:
        return []
    texts = dataset["pattern_definition"]
    if "pattern" in texts.dims:
        texts = texts.transpose("pattern", ...)
    labels = {str(dim): texts[dim].values.tolist() for dim in texts.dims}
    if "pattern" not in labels:
        texts = texts.expand_dims("pattern")
        labels = {"pattern": [dataset.coords.get("pattern", np.array("pattern")).item()], **labels}

    found: dict[str, dict[str, list[dict[str, object]]]] = {}
    for at, text in np.ndenumerate(texts.values):
        if isinstance(text, str) and text:  # a join leaves NaN
            place = {key: values[i] for (key, values), i in zip(labels.items(), at, strict=True)}
            found.setdefault(str(place.pop("pattern")), {}).setdefault(str(text), []).append(place)
    return [
        (", ".join([pattern, *_shared(places)]) if len(ways) > 1 else pattern, text)
        for pattern, ways in found.items()
        for text, places in ways.items()
    ]


def _shared(places: list[dict[str, object]]) -> list[str]:
    """The labels that all the places have, in words; failing any, those of the first."""
    first = places[0]
    keys = [key for key in first if all(place[key] == first[key] for place in places)]
    return [phrase(key, first[key]) for key in keys or first]


def _cells(goal: Goal) -> Floats:
    """The squares of a card whose centre is at the origin: (cell, corner, xy)."""
    rows, columns = np.divmod(np.arange(goal.rows * goal.columns), goal.columns)
    corners = np.stack([columns - goal.columns / 2, rows - goal.rows / 2], axis=-1)
    squares: Floats = (corners[:, None] + _CELL) * _CARD / max(goal.rows, goal.columns)
    return squares
