"""Finished games on disk, named by their content.

A file is never changed. Saving writes a new one that holds all we know, then removes those that it
was made from. So two runs can share a folder without locks, and neither loses the other's work.
"""

import gzip
import hashlib
import json
import logging
import secrets
import zlib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..engines.simulation import STREAM_VERSION
from ..engines.tally import Tally
from ..engines.tasks import Play, Span
from ..support.files import write_atomically
from .job import Saved

log = logging.getLogger(__name__)
CHECKPOINT_FORMAT = 1  # every later release must still read each earlier one
_SUFFIX = ".json.gz"


class CheckpointError(RuntimeError):
    """Finished work cannot be kept, so it would be reckless to go on."""


class _Newer(Exception):
    pass


def checkpoint_key(play: Play) -> str:
    """A name for everything that decides the counts, apart from the budget."""
    game = play.scenario.game
    kinds = [game.kinds, [kind for _, kind in game.live_shapes]] if play.won_by else None
    content = [game.digest, play.scenario.cards, play.seed, play.kernel, STREAM_VERSION, kinds]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._listed = self._list()
        self._sources: dict[Play, list[Path]] = {}

    def _list(self) -> dict[str, list[Path]]:
        by_key = defaultdict(list)
        for path in sorted(self.folder.glob(f"*-*{_SUFFIX}")):
            by_key[path.name.partition("-")[0]].append(path)
        return by_key

    def load(self, whole: Play) -> list[Saved]:
        key, saved, tried = checkpoint_key(whole), [], set()
        sources = self._sources[whole] = []
        while unread := [path for path in self._listed[key] if path not in tried]:
            tried.add(path := unread[0])
            try:
                saved += _parse(path.read_bytes(), key, whole)
                sources.append(path)
            except FileNotFoundError:  # another run has just replaced it
                self._listed = self._list()
            except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, TypeError) as why:
                log.warning("checkpoint %s is damaged (%s); playing its games again", path, why)
                sources.append(path)
            except (OSError, _Newer) as why:  # it may be sound, so it must not be replaced
                log.warning("checkpoint %s cannot be read (%s); leaving it alone", path, why)
        return saved

    def save(self, whole: Play, saved: list[Saved]) -> None:
        key = checkpoint_key(whole)
        spans = [
            {
                "start": each.span.start,
                "landmark": each.landmark,
                "counts": [array.tolist() for array in each.span.tally.arrays],
            }
            for each in saved
        ]
        content = json.dumps({"format_version": CHECKPOINT_FORMAT, "key": key, "spans": spans})
        path = self.folder / f"{key}-{secrets.token_hex(6)}{_SUFFIX}"
        write_atomically({path: gzip.compress(content.encode(), compresslevel=1)})
        for source in self._sources[whole]:
            with suppress(OSError):  # another run removed it first, or it is another user's
                source.unlink()
        self._sources[whole] = [path]


def _parse(data: bytes, key: str, whole: Play) -> list[Saved]:
    content = json.loads(gzip.decompress(data))  # gzip holds a checksum
    if content["format_version"] > CHECKPOINT_FORMAT:
        raise _Newer("a newer bingo-sweep wrote it")
    if content["key"] != key:
        raise ValueError("it belongs to another scenario")
    empty = Tally.empty(whole.scenario.game, whole.won_by)
    shapes = [array.shape for array in empty.arrays]
    saved = []
    for span in content["spans"]:
        arrays = [np.array(counts, np.int64) for counts in span["counts"]]
        if [array.shape for array in arrays] != shapes:
            raise ValueError("its counts have the wrong shape")
        tally = Tally(dict(zip(empty.counts, arrays, strict=True)))
        saved.append(Saved(Span(int(span["start"]), tally), span["landmark"]))
    return saved
