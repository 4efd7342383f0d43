"""The keys that cannot be swept, as `Settings`."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

from ..engines.simulation import KernelName
from ..formats.documents import check_keys
from ..formats.values import (
    blaming,
    canonical,
    flag,
    is_null,
    not_found,
    one_of,
    positive,
    shown,
    text,
    user_path,
    whole_number,
)
from ..plan import ClusterSpec, LocalSpec, RemoteSpec, Settings, SlurmSpec
from ..rules import InputError
from ..rules.variant import MAX_BALLS
from .catalog import Catalog, Choice
from .keys import SWEPT
from .overrides import Assignments

T = TypeVar("T")
Parser = Callable[[str, Any], T]
MAX_WORKERS = 10_000


def _optional(parse: Parser[T]) -> Parser[T | None]:
    return lambda key, value: None if is_null(value) else parse(key, value)


def _checkpoints(key: str, value: object) -> Path | None:
    if canonical(value) in ("true", "yes", "on", "false", "no", "off"):
        return Path("outputs", "checkpoints") if flag(key, value) else None
    return user_path(key, value)


def _count(key: str, value: object) -> int:
    return whole_number(key, value, 1, MAX_WORKERS)


_CLUSTERS: dict[str, type[ClusterSpec]] = {
    "local": LocalSpec,
    "remote": RemoteSpec,
    "slurm": SlurmSpec,
}
_CLUSTER_KEYS: dict[str, Parser[Any]] = {
    "workers": _count,
    "cores": _optional(_count),
    "processes": flag,
    "dashboard": flag,
    "timeout": positive,
    "memory": _optional(text),
}


def parse_settings(assignments: Assignments, catalog: Catalog) -> tuple[Settings, Choice]:
    """The settings, and the cluster's file."""
    one = {}
    for key, values in assignments.items():
        if key.partition(".")[0] not in SWEPT and key != "within":
            if len({str(value) for value in values}) > 1:
                raise InputError(
                    f"{key}={shown(','.join(map(shown, values)))}: {key} is a setting and cannot "
                    "be swept; give one value"
                )
            one[key] = values[0]
    limits = [value for value in assignments["within"] if not is_null(value)]
    cluster = catalog.choose("cluster", one["cluster"])
    settings = Settings(
        exact=flag("exact", one["exact"]),
        precision=_optional(positive)("precision", one["precision"]),
        won_by=flag("won_by", one["won_by"]),
        within=tuple(sorted({whole_number("within", value, 1, MAX_BALLS) for value in limits})),
        kernel=cast(Any, one_of("kernel", one["kernel"], ("auto", *get_args(KernelName)))),
        cluster=_parse_cluster(cluster, one),
        output=_optional(user_path)("output", one["output"]),
        checkpoints=_optional(_checkpoints)("checkpoints", one["checkpoints"]),
        report=flag("report", one["report"]),
    )
    return settings, cluster


def _keys_of(kind: str) -> list[str]:
    return [field.name for field in fields(_CLUSTERS[kind])]


def _parse_cluster(choice: Choice, one: dict[str, Any]) -> ClusterSpec:
    with blaming(str(choice)):
        kind = one_of("kind", choice.document.get("kind", "local"), _CLUSTERS)
        check_keys(choice.document, ["kind", *_keys_of(kind)])
    document = Catalog().choose("cluster", kind).document | choice.document
    for key, value in one.items():
        group, _, name = key.partition(".")
        if group != "cluster" or not name:
            continue
        if name not in _keys_of(kind):
            if owners := [other for other in _CLUSTERS if name in _keys_of(other)]:
                raise InputError(f"{key} does not apply to cluster={kind}; add cluster={owners[0]}")
            raise not_found("key", key, [f"cluster.{each}" for each in _keys_of(kind)])
        document[name] = value

    parsers = _CLUSTER_KEYS | ({"workers": _optional(_count)} if kind == "local" else {})
    values: dict[str, Any] = {
        name: parsers.get(name, _optional(text))(f"cluster.{name}", document[name])
        for name in _keys_of(kind)
    }
    spec = _CLUSTERS[kind](**values)
    if isinstance(spec, RemoteSpec) and (spec.address is None) == (spec.scheduler_file is None):
        raise InputError(
            "cluster=remote needs either cluster.address=tcp://HOST:8786 or "
            "cluster.scheduler_file=FILE"
        )
    return spec
