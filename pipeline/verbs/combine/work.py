"""Several runs made into one: what the `combine` command and `combine()` have in common."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...config.points.records import recover_records
from ...engines.simulation import STREAM_VERSION
from ...formats.values import blaming, user_path
from ...results.agreement import disagreements
from ...results.dataset import run_attrs
from ...results.labels import with_every_label
from ...results.minutes import with_minutes
from ...results.netcdf import as_results, load_results, results_file
from ...rules import InputError
from ...runner.monitor import Monitor, stopping_on_signals
from ...support.logs import RunLogger, recorded_log
from ...support.terminal import counted
from ..common.saving import prepare_folder, save_run
from ..sweep import VERB as SWEEP
from ..verb import Typed
from .dataset import Merged, build_combined, coordinate_order, merge_points
from .meanings import check_definitions, fill_in_labels, shared_records
from .repeating import repeating_config, stored_inputs
from .source_run import SourceRun

if TYPE_CHECKING:
    from xarray import Dataset

log = RunLogger(__name__)


def command(typed: Typed) -> None:
    given = typed.arguments
    dataset = combine_and_save(
        given.runs, given.pool_seeds, given.note, given.output, typed.command
    )
    SWEEP.report_of(dataset).show()


def combine_runs(
    runs: Iterable[Any], pool_seeds: bool, note: str | None, command: str
) -> "Dataset":
    return _combine(_load(runs), pool_seeds, note, command)


def combine_and_save(
    runs: Sequence[Path], pool_seeds: bool, note: str | None, output: Path | None, command: str
) -> "Dataset":
    """Write a whole run folder: `output`, or else a new one under outputs/."""
    started = datetime.now()
    with recorded_log() as run_log:
        log.debug(command)
        parts = _load(runs)
        for part in parts:
            if output and part.folder and os.path.realpath(output) == os.path.realpath(part.folder):
                raise InputError(
                    f"--output {output} would replace one of the runs", "choose another"
                )
        inputs = stored_inputs(parts)
        prepare_folder(output, started, inputs, with_report=True)
        dataset = _combine(parts, pool_seeds, note, command)
        with stopping_on_signals(Monitor()) as monitor:
            save_run(SWEEP, output, started, dataset, inputs, run_log, monitor)
    return dataset


def _load(runs: Iterable[Any]) -> list[SourceRun]:
    parts = []
    for number, run in enumerate(runs, 1):
        if isinstance(run, str | os.PathLike):
            file = results_file(user_path("run", run))
            part = SourceRun(str(run), file.parent, load_results(file))
        else:
            part = SourceRun(f"run {number}", None, as_results(run, f"run {number}"))
        part.records = part.records or recover_records(part.config, part.folder)
        if part.points:
            parts.append(part)
    if not parts:
        raise InputError("there are no points to combine", "give one run or more")
    return parts


def _combine(parts: list[SourceRun], pool_seeds: bool, note: str | None, command: str) -> "Dataset":
    if pool_seeds:
        _check_can_be_pooled(parts)
    records = shared_records(parts)
    names = coordinate_order(parts)
    for part in parts:
        with blaming(part.name):
            fill_in_labels(part, names)
    check_definitions(parts, names)
    points = merge_points(parts, pool_seeds)
    log.info(f"{counted(len(points), 'point')} from {counted(len(parts), 'run')}")

    players = {each.part for point in points for each in point.played if each.games}
    named = (str(part.dataset.attrs.get("kernel", "none")).split(", ") for part in players)
    kernels = sorted({kernel for names in named for kernel in names} - {"none"})
    config = repeating_config(parts, points, records, note)
    attrs = run_attrs(config, records, ", ".join(kernels) or "none", command)
    attrs["stream_version"] = _streams(points)
    used = Counter(source.part for point in points for source in {*point.played, point.solved})
    facts = ("title", "created", "command", "kernel", "versions")
    attrs["parts"] = json.dumps(
        [
            {"source": part.name, "points": len(part.points), "points_used": used[part]}
            | {"stream_versions": part.streams}
            | {name: part.dataset.attrs[name] for name in facts if name in part.dataset.attrs}
            for part in parts
        ]
    )
    attrs["history"] = "\n".join(
        [*sorted({part.dataset.attrs["history"] for part in parts}), attrs["history"]]
    )
    if pool_seeds:
        seeds = {source.labels["seed"] for point in points for source in point.played}
        attrs["pooled_seeds"] = json.dumps(sorted(seeds))
    dataset = with_every_label(with_minutes(build_combined(parts, points, attrs)), SWEEP.table())
    for warning in disagreements(dataset):
        log.warning(warning)
    return dataset


def _streams(points: Sequence[Merged]) -> int | list[int]:
    """The stream of the games that were kept, or a list if they come from several."""
    runs = {source.part for point in points for source in point.played if source.games}
    others = {source.part for point in points for source in point.sources}
    runs |= {run for run in others if np.any(run.dataset.get("within_games", 0))}
    streams = sorted({stream for run in runs for stream in run.streams}) or [STREAM_VERSION]
    return streams if len(streams) > 1 else streams[0]


def _check_can_be_pooled(parts: Sequence[SourceRun]) -> None:
    """In the streams that we know, two seeds never share a game. A later one makes no promise."""
    newest = max(parts, key=lambda part: max(part.streams))
    streams = {stream for part in parts for stream in part.streams}
    if len(streams) > 1 and max(streams) > STREAM_VERSION:
        raise InputError(
            f"{newest.name} has stream_version {max(streams)}, from a newer bingo-sweep, so its "
            "games might be those of another seed of an earlier stream",
            "upgrade, or do not pool the seeds",
        )
