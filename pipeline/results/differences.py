"""A figure less a baseline's, the error of that, and whether chance could explain it.

docs/studies.md gives the reasoning. The error is never too small, whatever games the two share.
"""

from functools import reduce
from math import prod
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from xarray import DataArray, Dataset

from ..engines.simulation import STREAM_VERSION
from ..plan.keys import BY_COORDINATE
from ..plan.pace import PACE_KEYS
from .points import ROUNDING, Floats, verb_of
from .skeleton import NOT_SWEPT
from .variables import error_of, is_exact

FALSE_ALARMS = 0.05  # the most often that any difference of a comparison is wrongly called real
_EXACT_DIGITS = 9
# These have no error of their own, but are exact where this one is 0.
_EXACT_WITH = dict.fromkeys(
    ("median_minutes", "p90_minutes", "median_start", "p90_start"), "stderr_minutes"
) | {"row_return": "stderr_p_paid"}
# Points of a sweep that differ only in these have separate games, or else figures that rise and
# fall together. Either way, adding their variances is enough.
_NEVER_OPPOSED = ("variant", "pattern", "calling", "deck", "free_space", "nested", "games")
_SETTLED_BY = {"variant": "free_space", "pattern": "stage"}  # for some of their values
# In any one game, each of these figures can move only one way as one of these keys rises.
_ONE_WAY = {
    "mean_calls": ("cards", "prizes", "stage"),
    "cdf": ("cards", "prizes", "stage"),
    "p_my_win": ("my_cards",),
}


def best_figure(dataset: Dataset, figure: str) -> tuple[DataArray, DataArray]:
    """A figure, exact where it can be, and its error: 0 only if exact, and NaN if unknown."""
    value = dataset[figure].astype(float)
    error = dataset.get(error_of(figure), value * np.nan)
    if is_exact(figure) or figure in ("mean_players", "mean_takings"):
        error = value * 0
    elif figure == "mean_calls":  # games that all ended on one call are still only a sample
        error = error.clip(min=1 / dataset["games_played"].clip(min=1))
    elif figure in _EXACT_WITH:
        error = dataset[_EXACT_WITH[figure]].where(lambda error: error == 0)
    if (exact := dataset.get(f"exact_{figure}")) is not None:
        value, error = exact.astype(float).fillna(value), error.where(exact.isnull(), 0)
    return value, error.where(value.notnull())


def differences(
    dataset: Dataset,
    by: str,
    baseline: int = 0,
    figure: str = "mean_calls",
    false_alarms: float = FALSE_ALARMS,
) -> Dataset:
    """Compare each point with the one at place `baseline` along the dimension `by`.

    Each variable has the figure's dimensions. `margin` is the most that chance or rounding could
    explain, allowing for how many differences there are, and `is_real` says that it is exceeded.
    """
    value, error = best_figure(dataset, figure)
    at = _place_of_baseline(dataset, by, baseline)

    def base(array: DataArray) -> DataArray:
        return array.reset_coords(drop=True).isel(at, drop=True, missing_dims="ignore")

    differs = {
        str(name): labels.reset_coords(drop=True) != base(labels)
        for name, labels in value.coords.items()
        if at.keys() & labels.dims
    }
    difference = value - base(value)
    games = dataset.get("games_played", DataArray(np.inf)).where(error > 0, np.inf).clip(min=1)
    # Whatever their correlation, the error of a difference is at most the sum of the two.
    apart, stderr = np.hypot(error, base(error)), error + base(error)
    stderr = stderr.where(_may_be_opposed(dataset, figure, differs), apart)
    is_paired = DataArray(False)
    if by in _ONE_WAY.get(figure, ()) and np.any(error > 0):
        is_paired = (games == base(games)) & (error * base(error) > 0) & _any(differs)
        is_paired = is_paired & _have_the_same_games(dataset, by, differs, base)
    if is_paired.any():
        steps = dataset["cdf"] - base(dataset["cdf"]) if figure == "mean_calls" else None
        variance = _one_way_variance(abs(difference), steps)
        # Few games may have differed, so this allows for four more that had nothing in common.
        paired = np.sqrt((variance + 4 * apart**2) / games)
        stderr = stderr.where(~(is_paired & (paired < stderr)), paired)
    stderr = stderr.where(_any(differs), 0).where(difference.notnull())

    fewest_games = np.minimum(games, base(games))
    # A plain count moves in steps of one game. A smaller error shows that a figure is not one.
    step = (error * games > 0.999) / games
    looks = max(int((stderr > 0).sum()), 1)
    margin = _margin(stderr, fewest_games, np.maximum(step, base(step)), false_alarms / looks)
    rounding = 10**-_EXACT_DIGITS * abs(base(value)) + ROUNDING * ("p_tie" in figure)
    margin = margin.where(stderr != 0, rounding)
    result = {
        "value": value,
        "stderr_value": error,
        "difference": difference,
        "stderr_difference": stderr,
        "margin": margin,
        "is_real": abs(difference) > margin,
        "rank": _ranks(value, list(at)),
    }
    return Dataset(
        {name: (value.dims, each.transpose(*value.dims).values) for name, each in result.items()},
        value.coords,
    )


