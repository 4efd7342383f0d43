"""One run, from its plan to its files: what the command line and `sweep()` have in common."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import SweepError, SweepInterrupted
from .outcome import Outcome
from .plan import Plan
from .results.agreement import disagreements
from .results.dataset import build_dataset
from .results.folder import (
    OUTPUTS,
    check_folder,
    new_folder,
    point_latest_at,
    replace_report,
    write_results,
)
from .runner.clusters.workers import ClusterError
from .runner.run import run
from .runner.stop import Stop, Stopped, in_background
from .support.files import check_writable, write_atomically
from .support.logs import recorded_log

if TYPE_CHECKING:
    from distributed import Client
    from xarray import Dataset

log = logging.getLogger(__name__)


def run_and_save(
    plan: Plan,
    command: str,
    *,
    client: "Client | None" = None,
    always_write: bool = False,
    show: Callable[["Dataset"], None] = lambda _: None,
) -> "Dataset":
    """Run the plan and write its folder, which is outputs/<date>/<time> if `always_write`.

    `show` gets the dataset before any file is written, so that a full disk cannot lose it.
    """
    settings, started = plan.settings, datetime.now()
    writes = always_write or settings.output is not None
    if writes:
        check_folder(settings.output or OUTPUTS / f"{started:%Y-%m-%d}")
    if settings.checkpoints is not None and plan.simulates:
        check_writable("checkpoints", settings.checkpoints)

    with recorded_log() as recorded, Stop() as stop:
        log.debug("%s", command)
        for warning in plan.warnings:
            log.warning("%s", warning)
        try:
            outcome = run(plan, client, stop)
        except ClusterError as error:
            raise SweepError(str(error)) from None
        config = {**plan.config, "kernel": outcome.kernel if plan.simulates else settings.kernel}
        dataset = build_dataset(plan, outcome, config, command)
        show(dataset)
        for warning in disagreements(plan, outcome):
            log.warning("%s", warning)
        problem = _problem(plan, outcome)
        log.debug("%s", problem or "finished")

        if writes:
            folder = settings.output
            try:
                folder = folder or new_folder(started)
                write_results(folder, dataset, config, plan.inputs)
                if settings.output is None:
                    point_latest_at(folder)
                log.info("results: %s", folder / "results.nc")
                _report(folder, dataset, settings.report, stop)
                write_atomically({folder / "run.log": recorded.getvalue().encode()})
            except OSError as error:
                raise SweepError(
                    f"cannot write to {folder or OUTPUTS} ({error.strerror}); earlier files there "
                    f"are whole. Make room or choose another output. {_how_to_go_on(plan)}",
                    dataset,
                ) from None

    if stop.signal:
        advice = _how_to_go_on(plan)
        if writes and not outcome.signal:
            advice = f"The results are whole; `python -m pipeline.report {folder}` draws them."
        raise SweepInterrupted(f"stopped. {advice}", dataset, stop.signal)
    if problem:
        raise SweepError(problem, dataset)
    return dataset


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


def _report(folder: Path, dataset: "Dataset", wanted: bool, stop: Stop) -> None:
    """The results are safe by now, so nothing that goes wrong here fails the run."""

    def draw() -> dict[str, bytes]:
        from .views.report_page import report_files  # matplotlib is slow to import

        return report_files(dataset)

    files: dict[str, bytes] = {}
    try:
        if wanted and not stop.signal:
            with suppress(Stopped):
                files = stop.wait(in_background(draw), float("inf"))
        replace_report(folder, files)
    except Exception as error:
        log.warning("no report (%s: %s); the results are whole", type(error).__name__, error)
        log.debug("the report failed", exc_info=True)
    else:
        if files:
            log.info("report:  %s", folder / "report.html")
