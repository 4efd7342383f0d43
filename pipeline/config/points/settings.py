"""The keys that cannot be swept, as `Settings` and the run's `Question`."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Any

from ...formats.documents import check_keys
from ...formats.values import blaming, one_of, shown, user_path
from ...plan.keys import KEYS, USUAL_CHECKPOINTS
from ...plan.plan import ClusterSpec, LocalSpec, RemoteSpec, Settings, SlurmSpec
from ...rules import InputError, Question
from ...support.checkpoint_places import recall
from ..choices.catalog import Catalog, Choice
from ..read.resolve import PointValues, Resolver
from .grid import identity

_CLUSTERS: dict[str, type[ClusterSpec]] = {
    "local": LocalSpec,
    "remote": RemoteSpec,
    "slurm": SlurmSpec,
}


def setting_values(resolver: Resolver, swept: PointValues) -> dict[str, Any]:
    """The value of each setting. In one of them, ${cards} stands for all the cards in `swept`."""
    found: dict[str, Any] = {}
    for name, key in resolver.table.items():
        if name not in resolver.assignments or key.role in ("swept", "selection"):
            continue
        values = resolver.values(name, swept)
        if key.role == "list":
            found[name] = sorted({value for value in values if value is not None})
        elif len(set(map(identity, values))) == 1:
            found[name] = values[0]
        else:
            given = shown(resolver.assignments[name].value)
            raise InputError(
                f"{name}={given}: {name} is a setting and cannot be swept", "give one value"
            )
    return found | _checkpoints(found["checkpoints"], resolver.assignments["checkpoints"].file)


def make_settings(values: PointValues) -> Settings:
    found = {"cluster": _cluster(values), "checkpoints": values["checkpoints_place"]}
    return Settings(**fields_among(Settings, {**values, **found}))


def make_question(values: PointValues) -> Question:
    return Question(**fields_among(Question, {**values, "within": tuple(values["within"])}))


def fields_among(kind: Any, values: PointValues) -> dict[str, Any]:
    """The values of the keys that have the names of a dataclass's fields."""
    return {each.name: values[each.name] for each in fields(kind) if each.name in values}


def _checkpoints(typed: Path | None, config: Path | None) -> dict[str, Path | None]:
    """The checkpoints as the run's config is to name them, and the place where they are."""
    place = typed and user_path("checkpoints", typed)
    if place and config and os.path.exists(config.parent / "results.nc"):
        if place.match(USUAL_CHECKPOINTS) and place.is_absolute():
            typed = Path(USUAL_CHECKPOINTS)  # two releases stored this as a whole path
        place = _checkpoints_of_run(config.parent, place)
    return {"checkpoints": typed, "checkpoints_place": place}


def _checkpoints_of_run(run: Path, stored: Path) -> Path:
    """Where a stored run's checkpoints are now, whatever the working directory.

    `stored` usually starts from the run's own working directory, which is often above the run.
    And a run may have been moved or copied since, with or without its checkpoints.
    """
    if stored.is_absolute() and os.path.isdir(stored.parent):
        return stored
    if (place := recall(run)) and place.name == stored.name:  # or else the config was edited
        return place
    relative = Path(*stored.parts[-2:]) if stored.is_absolute() else stored
    for folder in run.absolute().parents:
        if os.path.isdir(folder / relative):
            return folder / relative
    return Path(USUAL_CHECKPOINTS) if stored.is_absolute() else stored


def _keys_of(kind: str) -> list[str]:
    return [field.name for field in fields(_CLUSTERS[kind])]


def _cluster(values: PointValues) -> ClusterSpec:
    choice: Choice = values["cluster"]
    with blaming(str(choice)):
        kind = one_of("kind", choice.document.get("kind", "local"), _CLUSTERS)
        check_keys(choice.document, ["kind", *_keys_of(kind)])
        document = Catalog().choose("cluster", kind).document | choice.document
        spec = {
            name: KEYS[f"cluster.{name}"].parse(name, document[name])
            for name in _keys_of(kind)
            if f"cluster.{name}" not in values
        }
    for key in values:
        group, _, name = key.partition(".")
        if group == "cluster" and name:
            if name not in _keys_of(kind):
                owner = next(other for other in _CLUSTERS if name in _keys_of(other))
                raise InputError(f"{key} does not apply to cluster={kind}", f"add cluster={owner}")
            spec[name] = values[key]

    if kind == "slurm" and spec["workers"] is None:
        raise InputError("cluster.workers=null: give the number of batch jobs, 1 or more")
    if kind == "remote" and spec["address"] and spec["scheduler_file"]:
        raise InputError(
            "cluster=remote needs either cluster.address or cluster.scheduler_file, not both"
        )
    return _CLUSTERS[kind](**spec)