def _place_of_baseline(dataset: Dataset, by: str, baseline: int) -> dict[str, int]:
    """A choice brings its own sub-keys: random calling has no order, and a ticket no centre."""
    at = {by: baseline}
    for dim in map(str, dataset.dims):
        if dim.startswith(f"{by}_") or dim == _SETTLED_BY.get(by):
            is_there = dataset["reason"].isel({by: baseline}) != NOT_SWEPT
            (places,) = is_there.any(set(is_there.dims) - {dim}).values.nonzero()
            if len(places) == 1:
                at[dim] = int(places[0])
    return at


def _any(differs: dict[str, DataArray], but: Any = ()) -> DataArray:
    """Whether each point differs from its baseline in any key but these and their sub-keys."""
    groups = {name: BY_COORDINATE[name].group for name in differs.keys() & BY_COORDINATE.keys()}
    others = (each for name, each in differs.items() if groups.get(name, name) not in but)
    return reduce(lambda either, each: either | each, others, DataArray(False))


def _may_be_opposed(dataset: Dataset, figure: str, differs: dict[str, DataArray]) -> DataArray:
    """Whether luck might raise a point's figure while it lowers the baseline's."""
    is_apart = differs.get("seed", DataArray(False))
    # Two patterns may have the same shapes, and so the same games, but name their kinds otherwise.
    if verb_of(dataset) != "sweep" or (figure == "won_by" and "pattern" in differs):
        return ~is_apart
    if "cards" in differs and "nested" in dataset.coords and "nested" not in differs:
        is_apart = is_apart | (differs["cards"] & ~dataset["nested"].astype(bool))
    return ~is_apart & _any(differs, but=(*_NEVER_OPPOSED, *PACE_KEYS))


def _have_the_same_games(
    dataset: Dataset, by: str, differs: dict[str, DataArray], base: Any
) -> DataArray:
    """Whether a point and its baseline are sure to, given that they played equally many."""
    streams = dataset.attrs.get("stream_version", 1)
    if "pooled_seeds" in dataset.attrs or not np.array_equal(streams, STREAM_VERSION):
        return DataArray(False)
    earlier = dataset.get("earlier_games", DataArray(0))
    are_same: DataArray = ~_any(differs, but=(by, "games")) & (earlier + base(earlier) == 0)
    if by in ("cards", "prizes"):
        are_same = are_same & dataset.coords.get("nested", DataArray(False)).astype(bool)
    if by == "cards":  # more cards shorten the early stages, but lengthen a wait for all of them
        are_same = are_same & (dataset.coords.get("prizes", DataArray("all")).astype(str) != "all")
    return are_same


def _one_way_variance(mean: DataArray, steps: DataArray | None) -> Any:
    """The most that a game's own difference can vary, if it never changes sign.

    A difference of chances is then 0 or 1. One of lengths counts the calls at which just one of
    the two games is over, and `steps` has the share of the games in which each call is counted.
    Two calls can both be counted no more often than the rarest call between them.
    """
    if steps is None:
        return mean * (1 - mean)

    def mean_square(shares: Floats) -> Floats:
        total: Floats = shares.sum(axis=-1)
        while shares.shape[-1] > 1:
            shares = np.minimum(shares[..., 1:], shares[..., :-1])
            total = total + 2 * shares.sum(axis=-1)
        return total

    square = xr.apply_ufunc(mean_square, abs(steps), input_core_dims=[["call"]])
    is_whole = abs(abs(steps).sum("call") - mean) < 1e-9  # a selection may have dropped some calls
    return (square - mean**2).clip(min=0).where(is_whole)


def _margin(stderr: DataArray, games: Any, one_game: Any, false_alarms: float) -> Any:
    """Half the width of an interval that misses so seldom, even if it rests on few games."""
    normal = -NormalDist().inv_cdf(false_alarms / 2)
    freedom = (games - 1).clip(1, 1e15)
    student = np.sqrt(freedom * np.expm1(normal**2 / (freedom - 0.5)))  # Wallace's upper bound
    # As in Wilson's interval, allow for a rare event being commoner than these games suggest.
    shift = normal**2 * one_game / 2
    return shift + np.hypot(shift, student * stderr)


def _ranks(value: DataArray, dims: list[str]) -> DataArray:
    """From 1 for the least along `dims`. Figures that differ only by rounding share a rank."""
    value = value.transpose(*dims, ...)
    fractions, powers = np.frexp(value.values.reshape(prod(value.shape[: len(dims)]), -1))
    rounded = pd.DataFrame(np.ldexp(fractions.round(_EXACT_DIGITS), powers))
    return value.copy(data=rounded.rank(method="min").to_numpy().reshape(value.shape))
