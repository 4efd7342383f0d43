"""A checked sweep: what `config` makes, `runner` carries out and `results` labels."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

import yaml

from ..engines.simulation import KernelName
from ..engines.tasks import Errand
from ..formats.values import spell
from ..rules import Scenario
from .keys import KeyTable

Label = bool | int | str

# Every later release must still read each earlier format.
RESULTS_FORMAT = 1
CONFIG_FORMAT = 1

MAX_POINTS = 20_000


class ChoiceRecord(TypedDict):
    """What a dataset records of a variant, pattern, calling scheme or deck."""

    stored_as: str  # its name in the run's config
    meaning: str  # a digest that changes with what it stands for, and not with how it is written
    settings: dict[str, Any]  # its keys, which tell what an unset sub-key came to


Records = dict[str, dict[str, ChoiceRecord]]  # by key, then by label


@dataclass(frozen=True)
class Point:
    """One combination of the swept keys. `scenario` is None if it cannot exist.

    Each stage of a game is a point, whose scenario is the game up to that stage. They share the
    games that are `played`: those of the last stage that can end.
    """

    labels: Mapping[str, Label]
    scenario: Scenario | None
    why_not: str = ""
    games: int = 0
    seed: int = 0
    card_ids: tuple[str, ...] = ()
    played: Scenario | None = None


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
    kernel: KernelName
    cluster: ClusterSpec
    output: Path | None
    checkpoints: Path | None
    report: bool
    note: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Plan:
    points: tuple[Point, ...]
    axes: Mapping[str, tuple[Label, ...]]  # the dataset's dimensions, in order
    own_axes: Mapping[str, tuple[Label, ...]]  # those of single variables, such as `call`
    settings: Settings
    config: Mapping[str, Any]  # keys and values that repeat the run, given `inputs`
    inputs: Mapping[str, bytes]  # the user's files, by their path in the run's folder
    descriptions: Mapping[str, str]  # of the patterns
    warnings: tuple[str, ...]
    overrides: tuple[str, ...]  # what the user gave, in command-line form
    # Keys that only follow another, each with the dimension that it lies along.
    followers: Mapping[str, str] = field(default_factory=dict)
    choices: Records = field(default_factory=dict)
    keys: KeyTable = field(default_factory=KeyTable)  # those of its verb
    errands: tuple[Errand, ...] = ()  # work besides the points'

    @property
    def simulates(self) -> bool:
        return any(point.games for point in self.points)

    def describe(self, point: Point) -> str:
        """The point in the words of the command line, as far as it differs from the others."""
        swept = [name for name, values in self.axes.items() if len(values) > 1]
        names = [*swept, *self.followers] or ["cards", "pattern"]
        return " ".join(f"{name}={spell(point.labels[name])}" for name in names)


def keys_named_in(config: Mapping[str, Any]) -> set[str]:
    """The keys that a saved config sets, for all its points or for some."""
    return {key for entry in [config, *config.get("points", [])] for key in entry}


def config_text(config: Mapping[str, Any]) -> str:
    """A config as YAML that Hydra reads back unchanged."""
    return yaml.dump(dict(config), Dumper=_Dumper, sort_keys=False, allow_unicode=True)


class _Dumper(yaml.SafeDumper):
    def represent_list(self, items: Any) -> yaml.SequenceNode:
        """A list of values goes on one line, and a list of entries has a line for each."""
        node = self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=True)
        for item in node.value:
            if isinstance(item, yaml.MappingNode):
                item.flow_style, node.flow_style = True, False
        return node

    def represent_str(self, text: str) -> yaml.ScalarNode:
        """Escapes ${, so that it is not taken for an interpolation."""
        return super().represent_str(re.sub(r"(\\*)\$\{", r"\1\1\\${", text))

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(list, _Dumper.represent_list)
_Dumper.add_representer(str, _Dumper.represent_str)
