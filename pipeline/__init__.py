"""How long a bingo game lasts and who wins: exact odds beside simulated ones."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .api import (
    check,
    combine,
    compare,
    deal,
    exact_fraction,
    night,
    pay,
    sample,
    solve,
    sweep,
    to_frame,
)
from .errors import SweepError, SweepInterrupted
from .runner.monitor import Monitor
from .version import __version__ as __version__

if TYPE_CHECKING:
    from . import plot
    from .rules import InputError

__all__ = [
    "InputError",
    "Monitor",
    "SweepError",
    "SweepInterrupted",
    "check",
    "combine",
    "compare",
    "deal",
    "exact_fraction",
    "night",
    "pay",
    "plot",
    "sample",
    "solve",
    "sweep",
    "to_frame",
]


def __getattr__(name: str) -> Any:
    """Import NumPy and matplotlib only on demand, so that the command line starts at once."""
    if name == "plot":
        return import_module(".plot", __name__)
    if name == "InputError":
        return import_module(".rules", __name__).InputError
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
