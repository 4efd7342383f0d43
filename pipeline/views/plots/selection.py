"""Choose the points that a plot shows, and say what it leaves out."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from ...results.labels import without_unset_labels
from ...results.points import at_points
from ...support.terminal import counted
from ..points import MissingVariable, Places, Points, is_numeric, names_first, spread
from ..vocabulary import QUESTION_KEYS, Vocabulary
from ..wording import capitalised, listed

# When a plot is thinned, these keys keep so many values for each value that another number keeps.
_INTEREST = {"cards": 1.5, "seed": 0.1}
_INTEREST_OF_NAMES = 100  # a number that is left out lies between two others, but a name does not
_MOST_NAMED = 12
_STATUS_NOTES = {
    "never": "Left out: {} where nobody can win.",
    "failed": "{} failed.",
    "partial": "{} stopped early.",
}


class NothingToPlot(ValueError):
    """The dataset lacks what a plot shows. The message says how to get it."""


def to_plot(
    dataset: xr.Dataset,
    *names: str,
    advice: str = "run with games above 0, or with exact=true",
    by: str | None = None,
    ignoring: Sequence[str] = QUESTION_KEYS,
) -> Points:
    """The points with a figure in any of the variables `names`, in the order in which to show them.

    If there are none, the error gives the `advice`. `by` is a dimension of those variables to treat
    as if it had been swept, and `ignoring` are the keys on which the variables do not depend.
    """
    if "status" not in dataset:
        raise MissingVariable("status")
    dataset = without_unset_labels(dataset)
    winnable = dataset["status"].isin(["done", "partial", "failed"]).variable
    dims = [str(dim) for dim in (*dataset["status"].dims, by) if dim in dataset.dims]
    found = xr.Variable(dims, np.zeros([dataset.sizes[dim] for dim in dims], bool))
    for name in dataset.data_vars.keys() & names:
        known = dataset[name].variable.notnull()
        found = found | known.any([dim for dim in known.dims if dim not in dims])
    found = found & winnable
    if not found.any():
        never = np.any(dataset["status"].values == "never") and not winnable.any()
        advice = "nobody can win; choose another pattern or calling" if never else advice
        raise NothingToPlot(f"no point has {' or '.join(names)}: {advice}")

    indices = dict(zip(dims, np.argwhere(found.values).T, strict=True))
    keys = [str(key) for key, each in dataset.coords.items() if set(each.dims) <= set(dims)]
    labels = {key: at_points(dataset, key, indices) for key in dict.fromkeys([*dims, *keys])}
    keys = names_first(labels)
    columns = labels | {"status": at_points(dataset, "status", indices)}
    points = Points(dataset, Vocabulary.of(dataset), keys, columns, indices)
    ranks = [pd.factorize(labels[key], sort=is_numeric(labels[key]))[0] for key in keys]
    return points.take(np.lexsort(ranks[::-1])).regardless_of(ignoring) if keys else points


def by_call(dataset: xr.Dataset) -> Points:
    """The points for a plot against the number of calls."""
    if "call" not in dataset.dims:
        raise NothingToPlot("this plot needs the `call` dimension; select a slice of it")
    return to_plot(dataset, "cdf", "exact_cdf")


def thinned(points: Points, keys: Sequence[str], most: int) -> Points:
    """At most `most` combinations of the keys. They form a grid, so that they can be compared."""
    if points.count(keys) <= most:
        return points
    # Values are numbered as they first appear, so even a sparse grid keeps its first point.
    codes = {key: pd.factorize(points[key], use_na_sentinel=False)[0] for key in keys}

    def grid(sizes: dict[str, int]) -> Places:
        kept = [np.isin(codes[key], spread(codes[key].max() + 1, sizes[key])) for key in keys]
        return np.flatnonzero(np.all(kept, axis=0))

    interest = {
        key: _INTEREST.get(key, 1 if is_numeric(points[key]) else _INTEREST_OF_NAMES)
        for key in keys
    }
    sizes, growing = dict.fromkeys(keys, 1), sorted(keys, key=lambda key: -codes[key].max())
    while growing:
        key = min(growing, key=lambda key: sizes[key] / interest[key])
        finer = sizes | {key: sizes[key] + 1}
        has_more = sizes[key] <= min(codes[key].max(), most)
        if has_more and points.take(grid(finer)).count(keys) <= most:
            sizes = finer
        else:
            growing.remove(key)
    return points.take(grid(sizes))


def small_print(shown: Points, among: Points) -> list[str]:
    """What the points shown have in common, and what a plot of them leaves out of `among`."""
    usual = [key for key in among.keys if set(among[key]) == {shown.words.unsaid.get(key)}]
    common = [key for key in among.keys if key not in shown.varying() + usual]
    notes = [shown.name(0, common)]
    if len(shown) < len(among):
        notes.append(f"There is room for {len(shown):,} of {len(among):,} points.")
    notes += [_left_out(shown, key) for key in among.keys if key in shown.dataset.dims]
    if "stage" in shown.dataset.dims and "stage" not in shown.keys:
        notes.append("Only the last stage of each game is shown.")
    for status, note in _STATUS_NOTES.items():
        if count := int(np.count_nonzero(shown.dataset["status"].values == status)):
            notes.append(note.format(counted(count, "point")))
    if {"exact_mean_calls", "games_played"} <= set(dataset := shown.dataset):
        is_blank = dataset["exact_mean_calls"].isnull() & (dataset["games_played"] == 0)
        if count := int((is_blank & (dataset["status"] == "done")).sum()):
            notes.append(f"Left out: {counted(count, 'point')} with no exact answer and no games.")
    return notes


def _left_out(shown: Points, key: str) -> str:
    """Name the swept values of a key that are not drawn, or those that are if they are fewer."""
    swept, present = shown.dataset[key].values.tolist(), set(shown[key].tolist())
    absent = [value for value in swept if value not in present]
    if not absent:
        return ""
    if len(absent) <= _MOST_NAMED and not is_numeric(shown[key]):
        return f"Not drawn: {listed(shown.words.name({key: value}) for value in absent)}."
    values = min(absent, [value for value in swept if value in present], key=len)
    names = [shown.words.name({key: value}) for value in values[:_MOST_NAMED]]
    if is_numeric(shown[key]) and len(values) > 2:
        names = [f"{value:,.12g}" for value in values[:_MOST_NAMED]]
    if len(values) > _MOST_NAMED:
        names.append(f"{len(values) - _MOST_NAMED:,} more")
    verdict = "not drawn" if values is absent else f"only {len(values)} of {len(swept):,} drawn"
    return f"{capitalised(shown.words.label(key))}, {verdict}: {listed(names)}."
