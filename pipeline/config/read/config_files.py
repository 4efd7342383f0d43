"""Find and read config files: the user's own, presets, and those in their defaults lists."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ...formats.documents import Document, parse_config
from ...formats.values import blaming, canonical
from ...plan.keys import GROUPS
from ...rules import InputError
from ..choices.catalog import YAML_SUFFIXES, Catalog, files_in, is_file

_PACKAGE_HEADER = re.compile(r"(?:\s*#.*\n)*?\s*#\s*@package +(\S+)")
_ANCHORED_KEY = re.compile(r"^([\w-]+): +&", re.MULTILINE)
_CHOICE_ENTRY = re.compile(
    rf"(?:optional )?(override )?(?:optional )?/?({'|'.join(GROUPS)}|hydra/.*)"
)


@dataclass(frozen=True)
class ConfigFile:
    path: Path
    values: Document
    defaults: list[Any] = field(default_factory=list)  # the defaults list, which Hydra follows
    package: str | None = "_global_"  # from a "# @package" header
    anchored: frozenset[str] = frozenset()  # its keys that hold a YAML anchor
    # Set only by `_stand_in`: "plain" for `- pattern: x`, "override" for `- override pattern: x`.
    entry: Literal["plain", "override", None] = None


class ConfigFiles:
    """Finds configs by a name such as "friday" or "experiment/big", and reads each only once."""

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
        if name in self._loaded:
            return self._loaded[name].path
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
                self._loaded[name] = self._read(path, is_preset=name.startswith("sweep/"))
        return self._loaded[name]

    def _read(self, path: Path, is_preset: bool) -> ConfigFile:
        text = self._catalog.as_text(path, self._catalog.read_file(path))
        values = parse_config(text)
        entries = values.pop("defaults", None) or []
        if not isinstance(entries, list):
            raise InputError("defaults should be a list, as in defaults: [base, {pattern: x}]")
        defaults = [self._stand_in(entry, path) or entry for entry in entries]
        defaults.sort(key=lambda entry: _group(entry).startswith("override "))  # as Hydra needs

        header = _PACKAGE_HEADER.match(text)
        package = "_global_" if is_preset else header[1] if header else None
        anchored = frozenset(map(canonical, _ANCHORED_KEY.findall(text)))
        return ConfigFile(path, values, defaults, package, anchored)

    def _stand_in(self, entry: Any, path: Path) -> str | None:
        """For an entry such as `- pattern: x`, make a config that sets that key, and name it.

        The name takes the entry's place in the list. The catalog reads the pattern's own file.
        """
        match = _CHOICE_ENTRY.fullmatch(_group(entry))
        if match is None:
            return None
        name, value = f"_choice_{len(self._loaded)}", entry[match[0]]
        values = {} if value is None else {match[2]: value}
        self._loaded[name] = ConfigFile(path, values, entry="override" if match[1] else "plain")
        return f"/{name}"


def _group(entry: Any) -> str:
    return str(next(iter(entry))) if isinstance(entry, dict) and len(entry) == 1 else ""
