"""Amounts of money as text. A `currency` is how the user writes one, as in "${}" or "{} €"."""

from math import isnan

from ..results.chances import earned_places
from .figures import SIMULATED


def written(amount: float, currency: str) -> str:
    """An amount that the user gave, with all of its digits."""
    digits = f"{amount:,.6f}".rstrip("0")
    whole, _, part = digits.partition(".")
    return currency.format(f"{whole}.{part:0<2}" if part else whole)


def money(amount: float, error: float, currency: str, mark: str = SIMULATED) -> str:
    """An amount that was worked out: to the cent, or else to the unit if that is all it earned."""
    if isnan(amount):
        return ""
    digits = f"{abs(amount):,.{2 if error < 0.1 else 0}f}".removesuffix(".00")
    if 1e-7 < abs(amount) < 0.05 and error < abs(amount):  # cents would be too coarse
        digits = f"{abs(amount):.{earned_places(abs(amount)) + 1}f}".rstrip("0")
    minus = "-" if amount < 0 and digits != "0" else ""
    return (mark if error else "") + minus + currency.format(digits)
