"""One run, from its plan to its files: what the command line and `sweep()` have in common."""

import json
import threading
import traceback
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from io import StringIO
from pathlib import Path
from signal import Signals
from typing import TYPE_CHECKING

from ..errors import SweepError, SweepInterrupted
from ..late_imports import LateImports
from ..plan.outcome import Outcome
from ..plan.plan import Plan
from ..results.agreement import disagreements
from ..results.folder import (
    OUTPUTS,
    check_folder,
    clear_leftovers,
    new_folder,
    point_latest_at,
    replace_report,
    results_stamp,
    write_results,
)
from ..runner.clusters.failures import ClusterError
from ..runner.monitor import Monitor, Stopped, in_background
from ..runner.run import check_can_run, run
from ..support.files import check_writable, remove_leftovers, write_atomically
from ..support.logs import RunLogger, recorded_log

if TYPE_CHECKING:
    from distributed import Client
    from xarray import Dataset

log = RunLogger(__name__)
_drawing = threading.Lock()  # matplotlib's settings and fonts are shared by all threads


def run_and_save(
    plan: Plan,
    command: str,
    *,
    client: "Client | None" = None,
    always_write: bool = False,
    owns_process: bool = False,
    show: Callable[["Dataset"], None] = lambda _: None,
) -> "Dataset":
    """Run the plan and write its folder, which is outputs/<date>/<time> if `always_write`.

    `show` gets the dataset before any file is written, so that a full disk cannot lose it.
    `owns_process` says that nothing else will run in this interpreter.
    """
    settings, started = plan.settings, datetime.now()
    writes = always_write or settings.output is not None
    check_can_run(plan, client)
    _prepare_folders(plan, started, writes)
    _warm_up(plan)

    with recorded_log() as run_log, Monitor() as monitor:
        libraries = LateImports(monitor, writes and settings.report, owns_process)
        log.debug(command)
        for warning in plan.warnings:
            log.warning(warning)
        try:
            outcome = run(plan, client, monitor, on_busy=libraries.start)
        except ClusterError as error:
            raise SweepError(str(error)) from None
        libraries.wait()
        from ..results.dataset import build_dataset

        plan = _as_it_ran(plan, outcome, on_callers_client=client is not None)
        dataset = build_dataset(plan, outcome, plan.config, command)
        if client is not None:
            dataset.attrs["cluster"] = "the caller's Dask client"
        show(dataset)
        for warning in disagreements(plan, outcome):
            log.warning(warning)
        problem = _problem(plan, outcome)
        if outcome.signal:
            log.debug(f"stopped by {Signals(outcome.signal).name}")
        if problem or not outcome.signal:
            log.debug(problem or "finished")

        if writes:
            folder = settings.output
            try:
                folder = folder or new_folder(started)
                save_run(
                    folder,
                    dataset,
                    plan.inputs,
                    run_log,
                    monitor,
                    is_latest=settings.output is None,
                    with_report=settings.report,
                )
            except OSError as error:
                raise SweepError(
                    f"cannot write to {folder or OUTPUTS} ({error.strerror}); earlier files there "
                    f"are whole. Make room or choose another output. {_how_to_go_on(plan)}",
                    dataset,
                ) from None

    if monitor.signal:
        advice = _how_to_go_on(plan)
        if writes and not outcome.signal:
            advice = f"The results are whole; `python -m pipeline report {folder}` draws them."
        raise SweepInterrupted(f"stopped. {advice}", dataset, monitor.signal)
    if problem:
        raise SweepError(problem, dataset)
    return dataset


def _prepare_folders(plan: Plan, started: datetime, writes: bool) -> None:
    """Refuse those that cannot be written, and then clear what a killed run left in them."""
    output = plan.settings.output
    checkpoints = plan.settings.checkpoints if plan.simulates else None
    if writes:
        check_folder(output or OUTPUTS / f"{started:%Y-%m-%d}")
    if checkpoints is not None:
        check_writable("checkpoints", checkpoints)
        remove_leftovers(checkpoints)
    if output is not None:
        clear_leftovers(output)


def _warm_up(plan: Plan) -> None:
    """Take a slow first step now, while a Ctrl-C has nothing to save and so need not wait."""
    for point in plan.points:
        hash(point.scenario)  # a game keeps its digest, which is slow for thousands of shapes


def _as_it_ran(plan: Plan, outcome: Outcome, on_callers_client: bool) -> Plan:
    """The plan, with a config that repeats this run and claims nothing untrue of it."""
    config, inputs = dict(plan.config), dict(plan.inputs)
    config["kernel"] = outcome.kernel if plan.simulates else plan.settings.kernel
    if on_callers_client:
        config = {key: value for key, value in config.items() if key.split(".")[0] != "cluster"}
        inputs = {
            path: data for path, data in inputs.items() if Path(path).parent.name != "cluster"
        }
    return replace(plan, config=config, inputs=inputs)


def save_run(
    folder: Path,
    dataset: "Dataset",
    inputs: Mapping[str, bytes],
    run_log: StringIO,
    monitor: Monitor,
    *,
    is_latest: bool,
    with_report: bool = True,
) -> None:
    config = json.loads(dataset.attrs["config"])
    stamp = write_results(folder, dataset, config, inputs, run_log.getvalue())
    if is_latest:
        try:
            point_latest_at(folder)
        except OSError as error:
            log.warning(
                f"{OUTPUTS / 'latest'} could not be updated ({error.strerror}), "
                "so it does not lead to this run"
            )
    log.info(f"results: {folder / 'results.nc'}")

    report = _draw_report(dataset, monitor) if with_report and not monitor.signal else {}
    if results_stamp(folder) != stamp:
        log.warning(f"another run has since replaced these results in {folder}")
        return
    if report:
        try:
            replace_report(folder, report)
            log.info(f"report:  {folder / 'report.html'}")
        except OSError as error:
            _warn_of_no_report(error)
    write_atomically({folder / "run.log": run_log.getvalue().encode()})


def _problem(plan: Plan, outcome: Outcome) -> str:
    if outcome.error:
        return f"{outcome.error}. {_how_to_go_on(plan)}"
    answers = zip(plan.points, outcome.answers, strict=True)
    failed = [(point, answer) for point, answer in answers if answer.status == "failed"]
    if not failed:
        return ""
    point, answer = failed[0]
    return f"{len(failed)} of the points failed, such as {plan.describe(point)}: {answer.reason}"


def _how_to_go_on(plan: Plan) -> str:
    if not plan.simulates:
        return "Exact answers have no checkpoints, so another run starts afresh."
    if plan.settings.checkpoints is None:
        return "Checkpoints are off, so another run starts afresh; checkpoints=FOLDER keeps them."
    return "Run the same command again to go on from the checkpoints."


def _draw_report(dataset: "Dataset", monitor: Monitor) -> dict[str, bytes]:
    """The report's files, or none. The results are safe by now, so nothing here fails the run."""

    def draw() -> dict[str, bytes]:
        with _drawing:
            from ..views.report_page import report_files  # matplotlib is slow to import

            return report_files(dataset)

    try:
        return monitor.wait(in_background(draw, daemon=False), float("inf"))
    except Stopped:
        log.debug("stopped before the report")
    except Exception as error:
        _warn_of_no_report(error)
    return {}


def _warn_of_no_report(error: Exception) -> None:
    log.warning(f"no report ({type(error).__name__}: {error}); the results are whole")
    for line in "".join(traceback.format_exception(error)).splitlines():
        log.debug(line)
