"""A dataset before it is filled: its coordinates, its blank variables, and each point's place."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ..plan.axes import Axes, Labels
from ..plan.plan import Label
from .variables import COORDINATES, TEXTS, VARIABLES, Variable

# The reason given for a combination of labels that the sweep did not ask for. For instance,
# variant=us75,uk80 has both values of free_space, but each variant is played with only one.
NOT_SWEPT = "not part of the sweep"

Data = dict[str, NDArray[Any]]


class Skeleton:
    """`axes` are the swept dimensions, and `own_axes` those of single variables, such as `call`."""

    def __init__(
        self,
        points: Sequence[Labels],
        axes: Axes,
        followers: Mapping[str, str],
        own_axes: Axes,
        described: Mapping[str, Variable] = COORDINATES,
    ) -> None:
        self._points, self._followers, self._described = points, followers, described
        self.axes, self.own_axes = axes, own_axes
        self._indices = {
            name: {label: index for index, label in enumerate(labels)}
            for name, labels in (axes | own_axes).items()
        }
        deciding = {followers.get(name, name) for name in points[0] if decides_shapes(name)}
        self.definition_dims = tuple(name for name in axes if name in deciding)

    def place(self, labels: Labels, dims: Iterable[str] | None = None) -> tuple[int, ...]:
        return tuple(self._indices[name][labels[name]] for name in dims or self.axes)

    def along(self, name: str, labels: Iterable[Label]) -> list[int]:
        """Where some labels lie on an axis."""
        return [self._indices[name][label] for label in labels]

    def blank_data(self, names: Iterable[str]) -> Data:
        """The text variables and those named, as they are where there is no point."""
        data: Data = {
            "status": np.full(self._lengths("status"), "skipped", object),
            "reason": np.full(self._lengths("reason"), NOT_SWEPT, object),
        }
        for name in names:
            # Zeros take no time or memory until they are written, which in a sparse sweep few are.
            is_count, lengths = VARIABLES[name].is_count, self._lengths(name)
            data[name] = np.zeros(lengths, np.int64) if is_count else np.full(lengths, np.nan)
        data["pattern_definition"] = np.full(self._lengths("pattern_definition"), "", object)
        return data

    def dataset(self, data: Data, attrs: Mapping[str, Any]) -> xr.Dataset:
        variables = {
            name: (self._dims(name), values, _attrs((VARIABLES | TEXTS)[name]))
            for name, values in data.items()
        }
        coordinates = {
            name: coordinate(name, (name,), labels, self._described)
            for name, labels in (self.axes | self.own_axes).items()
        }
        for name, label in self._points[0].items():
            if name in self._followers:
                leader = self._followers[name]
                by_leader = {point[leader]: point[name] for point in self._points}
                labels = [by_leader[each] for each in self.axes[leader]]
                coordinates[name] = coordinate(name, (leader,), labels, self._described)
            elif name not in self.axes and name != "games":  # games_played says that
                coordinates[name] = coordinate(name, (), [label], self._described)
        return xr.Dataset(variables, coordinates, attrs)

    def dataset_of(
        self,
        figures: Sequence[Mapping[str, Any]],
        variables: Mapping[str, Variable],
        attrs: Mapping[str, Any],
    ) -> xr.Dataset:
        """A dataset of other variables, from each point's figures. Those without units are text."""
        dataset = self.dataset({}, attrs)
        texts = {name: TEXTS[name] for name in ("status", "reason")}
        for name, variable in (texts | dict(variables)).items():
            dims = (*self.axes, variable.along) if variable.along else tuple(self.axes)
            blank = (
                np.nan
                if variable.units
                else {"status": "skipped", "reason": NOT_SWEPT}.get(name, "")
            )
            values = np.full(
                [dataset.sizes[dim] for dim in dims], blank, float if variable.units else object
            )
            for labels, own in zip(self._points, figures, strict=True):
                if name in own:
                    along = (slice(len(own[name])),) if variable.along else ()
                    values[*self.place(labels), *along] = own[name]
            dataset[name] = dims, values, _attrs(variable)
        return dataset

    def _dims(self, name: str) -> tuple[str, ...]:
        if name == "pattern_definition":
            return self.definition_dims
        along = VARIABLES[name].along if name in VARIABLES else None
        return (*self.axes, along) if along else tuple(self.axes)

    def _lengths(self, name: str) -> list[int]:
        return [len(self._indices[dim]) for dim in self._dims(name)]


def decides_shapes(name: str) -> bool:
    """A pattern's shapes also depend on the grid, the pattern's own keys and the stage."""
    return name.startswith(("pattern", "variant", "stage"))


def coordinate(
    name: str, dims: tuple[str, ...], labels: Sequence[Label], described: Mapping[str, Variable]
) -> xr.Variable:
    """Text is held as objects: a fixed width would cut longer labels short when runs are joined."""
    values = np.array(labels, object if isinstance(labels[0], str) else None)
    return xr.Variable(dims, values if dims else values.reshape(()), _attrs(described[name]))


def _attrs(variable: Variable) -> dict[str, str]:
    units = {"units": variable.units} if variable.units else {}
    return {"long_name": variable.long_name, **units}
