"""Design a set of cards that seldom tie, and have equal chances.

Two shapes on different cards tie when their last ball is one that they share. `costs` puts a chance
on each such pair, and `search` changes one cell at a time to lower their sum. That spreads the
balls, and the pairs of balls, evenly over the shapes, which also evens out the cards' chances.
"""

from .tune import check_tunable, tune

__all__ = ["check_tunable", "tune"]
