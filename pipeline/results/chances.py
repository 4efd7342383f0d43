"""A chance in words. A simulated one gets only the digits that its games have earned."""

from math import exp, floor, isnan, log10
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Z95 = 1.959964
_FEW_HITS = 100  # with fewer, a share of the games is given as their count


class Chance(NamedTuple):
    value: float
    stderr: float = 0.0  # 0 if it is exact
    games: int = 0  # if it is the plain share of so many

    @property
    def is_rough(self) -> bool:
        """Whether it rests on so few games, won or lost, that it is best given as their count."""
        if self.stderr and not self.value:
            return True
        fewer = min(self.value, 1 - self.value) * self.games
        return bool(
            self.stderr and self.games and (fewer < 0.5 or self.value * self.games < _FEW_HITS)
        )

    def as_percent(self, places: int = 2) -> str:
        if not self.stderr:
            return percent(self.value, places)
        if self.value < 1e-8:
            return percent(self.value)
        earned = max(earned_places(100 * self.stderr), -floor(log10(100 * self.value)))
        places = min(earned, max(places, -1 - floor(log10(self.value))))
        if round(100 * self.value, places) >= 100:
            return percent(min(self.value, 1 - 1e-9), max(places, 0))
        return f"{round(100 * self.value, places):.{max(places, 0)}f}%"

    def as_share(self, places: int = 2) -> str:
        """A percentage for a sentence, which says so if it is only about that."""
        text = self.as_percent(places)
        if not self.stderr:
            return text
        return "nearly 100%" if text.startswith(">") else f"about {text}"

    def as_odds(self) -> str:
        games = 1 / self.value
        if self.stderr:
            games = round(games, max(earned_places(games**2 * self.stderr), -floor(log10(games))))
        return one_in(1 / games)

    def as_count(self) -> str:
        return f"{round(self.value * self.games):,} of {self.games:,}"

    def interval(self) -> str:
        """Where the true chance lies 19 times in 20."""
        if self.value in (0, 1):  # three games is the most that could easily have been missed
            missed = min(3 / self.games, 1)
            if not self.value:
                return f"under {_roughly(missed)}"
            if missed == 1:
                return "too few games to tell"
            return f"over {1 - missed:.{max(first_place(100 * missed), 0)}%}"
        if self.games:
            low, high = share_interval(self.value, self.games)
        else:  # as from forced games, whose error is in proportion to the chance
            factor = exp(min(Z95 * self.stderr / self.value, 10))
            low, high = self.value / factor, min(self.value * factor, 1)
        digits = max(1 + first_place((high - low) / high), 2)
        return f"{_roughly(low, digits)} to {_roughly(high, digits)}"

    def in_words(self, places: int = 2) -> str:
        """A percentage, or "1 in N" when small; and if it is simulated, how well it is known."""
        if isnan(self.value):
            return ""
        if self.is_rough and not self.games:  # no forced game had it; its error is one game's worth
            return f"under {_roughly(min(3 * self.stderr, 1))}"
        if self.is_rough:
            return f"{self.as_count()} ({self.interval()})"
        if 0 < self.value < 0.01:
            text = ("about " if self.stderr else "") + self.as_odds()
        else:
            text = self.as_share(places)
        if not (self.stderr and (self.games or self.value < 1)):
            return text
        interval = self.interval()
        low, _, high = interval.partition(" to ")
        return text if low == high else f"{text} ({interval})"


def first_place(number: float) -> int:
    """The decimal place of a number's first digit."""
    return -floor(log10(number))


def earned_places(error: float) -> int:
    """The last decimal place to show. Even three errors do not reach the place before it."""
    return first_place(3 * error)


def short_of_certain(chances: Any, is_certain: Any) -> NDArray[np.float64]:
    """A float cannot tell 1 from 1 - 1e-20, so a chance stays below 1 unless it has to be 1."""
    return np.where(chances > 1 - 1e-12, np.where(is_certain, 1, 1 - 1e-12), chances)


def _roughly(chance: float, digits: int = 2) -> str:
    if 0 < chance < 0.01:
        return one_in(1 / float(f"{1 / chance:.{digits}g}"))
    if chance < 1 <= float(f"{chance:.{digits}g}"):
        return percent(chance, digits - 2)
    return f"{float(f'{100 * chance:.{digits}g}'):.9g}%"


def share_interval(share: Any, games: Any) -> tuple[Any, Any]:
    """Wilson's 95% interval, which keeps its width at a share of 0 or 1."""
    prior = Z95**2 / np.where(games > 0, games, np.nan)
    half = np.sqrt(prior * share * (1 - share) + prior**2 / 4)
    return (share + prior / 2 - half) / (1 + prior), (share + prior / 2 + half) / (1 + prior)


def percent(chance: float, places: int = 1) -> str:
    """A percentage that keeps two digits however small, and is never rounded up to 100%."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    if round(100 * chance, places) >= 100:
        return f">{100 - 10**-places:.{places}f}%"
    if chance < 1e-8:
        return f"{100 * chance:.1e}%"
    return f"{chance:.{max(places, -1 - floor(log10(chance)))}%}"


def one_in(chance: float) -> str:
    """A chance above 0, as "1 in N"."""
    games = 1 / chance
    if games >= 1e12:
        return f"1 in {games:.3g}"
    return f"1 in {games:,.0f}" if games >= 20 else f"1 in {games:.1f}".removesuffix(".0")
