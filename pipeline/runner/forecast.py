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

    def seconds_left(self, threads: int, tasks_left: int) -> float:
        working = self.games.seconds_left + self.exact.seconds_left
        return working / max(threads, 1) + SECONDS_PER_SMALL_TASK * tasks_left

    def fraction_done(self, threads: int, tasks_left: int) -> float:
        """The share of the run's expected time that has gone."""
        working = self.games.seconds_spent + self.exact.seconds_spent
        spent = working / max(threads, 1) + SECONDS_PER_SMALL_TASK * self.tasks_done
        return spent / (spent + self.seconds_left(threads, tasks_left)) if spent else 0.0
