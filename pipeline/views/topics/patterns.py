"""The shapes that win, drawn as small cards with a row for each pattern."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from ...results.points import Floats
from ...rules import Goal
from ..plots import style
from ..plots.panels import Frame
from ..plots.selection import NothingToPlot
from ..points import Points, spread
from ..topic import Part, Plot, Topic
from ..vocabulary import Vocabulary
from ..wording import phrase

_MOST_SHAPES = 16
_CARD = 0.8  # the side of a card, where cards are 1 apart
_TICKET_PLACES = 2  # a ticket is as wide as so many cards
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_CELL = 0.86  # the side of a cell, where cells are 1 apart


class _Definition(NamedTuple):
    name: str
    summary: str
    drawings: str
    ticket_width: int  # in columns, blanks included; 0 for a card


class _Uses(NamedTuple):
    """Where some shapes occur in the dataset, and how many of them are needed at each place."""

    places: list[dict[str, object]]
    summaries: list[str]


def patterns(dataset: xr.Dataset, frame: Frame) -> None:
    ax, definitions = frame.ax, _definitions(dataset)
    if not definitions:
        raise NothingToPlot(
            "no point has a pattern_definition: choose a pattern that fits the card"
        )
    shown = definitions[: style.MOST_ROWS]
    labels, marked, unmarked, outlines, widest = [], [], [], [], 0
    for row, (name, summary, drawings, ticket_width) in enumerate(shown):
        places = _TICKET_PLACES if ticket_width else 1
        # Only the shapes to be drawn are parsed: there may be thousands.
        shapes = drawings.split("\n\n")
        some = [shapes[number] for number in spread(len(shapes), _MOST_SHAPES // places)]
        goal = Goal.from_text("\n\n".join(["", *some]))
        for number, shape in enumerate(goal.shapes):
            centre = np.array([(number + 0.5) * places - 0.5, row])
            cells = _cells(goal, ticket_width) + centre
            marked.append(cells[list(shape)])
            unmarked.append(np.delete(cells, shape, axis=0))
            if ticket_width:
                low, high = cells.min(axis=(0, 1)) - 0.04, cells.max(axis=(0, 1)) + 0.04
                outlines.append([low + _SQUARE * (high - low)])
        cut = f" ({len(some)} shown)" if len(some) < len(shapes) else ""
        labels.append(f"{style.short(name)}\n{style.plain(summary)}{cut}")
        widest = max(widest, len(some) * places)

    _draw_squares(ax, unmarked, facecolor="#dddddd", linewidth=0)
    _draw_squares(ax, marked, facecolor=style.colour(0), linewidth=0)
    if outlines:
        _draw_squares(ax, outlines, fill=False, edgecolor=style.GREY, linewidth=0.6)
    ax.set_yticks(range(len(shown)), labels, fontsize=9)
    ax.set(xticks=[], xlim=(-0.5, widest - 0.5), ylim=(len(shown) - 0.5, -0.5))
    ax.set_aspect("equal", anchor="NW")
    ax.tick_params(length=0)
    ax.set_frame_on(False)
    rest = [each.name for each in definitions[len(shown) :]]
    notes = [
        f"There is no room for {len(rest):,} more, from “{rest[0]}” on." if rest else "",
        "White squares are blanks, which differ from ticket to ticket." if outlines else "",
    ]
    style.finish(ax, "The shapes that win", notes)


def _draw_squares(ax: style.Axes, squares: Sequence[ArrayLike], **looks: Any) -> None:
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    path = Path.make_compound_path_from_polys(np.concatenate(squares))
    ax.add_artist(PathPatch(path, snap=False, **looks))


def _definitions(dataset: xr.Dataset) -> list[_Definition]:
    """One definition for each pattern, or several if its stages or its grids differ.

    Points that differ only in how many of the shapes they need share a definition.
    """
    if "pattern_definition" not in dataset:
        return []
    texts = dataset["pattern_definition"]
    if "pattern" in texts.dims:
        texts = texts.transpose("pattern", ...)
    labels = {str(dim): texts[dim].values.tolist() for dim in texts.dims}
    if "pattern" not in labels:
        texts = texts.expand_dims("pattern")
        labels = {"pattern": [dataset.coords.get("pattern", np.array("pattern")).item()], **labels}

    vocabulary, variants = Vocabulary.of(dataset), dataset.coords.get("variant", xr.DataArray(""))
    found: dict[str, dict[tuple[object, str, int], _Uses]] = {}
    for at, text in np.ndenumerate(texts.values):
        if isinstance(text, str) and text:  # a join leaves NaN
            indices = dict(zip(labels, at, strict=True))
            place = {key: labels[key][index] for key, index in indices.items()}
            variant = variants.values[tuple(indices.get(str(dim), 0) for dim in variants.dims)]
            ways = found.setdefault(str(place.pop("pattern")), {})
            summary, _, drawings = text.partition("\n\n")
            way = place.get("stage"), drawings, vocabulary.tickets.get(variant, 0)
            uses = ways.setdefault(way, _Uses([], []))
            uses.places.append(place)
            uses.summaries.append(summary)
    names = {pattern: vocabulary.name({"pattern": pattern}) for pattern in found}
    return [
        _Definition(
            ", ".join(
                [names[pattern], *(_shared(vocabulary, uses.places) if len(ways) > 1 else [])]
            ),
            " to ".join(dict.fromkeys([uses.summaries[0], uses.summaries[-1]])),
            drawings,
            ticket_width,
        )
        for pattern, ways in found.items()
        for (_, drawings, ticket_width), uses in ways.items()
    ]


def _shared(words: Vocabulary, places: list[dict[str, object]]) -> list[str]:
    """The labels that all the places have, in words; or if none, those of the first."""
    first = places[0]
    keys = [key for key in first if all(place[key] == first[key] for place in places)]
    keys = keys or list(first)
    return [phrase(key, first[key]) if key == "stage" else words.phrase(key, first) for key in keys]


def _cells(goal: Goal, ticket_width: int) -> Floats:
    """The squares of a card or a ticket whose centre is at the origin: (cell, corner, xy)."""
    rows, columns = np.divmod(np.arange(goal.rows * goal.columns), goal.columns)
    width, side = goal.columns, _CARD / max(goal.rows, goal.columns)
    if ticket_width:
        columns = _typical_columns(goal.rows, goal.columns, ticket_width)
        width, side = ticket_width, _CARD / max(goal.rows, ticket_width / _TICKET_PLACES)
    corners = np.stack([columns - width / 2, rows - goal.rows / 2], axis=-1)
    squares: Floats = (corners[:, None] + _CELL * _SQUARE) * side
    return squares


def _typical_columns(rows: int, per_row: int, width: int) -> NDArray[np.intp]:
    """The printed column of each number of a typical ticket, row by row. No column is empty."""
    step = 2 if width % 2 else 1  # either way, every column comes once before any comes again
    columns = np.arange(rows * per_row).reshape(rows, per_row) * step % width
    return np.sort(columns, axis=1).ravel()


def _caption(points: Points) -> str:
    card = points.words.card
    centre = " A free centre counts as marked from the start." if card == "card" else ""
    return f"A {card} completes a shape when all of its dark squares are marked.{centre}"


TOPIC = Topic(plots=[Plot(patterns, Part.DETAIL, _caption)])
