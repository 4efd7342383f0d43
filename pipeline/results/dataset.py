"""Lay the answers out as one labelled Dataset."""

import json
import platform
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ..engines.simulation import STREAM_VERSION
from ..engines.tally import WINNER_BINS
from ..outcome import Answer, Outcome
from ..plan import RESULTS_FORMAT, Label, Plan
from ..version import __version__
from .variables import COORDINATES, VARIABLES, Variable, exact_figures, simulated_figures, z_score

# The reason given where the axes cross at no point, as free_space=true does with a variant whose
# own default is false.
NOT_SWEPT = "not part of the sweep"
_LIBRARIES = ("numpy", "numba", "dask", "distributed", "xarray", "hydra-core")


def warm_up() -> None:
    """xarray's first Dataset imports dask.array, which must not delay the answer to a Ctrl-C."""
    xr.Dataset({"status": ("cards", _labels(["done"]))}, {"cards": _labels([1])})


def build_dataset(
    plan: Plan, outcome: Outcome, config: Mapping[str, Any], command: str
) -> xr.Dataset:
    axes = dict(plan.axes)
    own_axes = _own_axes(plan)
    places = {
        name: {label: i for i, label in enumerate(axis)} for name, axis in (axes | own_axes).items()
    }
    shape = tuple(map(len, axes.values()))
    variables = {name: v for name, v in VARIABLES.items() if v.along is None or v.along in own_axes}
    data = {
        name: _blank((*shape, len(own_axes[v.along])) if v.along else shape, v.blank)
        for name, v in variables.items()
    }
    status, reason = np.full(shape, "skipped", object), np.full(shape, NOT_SWEPT, object)

    for point, answer in zip(plan.points, outcome.answers, strict=True):
        at = tuple(places[name][point.labels[name]] for name in axes)
        status[at], reason[at] = answer.status, answer.reason
        for name, value in _figures(answer, len(own_axes["call"]), plan.settings.exact).items():
            data[name][at] = value
        if point.scenario and answer.tally and answer.tally.games:
            if "won_by" in data:
                kinds = [places["shape_kind"][kind] for kind in point.scenario.game.kinds]
                data["won_by"][at][kinds] = answer.tally["won_by"] / answer.tally.games
            if point.card_ids:
                cards = [places["card_id"][card] for card in point.card_ids]
                data["card_wins"][at][cards] = answer.tally["card_wins"]

    dims = tuple(axes)
    scalars = {
        name: label
        for name, label in plan.points[0].labels.items()
        if name not in axes and name not in plan.followers and name != "games"
    }
    return xr.Dataset(
        {
            "status": (dims, status, _attrs(Variable("done, partial, failed, never or skipped"))),
            "reason": (dims, reason, _attrs(Variable("why the status is what it is"))),
            **{
                name: (dims + ((v.along,) if v.along else ()), data[name], _attrs(v))
                for name, v in variables.items()
            },
            "pattern_definition": _definitions(plan, places),
        },
        coords={
            **{
                name: (name, _labels(axis), _coordinate_attrs(name))
                for name, axis in (axes | own_axes).items()
            },
            **{
                name: ((), _labels([label]).reshape(()), _coordinate_attrs(name))
                for name, label in scalars.items()
            },
            **{name: _follower(plan, name) for name in plan.followers},
        },
        attrs={
            "title": "bingo-sweep results",
            "format_version": RESULTS_FORMAT,
            "stream_version": STREAM_VERSION,
            "kernel": outcome.kernel,
            "config": json.dumps(config),
            "command": command,
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "versions": json.dumps(_versions()),
        },
    )


def _blank(shape: tuple[int, ...], value: float) -> NDArray[Any]:
    """Zeros take no time or memory until they are written, which in a sparse sweep few are."""
    return np.zeros(shape, np.int64) if value == 0 else np.full(shape, value)


def _figures(answer: Answer, calls: int, exact: bool) -> dict[str, Any]:
    if answer.status == "never":
        return {"exact_pmf": 0, "exact_cdf": 0} if exact else {}
    tally = answer.tally if answer.tally and answer.tally.games else None
    figures = simulated_figures(tally, calls) if tally else {}
    if answer.odds:
        figures |= exact_figures(answer.odds, calls)
        if tally:
            figures["z_score"] = z_score(tally, answer.odds)
    return figures


def _own_axes(plan: Plan) -> dict[str, tuple[Label, ...]]:
    games = {id(p.scenario.game): p.scenario.game for p in plan.points if p.scenario}.values()
    decks = {point.labels["deck"]: point.card_ids for point in plan.points if point.card_ids}
    axes: dict[str, Iterable[Label]] = {
        "call": range(1, max(game.variant.balls for game in games) + 1),
        "winners": range(1, WINNER_BINS + 1),
        "shape_kind": [kind for game in games for kind in game.kinds if plan.settings.won_by],
        "card_id": [card for ids in decks.values() for card in ids],
    }
    return {name: tuple(dict.fromkeys(axis)) for name, axis in axes.items() if axis}


def _definitions(plan: Plan, places: Mapping[str, Mapping[Label, int]]) -> xr.Variable:
    """A pattern's shapes also depend on the grid and on its own keys, if those are swept."""
    deciding = [
        name for name in (*plan.axes, *plan.followers) if name.startswith(("pattern", "variant"))
    ]
    dims = [
        name for name in plan.axes if name in {plan.followers.get(key, key) for key in deciding}
    ]
    text = np.full([len(plan.axes[name]) for name in dims], "", object)
    goals = {
        tuple(places[name][point.labels[name]] for name in dims): point.scenario.game.goal
        for point in plan.points
        if point.scenario
    }
    # Drawing thousands of shapes is slow, and a sweep of `need` has the same ones throughout.
    drawings: dict[object, str] = {}
    for at, goal in goals.items():
        picture = goal.rows, goal.columns, goal.shapes, goal.kinds
        if (drawing := drawings.get(picture)) is None:
            drawing = drawings[picture] = goal.to_text().removeprefix(goal.summary)
        text[at] = goal.summary + drawing
    return xr.Variable(dims, text, _attrs(Variable("the shapes that win")))


def _follower(plan: Plan, name: str) -> xr.Variable:
    """A key that only follows another, as a coordinate along that one's dimension."""
    leader = plan.followers[name]
    by_leader = {point.labels[leader]: point.labels[name] for point in plan.points}
    labels = _labels([by_leader[label] for label in plan.axes[leader]])
    return xr.Variable(leader, labels, _coordinate_attrs(name))


def _labels(labels: Sequence[Label]) -> NDArray[Any]:
    """Text is held as objects: a fixed width would cut longer labels short when runs are joined."""
    return np.array(labels, object if isinstance(labels[0], str) else None)


def _attrs(variable: Variable) -> dict[str, str]:
    return {"long_name": variable.long_name, "units": variable.units}


def _coordinate_attrs(name: str) -> dict[str, str]:
    return _attrs(COORDINATES.get(name) or Variable(name.replace("_", ".", 1)))


def _versions() -> dict[str, str]:
    versions = {"bingo-sweep": __version__, "python": platform.python_version()}
    for name in _LIBRARIES:
        try:
            versions[name] = version(name)
        except PackageNotFoundError:
            versions[name] = "not installed"
    return versions
