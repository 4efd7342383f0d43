"""Exact odds for random cards. docs/method.md has the derivation."""

from .odds import Odds, exact_odds, one_card_mean
from .reach import states_to_visit, why_not_exact

__all__ = ["Odds", "exact_odds", "one_card_mean", "states_to_visit", "why_not_exact"]
