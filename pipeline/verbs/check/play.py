"""A game as its caller runs it: the balls, the stage that was announced, and the accepted claims.

`check` takes a stage to end when a card completes it. In a hall it ends when somebody shouts, so
here the caller says when the next one begins, and each stage is judged as a game of its own.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from ...rules import InputError
from .work import CheckRequest

FIRST_STAGE = "1"


class Claim(NamedTuple):
    stage: str
    pattern: str  # in words
    card: str
    book: int  # or 0, if there are none
    call: int  # on which it won
    books_sold: int  # by then, so that a latecomer does not change a prize that has been paid


@dataclass(frozen=True)
class Play:
    """A stage is one of the game's own, by its number from 1, or the name of another pattern."""

    called: tuple[int, ...] = ()
    stage: str = FIRST_STAGE
    # The call after which each stage was first announced, in that order.
    announced: Mapping[str, int] = field(default_factory=lambda: {FIRST_STAGE: 0})
    claims: tuple[Claim, ...] = ()

    @property
    def winners(self) -> list[Claim]:
        """Those of the stage in play."""
        return [claim for claim in self.claims if claim.stage == self.stage]

    def is_won(self, request: CheckRequest) -> bool:
        """Whether the stage's prize has gone. With no prize, it may be played on for others."""
        prizes = request.position.game.prizes_among(request.in_play)
        return request.played_for is not None and len(self.winners) >= prizes

    def after(self, ball: int, request: CheckRequest) -> Self:
        if self.is_won(request):
            raise InputError(
                "this prize has been won, so no more balls are called for it",
                "go on to the next stage or game, or take the claim back",
            )
        return replace(self, called=request.at([*self.called, ball]).position.called)

    def in_stage(self, stage: str) -> Self:
        """A stage that is left with no ball and no winner was a slip, and is forgotten."""
        announced, calls = dict(self.announced), len(self.called)
        if announced[self.stage] == calls and not self.winners:
            del announced[self.stage]
        announced.setdefault(stage, calls)
        return replace(self, stage=stage, announced=announced)

    def from_the_start(self) -> Self:
        first = next(iter(self.announced))
        return type(self)(stage=first, announced={first: 0})

    def call_of_win(self, stage: str, request: CheckRequest, place: int) -> int:
        """The call on which the card at this place wins the request's stage, or else 0."""
        assert request.standing is not None
        won_at = int(request.standing.won_at[0, place])
        return won_at and max(won_at, self.announced[stage])

    def accepting(self, typed: str, request: CheckRequest, books_sold: int) -> Self:
        """`request` is that of the stage in play, after the balls so far."""
        names, place = request.names, request.place_in_play(typed)
        card, call = names.ids[place], self.call_of_win(self.stage, request, place)
        if not call:
            raise InputError(f"{names.card} {card} does not have the pattern")
        if any(winner.card == card for winner in self.winners):
            raise InputError(f"the claim of {names.card} {card} has been accepted already")
        book = request.deck_ids.book_of(card)
        claim = Claim(self.stage, names.patterns[0], card, book, call, books_sold)
        return replace(self, claims=(*self.claims, claim))

    def check_against(self, game: CheckRequest) -> None:
        """Refuse rules for the whole game under which a ball, the stage or a win does not stand."""
        game, patterns = game.at(self.called), game.names.patterns
        if int(self.stage) > len(patterns):
            raise InputError(f"it would have no stage {self.stage}")
        for claim in self.claims:
            stage = game.in_stage(int(claim.stage) - 1)
            won_on = self.call_of_win(claim.stage, stage, stage.place_in_play(claim.card))
            is_there = int(claim.stage) <= len(patterns)
            if not is_there or (stage.names.patterns[0], won_on) != (claim.pattern, claim.call):
                raise InputError(f"the win of {game.names.card} {claim.card} would not stand")

    def corrected(self, call: int, ball: int | None, judge: Callable[[str], CheckRequest]) -> Self:
        """With another ball for one call, or without that call. `judge` gives a stage's request."""
        called = (*self.called[: call - 1], *([] if ball is None else [ball]), *self.called[call:])
        announced = {
            stage: at - (ball is None and at >= call) for stage, at in self.announced.items()
        }
        called = judge(self.stage).at(called).position.called
        play, claims = replace(self, called=called, announced=announced), []
        for claim in self.claims:
            request = judge(claim.stage).at(called)
            won_on = play.call_of_win(claim.stage, request, request.place_in_play(claim.card))
            if not won_on:
                raise InputError(
                    f"the accepted claim of {request.names.card} {claim.card} needs that ball",
                    "take the claim back first",
                )
            claims.append(claim._replace(call=won_on))
        return replace(play, claims=tuple(claims))
