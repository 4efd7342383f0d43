"""When each stage of a game is won, and how long the whole game takes."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import xarray as xr

from ...plan.pace import SECONDS_A_CALL
from ...results.labels import without_unset_labels
from ..figures import about, cells
from ..plots import style
from ..plots.panels import Frame, Panels
from ..plots.selection import NothingToPlot, by_call
from ..points import Points
from ..sentences import Finding, comparable, groups_with, itemise
from ..topic import Column, Part, Plot, Topic
from ..wording import duration, listed
from . import length, ties

_GAMES_AN_EVENING = 10
_MOST_GAMES = 24  # in the plot


def _finding(points: Points) -> Finding | None:
    others = points.games.varying(but=["stage"])
    staged = comparable(points.games, others)
    staged = groups_with(staged, others, np.isfinite(staged.best("mean_calls")))
    finding = Finding(
        "Stages",
        "The call on which each stage is won in a typical game, and the average time for a game.",
        after=f"Times are for a call every {SECONDS_A_CALL} seconds, with no breaks or checks.",
    )
    if "mean_minutes" in points:  # the user has set a pace, and its own topic gives the times
        text = "The call on which each stage is won in a typical game."
        finding = Finding(finding.heading, text)
    return itemise(finding, staged, others, _stages_of_a_game)


def _stages_of_a_game(game: Points) -> str:
    game = game.take(game["stage"].argsort())
    ends = []
    for point, median in enumerate(game.best("median_calls")):
        labels = {key: game[key].item(point) for key in game.keys}
        name = game.words.stage(labels) or f"stage {labels['stage']}"
        call = about(game, point, "median_calls", before="call ")
        ends.append(f"{name} has no answer" if np.isnan(median) else f"{name} on {call}")
    minutes = game.best("mean_calls")[-1] * SECONDS_A_CALL / 60
    if np.isnan(minutes) or "mean_minutes" in game or not game.is_last_stage()[-1]:
        return f"{listed(ends)}."
    return (
        f"{listed(ends)}. One game takes {duration(minutes)}, "
        f"and {_GAMES_AN_EVENING} take {duration(_GAMES_AN_EVENING * minutes)}."
    )


def _columns(points: Points) -> Iterator[Column]:
    meaning = "the average number of calls since the stage before."
    yield Column(
        length.SECTION, "gap", cells(points, "mean_gap", ".2f"), meaning, "calls in the stage"
    )
    meaning = "the games in which a winner had also won an earlier stage."
    yield Column(ties.SECTION, "repeat winner", cells(points, "p_repeat_winner", ".2%"), meaning)


def stages(dataset: xr.Dataset, frame: Frame) -> None:
    if "stage" not in without_unset_labels(dataset).coords:
        raise NothingToPlot("this plot needs stages: run with, say, pattern=line+blackout")
    points = by_call(dataset)
    if "pattern" in points.varying():  # a single pattern has no stages to show
        is_staged = np.array([points.words.stage_count(each) != 1 for each in points["pattern"]])
        points = points.take(is_staged) if is_staged.any() else points
    keys = points.varying(but=["stage"]) or [key for key in ("cards",) if key in points.keys]
    panels = Panels(frame, points, keys, _MOST_GAMES)
    shown, rows = panels.points, panels.numbers
    early, usual, late = (shown.call_by_which(share) for share in (0.1, 0.5, 0.9))

    numbers = np.unique(shown["stage"]).tolist()
    for (ax, here), (series, stage) in product(panels.cells, enumerate(numbers)):
        at = here & (shown["stage"] == stage)
        # Each stage is drawn a little lower than the last, as their bars may overlap.
        y = rows[at] + 0.36 * ((series + 0.5) / len(numbers) - 0.5)
        ax.hlines(y, early[at], late[at], style.colour(series), linewidth=5, alpha=0.35)
        ax.plot(usual[at], y, **style.marker(series))
    panels.name_rows(panels.names)
    game = {} if "pattern" in shown.varying() else {"pattern": shown.get("pattern").item(0)}
    names = [shown.words.stage(game | {"stage": each}) or f"stage {each}" for each in numbers]
    panels.legend(names, lines=False)
    style.whole_numbers(panels.lead, np.arange(np.nanmax([*late, 1]) + 1), "calls")
    panels.lead.set_xlim(left=0)
    is_exact = np.isfinite(shown["exact_cdf"][:, 0])
    source = "Exact." if is_exact.all() else "Partly exact." if is_exact.any() else "Simulated."
    key = "A marker is the median call; its bar holds the middle 8 games in 10."
    panels.finish("When each stage is won", [key, source])


_PLOT = Plot(
    stages,
    Part.OVERVIEW,
    "Each row is one game, from its first call on the left. The markers show when each stage is "
    "usually won, and the bars how much sooner or later that often is.",
    lambda points: "stage" in points.having("mean_calls").varying(),
)
TOPIC = Topic([_finding], _columns, [_PLOT])
