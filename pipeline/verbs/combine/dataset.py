"""Several runs as one dataset."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ...plan.axes import Axes, check_size, choose_axes, decides
from ...plan.keys import BY_COORDINATE
from ...plan.plan import Label
from ...results.skeleton import Data, Skeleton
from ...results.standard_errors import fill_standard_errors
from ...results.variables import (
    CUMULATIVE,
    ERRORS,
    NUMBERED_AXES,
    STATUSES,
    VARIABLES,
    WITHIN,
    figures_from_counts,
    is_exact,
    questions_asked,
    z_score,
)
from ...results.within import STORED, ByCall, fill_best_figures, pool_early_figures
from ...support.logs import RunLogger
from .source_run import SourceRun

log = RunLogger(__name__)


class Source(NamedTuple):
    """A point of a part."""

    part: SourceRun
    number: int  # among the points of its part
    games: int
    has_exact: bool
    status: str
    reason: str

    @property
    def labels(self) -> dict[str, Label]:
        return self.part.points[self.number]

    @property
    def has_kinds(self) -> bool:
        return "won_by" in self.part.dataset and self.games > 0

    @property
    def merit(self) -> tuple[Any, ...]:
        """Two with one seed may share games, so only the larger is kept. The rest breaks ties."""
        rank = -STATUSES.index(self.status)
        stream = max(self.part.streams)
        return self.games, rank, self.has_kinds, stream, self.has_exact, self.reason

    @property
    def exact_merit(self) -> tuple[Any, ...]:
        """An exact figure's last digit depends on the run's other points, hence its config."""
        dataset = self.part.dataset
        config = dataset.attrs.get("config", "")
        digits = dataset["exact_pmf"].dtype.itemsize
        return self.has_exact, "exact_winners_pmf" in dataset, digits, self.merit, config


class Merged(NamedTuple):
    """A point of the combined dataset."""

    labels: dict[str, Label]
    sources: list[Source]  # in every run that has it
    played: list[Source]  # one, or one for each seed if those are pooled
    solved: Source  # where its exact figures come from


def merge_points(parts: Sequence[SourceRun], pool_seeds: bool) -> list[Merged]:
    """Every part's points must have the same keys by now, `games` apart."""
    names = [name for name in coordinate_order(parts) if name != "games"]
    if any("games" in part.dataset.dims for part in parts):
        names.append("games")
    if pool_seeds:
        names.remove("seed")

    alike: dict[tuple[Label, ...], list[Source]] = defaultdict(list)
    for part in parts:
        columns = (
            part.values("games_played").tolist(),
            np.isfinite(part.values("exact_pmf")[:, 0]).tolist(),
            part.values("status").tolist(),
            part.values("reason").tolist(),
        )
        for number, facts in enumerate(zip(*columns, strict=True)):
            alike[tuple(part.points[number][name] for name in names)].append(
                Source(part, number, *facts)
            )

    merged = []
    for labels, sources in alike.items():
        sources.sort(key=lambda source: source.merit)
        best_by_seed = {source.labels["seed"]: source for source in sources}
        played = [source for _, source in sorted(best_by_seed.items())]
        solved = max(sources, key=lambda source: source.exact_merit)
        own = dict(zip(names, labels, strict=True))
        merged.append(Merged({"games": played[0].labels["games"]} | own, sources, played, solved))
    return merged


def coordinate_order(parts: Sequence[SourceRun]) -> list[str]:
    """That of a sweep: the table of keys, with the sub-keys of a choice as the runs had them."""
    names = _in_one_order(
        list({name: None for point in part.points for name in point}) for part in parts
    )
    heads = list(BY_COORDINATE)

    def place(name: str) -> tuple[int, bool]:
        group = BY_COORDINATE[name].group if name in BY_COORDINATE else None
        return heads.index(group) if group else len(heads), name != group

    return sorted(names, key=place)


def build_combined(
    parts: Sequence[SourceRun], points: Sequence[Merged], attrs: Mapping[str, Any]
) -> xr.Dataset:
    skeleton = _skeleton(parts, points)
    limits = json.loads(attrs["config"])["within"]
    check_size(skeleton.axes, skeleton.own_axes, has_within=bool(limits))
    held = {name for part in parts for name in part.dataset.data_vars}
    held |= {name for name in ERRORS if name.removeprefix("stderr_") in held}
    asked = questions_asked([point.labels for point in points], limits)
    held |= {name for name, variable in WITHIN.items() if asked >= {*variable.needs}}
    names = [name for name in VARIABLES if name in held]
    data = skeleton.blank_data(names)
    places = np.array([skeleton.place(point.labels) for point in points]).T

    for name in names:
        if name in WITHIN or (name in ERRORS and VARIABLES[name].along):  # these are filled below
            continue
        if is_exact(name):
            sources = [[point.solved] for point in points]
        else:
            sources = [point.played for point in points]
        data[name][tuple(places)] = _gather(name, sources, skeleton.own_axes)
    for point, at in zip(points, map(tuple, places.T), strict=True):
        # Pooled seeds are done only if all of them are.
        worst = max(point.played, key=lambda source: STATUSES.index(source.status))
        data["status"][at], data["reason"][at] = worst.status, worst.reason
        is_as_it_was = point.played == [point.solved] and "p99_winners" in point.solved.part.dataset
        if data["games_played"][at] and not is_as_it_was:
            figures = {name: data[name][at] for name in names}
            figures |= figures_from_counts(figures)
            figures["z_score"] = z_score(figures)
            for name in names:
                data[name][at] = figures[name]
    fill_standard_errors(data, tuple(places))
    if limits:
        _join_early_wins(parts, points, skeleton, data)
        fill_best_figures(data, tuple(places), limits)

    definitions = {part: part.values("pattern_definition") for part in parts}
    for point in points:
        if text := definitions[point.solved.part][point.solved.number]:
            data["pattern_definition"][skeleton.place(point.labels, skeleton.definition_dims)] = (
                text
            )
    _say_what_is_lost(parts, points, len(skeleton.own_axes["winners"]))
    return skeleton.dataset(data, attrs)


