"""The results of a plan's errands. A slow one is kept with the checkpoints, once it is finished."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import fields
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ..engines.tasks import DIGEST, Errand, Figures
from ..rules import Game
from ..support.files import write_atomically
from ..support.logs import RunLogger

log = RunLogger(__name__)
_WORTH_KEEPING = 0.2  # seconds of effort


class Errands:
    def __init__(self, errands: Iterable[Errand], folder: Path | None) -> None:
        self._folder, self.to_do = folder, list[Errand]()
        self.results: dict[Errand, Figures | str] = {}  # or why it failed
        for errand in dict.fromkeys(errands):
            if (kept := self._load(errand)) is None:
                self.to_do.append(errand)
            else:
                self.results[errand] = kept

    def note(self, errand: Errand, result: Figures | str) -> None:
        self.results[errand] = result
        if (path := self._path(errand)) and not isinstance(result, str):
            np.savez(file := BytesIO(), **dict[str, Any](result))
            try:
                write_atomically({path: file.getvalue()})
            except OSError as error:
                log.warning(f"cannot write a checkpoint to {self._folder} ({error.strerror})")

    def _load(self, errand: Errand) -> Figures | None:
        """A file that is missing or damaged only means that the work is done again."""
        if (path := self._path(errand)) is None:
            return None
        try:
            return dict(np.load(BytesIO(path.read_bytes())))
        except (OSError, BadZipFile, ValueError, EOFError):
            return None

    def _path(self, errand: Errand) -> Path | None:
        """Its name also follows from the engines' code, so another release works it out afresh."""
        if self._folder is None or errand.effort < _WORTH_KEEPING:
            return None
        text = json.dumps([DIGEST, errand.function.__name__, errand.arguments], default=_as_json)
        return self._folder / f"{hashlib.sha256(text.encode()).hexdigest()[:32]}.npz"


def _as_json(value: Any) -> object:
    if isinstance(value, Game):
        return value.digest
    return [getattr(value, field.name) for field in fields(value)]
