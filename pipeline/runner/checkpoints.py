"""Finished games, and the figures of slow errands, on disk and named by their content.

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
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..engines.simulation import STREAM_VERSION
from ..engines.tally import DISPENSABLE, Counts, Tally
from ..engines.tasks import DIGEST, UNFINISHED, Errand, Figures, Play
from ..rules import Game, Problem
from ..rules.identity import fields_that_are_set
from ..support.files import write_atomically
from .job import Saved, Span

log = logging.getLogger(__name__)
CHECKPOINT_FORMAT = 2  # every later release must still read each earlier one
_SUFFIX = ".json.gz"
_FORMAT_1_COUNTS = ("histogram", "winners_histogram", "winners", "won_by", "card_wins")
_DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, TypeError, OverflowError)


class CheckpointError(Problem):
    """Finished work cannot be kept, so it would be reckless to go on."""


class _Newer(Exception):
    pass


def checkpoint_key(play: Play, stream: tuple[str | int, ...] = (STREAM_VERSION,)) -> str:
    """A name for everything that decides the counts, apart from the budget."""
    scenario, game = play.scenario, play.scenario.game
    kinds = None
    if scenario.question.won_by:  # the kinds of shape are no part of the game's digest
        kinds = []
        for stage in game.stages:
            kinds += [stage.kinds, [kind for _, kind in stage.live_shapes]]
    content: list[object] = [game.digest, scenario.cards, play.seed, *stream, kinds]
    others = fields_that_are_set(scenario.question, but=["won_by"])
    others |= fields_that_are_set(scenario, but=["game", "cards", "question"])
    content += [{name: value} for name, value in others.items()]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


def _keys_of_stream_1(play: Play) -> Iterator[str]:
    """Each kernel had games of its own then, and other ones again if they were nested.

    Separate games can stand in for nested ones, but shared games cannot pass for separate.
    """
    game = play.scenario.game
    for each in (game, game.not_nested) if game.nested else (game,):
        earlier = replace(play, scenario=replace(play.scenario, game=each))
        yield from (checkpoint_key(earlier, (kernel, 1)) for kernel in ("numba", "numpy"))


def _errand_key(errand: Errand) -> str:
    """It also follows from the engines' code, so another release works the figures out afresh."""
    text = json.dumps([DIGEST, errand.function.__name__, errand.arguments], default=_as_json)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _as_json(value: Any) -> object:
    if isinstance(value, Game):
        return value.digest
    return [getattr(value, field.name) for field in fields(value)]


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._listed = self._list()
        # Two budgets of one scenario share a key, but each replaces only what it has grown from.
        self._to_replace: dict[Play | Errand, list[Path]] = {}

    def _list(self) -> dict[str, list[Path]]:
        by_key = defaultdict(list)
        for path in sorted(self.folder.glob(f"*-*{_SUFFIX}")):
            by_key[path.name.partition("-")[0]].append(path)
        return by_key

    def load(self, all_games: Play) -> list[Saved]:
        """The stored spans that have every count that these games need."""
        key, empty = checkpoint_key(all_games), all_games.empty_tally()
        saved, self._to_replace[all_games] = self._spans(key, empty)
        return saved

    def earlier_games(self, all_games: Play) -> Tally | None:
        """As many stored games of stream 1 as the budget has room for, none of them twice.

        Their files are only ever read, so the release that wrote them can still use them.
        """
        if not self._listed:
            return None
        total = empty = all_games.empty_tally()
        for key in _keys_of_stream_1(all_games):
            spans, position = (saved.span for saved in self._spans(key, empty)[0]), 0
            for span in sorted(spans, key=lambda span: (span.start, -span.stop)):
                if span.start >= position and total.games + span.tally.games <= all_games.stop:
                    total, position = total + span.tally, span.stop
        return None if total is empty else total

    def _spans(self, key: str, empty: Tally) -> tuple[list[Saved], list[Path]]:
        """The stored spans with every count that `empty` has, and the files with nothing more."""
        kept, saved = _kept_counts(empty).keys(), list[Saved]()
        needed = {name for name in kept if not name.endswith(DISPENSABLE)}

        def take(content: dict[str, Any]) -> bool:
            spans = _spans_by_name(content)
            saved.extend([_as_saved(s, empty) for s in spans if s["counts"].keys() >= needed])
            return all(span["counts"].keys() == kept for span in spans)

        return saved, self._read(key, take)

    def save(self, all_games: Play, saved: list[Saved]) -> None:
        """Store `saved`, which must have grown from what `load` gave for the same games."""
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
        self._write(all_games, checkpoint_key(all_games), {"spans": spans})

    def load_figures(self, errand: Errand) -> Figures | None:
        """If two runs have left theirs, those that are finished, or else either."""
        found: list[Figures] = []

        def take(content: dict[str, Any]) -> bool:
            stored = dict(content["figures"]).items()
            found.append({name: np.reshape(values, shape) for name, (values, shape) in stored})
            return True

        self._to_replace[errand] = self._read(_errand_key(errand), take)
        return min(found, key=lambda figures: UNFINISHED in figures, default=None)

    def save_figures(self, errand: Errand, figures: Figures) -> None:
        stored = {name: [np.ravel(each).tolist(), np.shape(each)] for name, each in figures.items()}
        self._write(errand, _errand_key(errand), {"figures": stored})

    def _read(self, key: str, take: Callable[[dict[str, Any]], bool]) -> list[Path]:
        """Give `take` each file's content. Returns the damaged files, and those it took whole."""
        tried: set[Path] = set()
        to_replace: list[Path] = []
        while unread := [path for path in self._listed.get(key, ()) if path not in tried]:
            path = unread[0]
            tried.add(path)
            try:
                content = json.loads(gzip.decompress(path.read_bytes()))  # gzip holds a checksum
                if content["format_version"] > CHECKPOINT_FORMAT:
                    raise _Newer("a newer bingo-sweep wrote it")
                if content["key"] != key:
                    raise ValueError("it belongs to another scenario")
                if take(content):
                    to_replace.append(path)
            except FileNotFoundError:  # another run has just replaced it
                self._listed = self._list()
            except _DAMAGE as why:
                log.warning("checkpoint %s is damaged (%s); playing its games again", path, why)
                to_replace.append(path)
            except (OSError, _Newer) as why:  # it may be sound, so it must not be replaced
                log.warning("checkpoint %s cannot be read (%s); leaving it alone", path, why)
        return to_replace

    def _write(self, task: Play | Errand, key: str, content: dict[str, Any]) -> None:
        """Write a new file in place of those that were loaded for the task."""
        text = json.dumps({"format_version": CHECKPOINT_FORMAT, "key": key, **content})
        path = self.folder / f"{key}-{secrets.token_hex(6)}{_SUFFIX}"
        try:
            write_atomically({path: gzip.compress(text.encode(), compresslevel=1)})
        except OSError as error:
            raise CheckpointError(
                f"cannot write a checkpoint to {self.folder} ({error.strerror})",
                "make room, or choose another place with checkpoints=FOLDER",
            ) from None
        for replaced in self._to_replace[task]:
            with suppress(OSError):  # another run removed it first, or it is another user's
                replaced.unlink()
        self._to_replace[task] = [path]


def _kept_counts(tally: Tally) -> dict[str, Counts]:
    return {name: counts for name, counts in tally.counts.items() if len(counts)}


def _spans_by_name(content: dict[str, Any]) -> list[dict[str, Any]]:
    """A file's spans, each with its counts by name, whichever format it is in."""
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
        counts[name] = np.array(span["counts"].get(name, zeros), np.int64)
        if counts[name].shape != zeros.shape:
            raise ValueError(f"its {name} has the wrong shape")
    return Saved(Span(int(span["start"]), Tally(counts)), span["landmark"])
