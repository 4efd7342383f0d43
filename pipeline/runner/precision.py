"""How many games are needed to reach a standard error. It depends on counts, never on timing."""

from math import ceil, sqrt

from ..engines.tally import Tally

FIRST_GAMES = 1000
_MARGIN = 1.02  # ask for a few games too many, so that one more round is usually enough


def games_needed(tally: Tally, precision: float) -> int:
    """The number of games in `tally` if that is enough, or else an estimate of how many are needed.

    After n games, a length not yet seen may still have a chance of about 3/n. Allowing for it
    adds up to 3 calls²/n to the variance, so that games that were all alike do not pass for a
    variance of 0. The n with variance/n + 3 calls²/n² = precision² is the root below.
    """
    variance, calls = tally.variance, len(tally["histogram"])
    precision = min(max(precision, 1e-100), 1e100)  # its square must be a float
    root = (variance + sqrt(variance**2 + 12 * (calls * precision) ** 2)) / (2 * precision**2)
    return tally.games if root <= tally.games else ceil(root * _MARGIN)
