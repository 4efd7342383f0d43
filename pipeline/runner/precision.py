"""How many games a standard error takes. Decided from counts alone, so never by timing."""

from math import ceil, sqrt

from ..engines.tally import Tally

FIRST_GAMES = 1000
_MARGIN = 1.02  # so that the next look is usually the last


def games_needed(tally: Tally, precision: float) -> int:
    """The games in `tally` if they are enough, else a better guess at what will be.

    After n games, a length not yet seen may still have a chance of about 3/n. Allowing for it
    adds up to 3 calls²/n to the variance, so that games that were all alike do not pass for a
    variance of 0. The n with variance/n + 3 calls²/n² = precision² is the root below.
    """
    variance, calls = tally.variance, len(tally["histogram"])
    precision = min(max(precision, 1e-100), 1e100)  # its square must be a float
    root = (variance + sqrt(variance**2 + 12 * (calls * precision) ** 2)) / (2 * precision**2)
    return tally.games if root <= tally.games else ceil(root * _MARGIN)
