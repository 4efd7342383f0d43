"""`check`: a claim, who has won or is close, and how the game will go on."""

from ...formats.values import between, or_word
from ...plan.key import Key
from ...plan.keys import GAME_KEYS, POINT_KEYS
from ..common.keys import changed
from ..verb import Verb, lazy

MAX_GAMES = 10**7  # they are played in this process


def _read_later(name: str, help: str) -> Key:
    """A key that can be read only once the game, and so its balls and its cards, are known."""
    return Key(name, "literal", lambda _, value: value, help=help)


VERB = Verb(
    "check",
    "check a claim, see who has won or is close, and how the game will go on",
    about="""\
Examples:
  python -m pipeline check deck=party called=62,16,6,41,50 card=17
  python -m pipeline check cards=50 pattern=x called=B3,I16,N31

Exit status: 0 done, 2 bad input, 3 the claim is false.""",
    shared=(*GAME_KEYS, *POINT_KEYS),
    keys=(
        _read_later(
            "called", "the balls so far, in order: 62,16,6 or O62,I16,B6, words, or a file"
        ),
        _read_later("card", "the id of a card that claims to have won"),
        _read_later("sold", "the cards in play, as in 1-240,301 or books:1-14; all unless set"),
        changed("deck", help="the file or the folder of the cards"),
        changed("cards", help="without a deck, how many random cards, none of which has won"),
        Key(
            "games",
            "setting",
            or_word("auto", between(0, MAX_GAMES)),
            default="auto",
            help="how often to simulate the rest of the game, if it is not exact; 0 leaves it out",
        ),
    ),
    command=lazy(f"{__name__}.work:command"),
)
