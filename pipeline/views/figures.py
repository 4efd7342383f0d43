"""Figures as text. Topics word every figure with `cells` for the table, or else `in_words`."""

from math import floor, isnan, log10

from ..results.summary import one_in, percent
from .points import Points

# Besides format specifications such as ".2f", a figure may be given one of these forms.
CHANCE = "chance"  # for a chance that may be very small, or very near to a certainty
ODDS = "odds"  # for a chance in a sentence, which is also given as "1 in N" if it is not likely
WITH_ERROR = "with error"  # for the mean calls, beside their standard error


def cells(points: Points, name: str, form: str = ".0f", *, simulated: bool = False) -> list[str]:
    """A cell for each point, with its best figure, or with its simulated one if that is asked."""
    values = (points[name] if simulated else points.best(name)).tolist()
    if form == CHANCE:
        return chances(values)
    if form == WITH_ERROR:
        return [*map(_with_error, values, points["stderr_calls"].tolist())]
    return ["" if isnan(value) else format(value, form) for value in values]


def in_words(points: Points, point: int, name: str, form: str = ".0f") -> str:
    """One point's best figure, for a sentence."""
    value = points.best(name)[point]
    if form == ODDS and value == 0 and points.is_simulated(name)[point]:
        return "no simulated win"
    if form == ODDS and 0 < value <= 0.5:
        return one_in(value) if value < 0.01 else f"{percent(value)} ({one_in(value)})"
    return percent(value) if form in (CHANCE, ODDS) else format(value, form)


def chances(column: list[float]) -> list[str]:
    """All in one form: "1 in N" if some are rare and none is likely, or else percentages."""
    possible = [chance for chance in column if chance > 0]
    if possible and min(possible) < 0.01 and max(possible) <= 0.5:
        return ["" if isnan(chance) else one_in(chance) if chance else "none" for chance in column]
    return ["" if isnan(chance) else percent(chance, 2) for chance in column]


def _with_error(mean: float, error: float) -> str:
    """To four places, or more if it takes that to show two digits of the error."""
    if isnan(error):
        return "" if isnan(mean) else f"{mean:.4f}"
    places = max(4, 1 - floor(log10(error))) if error else 4
    return f"{mean:.{places}f} ± {error:.{places}f}"
