"""Exact odds for random cards. docs/method.md has the derivation."""

from .odds import Odds, exact_odds, one_card_mean
from .reach import why_not_exact
from .states import count_states

__all__ = ["Odds", "count_states", "exact_odds", "one_card_mean", "why_not_exact"]
