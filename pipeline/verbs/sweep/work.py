"""Plan a sweep, and label what it found."""

from importlib import import_module
from typing import TYPE_CHECKING

from ...config import explain
from ...config.assemble import plan_sweep
from ...config.read.resolve import Resolver
from ...plan.outcome import Outcome
from ...plan.plan import Plan
from ...support.terminal import say
from ..common.running import run_command
from ..verb import Prepared, Typed
from .gallery import gallery

if TYPE_CHECKING:
    from xarray import Dataset


def command(typed: Typed) -> None:
    """Some flags ask for a text in place of the run."""
    flags = typed.arguments
    if flags.info and "=" in flags.info:  # its value is optional, so it swallowed an override
        say(explain.info("all", typed.read(flags.info)))
    elif flags.info:
        say(explain.info(flags.info, typed.read()))
    elif flags.cfg or flags.package:
        say(explain.config(flags.cfg, flags.package, typed.read()))
    elif flags.show_patterns:
        say(gallery(plan_sweep(typed.read("pattern=glob(*)"))))
    elif flags.dry_run:
        from ...runner.preview import preview  # which imports Dask

        say(preview(plan_sweep(typed.read())))
    else:
        run_command(typed)


def prepare(resolver: Resolver) -> Prepared:
    return Prepared(plan_sweep(resolver), _dataset, review=_review, load_report=_load_plots)


def _dataset(plan: Plan, outcome: Outcome, command: str) -> "Dataset":
    from ...results.dataset import build_dataset
    from ...results.labels import with_every_label
    from ...results.minutes import with_minutes

    return with_every_label(with_minutes(build_dataset(plan, outcome, command)), plan.keys)


def _review(dataset: "Dataset") -> list[str]:
    from ...results.agreement import disagreements

    return disagreements(dataset)


def _load_plots() -> None:
    import_module("...views.report_plots", __package__)
