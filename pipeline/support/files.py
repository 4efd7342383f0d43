"""Write files so that nobody ever sees half of one, using renames and no locks."""

import os
import secrets
import tempfile
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ..rules import InputError

_NAME_BYTES = 8
_TEMPORARY = "." + "[0-9a-f]" * (2 * _NAME_BYTES) + ".tmp"


class FileInUse(PermissionError):
    """A file cannot be replaced, as on Windows while another program has it open."""


def content_of(path: Path) -> bytes:
    """A file's content, or nothing if there is no such file."""
    return path.read_bytes() if os.path.isfile(path) else b""


def refuse_to_overwrite(
    folder: Path, files: Mapping[str, bytes | None], ours: Collection[Path], why: str
) -> None:
    """Refuse to write these files if that would lose any other than `ours`.

    Nothing is lost where the content stays the same. It is None where it is not known yet.
    """
    for name, content in files.items():
        path = folder / name
        if os.path.isdir(path):
            raise InputError(f"output={folder}: its {name} is a folder", "choose another place")
        if path not in ours and content_of(path) not in (b"", content):
            raise InputError(
                f"this would overwrite {path}, {why}",
                "choose another output, or move that file away",
            )


def temporary_beside(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(_NAME_BYTES)}.tmp")


def write_atomically(files: Mapping[Path, bytes], outdated: Iterable[Path] = ()) -> None:
    """Write every file beside its place, move the `outdated` ones aside, then rename, all in order.

    So a full disk changes nothing, and nor does an outdated file or a first one that is in use.
    """
    staged, aside = {path: temporary_beside(path) for path in files}, {}
    try:
        for path, temporary in staged.items():
            _write(temporary, files[path])
        try:
            for path in outdated:
                with suppress(FileNotFoundError):
                    path.replace(moved := temporary_beside(path))
                    aside[path] = moved
            for path, temporary in staged.items():
                try:
                    temporary.replace(path)
                except FileNotFoundError:  # a run that has just begun took it for a leftover
                    _write(temporary, files[path])
                    temporary.replace(path)
        except PermissionError as error:
            for place, moved in aside.items():
                moved.replace(place)
            raise FileInUse(error.errno, error.strerror, str(path)) from None
    finally:
        for temporary in (*staged.values(), *aside.values()):
            with suppress(OSError):
                temporary.unlink()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def remove_leftovers(folder: Path) -> None:
    """Remove the temporary files of a run that was killed while writing in this folder."""
    for path in folder.glob(_TEMPORARY):
        with suppress(OSError):  # it is gone already, or another user's
            path.unlink()


def check_writable(key: str, folder: Path) -> None:
    """Refuse a folder that could not be made or written, leaving no trace."""
    existing = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    try:
        if not existing.is_dir():
            raise InputError(f"{key}={folder}: {existing} is not a folder", "choose another place")
        with tempfile.TemporaryDirectory(dir=existing, prefix=".") as trial:
            for name in folder.relative_to(existing).parts:
                if name != "..":
                    Path(trial, name).mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{key}={folder} cannot be written ({error.strerror})", "choose another place"
        ) from None
