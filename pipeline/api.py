"""The functions for Python users. Heavy libraries are imported when one is called."""

import os
import shlex
import signal
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import SweepInterrupted

if TYPE_CHECKING:
    from distributed import Client
    from xarray import Dataset


def sweep(
    *,
    client: "Client | None" = None,
    overrides: Sequence[str] = (),
    config: str | os.PathLike[str] | None = None,
    **keys: Any,
) -> "Dataset":
    """Run a sweep and return its labelled results.

    >>> sweep(cards=[1, 5, 10], pattern=["line", "x"], games=10**6)  # doctest: +SKIP

    Parameters
    ----------
    client
        A Dask client to run on, which is left open. Without one, `cluster` decides.
    overrides
        Anything else in command-line form, such as ``["calling.order=ONGIB"]``.
    config
        A config file, or the folder of a run, to start from.
    **keys
        The command line's keys, which ``python -m pipeline --help`` lists. Those that sweep take
        one value or many. A pattern, calling or variant may also be a mapping with the keys of its
        YAML file and a ``name``; a pattern also drawn text or a 2-D boolean array; and a deck an
        array, (card, row, column). No file is written unless `output` or `checkpoints` is set.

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
    folder, name = _folder_and_name(config)
    plan = make_plan(
        overrides, keys, config_dir=folder, config_name=name, defaults={"checkpoints": None}
    )
    start = [] if folder is None else ["--config-dir", str(folder), "--config-name", name]
    command = shlex.join(["python", "-m", "pipeline", *start, *plan.overrides])
    try:
        return run_and_save(plan, command, client=client)
    except SweepInterrupted as stopped:
        if stopped.signal == signal.SIGINT:
            raise
        # The work is saved; now let the signal do what it would have done.
        signal.raise_signal(stopped.signal)
        raise


def _folder_and_name(config: str | os.PathLike[str] | None) -> tuple[Path | None, str]:
    from .formats.values import user_path
    from .rules import InputError

    if config is None:
        return None, "config"
    path = user_path("config", config)
    file = path / "config.yaml" if os.path.isdir(path) else path
    if not os.path.isfile(file):
        raise InputError(f"config={path}: there is no file {file}; give a config or a run's folder")
    return file.parent, file.name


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
