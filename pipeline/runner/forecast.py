"""Estimate how much of a run is done and how long is left. Timings correct the first guesses."""

from dataclasses import dataclass

from .effort import SECONDS_PER_SMALL_TASK

_WEIGHT_OF_GUESS = 0.01  # the first guess counts as much as this many seconds of measured work


@dataclass
class Account:
    """The progress of one kind of work. Effort is the time that effort.py predicts, in seconds."""

    effort_left: float = 0.0
    effort_done: float = 0.0
    seconds_spent: float = 0.0

    def note(self, effort: float, seconds: float) -> None:
        self.effort_done += effort
        self.seconds_spent += seconds

    @property
    def slowness(self) -> float:
        """How many times longer the work has taken than was predicted."""
        return (self.seconds_spent + _WEIGHT_OF_GUESS) / (self.effort_done + _WEIGHT_OF_GUESS)

    @property
    def seconds_left(self) -> float:
        return max(self.effort_left, 0) * self.slowness


class Forecast:
    def __init__(self) -> None:
        self.games, self.exact = Account(), Account()
        self.tasks_done = 0
        self._fraction, self._working, self._tasks_done = 0.0, 0.0, 0  # as last worked out

    def seconds_left(self, threads: int, tasks_left: int) -> float:
        working = self.games.seconds_left + self.exact.seconds_left
        return working / max(threads, 1) + SECONDS_PER_SMALL_TASK * tasks_left

    def fraction_done(self, threads: int, tasks_left: int) -> float:
        """How far the run has come. It never falls, even if the forecast grows.

        The time spent since the last call earns its share of what was then still to do.
        """
        working = self.games.seconds_spent + self.exact.seconds_spent
        newly = (working - self._working) / max(threads, 1)
        newly += SECONDS_PER_SMALL_TASK * (self.tasks_done - self._tasks_done)
        if newly:
            share = newly / (newly + self.seconds_left(threads, tasks_left))
            self._fraction += (1 - self._fraction) * share
        self._working, self._tasks_done = working, self.tasks_done
        return self._fraction
