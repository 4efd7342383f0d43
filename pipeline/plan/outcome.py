"""What a run found: what `runner` makes and `results` labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ..engines.exact import Odds
from ..engines.tally import Tally
from ..engines.tasks import Errand, Figures
from ..engines.within import EarlyWin
from ..rules import Problem


@dataclass(frozen=True)
class Answer:
    """What the run found for one point."""

    status: Literal["done", "partial", "failed", "never", "skipped"]
    reason: str = ""
    tally: Tally | None = None
    odds: Odds | None = None
    early_wins: Mapping[int, EarlyWin] = field(default_factory=dict)  # by call
    earlier_games: int = 0  # of those in the tally, how many are of stream 1


@dataclass(frozen=True)
class Outcome:
    """An answer for each point of the plan, and what cut the run short, if anything did."""

    answers: tuple[Answer, ...] = field(repr=False)
    kernel: str  # that played the games: "numba", "numpy", "numba, numpy" or "none"
    error: Problem | None = None
    signal: int | None = None
    errands: Mapping[Errand, Figures | str] = field(default_factory=dict)  # or why one failed
