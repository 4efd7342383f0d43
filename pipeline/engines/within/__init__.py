"""The chance of a win within so many calls, however rare, where there is no exact answer."""

from .estimates import JACKPOT_ODDS, EarlyWin, Estimate, early_wins, first_games

__all__ = ["JACKPOT_ODDS", "EarlyWin", "Estimate", "early_wins", "first_games"]
