"""The plain kernel: call, deal, score, settle and record, a file for each step. Start at loop.py.

Give each ball the time of its call. A shape is complete at the latest time among its cells, a
card wins at the soonest among its shapes, and the game ends at the soonest among the cards. Games
lie along the last axis as bytes, so each of those steps is one vector operation.
"""

from .call import call
from .deal import deal, hands_of, mark, whole_cards
from .generators import Generators
from .loop import count, play
from .sampling import choose, sample
from .settle import Ending

__all__ = [
    "Ending",
    "Generators",
    "call",
    "choose",
    "count",
    "deal",
    "hands_of",
    "mark",
    "play",
    "sample",
    "whole_cards",
]
