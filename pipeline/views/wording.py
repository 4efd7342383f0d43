"""Keys, labels and figures in plain words, for the table, the sentences and the plots alike."""

from collections.abc import Iterable, Sequence
from math import floor, isnan, log10
from typing import Any

from ..formats.values import spell
from ..plan.keys import BY_COORDINATE

_DECKS = {"random": "random cards", "strips": "in strips"}


def is_null(name: str, value: Any) -> bool:
    """Whether a sub-key has no meaning at a point, as `calling.order` in random calling."""
    return value == "null" and name in BY_COORDINATE and "." in BY_COORDINATE[name].name


def heading(name: str) -> str:
    """What to call a coordinate: its name if that is a plain word, or else its key's label."""
    if "_" not in name or name not in BY_COORDINATE:
        return name
    return BY_COORDINATE[name].label.removeprefix("whether ").removeprefix("the ")


def label(value: Any) -> str:
    """A coordinate's value, to stand under its heading."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return spell(value)


def phrase(name: str, value: Any) -> str:
    """A coordinate's value as a player would say it."""
    if name == "shape_kind":
        return str(value)
    if name == "deck":
        return _DECKS.get(value, f"deck “{value}”")
    if is_null(name, value):
        return f"{heading(name)}: none"
    if name == "calling_order":
        return f"order {value}"
    key = BY_COORDINATE.get(name)
    if key and key.phrase:
        return key.phrase(value)
    return f"{heading(name)}{':' if '_' in name else ''} {label(value)}"


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def percent(chance: float, places: int = 1) -> str:
    """With two digits however small, and never rounded up to a certainty."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    if round(100 * chance, places) >= 100:
        return f">{100 - 10**-places:.{places}f}%"
    if chance < 1e-8:
        return f"{100 * chance:.1e}%"
    return f"{chance:.{max(places, -1 - floor(log10(chance)))}%}"


def one_in(chance: float) -> str:
    """A chance above 0."""
    games = 1 / chance
    if games >= 1e12:
        return f"1 in {games:.3g}"
    return f"1 in {games:,.0f}" if games >= 20 else f"1 in {games:.1f}".removesuffix(".0")


def chances(column: Sequence[float]) -> list[str]:
    """All in one form: "1 in N" if some are rare and none is likely, or else percentages."""
    possible = [chance for chance in column if chance > 0]
    if possible and min(possible) < 0.01 and max(possible) <= 0.5:
        return ["" if isnan(chance) else one_in(chance) if chance else "none" for chance in column]
    return ["" if isnan(chance) else percent(chance, 2) for chance in column]
