"""Write files so that nobody ever sees half of one, using renames and no locks."""

import os
import secrets
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..rules import InputError


def write_atomically(files: Mapping[Path, bytes]) -> None:
    """Write every file beside its place, then rename them all, so a full disk replaces none.

    A process that has an old file open goes on reading the old content.
    """
    staged = {path: path.with_name(f".{secrets.token_hex(8)}.tmp") for path in files}
    try:
        for path, temporary in staged.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with temporary.open("xb") as file:
                file.write(files[path])
                file.flush()
                os.fsync(file.fileno())
        for path, temporary in staged.items():
            temporary.replace(path)
    finally:
        for temporary in staged.values():
            if os.path.lexists(temporary):
                temporary.unlink()


def check_writable(key: str, folder: Path) -> None:
    """Refuse a folder that could not be made or written, leaving no trace."""
    existing = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    try:
        if not existing.is_dir():
            raise InputError(f"{key}={folder}: {existing} is not a folder; choose another place")
        with tempfile.TemporaryDirectory(dir=existing, prefix=".") as trial:
            for name in folder.relative_to(existing).parts:
                if name != "..":
                    Path(trial, name).mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{key}={folder} cannot be written ({error.strerror}); choose another place"
        ) from None