def _join_early_wins(
    parts: Sequence[SourceRun], points: Sequence[Merged], skeleton: Skeleton, data: Data
) -> None:
    """These come from every run that has the point, since each may have asked for other limits."""
    stored = {
        part: {name: part.values(name) for name in STORED if name in part.dataset} for part in parts
    }
    for point in points:
        by_seed: dict[Label, list[ByCall]] = defaultdict(list)
        for source in point.sources:
            own = {name: values[source.number] for name, values in stored[source.part].items()}
            by_seed[source.labels["seed"]].append(own)
        pooled = pool_early_figures(list(by_seed.values()), len(skeleton.own_axes["call"]))
        for name in pooled.keys() & data.keys():
            data[name][skeleton.place(point.labels)] = pooled[name]


def _say_what_is_lost(parts: Sequence[SourceRun], points: Sequence[Merged], bins: int) -> None:
    if longer := [part for part in parts if part.dataset.sizes["winners"] > bins]:
        log.warning(
            f"{longer[0].name} counts up to {longer[0].dataset.sizes['winners']} winners, but the "
            f"join only up to {bins}, as another run does; give them all the same max_winners"
        )
    lost = sum(
        any(each.has_kinds for each in point.sources)
        and not all(each.has_kinds for each in point.played if each.games)
        for point in points
    )
    if lost:
        log.warning(
            f"won_by is dropped for {lost:,} of the points, since some of their games were played "
            "without it; give every run won_by=true"
        )


def _skeleton(parts: Sequence[SourceRun], points: Sequence[Merged]) -> Skeleton:
    labels = [point.labels for point in points]
    ties = {tie for part in parts for tie in part.ties}
    names = [name for name in coordinate_order(parts) if name in labels[0]]
    games_follow = any(
        "games" in tie and decides(min(tie - {"games"}), "games", labels) for tie in ties
    )
    if not (games_follow or any("games" in part.dataset.dims for part in parts)):
        names.remove("games")
    axes, followers = choose_axes(labels, names, ties)
    for name, present in axes.items():
        if type(present[0]) is not int:
            known = _in_one_order([*(part.labels_along(name) for part in parts)])
            in_order = [*known, *sorted(set(present) - set(known))]
            axes[name] = tuple(label for label in in_order if label in present)

    own_axes: Axes = {}
    for name in dict.fromkeys(variable.along for variable in VARIABLES.values() if variable.along):
        each = [part.labels_along(name) for part in parts if name in part.dataset.dims]
        if name == "winners":  # its last bin is open, so it cannot be lengthened
            each = sorted(each, key=len)[:1]
        if each:
            own_axes[name] = tuple(_in_one_order(each))
    if "gap" in own_axes:
        own_axes["gap"] = tuple(range(len(own_axes["call"])))
    labels = [{name: point[name] for name in names} for point in labels]
    return Skeleton(labels, axes, followers, own_axes)


def _in_one_order(lists: Iterable[Sequence[Any]]) -> list[Any]:
    """All the labels, in the longest list's order and then the others', however the lists come."""
    longest_first = sorted(lists, key=lambda labels: (-len(labels), labels))
    return list(dict.fromkeys(label for labels in longest_first for label in labels))


def _gather(name: str, sources: Sequence[Sequence[Source]], own_axes: Axes) -> NDArray[Any]:
    """A variable for each point: the sum of its sources' counts, or the mean over their games."""
    variable = VARIABLES[name]
    own_shape = (len(own_axes[variable.along]),) if variable.along else ()
    found = np.zeros((len(sources), *own_shape), np.int64 if variable.is_count else float)
    by_part: dict[SourceRun, list[tuple[int, int, float]]] = defaultdict(list)
    for number, several in enumerate(sources):
        games = sum(source.games for source in several)
        for source in several if games else several[:1]:
            if source.games or not games:
                weight = source.games / games if games else 1
                by_part[source.part].append((number, source.number, weight))

    for part, triples in by_part.items():
        numbers, own_numbers, weights = map(np.array, zip(*triples, strict=True))
        if name not in part.dataset:
            found[numbers] += 0 if variable.is_count else np.nan
            continue
        values = _on_axis(name, part, part.values(name)[own_numbers], own_axes)
        np.add.at(found, numbers, values if variable.is_count else (values.T * weights).T)
    return found


def _on_axis(name: str, part: SourceRun, values: NDArray[Any], own_axes: Axes) -> NDArray[Any]:
    """A part's values, (point, its own labels), along the combined dataset's labels."""
    variable = VARIABLES[name]
    if variable.along is None:
        return values
    labels, held = own_axes[variable.along], values.shape[1]
    if held > len(labels):  # fold the further winners into the open last bin
        last = values[:, len(labels) - 1 :].sum(axis=1, keepdims=True)
        return np.concatenate([values[:, : len(labels) - 1], last], axis=1)
    if variable.along in NUMBERED_AXES:  # beyond a game's last ball, nothing more happens
        beyond = values[:, -1:] if name in CUMULATIVE else 0 * values[:, -1:]
        return np.concatenate([values, beyond.repeat(len(labels) - held, axis=1)], axis=1)
    places = {label: place for place, label in enumerate(labels)}
    widened = np.full((len(values), len(labels)), 0 if variable.is_count else np.nan)
    widened[:, [places[label] for label in part.labels_along(variable.along)]] = values
    return widened
