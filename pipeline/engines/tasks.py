"""The work that a worker can be asked to do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from time import perf_counter
from typing import Any, NamedTuple

from ..rules import Game, Question, Scenario
from .exact import Odds, exact_odds
from .exact.binomial import Floats
from .simulation import KernelName, simulate_together, usable_kernel
from .source import source_digest
from .stopping import stop_if_withdrawn, stopping_when
from .tally import Tally
from .within import EarlyWin, early_wins

# Taken at import, so that it describes the code that is running even if the files change later.
DIGEST = source_digest()


class Counted(NamedTuple):
    """What came of playing some games."""

    tally: Tally  # stacked, since a thousand small ones would be slow to send
    seconds: float  # spent playing, without any spent compiling
    kernel: str


@dataclass(frozen=True)
class Play:
    """Games `start` to `stop` of a scenario, counted also for each number of `fewer` cards."""

    scenario: Scenario
    seed: int
    start: int
    stop: int
    kernel: KernelName = "auto"
    fewer: tuple[int, ...] = ()

    @property
    def cards(self) -> tuple[int, ...]:
        return (*self.fewer, self.scenario.cards)

    def empty_tally(self) -> Tally:
        return Tally.empty(self.scenario.game, self.scenario.question)

    def __call__(self) -> Counted:
        kernel = usable_kernel(self.kernel)
        count = partial(simulate_together, self.scenario, self.fewer, self.seed)
        if kernel == "numba":
            count(0, 0, kernel)  # so that compiling is not timed
        began = perf_counter()
        return Counted(count(self.start, self.stop, kernel), perf_counter() - began, kernel)


@dataclass(frozen=True)
class Solve:
    """The exact odds of a game's last stage, for each number of cards."""

    game: Game
    cards: Sequence[int]
    question: Question

    def __call__(self) -> list[Odds]:
        return list(_solved(self.game, tuple(self.cards), self.question))


# A search for a price, a corrected night and a notebook all ask for the same games again.
_solved = lru_cache(maxsize=64)(exact_odds)


@dataclass(frozen=True)
class Force:
    """The chances of an early win that `within` asks for, from games that are made to have one."""

    scenario: Scenario
    seed: int
    budget: int
    plain_games: int

    def __call__(self) -> dict[int, EarlyWin]:
        return early_wins(self.scenario, self.seed, self.budget, self.plain_games)


Figures = Mapping[str, Floats]
UNFINISHED = "unfinished"  # a name among the figures of an errand that has only paused


@dataclass(frozen=True)
class Errand:
    """Other work, such as pricing a pay table: a function of the engines, and its arguments.

    A slow function may pause, so that its work can be kept. It is then called with that as well.
    """

    function: Callable[..., Figures]
    arguments: tuple[Any, ...]
    effort: float  # a guess at its seconds
    so_far: Figures | None = field(default=None, compare=False)

    def __call__(self) -> Figures:
        return self.function(*self.arguments, *filter(None, [self.so_far]))


Task = Play | Solve | Force | Errand
# What a task returned and the seconds that it took, or else the reason why it failed.
Reply = tuple[Any, float] | str


def run_task(task: Task, is_withdrawn: Callable[[], bool]) -> Reply:
    """A task that plays games gives up within a moment once `is_withdrawn` says so."""
    began = perf_counter()
    try:
        with stopping_when(is_withdrawn):
            stop_if_withdrawn()
            return task(), perf_counter() - began
    except Exception as error:
        return f"{type(error).__name__}: {error}"
