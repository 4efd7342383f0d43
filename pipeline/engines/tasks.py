"""The work that a worker can be asked to do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from time import perf_counter
from typing import Any

from ..rules import Game, Question, Scenario
from .exact import Odds, exact_odds
from .exact.binomial import Floats
from .simulation import KernelName, block_size, simulate, simulate_together
from .source import source_digest
from .tally import Tally
from .within import EarlyWin, early_wins

# Taken at import, so that it describes the code that is running even if the files change later.
DIGEST = source_digest()


@dataclass(frozen=True)
class Span:
    """The counts of consecutive games, from game number `start` on."""

    start: int
    tally: Tally

    @property
    def stop(self) -> int:
        return self.start + self.tally.games


@dataclass(frozen=True)
class Play:
    """Games `start` to `stop` of a scenario, each through all its stages."""

    scenario: Scenario
    seed: int
    start: int
    stop: int
    kernel: KernelName

    def empty_tally(self) -> Tally:
        return Tally.empty(self.scenario.game, self.scenario.question)

    def __call__(self) -> tuple[list[Span], float]:
        """The counts, and the seconds spent playing.

        A last, unfinished block is counted apart, since a larger budget will play it differently.
        """
        self._span(0, 0)  # so that compiling is not timed
        began = perf_counter()
        edges = {self.start, self.stop - self.stop % block_size(self.scenario), self.stop}
        spans = [self._span(start, stop) for start, stop in pairwise(sorted(edges))]
        return spans, perf_counter() - began

    def _span(self, start: int, stop: int) -> Span:
        return Span(start, simulate(self.scenario, self.seed, start, stop, self.kernel))

    def by_cards(self, spans: list[Span]) -> dict[int, list[Span]]:
        """What this task or its slices gave, in order, as the spans of each card count."""
        return {self.scenario.cards: spans}


@dataclass(frozen=True)
class PlayTogether(Play):
    """The same games of a nested scenario, counted also for each number of `fewer` cards.

    Its tallies are stacked, since a thousand small ones would be slow to send and to add.
    """

    fewer: Sequence[int]

    def _span(self, start: int, stop: int) -> Span:
        games = (self.seed, start, stop, self.kernel)
        return Span(start, simulate_together(self.scenario, self.fewer, *games))

    def by_cards(self, spans: list[Span]) -> dict[int, list[Span]]:
        joined = spans[:1]
        for span in spans[1:]:
            if span.start + block_size(self.scenario) > self.stop:  # the unfinished block
                joined.append(span)
            else:
                joined[0] = Span(self.start, joined[0].tally + span.tally)
        rows = [[Span(span.start, row) for row in span.tally.rows] for span in joined]
        cards = [*self.fewer, self.scenario.cards]
        return dict(zip(cards, map(list, zip(*rows, strict=True)), strict=True))


@dataclass(frozen=True)
class Solve:
    """The exact odds of a game's last stage, for each number of cards."""

    game: Game
    cards: Sequence[int]
    question: Question

    def __call__(self) -> list[Odds]:
        return exact_odds(self.game, self.cards, self.question)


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


@dataclass(frozen=True)
class Errand:
    """Other work, such as pricing a pay table: a function of the engines, and its arguments."""

    function: Callable[..., Figures]
    arguments: tuple[Any, ...]
    effort: float  # a guess at its seconds

    def __call__(self) -> Figures:
        return self.function(*self.arguments)


Task = Play | Solve | Force | Errand
