"""Keys and labels in plain words, for the table, the sentences and the plots alike."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..formats.values import spell
from ..plan.key import Key
from ..plan.keys import BY_COORDINATE
from ..results.labels import NOT_SET
from ..support.terminal import counted

_DECKS = {"random": "random cards", "strips": "in strips"}


def is_null(name: str, value: Any) -> bool:
    """Whether a sub-key has no meaning at a point, as `calling.order` in random calling."""
    return value == "null" and name in BY_COORDINATE and "." in BY_COORDINATE[name].name


def heading(name: str, keys: Mapping[str, Key]) -> str:
    """What to call a coordinate: its name if that is a plain word, or else its key's label."""
    if "_" not in name or name not in keys:
        return name
    return keys[name].label.removeprefix("whether ").removeprefix("the ")


def label(value: Any) -> str:
    """A coordinate's value, to stand under its heading."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return spell(value)


def phrase(name: str, value: Any, keys: Mapping[str, Key] = BY_COORDINATE) -> str:
    """A coordinate's value as a player would say it."""
    if name in ("shape_kind", "games_apart", "goal"):  # the last two are made for panels
        return str(value)
    if value == NOT_SET:  # in one of several runs that were concatenated
        return f"{heading(name, keys)} {value}"
    if name == "deck":
        return _DECKS.get(value, f"deck “{value}”")
    if is_null(name, value):
        return f"{heading(name, keys)}: none"
    if name == "calling_order":
        return f"order {value}"
    key = keys.get(name)
    if key and key.phrase:
        return key.phrase(value)
    return f"{heading(name, keys)}{':' if '_' in name else ''} {label(value)}"


def duration(minutes: float) -> str:
    if minutes < 1:
        return counted(round(60 * minutes), "second")
    hours, rest = divmod(round(minutes), 60)
    parts = [counted(hours, "hour") if hours else "", counted(rest, "minute") if rest else ""]
    return " ".join(filter(None, parts))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: Iterable[str], last_word: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {last_word} {last}" if others else last
