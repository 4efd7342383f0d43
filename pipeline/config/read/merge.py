"""Step 1: lay the user's config, the preset and the overrides over the defaults.

Nothing is interpolated or parsed here, so a later layer changes all that depends on what it sets.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...formats.values import blaming, is_null, one_of, shown
from ...plan.keys import KEYS, KeyTable
from ...rules import InputError
from ..choices.catalog import Catalog
from ..choices.sets import SET_KEYS
from .compose import compose
from .config_files import ConfigFiles
from .key_names import is_among, is_harmless, own_spelling, references
from .layers import Assignments, Given, flatten, overlay


class _CommandLine(NamedTuple):
    given: Assignments
    removed: list[str]  # by ~key
    for_hydra: list[str]  # choices from the user's own groups


def merge(
    overrides: Sequence[str],
    keys: Mapping[str, Any],
    catalog: Catalog,
    config_name: str,
    table: KeyTable,
    defaults: Mapping[str, Any],
) -> Assignments:
    files = ConfigFiles(catalog)
    if files.find(config_name) is None:
        raise InputError(
            f"--config-name {config_name}: no such .yaml file", "name its folder with --config-dir"
        )
    typed = _read_overrides(overrides, files, table)
    given = {key: Given(value) for key, value in keys.items() if key not in typed.removed}
    given |= typed.given

    layers = compose(files, config_name, typed.for_hydra, "sweep" in typed.removed)
    presets = [layer["sweep"] for layer in layers if "sweep" in layer]
    preset = given.get("sweep") or (
        presets[-1] if presets and "sweep" not in typed.removed else None
    )
    if preset is not None and not is_null(preset.value):
        layers += compose(files, f"sweep/{_preset_name(preset, files)}", [])
    for key in typed.removed:
        _remove(key, layers, table)

    merged = lowest = {
        name: Given(value, from_set=name in SET_KEYS and name in table.taken)
        for name, value in (table.defaults | dict(defaults)).items()
    }
    for number, layer in enumerate([*layers, given], 1):
        merged = overlay(merged, layer, number)

    # A key of the user's own counts as used even if the value that refers to it is overridden.
    written = [pair for file in files.loaded for pair in flatten(file.values)]
    written += [(key, each.value) for key, each in merged.items()]
    used = {name for key, value in written for name in references(key, value)}
    return lowest | {
        key: replace(each, is_used=True) if is_among(key, used) else each
        for key, each in merged.items()
        if is_among(key, used) or not _is_only_for_a_sweep(key, each, table)
    }


def _is_only_for_a_sweep(key: str, given: Given, table: KeyTable) -> bool:
    """A config file that was written for a sweep serves the other verbs too, as far as it can."""
    if not given.file or key not in KEYS:
        return False
    return key not in table.taken or table[key].role != KEYS[key].role


def _read_overrides(overrides: Sequence[str], files: ConfigFiles, table: KeyTable) -> _CommandLine:
    read = _CommandLine({}, [], [])
    for override in overrides:
        name, equals, value = override.partition("=")
        key = own_spelling(name.lstrip("+~"))
        if key not in table and key.strip(".") and files.names(key):
            if "," in value:
                raise InputError(f"{key}= takes one name", "run them one after another")
            choice = f"='{one_of(key, value, files.names(key))}'" if equals else ""
            read.for_hydra.append(name + choice)
        elif name.startswith("~"):
            read.removed.append(key)
            read.given.pop(key, None)
        elif not equals:
            raise InputError(
                f"{shown(override)!r} is not of the form key=value, as in cards=1,5,10 (no spaces "
                "around = or commas",
                "quote a path that has spaces)",
            )
        elif key in read.given and key in ("points", "zip", "exclude"):
            raise InputError(
                f"{key} is given twice", f"put both in one list, as in {key}=[...,...]"
            )
        elif not is_harmless(key, value):
            read.given[key] = Given(value.strip(), typed=True)
    return read


def _preset_name(preset: Given, files: ConfigFiles) -> str:
    names = preset.value if isinstance(preset.value, list | tuple) else [preset.value]
    if len(names) != 1 or "," in str(names[0]):
        raise InputError("sweep= takes one preset", "run them one after another")
    with blaming(preset.source):
        return one_of("sweep", str(names[0]).strip("'\"[]"), files.names("sweep"))


def _remove(key: str, layers: list[Assignments], table: KeyTable) -> None:
    """Hydra's ~key: forget what the files say of a key and of those below it."""
    found = [
        (layer, name) for layer in layers for name in layer if f"{name}.".startswith(f"{key}.")
    ]
    if not found and key not in table:
        raise InputError(f"~{shown(key)} removes nothing, as no config sets that key")
    for layer, name in found:
        del layer[name]
