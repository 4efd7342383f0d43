"""Tune a set of cards, and try it against the untuned set on fresh games."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from ...engines.simulation import BLOCK, simulate
from ...engines.tally import Tally
from ...engines.tuning import tune
from ...rules import Deck, Scenario
from ...runner.monitor import Progress
from ...runner.progress import show_progress
from ...support.logs import RunLogger

log = RunLogger(__name__)

_USUAL_GAMES = 4 * 10**6
_USUAL_STEPS = 10**11  # of scoring: about ten seconds for each set
_CARD_GAMES_AT_A_TIME = 10**7


@dataclass(frozen=True)
class Trial:
    """How one stage of the game went, before tuning and after."""

    before: Tally
    after: Tally

    @property
    def p_tie(self) -> tuple[float, float]:
        return self.before.ties / self.before.games, self.after.ties / self.after.games

    @property
    def best_over_worst(self) -> tuple[float, float]:
        """The games that the best card won or shared, over the worst card's."""
        return _spread(self.before), _spread(self.after)

    @property
    def best_over_worst_by_luck(self) -> float:
        """About what equal cards would show in so many games, by Blom's expected extremes."""
        wins = self.after["card_wins"]
        deviations = NormalDist().inv_cdf((len(wins) - 0.375) / (len(wins) + 0.25))
        relative_error = np.sqrt(1 / wins.mean() - 1 / self.after.games)
        return float(np.exp(2 * deviations * relative_error))


def _spread(tally: Tally) -> float:
    wins = tally["card_wins"]
    return float(wins.max() / wins.min()) if wins.min() else np.inf


def tune_and_try(
    scenario: Scenario, start: Deck, seed: int, games: int | str
) -> tuple[Deck, list[Trial]]:
    """The tuned set, and a trial for each stage. `games` may be "auto"."""
    if isinstance(games, str):
        affordable = _USUAL_STEPS // (scenario.cards * scenario.game.scoring_steps)
        games = min(_USUAL_GAMES, int(float(f"{affordable:.0e}")))
    log.info(f"tuning {scenario.cards:,} cards")
    with _progress() as progress:
        tuned = tune(scenario, start, seed, progress)

    log.info(f"playing {games:,} fresh games with each set")
    sets = [Scenario(replace(scenario.game, deck=deck), len(deck)) for deck in (start, tuned)]
    tallies = [Tally.empty(each.game) for each in sets]
    step = BLOCK * (_CARD_GAMES_AT_A_TIME // (BLOCK * scenario.cards) + 1)
    with _progress() as progress:
        for first in range(0, games, step):
            stop = min(first + step, games)
            for index, each in enumerate(sets):  # tuning saw none of these games
                tallies[index] += simulate(each, seed, first, stop, "numba")
            progress(stop / games)
    before, after = (tally.stages for tally in tallies)
    return tuned, list(map(Trial, before, after))


@contextmanager
def _progress() -> Iterator[Callable[[float], None]]:
    """Takes the fraction done. The clock starts at the first, so that compiling is not counted."""
    first: list[float] = []

    def progress(fraction: float) -> None:
        if not first:
            first.extend((time.monotonic(), fraction))
        elif fraction < 1:
            pace = (time.monotonic() - first[0]) / (fraction - first[1])
            update(Progress(fraction, 0, pace * (1 - fraction)))

    with show_progress(on_stop="stops it, and writes nothing") as update:
        yield progress
