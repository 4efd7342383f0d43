"""What `deal` was asked for, with what an earlier deal of the same cards left in its folder."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..config.one_point import plan_one_point
from ..config.planning.settings import fields_among
from ..config.read import request
from ..config.read.key_names import key_of
from ..config.read.resolve import Resolver
from ..formats.cards.limits import MAX_CARDS_IN_FILE
from ..formats.cards_csv import CARDS_CSV
from ..formats.deal_record import DealRecord, is_deal_record, read_deal_record
from ..formats.values import between, blaming, canonical, or_word
from ..plan.keys import MAX_GAMES
from ..plan.plan import Plan, Point
from ..rules import InputError
from ..support.files import content_of

RECORD = "deal.json"
_FEWEST_GAMES = 10_000  # ten for each card of the largest tuned set


@dataclass(frozen=True)
class DealRequest:
    point: Point
    warnings: tuple[str, ...]
    output: Path | None
    is_seeded: bool  # whether the user chose the seed
    earlier: DealRecord | None  # if the deck is one that was dealt here
    tune: bool = False
    games: int | str = "auto"  # on which tuning is judged
    per_page: int | None = None
    title: str | None = None
    free_text: str | None = None


def read_request(
    overrides: Sequence[str], keys: Mapping[str, Any], config_dir: Path | None, config_name: str
) -> DealRequest:
    given = dict(keys) | {key_of(each): each.partition("=")[2] for each in overrides}
    games = or_word("auto", between(_FEWEST_GAMES, MAX_GAMES))("games", given.get("games", "auto"))
    resolver, _ = request.read_request(overrides, keys, config_dir, config_name)
    chosen = {key for key, each in resolver.assignments.items() if each.layer}
    earlier = earlier_deal(resolver)
    kept = earlier.keys if earlier else {}
    if earlier and canonical(given.get("variant")) == canonical(kept["variant"].get("name")):
        # To name the same variant again is not to ask for it without its words.
        overrides = [each for each in overrides if key_of(each) != "variant"]
        keys = {key: value for key, value in keys.items() if key != "variant"}

    def plan_with(**defaults: Any) -> tuple[Plan, Point]:
        return plan_one_point(
            "deal", overrides, keys, config_dir, config_name, {**kept, **defaults}
        )

    if "strips" in chosen and (strips := resolver.values("strips", {})[0]):
        _, point = plan_with(deck="strips", cards=1)
        assert point.scenario is not None
        if "cards" in chosen or not point.scenario.game.strips:
            other = "cards" if "cards" in chosen else "deck"
            raise InputError(f"strips={strips} says which cards to deal", f"drop it, or {other}=")
        plan, point = plan_with(deck="strips", cards=strips * point.scenario.game.strip_size)
    else:
        plan, point = plan_with(cards="all")

    own = fields_among(DealRequest, {**plan.config, "games": games})
    found = DealRequest(
        point, plan.warnings, plan.settings.output, "seed" in chosen, earlier, **own
    )
    _check(found, "games" in given, "free_text" in chosen)
    return found


def earlier_deal(resolver: Resolver) -> DealRecord | None:
    path = Path()
    with suppress(InputError):  # the planner will say what is wrong with the deck
        path = resolver.values("deck", {})[0].path
    content = content_of(path.with_name(RECORD)) if path.name == CARDS_CSV else b""
    with blaming(str(path.parent / RECORD)):
        return read_deal_record(content) if is_deal_record(content) else None


def _check(asked: DealRequest, has_games: bool, has_free_text: bool) -> None:
    point = asked.point
    if int(point.labels["cards"]) > MAX_CARDS_IN_FILE:
        raise InputError(
            f"cards={point.labels['cards']} is past the limit for a file of cards",
            f"use at most {MAX_CARDS_IN_FILE:,}",
        )
    if has_games and not asked.tune:
        raise InputError("games only says how well tuning is measured", "drop it, or add tune=true")
    if point.card_ids and asked.tune:
        raise InputError(
            "tune=true designs new cards, and deck= prints a file's as they are", "drop one of them"
        )
    if has_free_text and asked.free_text and not point.labels["free_space"]:
        raise InputError("free_text is for a free centre, and these cards have none", "drop it")
