"""The page's own folder. Each answer, set of cards and game has a folder of its own within it."""

import json
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from ..support.files import write_atomically

ROOT = Path("outputs", "page")
ID = r"\d{8}-\d{6}-[0-9a-f]{12}"  # they sort by age, and another site cannot guess them


def new_folder(kind: str) -> Path:
    """It is made when its first file is written."""
    return ROOT / kind / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(6)}"


def made_on(folder: Path) -> str:
    made = datetime.strptime(folder.name[:15], "%Y%m%d-%H%M%S")
    return f"{made.day} {made:%b %Y, %H:%M}"


def save(folder: Path, files: Mapping[str, bytes]) -> None:
    write_atomically({folder / name: content for name, content in files.items()})


@contextmanager
def restoring(folder: Path, globs: Sequence[str]) -> Iterator[None]:
    """If the work fails or is cancelled, these files of the folder are put back as they were."""

    def contents() -> dict[Path, bytes]:
        paths = (path for glob in globs for path in folder.glob(glob))
        return {path: path.read_bytes() for path in paths if path.is_file()}

    before = contents()
    try:
        yield
    except BaseException:
        now = contents()
        changed = {path: content for path, content in before.items() if now.get(path) != content}
        write_atomically(changed, outdated=now.keys() - before.keys())
        raise


def as_json(value: object) -> bytes:
    return json.dumps(value, indent=1, default=str).encode()


def load(path: Path) -> Any:
    """The content of a JSON file, or None if it is gone or cannot be read."""
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None


def newest_first(kind: str, name: str) -> Iterator[tuple[Path, Any]]:
    """Each folder of a kind that has this JSON file, with its content."""
    for path in sorted((ROOT / kind).glob(f"[0-9]*-*-*/{name}"), reverse=True):
        if (content := load(path)) is not None:
            yield path.parent, content
