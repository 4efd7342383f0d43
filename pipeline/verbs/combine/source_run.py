"""One of the runs to be combined, checked to be whole, and as a list of points."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ...plan.keys import BY_COORDINATE
from ...plan.plan import Label, Records, keys_named_in
from ...results.damage import counts_up, find_damage, precision
from ...results.labels import NOT_SET, has_stages, without_unset_labels
from ...results.points import at_points, point_indices, point_keys
from ...results.upgrade import NOT_IN_THE_FIRST_RELEASE
from ...results.variables import ERRORS, NUMBERED_AXES, TEXTS, VARIABLES
from ...rules import InputError

_OPTIONAL = ("won_by", "card_wins", "gap_histogram", *NOT_IN_THE_FIRST_RELEASE)
_GIVE_IT_WHOLE = "give a whole run, or points selected from one without drop=True"


@dataclass(eq=False)
class SourceRun:
    name: str  # for messages and the record of where the points came from
    folder: Path | None  # that holds its inputs/, if it came from disk
    dataset: xr.Dataset

    def __post_init__(self) -> None:
        self.config: dict[str, Any] = json.loads(self.dataset.attrs.get("config", "{}"))
        self.records: Records = json.loads(self.dataset.attrs.get("choices", "{}"))
        self.dataset = without_unset_labels(self.dataset)
        self._check_names()
        # A run that was itself joined may hold games of several.
        self.streams: list[int] = np.ravel(self.dataset.attrs["stream_version"]).tolist()
        self._at = point_indices(self.dataset)
        self._check_sums()
        names = point_keys(self.dataset)
        columns = [self.values(name).tolist() for name in names]
        self.points: list[dict[str, Label]] = [
            {name: label for name, label in zip(names, labels, strict=True) if label != NOT_SET}
            for labels in zip(*columns, strict=True)
        ]

    def _check_names(self) -> None:
        """Refuse a selection that has lost a variable, or a label that says what it is."""
        dataset, config = self.dataset, self.config
        if "verb" in dataset.attrs:
            raise InputError(
                f"{self.name} is a run of {dataset.attrs['verb']}, and only sweeps can be combined",
                "give that command a list of values instead",
            )
        if "pooled_seeds" in dataset.attrs:
            raise InputError(
                f"{self.name} has its seeds pooled, so its games could be counted twice",
                "combine the runs that it was made from",
            )
        if not config or "stream_version" not in dataset.attrs:
            raise InputError(
                f"{self.name} has lost its attributes, which say what was played", _GIVE_IT_WHOLE
            )
        keys = keys_named_in(config) - {"games"}
        labels = [name for name, key in BY_COORDINATE.items() if key.name in keys]
        variables = [
            name
            for name, variable in VARIABLES.items()
            if not (variable.needs or name in _OPTIONAL or name in ERRORS)
        ]
        if has_stages(dataset):
            labels.append("stage")
        if "stage" in dataset.coords:
            variables += ["gap_histogram", "mean_gap", "p_repeat_winner"]
        if any(self.labels_along("my_cards")):
            variables += ["p_my_win", "my_share"]
        for name in (*labels, *TEXTS, *variables):
            if name not in dataset.variables:
                raise InputError(f"{self.name} has no {name}", _GIVE_IT_WHOLE)
        for name in filter(dataset.__contains__, VARIABLES | TEXTS):
            along = (VARIABLES | TEXTS)[name].along
            if along and not (along in dataset[name].dims and along in dataset.coords):
                raise self._cut(along)
            if others := set(dataset[name].dims) - {*dataset["status"].dims, along}:
                raise InputError(f"{self.name} has {name} along {others.pop()}", _GIVE_IT_WHOLE)
        if own := {variable.along for variable in VARIABLES.values()} & {*dataset["status"].dims}:
            raise self._cut(str(own.pop()))

    def _check_sums(self) -> None:
        """Refuse a selection along a variable's own dimension, whose counts no longer add up."""
        dataset, games = self.dataset, self.values("games_played")
        counts = dataset["histogram"].dtype
        if counts.kind == "f" and games.max(initial=0) > 2 / np.finfo(counts).eps:
            raise InputError(
                f"{self.name} has its counts as {counts}, which rounds ones so large",
                "give the run's own results.nc",
            )
        for name, first in NUMBERED_AXES.items():
            if name in dataset.variables and not counts_up(dataset, name, first):
                raise self._cut(name)
        has_exact = np.isfinite(self.values("exact_mean_calls"))
        has_deck = ~np.isin(self.values("deck"), ["random", "strips"])
        totals = {
            "histogram": games,
            "winners_histogram": games,
            "gap_histogram": games * (self.values("stage") > 1) if "stage" in dataset else 0,
            "card_wins": np.where(has_deck, games * self.values("mean_winners"), np.nan),
            "exact_pmf": np.where(has_exact, 1, np.nan),
            "exact_winners_pmf": np.where(has_exact, 1, np.nan),
        }
        for name, total in totals.items():
            if name in dataset or (name == "card_wins" and (has_deck & (games > 0)).any()):
                sums = self.values(name).sum(axis=1) if name in dataset else 0
                if np.any(abs(sums - total) > 1e-9 + max(1e-13, precision(dataset)) * total):
                    raise self._cut(str(VARIABLES[name].along))
        if damaged := find_damage(dataset):
            raise InputError(
                f"{self.name} is damaged or was edited, as its {damaged} cannot be right",
                _GIVE_IT_WHOLE,
            )

    def _cut(self, axis: str) -> InputError:
        return InputError(f"{self.name} has only part of its {axis} axis", "keep all of it")

    def values(self, name: str) -> NDArray[Any]:
        """A variable or a coordinate: (point,), then any dimension of its own."""
        values = at_points(self.dataset, name, self._at)
        if name in VARIABLES and VARIABLES[name].is_count:  # xr.concat leaves holes as NaN
            values = np.nan_to_num(values).astype(np.int64)
        return values

    def labels_along(self, name: str) -> list[Label]:
        """The labels of a dimension, or the one label of a scalar coordinate, or none."""
        if name not in self.dataset.coords:
            return []
        labels = dict.fromkeys(np.ravel(self.dataset[name].values).tolist())
        return [label for label in labels if label != NOT_SET]

    @property
    def ties(self) -> set[frozenset[str]]:
        """Each follower with its leader."""
        followers = (name for name in self.dataset.coords if name not in self.dataset.dims)
        return {
            frozenset(map(str, (name, *self.dataset[name].dims)))
            for name in followers
            if self.dataset[name].dims
        }
