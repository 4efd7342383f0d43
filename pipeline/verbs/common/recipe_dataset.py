"""The dataset of some recipes. Only a key that was swept is a dimension."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import xarray as xr

from ...plan.axes import Axes
from ...plan.plan import Plan
from ...results.labels import with_every_label
from ...results.skeleton import Skeleton
from ...results.variables import Variable, coordinates_of


def build_dataset(
    plan: Plan,
    figures: Sequence[Mapping[str, Any]],
    variables: Mapping[str, Variable],
    unused: Collection[str],
    attrs: Mapping[str, Any],
) -> xr.Dataset:
    """`figures` are those of each point. `unused` keys are left out, unless they were swept.

    A dimension that some of the `variables` lie along is described among them, and counts from 1.
    """
    axes = {name: labels for name, labels in plan.axes.items() if len(labels) > 1}
    left_out = {"stage", "games", *unused} - axes.keys()
    labels = [
        {name: label for name, label in point.labels.items() if name not in left_out}
        for point in plan.points
    ]
    own_axes: Axes = {}
    for name, variable in variables.items():
        if variable.along:
            longest = max(len(each.get(name, ())) for each in figures)
            length = max(longest, len(own_axes.get(variable.along, [1])))
            own_axes[variable.along] = tuple(range(1, length + 1))
    described = coordinates_of(plan.keys.by_coordinate) | {dim: variables[dim] for dim in own_axes}
    skeleton = Skeleton(labels, axes, plan.followers, own_axes, described)
    data = {name: variable for name, variable in variables.items() if name not in own_axes}
    return with_every_label(skeleton.dataset_of(figures, data, attrs), plan.keys, has_stage=False)
