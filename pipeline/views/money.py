"""Amounts of money as text. A `currency` is how the user writes one, as in "${}" or "{} €"."""

from math import isnan

from ..results.chances import earned_places
from ..rules.prizes import Amount, Prizes
from .figures import SIMULATED


def written(amount: float, currency: str) -> str:
    """An amount that the user gave, with all of its digits."""
    digits = f"{amount:,.6f}".rstrip("0")
    whole, _, part = digits.partition(".")
    return currency.format(f"{whole}.{part:0<2}" if part else whole)


def prize_in_words(amount: Amount, currency: str) -> str:
    if not amount.is_share:
        return amount.words or written(amount.value, currency)
    bounds = [f"at least {written(amount.floor, currency)}"] if amount.floor else []
    bounds += [] if amount.cap is None else [f"at most {written(amount.cap, currency)}"]
    share = f"{100 * amount.value:g}% of the takings"
    return f"{share} ({' and '.join(bounds)})" if bounds else share


def prizes_in_words(prizes: Prizes, currency: str) -> str:
    """Such as "$20 + $800 within 51 calls, $400 within 53, or else $60"; "" if there are none."""
    stages, limits = prizes.stages, prizes.limits
    shown = stages if any(each.is_something for each in stages[:-1]) else stages[-1:]
    text = " + ".join(prize_in_words(each, currency) for each in shown)
    text = text if any(each.is_something for each in shown) else ""
    if not limits:
        return text
    parts = [f"{text} within {limits[0]} calls".strip()]
    for rung, limit in zip(prizes.later, limits[1:], strict=False):
        parts.append(f"{prize_in_words(rung, currency)} within {limit}")
    if prizes.later[-1].is_something:
        parts.append(f"or else {prize_in_words(prizes.later[-1], currency)}")
    return ", ".join(parts)


def money(amount: float, error: float, currency: str, mark: str = SIMULATED) -> str:
    """An amount that was worked out: to the cent, or else to the unit if that is all it earned."""
    if isnan(amount):
        return ""
    digits = f"{abs(amount):,.{2 if error < 0.1 else 0}f}".removesuffix(".00")
    if 1e-7 < abs(amount) < 0.05 and error < abs(amount):  # cents would be too coarse
        digits = f"{abs(amount):.{earned_places(abs(amount)) + 1}f}".rstrip("0")
    minus = "-" if amount < 0 and digits != "0" else ""
    return (mark if error else "") + minus + currency.format(digits)
