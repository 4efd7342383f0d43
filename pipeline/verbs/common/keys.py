"""The keys that several verbs have, though a sweep does not."""

from dataclasses import replace
from typing import Any

from ...formats.amounts import amount
from ...formats.values import optional, shown, text
from ...plan.key import Key
from ...plan.keys import KEYS
from ...rules import InputError

LONGEST_TITLE = 60


def changed(name: str, **fields: Any) -> Key:
    """A sweep's key, with another default or help for one verb."""
    return replace(KEYS[name], **fields)


def price_key(default: int, help: str) -> Key:
    return Key("price", "swept", amount, default, help, "price", phrase="price {:g}".format)


def words_on_cards(name: str, help: str) -> Key:
    return Key(name, "literal", optional(_short_text), help=help)


def _short_text(key: str, value: object) -> str:
    title = " ".join(text(key, value).split())
    if len(title) > LONGEST_TITLE or not title.isprintable():
        raise InputError(
            f"{key}={shown(title)} will not fit on a card",
            f"use up to {LONGEST_TITLE} printable characters",
        )
    return title
