"""The columns that `within` adds to the summary: each limit's chance, and limits for a jackpot."""

import json
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ..engines.within import JACKPOT_ODDS
from .chances import Chance, short_of_certain
from .points import ROUNDING, Floats, Indices, at_points, first_call
from .within import BestCdf, best_cdf

Columns = dict[str, NDArray[Any]]
_BY_LIMIT = ("winners_within", "stderr_winners_within", "p_my_win_within", "stderr_p_my_win_within")


def call_limits(dataset: xr.Dataset) -> list[int]:
    """The run's `within`, unless a selection has dropped the calls."""
    if "call" not in dataset.dims:
        return []
    return list(json.loads(dataset.attrs.get("config", "{}")).get("within", []))


def best_cdf_at(dataset: xr.Dataset, indices: Indices) -> BestCdf:
    return best_cdf(lambda name: at_points(dataset, name, indices) if name in dataset else np.nan)


def places_of_limits(dataset: xr.Dataset, indices: Indices) -> dict[int, int]:
    """Where each limit lies along `call`. One past its end counts if all games are over by then."""
    calls, ended = dataset["call"].values, best_cdf_at(dataset, indices).value[:, -1]
    can_end = at_points(dataset, "status", indices) != "never"
    is_over = not np.any((ended < 1 - ROUNDING) & can_end)
    return {
        limit: int(calls.searchsorted(limit, "right")) - 1
        for limit in call_limits(dataset)
        if limit in calls or (is_over and limit > calls[-1])
    }


def chances_at(best: BestCdf, games: NDArray[Any], place: int) -> list[Chance]:
    """Each point's chance of a win by one call."""
    plain_games = np.where(best.is_plain[:, place], np.nan_to_num(games), 0).astype(int)
    errors, is_last_call = best.stderr[:, place], place == best.value.shape[1] - 1
    values = short_of_certain(best.value[:, place], is_last_call | (errors > 0))
    return [*map(Chance, values, errors, plain_games.tolist())]


def jackpot_columns(dataset: xr.Dataset, indices: Indices) -> Columns:
    columns: Columns = {}
    if not call_limits(dataset):
        return columns
    best = best_cdf_at(dataset, indices)
    for limit, place in places_of_limits(dataset, indices).items():
        chances = chances_at(best, at_points(dataset, "games_played", indices), place)
        columns[f"p_within_{limit}"] = best.value[:, place]
        columns[f"stderr_within_{limit}"] = best.stderr[:, place]
        columns[f"within_{limit}_odds"] = np.array([each.in_words() for each in chances], object)
        columns[f"within_{limit}"] = at_points(dataset, "cdf", indices)[:, place]
        columns[f"exact_within_{limit}"] = at_points(dataset, "exact_cdf", indices)[:, place]
        for name in _BY_LIMIT:
            if name in dataset:
                columns[f"{name}_{limit}"] = at_points(dataset, name, indices)[:, place]

    calls = dataset["call"].values
    cdf, most, least = (_in_order(best, errors) for errors in (0, 2, -2))
    for odds in JACKPOT_ODDS:
        likeliest, lowest, highest = (
            first_call(calls, each > 1 / odds + ROUNDING) - 1 for each in (cdf, most, least)
        )
        is_possible = ((cdf > 0) & (calls <= likeliest[:, None])).any(axis=1)
        columns[f"limit_1_in_{odds}"] = np.where(is_possible, likeliest, np.nan)
        columns[f"lowest_limit_1_in_{odds}"] = np.where(is_possible, lowest, np.nan)
        columns[f"highest_limit_1_in_{odds}"] = np.where(is_possible, highest, np.nan)
    return columns


def _in_order(best: BestCdf, errors: int) -> Floats:
    """The chances, moved by so many standard errors, with those of forced games as anchors.

    A chance cannot fall from call to call, so the plain counts' noise stays between the anchors.
    """
    cdf = best.value + errors * best.stderr
    anchors = np.where(best.is_forced, cdf, np.nan)
    floor = np.fmax.accumulate(anchors, axis=1)
    ceiling = np.fmin.accumulate(anchors[:, ::-1], axis=1)[:, ::-1]
    return np.where(np.isnan(cdf), np.nan, np.fmin(np.fmax(cdf, floor), ceiling))
