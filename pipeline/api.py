"""The functions for Python users. Heavy libraries are imported when one is called."""

import shlex
import signal
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from .errors import SweepInterrupted

if TYPE_CHECKING:
    from distributed import Client
    from xarray import Dataset


def sweep(
    *, client: "Client | None" = None, overrides: Sequence[str] = (), **keys: Any
) -> "Dataset":
    """Run a sweep and return its labelled results.

    >>> sweep(cards=[1, 5, 10], pattern=["line", "x"], games=10**6)  # doctest: +SKIP

    Parameters
    ----------
    client
        A Dask client to run on, which is left open. Without one, `cluster` decides.
    overrides
        Anything else in command-line form, such as ``["calling.order=ONGIB"]``.
    **keys
        The command line's keys: cards, free_space, pattern, calling, variant, deck, games and seed
        take one value or many; exact, precision, within, won_by, kernel, cluster, output,
        checkpoints, report and sweep are settings. No file is written unless `output` or
        `checkpoints` is given.

    Raises
    ------
    InputError
        For bad input, before any work starts.
    SweepError
        If a point, the cluster or the disk failed. Its `dataset` holds the results so far.
    SweepInterrupted
        On Ctrl-C, likewise with a `dataset`.
    """
    from .config.planner import make_plan
    from .session import run_and_save

    overrides = [overrides] if isinstance(overrides, str) else list(overrides)
    plan = make_plan(overrides, {"checkpoints": None} | keys)
    try:
        return run_and_save(
            plan, shlex.join(["python", "-m", "pipeline", *plan.overrides]), client=client
        )
    except SweepInterrupted as stopped:
        if stopped.signal == signal.SIGINT:
            raise
        # The work is saved; now let the signal do what it would have done.
        signal.raise_signal(stopped.signal)
        raise


def exact_fraction(
    pattern: str = "line", free_space: bool | None = None, variant: str = "us75"
) -> Fraction:
    """The mean number of calls for one card under random calling, as a fraction.

    >>> exact_fraction(pattern="line", free_space=True)
    Fraction(8491934, 205275)
    """
    from .config.planner import make_plan
    from .engines.exact import one_card_mean
    from .rules import InputError

    plan = make_plan(keys={"pattern": pattern, "free_space": free_space, "variant": variant})
    point, *others = plan.points
    if others or point.scenario is None:
        raise InputError("exact_fraction takes one value for each argument; sweep() takes many")
    return one_card_mean(point.scenario.game)
