"""A game in progress, from its keys to sentences and a dataset: what `check` does."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from ...config.read.resolve import Resolver
from ...engines.rest_of_game import Rest, rest_among, rest_among_random
from ...engines.simulation.program import Bytes
from ...engines.standing import Standing, ways_to_win
from ...formats.calls import read_calls
from ...formats.set_record import GameOfANight
from ...formats.sold import CardIds
from ...formats.values import blaming, spell
from ...plan.plan import Point
from ...rules import InputError
from ...rules.position import Position
from ...support.logs import RunLogger
from ...support.terminal import say
from ...views.callers_sheet import printed_letters
from ...views.sentences import Finding
from ..common.one_point import plan_one_point
from ..verb import Typed
from . import sentences
from .dataset import build_check_dataset
from .marked_card import KEY, as_text, marked_card

if TYPE_CHECKING:
    from xarray import Dataset

log = RunLogger(__name__)


@dataclass(frozen=True, eq=False)
class CheckRequest:
    """Reading a deck is the slow part, so the methods give other requests about the same one."""

    point: Point
    position: Position
    names: sentences.Names
    games: int | None  # how often to simulate the rest of the game; None leaves that to the engine
    deck_ids: CardIds
    cards: Bytes | None  # (card, cell) the numbers on those in play; None for random cards
    played_for: GameOfANight | None
    claim: int | None = None  # a place among them

    def at(self, called: Iterable[int]) -> Self:
        return replace(self, position=Position(self.position.game, tuple(called)))

    def among(self, sold: object) -> Self:
        """With only these cards of the deck in play."""
        game, places = self.position.game, self.deck_ids.places_of(sold)
        assert game.deck is not None
        if game.prizes_among(len(places)) > len(places):
            raise InputError(
                f"prizes={game.prizes} is more than the {len(places)} sold", "lower it"
            )
        names = self.names._replace(ids=[self.deck_ids.ids[place] for place in places])
        return replace(self, names=names, cards=game.deck.cards[places])

    def in_stage(self, stage: int) -> Self:
        """One stage, counted from 0, as a game of its own. Past the last, it is the last."""
        stages, patterns = self.position.game.stages, self.names.patterns
        stage = min(stage, len(stages) - 1)
        position = Position(stages[stage].last_stage_alone, self.position.called)
        return replace(
            self, position=position, names=self.names._replace(patterns=[patterns[stage]])
        )

    def claiming(self, card: object) -> Self:
        return replace(self, claim=self.place_in_play(card))

    def place_in_play(self, card: object) -> int:
        card_id = self.deck_ids.ids[self.deck_ids.place_of(spell(card))]
        if card_id not in self.names.ids:
            book = self.deck_ids.book_of(card_id)
            unsold = f"book {book}" if book else "it"
            raise InputError(
                f"{self.names.card} {card_id} was not sold, so it is not in play",
                f"check its number, or add {unsold} to those that were sold",
            )
        return self.names.ids.index(card_id)

    @cached_property
    def standing(self) -> Standing | None:
        return None if self.cards is None else Standing(self.position, self.cards)

    @property
    def is_false_claim(self) -> bool:
        standing, claim = self.standing, self.claim
        return standing is not None and claim is not None and not standing.is_good(claim)

    @property
    def in_play(self) -> int:
        return len(self.names.ids) or int(self.point.labels["cards"])

    def rest(self) -> Rest:
        if self.standing is not None:
            return rest_among(self.standing, self.games, self.point.seed)
        return rest_among_random(self.position, self.in_play, self.games, self.point.seed)

    def to_dataset(self, rest: Rest) -> "Dataset":
        labels = {**self.point.labels, "cards": self.in_play}
        return build_check_dataset(
            labels, self.position, rest, self.standing, self.names.ids, self.claim
        )

    def paragraphs(self) -> Iterator[str]:
        """The text for a terminal. A claim comes first, and does not wait for any simulation."""
        standing, position, names = self.standing, self.position, self.names
        if standing is not None:
            if self.claim is not None:
                letters = printed_letters(position.game.variant)
                yield f"{as_text(marked_card(standing, self.claim), letters)}\n{KEY}\n"
                yield from _wrapped([sentences.verdict(standing, names, self.claim)])
            if self.played_for:
                yield from _wrapped(sentences.prize(standing, self.played_for, self.claim))
            yield from _wrapped(sentences.winners(standing, names))
            yield from _wrapped([sentences.nearest(standing, names)])
        rest = self.rest()
        if standing is None:
            yield from _wrapped([sentences.among_random(position, rest, names, self.in_play)])
        yield from _wrapped(sentences.to_come(position, rest, names))


def _wrapped(findings: Iterable[Finding]) -> Iterator[str]:
    for finding in findings:
        text = f"{finding.heading}. {finding.text}"
        yield textwrap.fill(text, 98, subsequent_indent="  ", break_on_hyphens=False)


def command(typed: Typed) -> None:
    request = read_request(typed.read())
    for paragraph in request.paragraphs():
        say(paragraph)
    if request.is_false_claim:
        raise SystemExit(3)


def read_request(resolver: Resolver) -> CheckRequest:
    plan, point, _, maker, record = plan_one_point(resolver)
    maker.check_ids()
    own, games, cards = plan.config, plan.config["games"], resolver.assignments["cards"]
    _check_fits(point, own, has_cards=bool(cards.layer and not cards.file))
    for warning in plan.warnings:
        log.warning(warning)

    assert point.scenario is not None
    game, deck_ids = point.scenario.game, CardIds(point.card_ids, record)
    request = CheckRequest(
        point,
        Position(game, read_calls(own.get("called", ()), game.variant, plan.settings.encoding)),
        sentences.Names.of(plan, point, point.card_ids),
        None if isinstance(games, str) else games,
        deck_ids,
        None if game.deck is None else game.deck.cards,
        record.game if record and record.is_for(point.labels["pattern"]) else None,
    )
    if "sold" in own:
        with blaming("sold"):
            request = request.among(own["sold"])
    return request.claiming(own["card"]) if "card" in own else request


def _check_fits(point: Point, own: Mapping[str, Any], has_cards: bool) -> None:
    """Refuse keys that would mean nothing together, and games that cannot be followed."""
    assert point.scenario is not None
    game, cards = point.scenario.game, point.scenario.cards
    for key in ("card", "sold"):
        if key in own and game.deck is None:
            raise InputError(f"{key} names cards of a file, and there is none", "add deck=FILE")
    if game.deck is not None and has_cards and cards != len(game.deck):
        raise InputError(
            f"cards={cards} does not say which cards of the deck are in play",
            "name them with sold=, as in sold=1-240,301",
        )
    if not game.winnable:
        raise InputError(
            "no card can win, as the pattern needs a column that is never called",
            "change the pattern or the calling",
        )
    for stage in game.stages:
        ways_to_win(stage)
