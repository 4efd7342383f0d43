"""Lay a run's answers out as one labelled Dataset."""

import json
import platform
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import numpy as np
import xarray as xr

from ..engines.simulation import STREAM_VERSION
from ..plan.outcome import Answer, Outcome
from ..plan.plan import RESULTS_FORMAT, Plan, Point, Records
from ..support.terminal import printable
from ..version import __version__
from .skeleton import Data, Skeleton
from .standard_errors import fill_standard_errors
from .variables import VARIABLES, exact_figures, questions_asked, simulated_figures, z_score
from .within import early_figures, fill_best_figures

UNTITLED = "bingo-sweep results"  # a dataset's title if its run had no note
_LIBRARIES = ("numpy", "numba", "dask", "distributed", "xarray", "hydra-core")


def warm_up_xarray() -> None:
    """xarray's first Dataset imports more, such as dask.array."""
    xr.Dataset({"status": ("cards", np.array(["done"], object))}, {"cards": [1]})


def build_dataset(plan: Plan, outcome: Outcome, command: str) -> xr.Dataset:
    own_axes = dict(plan.own_axes)
    skeleton = Skeleton(
        [point.labels for point in plan.points], dict(plan.axes), plan.followers, own_axes
    )
    limits = plan.config["within"]
    present = {None, *own_axes, *questions_asked([point.labels for point in plan.points], limits)}
    data = skeleton.blank_data(
        name for name, variable in VARIABLES.items() if present >= {variable.along, *variable.needs}
    )
    for point, answer in zip(plan.points, outcome.answers, strict=True):
        at = skeleton.place(point.labels)
        data["status"][at], data["reason"][at] = answer.status, answer.reason
        figures = _figures(point, answer, len(own_axes["call"]), plan.settings.exact)
        figures["earlier_games"] = answer.earlier_games
        if limits:
            figures |= early_figures(answer, limits, len(own_axes["call"]))
        for name in figures.keys() & data.keys():
            data[name][at] = figures[name]
        if point.scenario and answer.tally and answer.tally.games:
            if "won_by" in data:
                kinds = skeleton.along("shape_kind", point.scenario.game.kinds)
                data["won_by"][at][kinds] = answer.tally["won_by"] / answer.tally.games
            if point.card_ids:
                cards = skeleton.along("card_id", point.card_ids)
                data["card_wins"][at][cards] = answer.tally["card_wins"]
    places = tuple(np.array([skeleton.place(point.labels) for point in plan.points]).T)
    fill_standard_errors(data, places)
    if limits:
        fill_best_figures(data, places, limits)
    _define_patterns(plan, skeleton, data)
    attrs = run_attrs(plan.config, plan.choices, outcome.kernel, command)
    return skeleton.dataset(data, attrs | {"stream_version": _streams(data)})


def _streams(data: Data) -> int | list[int]:
    """The stream that the games are of, or a list if they come from both."""
    earlier = data["earlier_games"]
    if not earlier.any():
        return STREAM_VERSION
    has_new = (data["games_played"] > earlier).any() or np.any(data.get("within_games", 0))
    return [1, STREAM_VERSION] if has_new else 1


def run_attrs(
    config: Mapping[str, Any], choices: Records, kernel: str, command: str
) -> dict[str, Any]:
    created = datetime.now(UTC).isoformat(timespec="seconds")
    return {
        "title": printable(config.get("note") or UNTITLED),
        "history": f"{created}: {printable(command)}",
        "format_version": RESULTS_FORMAT,
        "stream_version": STREAM_VERSION,
        "kernel": kernel,
        "config": json.dumps(config),
        "choices": json.dumps(choices),
        "command": command,
        "created": created,
        "versions": json.dumps(_versions()),
    }


def _figures(point: Point, answer: Answer, calls: int, exact: bool) -> dict[str, Any]:
    if answer.status == "never":
        return {"exact_pmf": 0, "exact_cdf": 0, "exact_winners_pmf": 0} if exact else {}
    tally = answer.tally if answer.tally and answer.tally.games else None
    figures = simulated_figures(tally, point.scenario, calls) if tally and point.scenario else {}
    if answer.odds:
        figures |= exact_figures(answer.odds, calls)
        if tally:
            figures["z_score"] = z_score(figures)
    return figures


def _define_patterns(plan: Plan, skeleton: Skeleton, data: Data) -> None:
    goals = {
        skeleton.place(point.labels, skeleton.definition_dims): point.scenario.game.goal
        for point in plan.points
        if point.scenario
    }
    # Drawing thousands of shapes is slow, and a sweep of `need` has the same ones throughout.
    drawings: dict[object, str] = {}
    for at, goal in goals.items():
        picture = goal.rows, goal.columns, goal.shapes, goal.kinds
        if (drawing := drawings.get(picture)) is None:
            drawing = drawings[picture] = goal.to_text().removeprefix(goal.summary)
        data["pattern_definition"][at] = goal.summary + drawing


def _versions() -> dict[str, str]:
    versions = {"bingo-sweep": __version__, "python": platform.python_version()}
    for name in _LIBRARIES:
        try:
            versions[name] = version(name)
        except PackageNotFoundError:
            versions[name] = "not installed"
    return versions
