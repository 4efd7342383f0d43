"""The runs under a folder, for `python -m pipeline runs`."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...formats.values import spell
from ...plan.keys import DEFAULTS, KeyTable
from ...results.labels import without_unset_labels
from ...results.netcdf import load_results
from ...results.points import point_keys, secret_keys, verb_of
from ...results.skeleton import NOT_SWEPT
from ...rules import InputError
from ...support.terminal import counted, printable, say
from ...views.table import Table, render
from ..verb import Typed, Verb

if TYPE_CHECKING:
    from xarray import Dataset

_MOST_LABELS = 4


class Run(NamedTuple):
    when: datetime
    swept: str
    ended: str
    note: str
    folder: Path


def command(typed: Typed) -> None:
    say(list_runs(typed.arguments.folder, typed.verbs))


def list_runs(folder: Path, verbs: Mapping[str, Verb]) -> str:
    """A table of the runs in a folder and below it, newest first."""
    if not os.path.isdir(folder):
        raise InputError(f"{folder} is not a folder", "give the one that holds your runs")
    runs = [_describe(each, verbs) for each in _run_folders(folder)]
    runs.sort(key=lambda run: (run.when, run.folder), reverse=True)
    title = printable(f"{counted(len(runs), 'run')} in {folder}")
    if not runs:
        return title
    columns = {
        "when": [f"{run.when.astimezone():%Y-%m-%d %H:%M}" for run in runs],
        "swept": [printable(run.swept) for run in runs],
        "ended": [printable(run.ended) for run in runs],
        "note": [printable(run.note) for run in runs],
        "folder": [printable(str(run.folder)) for run in runs],
    }
    return render(Table(title, columns, frozenset(columns), []))


def _run_folders(top: Path) -> Iterator[Path]:
    """Links, such as outputs/latest, are not followed."""
    for folder, subfolders, files in os.walk(top):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        if "results.nc" in files or len({"run.log", "summary.csv", "config.yaml"} & {*files}) > 1:
            yield Path(folder)


def _describe(folder: Path, verbs: Mapping[str, Verb]) -> Run:
    file = folder / "results.nc"
    try:
        dataset = load_results(file)
        when = datetime.fromisoformat(dataset.attrs["created"])
        note = json.loads(dataset.attrs["config"]).get("note") or ""
        return Run(
            when, _swept(dataset, verbs[verb_of(dataset)].table()), _ended(dataset), note, folder
        )
    except (InputError, KeyError, ValueError):
        why = "cannot be read" if os.path.lexists(file) else "is missing"
        changed = datetime.fromtimestamp(folder.stat().st_mtime, UTC)
        return Run(changed, "", f"damaged: results.nc {why}", "", folder)


def _swept(dataset: "Dataset", table: KeyTable) -> str:
    """The keys that were swept or set to something unusual, as on the command line."""
    words = [dataset.attrs["verb"]] if "verb" in dataset.attrs else []
    for name in point_keys(without_unset_labels(dataset)):
        key = table.by_coordinate.get(name)
        labels = list(dict.fromkeys(dataset[name].values.ravel().tolist()))
        is_usual = key and key.name in DEFAULTS and key.default in (None, *labels)
        is_usual = len(labels) == 1 and is_usual and name not in ("cards", "pattern")
        if key is None or is_usual or name in secret_keys(dataset):
            continue
        spelled = [spell(label) for label in labels]
        if len(labels) > _MOST_LABELS:
            spelled = [*spelled[:2], "...", f"{spelled[-1]} ({len(labels):,})"]
        words.append(f"{key.name}={','.join(spelled)}")
    return " ".join(words)


def _ended(dataset: "Dataset") -> str:
    statuses = Counter(dataset["status"].values[dataset["reason"].values != NOT_SWEPT].tolist())
    points = counted(statuses.total(), "point")
    if statuses["failed"]:
        return f"failed: {statuses['failed']:,} of {points}"
    if statuses["partial"]:
        return f"stopped: {statuses['partial']:,} of {points} unfinished"
    return f"{'combined' if 'parts' in dataset.attrs else 'done'}: {points}"
