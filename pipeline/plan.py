"""A checked sweep: what `config` makes, `runner` carries out and `results` labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import yaml

from .engines.simulation import KernelName
from .rules import Scenario

Label = bool | int | str

# Every later release must still read each earlier format.
RESULTS_FORMAT = 1
CONFIG_FORMAT = 1


@dataclass(frozen=True)
class Point:
    """One combination of the swept keys. `scenario` is None if it cannot exist."""

    labels: Mapping[str, Label]
    scenario: Scenario | None
    why_not: str = ""
    games: int = 0
    seed: int = 0
    card_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class LocalSpec:
    workers: int | None
    processes: bool
    dashboard: bool
    timeout: float


@dataclass(frozen=True)
class RemoteSpec:
    address: str | None
    scheduler_file: str | None
    timeout: float


@dataclass(frozen=True)
class SlurmSpec:
    workers: int
    cores: int | None
    memory: str | None
    walltime: str | None
    queue: str | None
    account: str | None
    interface: str | None
    host: str | None
    timeout: float


ClusterSpec = LocalSpec | RemoteSpec | SlurmSpec


@dataclass(frozen=True)
class Settings:
    exact: bool
    precision: float | None
    won_by: bool
    within: tuple[int, ...]
    kernel: KernelName | Literal["auto"]
    cluster: ClusterSpec
    output: Path | None
    checkpoints: Path | None
    report: bool


@dataclass(frozen=True)
class Plan:
    points: tuple[Point, ...]
    axes: Mapping[str, tuple[Label, ...]]  # the dataset's dimensions, in order
    settings: Settings
    config: Mapping[str, Any]  # keys and values that repeat the run, given `inputs`
    inputs: Mapping[str, bytes]  # the user's files, by their path in the run's folder
    descriptions: Mapping[str, str]  # of the patterns
    warnings: tuple[str, ...]
    overrides: tuple[str, ...]  # what the user gave, in command-line form

    @property
    def simulates(self) -> bool:
        return any(point.games for point in self.points)

    def describe(self, point: Point) -> str:
        """The point in the words of the command line, as far as it differs from the others."""
        swept = [name for name, values in self.axes.items() if len(values) > 1]
        names = swept or ["cards", "pattern"]
        return " ".join(f"{name}={spell(point.labels[name])}" for name in names)


def config_text(config: Mapping[str, Any]) -> str:
    """A config as YAML that Hydra reads back unchanged."""
    text = yaml.dump(dict(config), Dumper=_Dumper, sort_keys=False, allow_unicode=True)
    return text.replace("${", "\\${")


class _Dumper(yaml.SafeDumper):
    """Writes each list on one line."""


_Dumper.add_representer(
    list, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True)
)


def spell(value: object) -> str:
    """A value as the command line takes it."""
    return str(value).lower() if isinstance(value, bool) else str(value)
