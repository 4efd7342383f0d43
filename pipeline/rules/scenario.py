"""Everything that decides a point's answer, and nothing else: no labels, paths or budget."""

from dataclasses import dataclass, field

from .bad_input import Impossible, InputError
from .game import Game
from .identity import ONLY_SHOWN

WINNER_BINS = 20  # the usual `max_winners`
MOST_WINNER_BINS = 1000


@dataclass(frozen=True)
class Question:
    """What is counted or shown about a game. It has no say in how the game is played."""

    my_cards: int = 0  # one player holds so many: the first ones dealt
    won_by: bool = False  # whether to count the wins of each kind of shape
    max_winners: int = WINNER_BINS
    within: tuple[int, ...] = field(default=(), metadata=ONLY_SHOWN)
    # A whole deck is played in the order of its file. If this is set, the player holds cards that
    # are drawn from it at random in each game, and not its first ones.
    draws_my_cards: bool = False

    def __post_init__(self) -> None:
        if self.my_cards < 0:
            raise InputError(f"my_cards={self.my_cards}: a player cannot hold fewer than 0 cards")
        if not 2 <= self.max_winners <= MOST_WINNER_BINS:
            raise InputError(
                f"max_winners={self.max_winners} must be from 2 to {MOST_WINNER_BINS:,}"
            )

    @property
    def first_are_mine(self) -> int:
        """How many of the cards in play, counted from the first, the player holds."""
        return 0 if self.draws_my_cards else self.my_cards


USUAL_QUESTION = Question()


@dataclass(frozen=True)
class Scenario:
    """A game, the number of cards in play, and what is asked about it."""

    game: Game
    cards: int
    question: Question = USUAL_QUESTION

    def __post_init__(self) -> None:
        if self.cards < 1:
            raise InputError(f"cards={self.cards}: a game needs at least 1 card")
        deck = self.game.deck
        if deck is not None and self.cards > len(deck):
            raise Impossible(
                f"cards={self.cards} is more than the {len(deck)} in the deck", "use cards=all"
            )
        if self.game.prizes_among(self.cards) > self.cards:
            raise Impossible(
                f"prizes={self.game.prizes} is more than cards={self.cards}, and a card wins only "
                "once",
                "use prizes=all",
            )
        if self.question.my_cards > self.cards:
            raise Impossible(
                f"my_cards={self.question.my_cards} is more than cards={self.cards}, which counts "
                "everybody's cards",
                "raise cards or lower my_cards",
            )


def is_plain(game: Game, question: Question) -> bool:
    """Whether there is one stage and one prize, and nobody's cards need be told apart."""
    return not game.earlier and game.prizes == 1 and not question.my_cards
