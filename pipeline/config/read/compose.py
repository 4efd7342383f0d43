"""Read a config file, and the files that its defaults list names, into one layer for each file."""

from dataclasses import replace
from typing import Any

from ...formats.values import blaming, canonical, spell, whole_number
from ...plan.plan import CONFIG_FORMAT
from ..choices.catalog import BUILT_IN
from .config_files import ConfigFile, ConfigFiles
from .key_names import is_harmless, own_spelling
from .layers import Assignments, Given, flatten

_SWEEPER_PARAMS = "hydra.sweeper.params."


def compose(
    files: ConfigFiles, name: str, overrides: list[str], without_presets: bool = False
) -> list[Assignments]:
    """The layers, lowest first. `overrides` pick from the user's groups, as in +experiment=big."""
    primary = files.load(name)
    parts = [(name, "")]
    if primary.defaults or overrides:
        from .hydra_adapter import defaults_list

        with blaming("" if primary.path == BUILT_IN / "config.yaml" else str(primary.path)):
            parts = defaults_list(files, name, overrides)

    layers = []
    # As in Hydra, `override` beats a plain entry wherever that stands, and what is set in Hydra's
    # own section beats a plain key.
    overridden: set[str] = set()
    set_by_hydra: set[str] = set()
    for part, package in parts:
        file = files.load(part)
        if without_presets and part.startswith("sweep/"):
            continue
        if file.entry == "plain" and overridden & file.values.keys():
            continue
        if file.entry == "override":
            overridden |= file.values.keys()
        with blaming(str(file.path)):
            plain, hydras = _assignments(file, "" if file is primary else package)
        layers.append({key: plain[key] for key in plain if key not in set_by_hydra} | hydras)
        set_by_hydra |= hydras.keys()
    return layers


def _assignments(file: ConfigFile, package: str) -> tuple[Assignments, Assignments]:
    """The file's plain keys, and those that it sets by way of Hydra's own section."""
    values = dict(flatten(file.values, f"{canonical(package)}." if package else ""))
    if "format_version" in values and not _names_nested(values):
        values["nested"] = False  # a run saved it while that was the default, and was left out
    whole_number("format_version", values.pop("format_version", CONFIG_FORMAT), 1, CONFIG_FORMAT)
    plain = {
        key: Given(value, file.path, is_used=key.partition(".")[0] in file.anchored)
        for key, value in values.items()
        if not is_harmless(key, spell(value))
    }
    hydras = {}
    for key in ("hydra.run.dir", "hydra.sweep.dir"):  # if both are set, the second wins
        if key in plain:
            hydras[own_spelling(key)] = plain.pop(key)
    for key in [key for key in plain if key.startswith(_SWEEPER_PARAMS)]:
        swept_key = own_spelling(key.removeprefix(_SWEEPER_PARAMS).lstrip("+"))
        hydras[swept_key] = replace(plain.pop(key), typed=True)
    return plain, hydras


def _names_nested(values: dict[str, Any]) -> bool:
    points = values["points"] if isinstance(values.get("points"), list) else []
    return any(isinstance(keys, dict) and "nested" in keys for keys in [values, *points])
