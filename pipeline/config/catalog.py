"""Find the choices of a config group by name or path: the user's first, then the built-in ones."""

import os
from dataclasses import dataclass
from pathlib import Path

import yaml

from ..formats.documents import Document, parse_document
from ..formats.patterns import shape_entries
from ..formats.text import decode, read_bytes
from ..formats.values import blaming, canonical, not_found, text
from ..rules import InputError

_PACKAGE = Path(__file__).parents[1]
BUILT_IN = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"
MAX_BYTES = 2 * 2**20


@dataclass(frozen=True)
class Choice:
    group: str
    label: str
    document: Document
    path: Path
    copy: bytes | None  # a file that stands alone and means the same; None if built in

    def __str__(self) -> str:
        """How to name it in a message."""
        return f"{self.group} {self.label if self.copy is None else self.path}"


def file_label(path: Path) -> str:
    return path.stem.encode(errors="replace").decode()  # a name need not be valid Unicode


class Catalog:
    def __init__(self, user_folder: Path | None = None) -> None:
        if user_folder is not None and not os.path.isdir(user_folder):
            raise InputError(f"--config-dir {user_folder} is not a folder")
        self.user_folder = user_folder
        self.folders = [BUILT_IN] if user_folder is None else [user_folder, BUILT_IN]

    def files(self, group: str) -> dict[str, Path]:
        suffixes = (".yaml", ".yml", ".txt") if group == "pattern" else (".yaml", ".yml")
        found = {
            canonical(path.stem): path
            for folder in reversed(self.folders)
            for path in sorted((folder / group).glob("[!.]*"))
            if path.suffix.lower() in suffixes
        }
        return dict(sorted(found.items()))

    def choose(self, group: str, value: object, within: tuple[Path, ...] = ()) -> Choice:
        """The choice that a name or a path stands for. `within` are the files that refer to it."""
        name, files = text(group, value), self.files(group)
        if canonical(name) in files:
            path, label = files[canonical(name)], canonical(name)
        elif Path(name).suffix or os.sep in name:
            path = (within[-1].parent if within else Path()) / Path(os.path.expanduser(name))
            label = file_label(path)
        else:
            here = [path.name for path in Path().glob("*.*") if path.stem == name]
            raise not_found(group, name, here or files)
        if path.resolve() in within:
            raise InputError(f"{group} {name!r} refers to itself")
        within = (*within, path.resolve())

        with blaming(f"{group} {path}"):
            data = read_bytes(path, MAX_BYTES)
            drawn = group == "pattern" and path.suffix.lower() not in (".yaml", ".yml")
            written = {"shapes": decode(data)} if drawn else parse_document(decode(data))
            if "same_as" in written:
                if len(written.keys() - {"description"}) > 1:
                    raise InputError("same_as only gives another name; use include to change it")
                return self.choose(group, written["same_as"], within)
            document, parts = self._complete(group, written, within)

        if path.is_relative_to(BUILT_IN) and all(part.copy is None for part in parts):
            return Choice(group, label, document, path, None)
        copy = yaml.safe_dump(document, allow_unicode=True).encode() if parts else data
        return Choice(group, label, document, path, copy)

    def _complete(
        self, group: str, written: Document, within: tuple[Path, ...]
    ) -> tuple[Document, list[Choice]]:
        """The document with its defaults list and its included patterns written out."""

        def named_by(key: str) -> list[Choice]:
            names = written.get(key, [])
            names = names if isinstance(names, list) else [names]
            return [self.choose(group, name, within) for name in names if name != "_self_"]

        bases, included = named_by("defaults"), named_by("include") if group == "pattern" else []
        document = {key: value for base in bases for key, value in base.document.items()} | written
        document.pop("defaults", None)
        if included:
            del document["include"]
            for part in included:
                if part.document.get("need", "1") != "1":
                    raise InputError(f"cannot include {part.label}, which needs several shapes")
            parts = [*(part.document for part in included), document]
            document["shapes"] = [entry for part in parts for entry in shape_entries(part)]
        return document, bases + included
