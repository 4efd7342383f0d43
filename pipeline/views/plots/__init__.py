"""The plots. Each draws a dataset on the axes it is given, and touches no global state."""

from .calls import chance_by_call, distribution, jackpot
from .deck_wins import card_wins
from .selection import NothingToPlot
from .shapes import patterns
from .time_line import stages
from .trends import independence_error, mean_calls, my_chance, prizes, ties, won_by

__all__ = [
    "NothingToPlot",
    "card_wins",
    "chance_by_call",
    "distribution",
    "independence_error",
    "jackpot",
    "mean_calls",
    "my_chance",
    "patterns",
    "prizes",
    "stages",
    "ties",
    "won_by",
]
