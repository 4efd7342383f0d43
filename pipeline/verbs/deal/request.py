"""What `deal` was asked for, with what an earlier deal of the same cards left in its folder."""

from dataclasses import dataclass

from ...config.points.settings import fields_among
from ...config.read.resolve import Resolver
from ...formats.cards.limits import MAX_CARDS_IN_FILE
from ...formats.set_record import CARDS_CSV
from ...results.set_folder import SetFolder
from ...rules import InputError
from ..common.one_point import OnePoint, plan_one_point
from ..common.sets import choose_seed, set_folder


@dataclass(frozen=True)
class DealRequest:
    planned: OnePoint
    folder: SetFolder | None
    tune: bool = False
    games: int | str = "auto"  # on which tuning is judged
    per_page: int | None = None
    title: str | None = None
    free_text: str | None = None


def read_request(resolver: Resolver) -> DealRequest:
    deck = resolver.decks({})[0]
    record = resolver.sets.record_of(deck)
    for key, value in record.layout.items() if record else ():
        resolver.default_to(key, value)
    choose_seed(resolver, CARDS_CSV, record)
    if resolver.is_given("strips") and (strips := resolver.values("strips", {})[0]):
        _count_in_strips(resolver, strips)
    elif deck.copy is None and not resolver.is_given("cards"):
        resolver.default_to("cards", 1)
        plan_one_point(resolver)  # a misspelt key is the likelier fault
        raise InputError("say how many cards to deal, as in cards=30, or print a deck=FILE")
    planned = plan_one_point(resolver)
    planned.maker.check_ids()

    own = fields_among(DealRequest, planned.plan.config)
    found = DealRequest(planned, set_folder(planned.plan.settings.output), **own)
    _check(found, resolver.is_given("games"), resolver.is_given("free_text"))
    return found


def _count_in_strips(resolver: Resolver, strips: int) -> None:
    resolver.default_to("deck", "strips")
    resolver.default_to("cards", 1)
    game = plan_one_point(resolver).scenario.game
    if resolver.is_given("cards") or not game.strips:
        other = "cards" if resolver.is_given("cards") else "deck"
        raise InputError(f"strips={strips} says which cards to deal", f"drop it, or {other}=")
    resolver.default_to("cards", strips * game.strip_size)


def _check(asked: DealRequest, has_games: bool, has_free_text: bool) -> None:
    point = asked.planned.point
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
