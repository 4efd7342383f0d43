"""Find and read config files: the user's own, presets, and those in their defaults lists."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..formats.documents import MAX_BYTES, Document, parse_config
from ..formats.text import decode, read_bytes
from ..formats.values import blaming, canonical
from ..keys import GROUPS
from ..rules import InputError
from .catalog import YAML_SUFFIXES, Catalog, files_in, is_file

_PACKAGE_HEADER = re.compile(r"(?:\s*#.*\n)*?\s*#\s*@package +(\S+)")
_ANCHORED_KEY = re.compile(r"^([\w-]+): +&", re.MULTILINE)
_CHOICE_ENTRY = re.compile(rf"(?:override |optional )*/?({'|'.join(GROUPS)}|hydra/.*)")


@dataclass(frozen=True)
class ConfigFile:
    path: Path
    values: Document
    choices: Document  # the entries of its defaults list that only set a key, as `- pattern: x`
    defaults: list[Any]  # the others, for Hydra to follow
    package: str | None  # from a "# @package" header
    anchored: frozenset[str]  # its keys that hold a YAML anchor


class ConfigFiles:
    """Configs by name, as in "friday" or "experiment/big". Each is read once."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._loaded: dict[str, ConfigFile] = {}

    def names(self, group: str) -> list[str]:
        return list(self._catalog.files(group))

    @property
    def loaded(self) -> list[ConfigFile]:
        return list(self._loaded.values())

    def find(self, name: str) -> Path | None:
        """The file of exactly that name, or else one that differs in case or in its suffix."""
        wanted = Path(name if name.lower().endswith(YAML_SUFFIXES) else f"{name}.yaml")
        for folder in self._catalog.folders:
            if is_file(folder / wanted):
                return folder / wanted
            if path := files_in(folder / wanted.parent, YAML_SUFFIXES).get(canonical(wanted.stem)):
                return path
        return None

    def load(self, name: str) -> ConfigFile:
        if name not in self._loaded:
            path = self.find(name)
            assert path is not None
            with blaming(str(path)):
                self._loaded[name] = _read(path, is_preset=name.startswith("sweep/"))
        return self._loaded[name]


def _read(path: Path, is_preset: bool) -> ConfigFile:
    text = decode(read_bytes(path, MAX_BYTES))
    values = parse_config(text)
    entries = values.pop("defaults", None) or []
    if not isinstance(entries, list):
        raise InputError("defaults should be a list, as in defaults: [base, {pattern: x}]")

    choices, defaults = {}, []
    for entry in entries:
        group = next(iter(entry)) if isinstance(entry, dict) and len(entry) == 1 else ""
        if match := _CHOICE_ENTRY.fullmatch(group):
            if entry[group] is not None:
                choices[match[1]] = entry[group]
        else:
            defaults.append(entry)

    header = _PACKAGE_HEADER.match(text)
    package = "_global_" if is_preset else header[1] if header else None
    anchored = frozenset(map(canonical, _ANCHORED_KEY.findall(text)))
    return ConfigFile(path, values, choices, defaults, package, anchored)
