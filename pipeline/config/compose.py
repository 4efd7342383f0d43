"""Compose config files with Hydra, and lay the user's overrides over them."""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

# The public compose API goes through one global Hydra, which may belong to the caller's own app.
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.config_search_path_impl import ConfigSearchPathImpl
from hydra.core.plugins import Plugins
from hydra.core.utils import setup_globals
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ..formats.values import blaming, is_null, one_of, whole_number
from ..plan import CONFIG_FORMAT
from ..rules import InputError
from .catalog import BUILT_IN, Catalog
from .keys import GROUPS, check_key
from .overrides import Assignments, parse_overrides, values_of

# What differs in Hydra's own config without the user having asked for anything that we ignore.
_HARMLESS = ("runtime.", "overrides.", "job.config_name", "job.override_dirname", "mode")


def compose(catalog: Catalog, config_name: str, given: Assignments) -> Assignments:
    """Every key's values: the built-in config, then the user's, the preset, and what was given."""
    config_name = config_name.removesuffix(".yaml")
    paths = [folder / f"{config_name}.yaml" for folder in catalog.folders]
    primary = next((path for path in paths if os.path.isfile(path)), None)
    if primary is None:
        raise InputError(
            f"--config-name {config_name}: no such file; name its folder with --config-dir"
        )
    base = _load([BUILT_IN], "config", [])
    assignments = _read(base, base, catalog)

    def lay(source: Path, *overrides: str) -> None:
        with blaming(str(source)):
            config = _load(catalog.folders, config_name, list(overrides))
            _overlay(assignments, _read(config, base, catalog))

    if primary != BUILT_IN / "config.yaml":
        lay(primary)
    preset, *others = (assignments | given).get("sweep", [None])
    if others:
        raise InputError("sweep= takes one preset; run them one after another")
    if not is_null(preset):
        files = catalog.files("sweep")
        path = files[one_of("sweep", preset, files)]
        lay(path, f"+sweep@_global_='{path.stem}'")
    _overlay(assignments, given)
    assignments.pop("sweep", None)
    return assignments


def _overlay(below: Assignments, above: Assignments) -> None:
    """A new choice for a group brings its own sub-keys, unless it is the same choice again."""
    for key in list(below):
        group = key.partition(".")[0]
        if key != group and above.get(group, below[group]) != below[group]:
            del below[key]
    below.update(above)


def _load(folders: Sequence[Path], name: str, overrides: list[str]) -> DictConfig:
    Plugins.instance()  # registers the kinds of config source
    setup_globals()  # and ${now:...}
    search_path = ConfigSearchPathImpl()
    search_path.append("hydra", "pkg://hydra.conf")
    for folder in folders:
        search_path.append("main", f"file://{folder.resolve()}")
    search_path.append("schema", "structured://")
    try:
        with warnings.catch_warnings(action="ignore"):  # advice meant for an app's author
            return ConfigLoaderImpl(search_path).load_configuration(name, overrides, RunMode.RUN)
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, OSError, ValueError) as error:
        raise _unreadable(error.__cause__ or error) from None


def _unreadable(error: BaseException) -> InputError:
    return InputError(" ".join(str(error).split("\n\n")[0].split()))


def _flatten(node: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(node, Mapping):
        for key, value in node.items():
            yield from _flatten(value, f"{prefix}{key}.")
    else:
        yield prefix[:-1], node


def _read(config: DictConfig, base: DictConfig, catalog: Catalog) -> Assignments:
    """What a composed config assigns. `base` shows what Hydra's own part looks like untouched."""
    try:
        keys = [str(key) for key in config if key != "hydra"]
        job = OmegaConf.to_container(OmegaConf.masked_copy(config, keys), resolve=True)
        values = dict(_flatten(job))
        hydra, usual = (dict(_flatten(OmegaConf.to_container(c.hydra))) for c in (config, base))
        swept = []
        for key, value in hydra.items():
            if key.startswith("sweeper.params."):
                swept.append(f"{key.removeprefix('sweeper.params.')}={value}")
            elif value != usual.get(key) and not key.startswith(_HARMLESS):
                values[f"hydra.{key}"] = OmegaConf.select(config.hydra, key)
    except OmegaConfBaseException as error:
        raise _unreadable(error) from None
    whole_number("format_version", values.pop("format_version", CONFIG_FORMAT), 1, CONFIG_FORMAT)

    for group in GROUPS:
        choice = hydra.get(f"runtime.choices.{group}")
        if choice is None or group in values:
            continue
        values[group] = choice
        # Of the group's keys, keep those that this config changed from the choice's own file.
        own = config if config is base else _load(catalog.folders, f"{group}/{choice}", [])
        for key, value in _flatten(OmegaConf.to_container(own[group]), f"{group}."):
            if values.get(key) == value:
                del values[key]

    def locate(key: str, value: Any) -> Any:
        folder = None if config is base else catalog.user_folder
        return _beside(folder, value) if folder and key in (*GROUPS, "deck") else value

    values = {check_key(key): value for key, value in values.items()}
    assignments = {
        key: values_of(key, locate(key, value), catalog) for key, value in values.items()
    }
    assignments |= parse_overrides(swept, catalog)
    return {key: [locate(key, each) for each in many] for key, many in assignments.items()}


def _beside(folder: Path, value: Any) -> Any:
    """A path in a config file is looked for first beside that file."""
    is_there = isinstance(value, str) and Path(value).suffix and os.path.isfile(folder / value)
    return str((folder / value).absolute()) if is_there else value
