"""Finished games on disk, named by their content.

A file is never changed. Saving writes a new one that holds all we know, then removes those that it
was made from. So two runs can share a folder without locks, and neither loses the other's work.

Counts are stored by name. A file that lacks one that this run needs is of no use to it, and a file
that has others as well is read for those that it needs. Either is left for the runs that wrote it.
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
from typing import Any

import numpy as np

from ..engines.simulation import STREAM_VERSION
from ..engines.tally import Counts, Tally
from ..engines.tasks import Play, Span
from ..rules import Problem
from ..rules.identity import fields_that_are_set
from ..support.files import write_atomically
from .job import Saved

log = logging.getLogger(__name__)
CHECKPOINT_FORMAT = 2  # every later release must still read each earlier one
_SUFFIX = ".json.gz"
_FORMAT_1_COUNTS = ("histogram", "winners_histogram", "winners", "won_by", "card_wins")
_DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, TypeError, OverflowError)


class CheckpointError(Problem):
    """Finished work cannot be kept, so it would be reckless to go on."""


class _Newer(Exception):
    pass


def checkpoint_key(play: Play) -> str:
    """A name for everything that decides the counts, apart from the budget."""
    scenario, game = play.scenario, play.scenario.game
    kinds = None
    if scenario.question.won_by:  # the kinds of shape are no part of the game's digest
        kinds = []
        for stage in game.stages:
            kinds += [stage.kinds, [kind for _, kind in stage.live_shapes]]
    content = [game.digest, scenario.cards, play.seed, play.kernel, STREAM_VERSION, kinds]
    others = fields_that_are_set(scenario.question, but=["won_by"])
    others |= fields_that_are_set(scenario, but=["game", "cards", "question"])
    content += [{name: value} for name, value in others.items()]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._listed = self._list()
        self._to_replace: dict[Play, list[Path]] = {}

    def _list(self) -> dict[str, list[Path]]:
        by_key = defaultdict(list)
        for path in sorted(self.folder.glob(f"*-*{_SUFFIX}")):
            by_key[path.name.partition("-")[0]].append(path)
        return by_key

    def load(self, all_games: Play) -> list[Saved]:
        """The stored spans that have every count that these games need."""
        key, empty = checkpoint_key(all_games), all_games.empty_tally()
        needed = _kept_counts(empty).keys()
        saved: list[Saved] = []
        tried: set[Path] = set()
        to_replace = self._to_replace[all_games] = []
        while unread := [path for path in self._listed[key] if path not in tried]:
            path = unread[0]
            tried.add(path)
            try:
                spans = _read_spans(path.read_bytes(), key)
                usable = [span for span in spans if span["counts"].keys() >= needed]
                saved += [_as_saved(span, empty) for span in usable]
                if all(span["counts"].keys() == needed for span in spans):
                    to_replace.append(path)
            except FileNotFoundError:  # another run has just replaced it
                self._listed = self._list()
            except _DAMAGE as why:
                log.warning("checkpoint %s is damaged (%s); playing its games again", path, why)
                to_replace.append(path)
            except (OSError, _Newer) as why:  # it may be sound, so it must not be replaced
                log.warning("checkpoint %s cannot be read (%s); leaving it alone", path, why)
        return saved

    def save(self, all_games: Play, saved: list[Saved]) -> None:
        """Store `saved`, which must have grown from what `load` gave for the same games."""
        key = checkpoint_key(all_games)
        spans = [
            {
                "start": each.span.start,
                "landmark": each.landmark,
                "counts": {
                    name: counts.tolist() for name, counts in _kept_counts(each.span.tally).items()
                },
            }
            for each in saved
        ]
        content = json.dumps({"format_version": CHECKPOINT_FORMAT, "key": key, "spans": spans})
        path = self.folder / f"{key}-{secrets.token_hex(6)}{_SUFFIX}"
        write_atomically({path: gzip.compress(content.encode(), compresslevel=1)})
        for replaced in self._to_replace[all_games]:
            with suppress(OSError):  # another run removed it first, or it is another user's
                replaced.unlink()
        self._to_replace[all_games] = [path]


def _kept_counts(tally: Tally) -> dict[str, Counts]:
    return {name: counts for name, counts in tally.counts.items() if len(counts)}


def _read_spans(data: bytes, key: str) -> list[dict[str, Any]]:
    """A file's spans, each with its counts by name, whichever format it is in."""
    content = json.loads(gzip.decompress(data))  # gzip holds a checksum
    if content["format_version"] > CHECKPOINT_FORMAT:
        raise _Newer("a newer bingo-sweep wrote it")
    if content["key"] != key:
        raise ValueError("it belongs to another scenario")
    spans: list[dict[str, Any]] = content["spans"]
    for span in spans:
        if content["format_version"] == 1:
            in_order = zip(_FORMAT_1_COUNTS, span["counts"], strict=True)
            span["counts"] = {name: counts for name, counts in in_order if counts}
        if not isinstance(span["counts"], dict):
            raise ValueError("its counts have no names")
    return spans


def _as_saved(span: dict[str, Any], empty: Tally) -> Saved:
    """A stored span, with just the counts that `empty` has."""
    counts = dict(empty.counts)
    for name, zeros in _kept_counts(empty).items():
        counts[name] = np.array(span["counts"][name], np.int64)
        if counts[name].shape != zeros.shape:
            raise ValueError(f"its {name} has the wrong shape")
    return Saved(Span(int(span["start"]), Tally(counts)), span["landmark"])
