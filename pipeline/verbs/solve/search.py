"""Find where a figure first meets a target, from its readings at a few whole numbers.

Each round reads some values, and says which to read next. The search climbs a ladder of values
until it has passed the target, and then divides the gaps on which the answer depends.
"""

from dataclasses import dataclass, field
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from ...results.points import Floats

ENDS = ("lowest", "highest")  # of the range in which a simulated answer is likely to lie
SURELY = 2  # standard errors, within which two figures are not told apart
_EVERY_VALUE = 500  # for a figure that may turn, the ladder starts with so many values in a row


class Reading(NamedTuple):
    """A figure, with the least and the most that chance leaves likely. NaN if there is none."""

    value: float = nan
    stderr: float = nan
    low: float = nan
    high: float = nan


@dataclass
class Search:
    target: float
    first: int
    last: int
    may_turn: bool  # whether the figure may both rise and fall
    rounding: float = 0  # figures that differ by no more are the same
    at_once: int = 3  # the values to read in a gap: many, if they share their work
    growth: float = 4  # each round climbs at most so many times as far as the one before
    readings: dict[int, Reading] = field(default_factory=dict)

    def wanted(self) -> list[int]:
        """The values to read next. There are none once the answer is known."""
        tried = sorted(self.readings)
        values, shortfalls = self._shortfalls()
        crossings = [_crossing(each) for each in shortfalls]
        ends = {values[at] for pair in crossings for at in pair if at < len(values)}
        ends |= {*values[:1], *self._turns(values, shortfalls[0][: crossings[0][0] + 1])}
        rungs = []
        if not values or any(end == len(values) for _, end in crossings):
            if values and values[-1] < tried[-1]:  # there is no figure above, so find its last
                ends.add(tried[tried.index(values[-1]) + 1])
            else:
                top = tried[-1] if tried else self.first - 1
                reach = self.first + self.growth * max(top - self.first, self.at_once / 4, 2)
                rungs = [rung for rung in self._ladder(reach) if rung > top]
            # Out of reach. A figure in whole numbers may come as near with a smaller value.
            nearest = values[self._nearest(shortfalls[0])] if values and not rungs else None
            if nearest is not None and self.readings[nearest].value % 1 == 0:
                ends.add(nearest)
        gaps = [(tried[at - 1], end) for at, end in enumerate(tried) if at and end in ends]
        inside = {value for gap in gaps for value in _evenly(*gap, self.at_once + 2)}
        return sorted({*rungs, *inside, *self._guesses(values, shortfalls[0])} - {*tried})

    def start_again(self) -> list[int]:
        """Forget the readings, for better ones. Returns the values that they leave in doubt."""
        found, values = self.answer(), {self.first}
        for name in ("least", "most") if found else ():
            low, high = (found.get(f"{end}_{name}", found["last_tried"]) for end in ENDS)
            values |= {*_evenly(max(low - 1, self.first), min(high + 1, self.last), self.at_once)}
        self.readings = {at: each for at, each in self.readings.items() if at < self.first}
        return sorted({*values, *self._ladder(max(values) if self.may_turn else 0)})

    def answer(self) -> dict[str, float]:
        """The variables of the dataset, as far as they exist."""
        values, shortfalls = self._shortfalls()
        if not values:
            return {}
        found = {"nearest": values[self._nearest(shortfalls[0])]}
        for prefix, shortfall in zip(("", "lowest_", "highest_"), shortfalls, strict=True):
            reached, end = _crossing(shortfall)
            if reached < len(values):
                found[f"{prefix}least"] = values[reached]
                found[f"{prefix}most"] = values[max(end - 1, 0)]
        if "least" in found:
            del found["nearest"]
            again = (at for at, short in zip(values, shortfalls[1], strict=True) if short > 0)
            back = next((at for at in again if at > found["least"]), None)
            if back and found["least"] > values[0]:  # one that starts on the target had no side
                found["crosses_back"] = back
        answer: dict[str, float] = {**found, "last_tried": values[-1]}
        for name in {"least", "most", "nearest"} & found.keys():
            answer[f"at_{name}"], answer[f"stderr_at_{name}"], *_ = self.readings[found[name]]
        return answer

    def _ladder(self, reach: float) -> list[int]:
        """The rungs up to about `reach`. They are close together if the figure may turn."""
        rungs, ratio = [self.first], 1.05 if self.may_turn else 1 + min(12 / self.at_once, 1)
        while rungs[-1] < min(reach, self.last):
            climbed = rungs[-1] - self.first
            step = 1 if self.may_turn and climbed < _EVERY_VALUE else int(climbed * (ratio - 1))
            rungs.append(min(rungs[-1] + max(step, 1), self.last))
        return rungs

    def _shortfalls(self) -> tuple[list[int], Floats]:
        """The values that have a figure, and how far it still is from the target, as (3, value).

        The rows are the figure as it was read, at its most hopeful, and at its least. The side of
        the target on which it starts counts as short of it.
        """
        values = [value for value in sorted(self.readings) if not isnan(self.readings[value].value)]
        figure, _, low, high = np.reshape([self.readings[value] for value in values], (-1, 4)).T
        shortfalls = self.target - np.array([figure, high, low])
        shortfalls[abs(shortfalls) <= self.rounding] = 0
        starts_above = next((each < 0 for each in shortfalls[0] if each), False)
        return values, -shortfalls[[0, 2, 1]] if starts_above else shortfalls

    def _guesses(self, values: list[int], shortfall: Floats) -> range:
        """The values around the crossing, if the figure were straight on a scale of logarithms."""
        at, _ = _crossing(shortfall)
        if not 0 < at < len(values) or not shortfall[at]:
            return range(0)
        low, high = values[at - 1 : at + 1]
        guess = np.expm1(np.interp(0, -shortfall[at - 1 : at + 1], np.log1p([low, high])))
        each_side = self.at_once // 4
        return range(max(int(guess) - each_side, low), min(int(guess) + each_side + 2, high))

    def _nearest(self, shortfall: Floats) -> int:
        return int(np.argmax(shortfall <= shortfall.min() + self.rounding))

    def _turns(self, values: list[int], shortfall: Floats) -> set[int]:
        """The ends of the gaps in which the figure may have met the target, and turned back."""
        ends = set()
        for at in range(1, len(shortfall) - 1) if self.may_turn else ():
            here = shortfall[at] + SURELY * self.readings[values[at]].stderr
            if here + self.rounding < shortfall[at - 1] and here <= shortfall[at + 1]:
                ends |= {values[at], values[at + 1]}
        return ends


def _crossing(shortfall: Floats) -> tuple[int, int]:
    """The first place at which the target is reached, and the first from there that is not on it.

    Either is the length of the array if there is none.
    """
    reached = int(np.argmax([*(shortfall <= 0), True]))
    return reached, reached + int(np.argmax([*(shortfall[reached:] != 0), True]))


def _evenly(low: float, high: float, count: int) -> list[int]:
    """At most `count` whole numbers, from `low` to `high`."""
    return sorted(set(np.linspace(low, high, count).round().astype(int).tolist()))
