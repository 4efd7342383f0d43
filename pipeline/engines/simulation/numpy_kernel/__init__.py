"""The plain kernel: call, deal, score, settle and record, a file for each step.

Give each ball the time of its call. A shape is complete at the latest time among its cells, a
card wins at the soonest among its shapes, and the game ends at the soonest among the cards. Games
lie along the last axis as bytes, so each of those steps is one vector operation.
"""

from .loops import play

__all__ = ["play"]
