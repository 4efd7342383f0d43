"""Where each run on this machine kept its checkpoints.

A run's folder is made to be shared, so it names its checkpoints only as they were typed, which is
usually from the working directory. The whole path stays in the user's own state folder, where a
copy of the run finds it by the digest of its results.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path


def remember(run: Path, checkpoints: Path) -> None:
    """If this fails, the checkpoints are still found above the run or in the working directory."""
    with suppress(OSError):
        note = _note_of(run)
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_bytes(os.fsencode(checkpoints.absolute()))


def recall(run: Path) -> Path | None:
    """The run's checkpoints, if they are still where they were."""
    with suppress(OSError):
        place = Path(os.fsdecode(_note_of(run).read_bytes()))
        if place.is_absolute() and place.is_dir():
            return place
    return None


def _note_of(run: Path) -> Path:
    with (run / "results.nc").open("rb") as results:
        digest = hashlib.file_digest(results, "sha256").hexdigest()
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return Path(state, "bingo-sweep", "checkpoints", digest[:32])
