"""From what the user gave `deal` to one point, and the settings that only dealing has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...formats.cards.limits import MAX_CARDS_IN_FILE
from ...formats.values import Parser, between, flag, is_null, optional, or_word, shown, text
from ...plan.keys import KEYS, MAX_GAMES
from ...plan.plan import Point
from ...rules import InputError
from ..choices.catalog import Catalog
from ..planner import ONE_CARD_WARNING
from ..read.grammar import unquote
from ..read.key_names import key_of, misspelt_key, own_spelling
from .one_point import plan_one_point

MOST_PER_PAGE = 12
_LONGEST_TITLE = 60
_FEWEST_GAMES = 10_000  # ten for each card of the largest tuned set


def _title(key: str, value: object) -> str:
    title = " ".join(text(key, value).split())
    if len(title) > _LONGEST_TITLE or not title.isprintable():
        raise InputError(
            f"{key}={shown(title)} will not fit above a card",
            f"use up to {_LONGEST_TITLE} printable characters",
        )
    return title


_OWN_KEYS: dict[str, Parser[Any]] = {
    "tune": flag,
    "games": or_word("auto", between(_FEWEST_GAMES, MAX_GAMES)),
    "per_page": optional(between(1, MOST_PER_PAGE)),
    "title": optional(_title),
}
_GAME_KEYS = [name for name, key in KEYS.items() if key.role == "swept"]


@dataclass(frozen=True)
class DealRequest:
    point: Point
    warnings: tuple[str, ...]
    output: Path | None
    tune: bool = False
    games: int | str = "auto"  # on which tuning is judged
    per_page: int | None = None
    title: str | None = None


def read_deal_request(
    overrides: Sequence[str], keys: Mapping[str, Any], config_dir: Path | None, config_name: str
) -> DealRequest:
    keys = {own_spelling(key): value for key, value in keys.items()}
    typed = [(key_of(each), each) for each in overrides]
    names = {*keys, *(name for name, _ in typed)}
    _check_names(names)
    decks = [keys.get("deck"), *(each.partition("=")[2] for name, each in typed if name == "deck")]
    if config_dir is None and "cards" not in names and not any(map(_is_a_set_of_cards, decks)):
        raise InputError("say how many cards to deal, as in cards=30, or print a file's: deck=FILE")

    own = {name: keys.pop(name) for name in _OWN_KEYS if name in keys}
    for name, override in typed:
        if name in _OWN_KEYS:
            own[name] = unquote(name, override.partition("=")[2], Catalog())
    own = {name: _OWN_KEYS[name](name, value) for name, value in own.items()}
    others = [override for name, override in typed if name not in _OWN_KEYS]
    plan, point = plan_one_point("deal", others, keys, config_dir, config_name, {"cards": "all"})
    if int(point.labels["cards"]) > MAX_CARDS_IN_FILE:
        raise InputError(
            f"cards={point.labels['cards']} is past the limit for a file of cards",
            f"use at most {MAX_CARDS_IN_FILE:,}",
        )
    if "games" in own and not own.get("tune"):
        raise InputError("games only says how well tuning is measured", "drop it, or add tune=true")
    if point.card_ids and own.get("tune"):
        raise InputError(
            "tune=true designs new cards, and deck= prints a file's as they are", "drop one of them"
        )
    warnings = tuple(each for each in plan.warnings if each != ONE_CARD_WARNING)  # none is played
    return DealRequest(point, warnings, plan.settings.output, **own)


def _is_a_set_of_cards(deck: object) -> bool:
    return not is_null(deck) and not (isinstance(deck, str) and deck in ("random", "strips"))


def _check_names(names: set[str]) -> None:
    allowed = [*_OWN_KEYS, *_GAME_KEYS, "output"]
    for name in sorted(names - set(allowed)):
        if name in KEYS:
            raise InputError(f"{name} does not apply to dealing", "drop it")
        if name.isidentifier() and name.replace("_", ".", 1) not in KEYS:
            raise misspelt_key(name, allowed)
