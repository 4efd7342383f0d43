"""One run, from its plan to its files: what the command line and the API have in common."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from math import inf
from pathlib import Path
from signal import Signals
from typing import TYPE_CHECKING

from ...config.read.resolve import Resolver
from ...errors import SweepError, SweepInterrupted
from ...plan.outcome import Outcome
from ...plan.plan import Plan
from ...rules import InputError
from ...runner.clusters.failures import ClusterError
from ...runner.monitor import Monitor, in_background, stopping_on_signals
from ...runner.progress import show_progress
from ...runner.run import check_can_run, run
from ...support.checkpoint_places import remember
from ...support.files import check_writable, remove_leftovers
from ...support.logs import RunLogger, recorded_log
from ..verb import Typed, Verb
from .saving import prepare_folder, save_run

if TYPE_CHECKING:
    from distributed import Client
    from xarray import Dataset

log = RunLogger(__name__)


def run_command(typed: Typed) -> None:
    verb = typed.verb

    def show(dataset: "Dataset") -> None:
        verb.report_of(dataset).show()

    run_and_save(verb, typed.read(), typed.command, always_write=True, show=show)


def run_and_save(
    verb: Verb,
    resolver: Resolver,
    command: str,
    *,
    client: "Client | None" = None,
    monitor: Monitor | None = None,
    always_write: bool = False,
    show: Callable[["Dataset"], None] = lambda _: None,
) -> "Dataset":
    """Do the verb's work and write its folder, which is outputs/<date>/<time> if `always_write`.

    Without a `monitor`, the progress is shown on stderr. `show` gets the dataset before any file
    is written, so that a full disk cannot lose it.
    """
    assert verb.prepare is not None
    plan, to_dataset, review, write_first, load_report, next_round = verb.prepare(resolver)
    settings, started = plan.settings, datetime.now()
    writes = always_write or settings.output is not None
    if write_first and not writes:
        raise InputError("what is to be printed needs a folder", "add output=FOLDER")
    check_can_run(plan, client)
    if writes:
        prepare_folder(settings.output, started, plan.inputs, settings.report)
    if settings.checkpoints is not None and (plan.simulates or plan.errands):
        check_writable("checkpoints", settings.checkpoints)
        remove_leftovers(settings.checkpoints)
    # A digest is slow for thousands of shapes, and is kept. Until now, Ctrl-C need not wait for it.
    for point in plan.points:
        hash(point.scenario)

    with recorded_log() as run_log, stopping_on_signals(monitor or Monitor()) as watched:
        log.debug(command)
        for warning in plan.warnings:
            log.warning(warning)
        # The kernels leave the GIL free, so the slow imports can be done while they play.
        importing = partial(_import_libraries, watched, load_report, writes and settings.report)
        on_busy = cache(lambda: in_background(importing, daemon=False))

        def go_on(outcome: Outcome) -> Plan | None:
            """From here on, `plan` is that of the latest round."""
            nonlocal plan
            with suppress(Exception):  # two threads should not import xarray at once
                watched.wait(on_busy(), inf)
            following = next_round(outcome) if next_round else None
            plan = following or plan
            return following

        with ExitStack() as while_running:
            if monitor is None:
                watched.on_progress = while_running.enter_context(show_progress())
            try:
                outcome = run(plan, client, watched, on_busy, go_on if next_round else None)
            except ClusterError as error:
                raise SweepError(error.cause, fix=error.fix) from None
        with suppress(Exception):  # a run that was stopped does not wait for matplotlib
            watched.wait(on_busy(), inf)

        plan = _as_it_ran(plan, on_callers_client=client is not None)
        dataset = to_dataset(plan, outcome, command)
        if client is not None:
            dataset.attrs["cluster"] = "the caller's Dask client"
        show(dataset)
        for warning in review(dataset):
            log.warning(warning)
        failure = _failure(plan, outcome, dataset)
        if outcome.signal:
            log.debug(f"stopped by {Signals(outcome.signal).name}")
        if failure or not outcome.signal:
            log.debug(str(failure or "finished"))
        if writes:
            folder = save_run(
                verb,
                settings.output,
                started,
                dataset,
                plan.inputs,
                run_log,
                watched,
                settings.report,
                _how_to_go_on(plan),
                None if failure or outcome.signal else write_first,
            )
            if settings.checkpoints and (plan.simulates or plan.errands):
                remember(folder, settings.checkpoints)

    if watched.signal:
        advice = _how_to_go_on(plan)
        if writes and not outcome.signal:
            advice = f"The results are whole; `python -m pipeline report {folder}` draws them."
        raise SweepInterrupted(f"stopped. {advice}", dataset, watched.signal)
    if failure:
        raise failure
    return dataset


def _import_libraries(monitor: Monitor, load_report: Callable[[], None], reports: bool) -> None:
    """If this fails, the step that needs the library meets the same error, and reports it."""
    from ...results.dataset import warm_up_xarray

    warm_up_xarray()
    if reports and not monitor.signal:
        load_report()


def _as_it_ran(plan: Plan, on_callers_client: bool) -> Plan:
    """The plan, with a config that repeats this run and claims nothing untrue of it."""
    config, inputs = dict(plan.config), dict(plan.inputs)
    if on_callers_client:
        config = {key: value for key, value in config.items() if key.split(".")[0] != "cluster"}
        inputs = {
            path: data for path, data in inputs.items() if Path(path).parent.name != "cluster"
        }
    return replace(plan, config=config, inputs=inputs)


def _failure(plan: Plan, outcome: Outcome, dataset: "Dataset") -> SweepError | None:
    if error := outcome.error:
        return SweepError(error.cause, dataset, f"{error.fix}. {_how_to_go_on(plan)}".lstrip(". "))
    if why := next((each for each in outcome.errands.values() if isinstance(each, str)), None):
        return SweepError(f"a part of the work failed: {why}", dataset)
    answers = zip(plan.points, outcome.answers, strict=True)
    failed = [(point, answer) for point, answer in answers if answer.status == "failed"]
    if not failed:
        return None
    point, answer = failed[0]
    example = f"{plan.describe(point)}: {answer.reason}"
    return SweepError(f"{len(failed)} of the points failed, such as {example}", dataset)


def _how_to_go_on(plan: Plan) -> str:
    if not (plan.simulates or plan.errands):
        return "Exact answers have no checkpoints, so another run starts afresh."
    if plan.settings.checkpoints is None:
        return "Checkpoints are off, so another run starts afresh; checkpoints=FOLDER keeps them."
    return "Run the same command again to go on from the checkpoints."
