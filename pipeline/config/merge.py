"""Step 1: lay the user's config, the preset and the overrides over the defaults.

Nothing is interpolated or parsed here, so a later layer changes all that depends on what it sets.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..formats.values import blaming, canonical, is_null, one_of, shown, spell, whole_number
from ..keys import GROUPS, KEYS
from ..plan import CONFIG_FORMAT
from ..rules import InputError
from .catalog import BUILT_IN, Catalog
from .config_files import ConfigFile, ConfigFiles
from .key_names import is_among, is_harmless, own_spelling, references

_SWEEPER_PARAMS = "hydra.sweeper.params."


@dataclass(frozen=True, eq=False)
class Given:
    """A key's value as it was written."""

    value: Any
    file: Path | None = None  # where, unless on the command line or in Python
    layer: int = 0  # 0 for a default; each later layer is higher
    typed: bool = False  # on a command line, where quotes are still part of the text
    is_used: bool = False  # by an interpolation or a YAML alias, as a helper key must be
    meant_for: "Given | None" = None  # for a sub-key: its group's value at the time

    @property
    def source(self) -> str:
        """What to put before a message about it."""
        return str(self.file) if self.file else ""


Assignments = dict[str, Given]


@dataclass(frozen=True)
class Request:
    """All that the user gave."""

    overrides: Sequence[str]  # in command-line form; they beat `keys`
    keys: Mapping[str, Any]  # Python values
    catalog: Catalog
    config_name: str
    defaults: Mapping[str, Any]  # in place of the table's


def merge(request: Request) -> Assignments:
    files = ConfigFiles(request.catalog)
    given = {own_spelling(key): Given(value) for key, value in request.keys.items()}
    removed: list[str] = []
    for_hydra = []
    for override in request.overrides:
        name, equals, value = override.partition("=")
        key = own_spelling(name.lstrip("+~"))
        if key not in KEYS and key not in ("", ".") and files.names(key):
            if equals:
                override = f"{name}='{one_of(key, value, files.names(key))}'"
            for_hydra.append(override)
        elif name.startswith("~"):
            removed.append(key)
            given.pop(key, None)
        elif not equals:
            raise InputError(
                f"{shown(override)!r} is not of the form key=value, as in cards=1,5,10 "
                "(no spaces around = or commas; quote a path that has spaces)"
            )
        elif not is_harmless(key, value):
            given[key] = Given(value.strip(), typed=True)

    if files.find(request.config_name) is None:
        raise InputError(
            f"--config-name {request.config_name}: no such file; name its folder with --config-dir"
        )
    layers = [_compose(files, request.config_name, for_hydra)]
    preset = given.get("sweep") or (None if "sweep" in removed else layers[0].get("sweep"))
    if preset is not None and not is_null(preset.value):
        layers.append(_compose(files, f"sweep/{_preset_name(preset, files)}", []))
    for key in removed:
        _remove(key, layers)

    merged = {
        name: Given(request.defaults.get(name, key.default))
        for name, key in KEYS.items()
        if not key.only_if_set
    }
    for number, layer in enumerate([*layers, given], 1):
        merged = overlay(merged, layer, number)

    # A helper is still in use if the value that needed it has been overridden.
    written = [pair for file in files.loaded for pair in flatten(file.values)]
    written += [(key, each.value) for key, each in (merged | given).items()]
    used = {name for key, value in written for name in references(key, value)}
    return {
        key: replace(each, is_used=True) if is_among(key, used) else each
        for key, each in merged.items()
    }


def overlay(below: Assignments, above: Assignments, number: int) -> Assignments:
    """`above`, as layer `number`, over `below`."""
    merged = below | {key: replace(given, layer=number) for key, given in above.items()}
    for key in above:
        group, dot, _ = key.partition(".")
        if dot and group in GROUPS:
            merged[key] = replace(merged[key], meant_for=merged[group])
    return merged


def flatten(node: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested mappings as dotted keys. A named one, such as a whole pattern, stays in one piece."""
    for name, value in node.items():
        key = f"{prefix}{canonical(name)}"
        if isinstance(value, Mapping) and not _stays_whole(key, value):
            yield from flatten(value, f"{key}.")
        else:
            yield key, value


def _stays_whole(key: str, mapping: Mapping[Any, Any]) -> bool:
    return key in ("points", "exclude") or (key in GROUPS and "name" in mapping)


def _preset_name(preset: Given, files: ConfigFiles) -> str:
    names = preset.value if isinstance(preset.value, list | tuple) else [preset.value]
    if len(names) != 1 or "," in str(names[0]):
        raise InputError("sweep= takes one preset; run them one after another")
    with blaming(preset.source):
        return one_of("sweep", str(names[0]).strip("'\"[]"), files.names("sweep"))


def _remove(key: str, layers: list[Assignments]) -> None:
    """Hydra's ~key: forget what the files say of a key and of those below it."""
    found = [
        (layer, name) for layer in layers for name in layer if f"{name}.".startswith(f"{key}.")
    ]
    if not found and key not in KEYS:
        raise InputError(f"~{shown(key)} removes nothing, as no config sets that key")
    for layer, name in found:
        del layer[name]


def _compose(files: ConfigFiles, name: str, overrides: list[str]) -> Assignments:
    """What a config assigns, together with the configs in its defaults list."""
    primary = files.load(name)
    parts = [(name, "")]
    if primary.defaults or overrides:
        from .hydra_adapter import compose

        with blaming("" if primary.path == BUILT_IN / "config.yaml" else str(primary.path)):
            parts = compose(files, name, overrides)

    layer: Assignments = {}
    for part, package in parts:
        file = files.load(part)
        with blaming(str(file.path)):
            layer |= _assignments(file, "" if file is primary else package)
    # As in Hydra, these beat the plain keys, whichever file sets them.
    for key in ("hydra.run.dir", "hydra.sweep.dir", *sorted(layer)):
        if key in layer and own_spelling(key) != key:
            layer[own_spelling(key)] = layer.pop(key)
    for key in [key for key in layer if key.startswith(_SWEEPER_PARAMS)]:
        swept = layer.pop(key)
        typed = isinstance(swept.value, str)
        layer[own_spelling(key.removeprefix(_SWEEPER_PARAMS).lstrip("+"))] = replace(
            swept, typed=typed
        )
    return layer


def _assignments(file: ConfigFile, package: str) -> Assignments:
    values = file.choices | dict(flatten(file.values, f"{canonical(package)}." if package else ""))
    whole_number("format_version", values.pop("format_version", CONFIG_FORMAT), 1, CONFIG_FORMAT)
    return {
        key: Given(value, file.path, is_used=key.partition(".")[0] in file.anchored)
        for key, value in values.items()
        if not is_harmless(key, spell(value))
    }
