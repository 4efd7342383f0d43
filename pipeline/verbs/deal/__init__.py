"""`deal`: a set of cards, all different, to print and to play."""

from ...formats.values import between, flag, optional, or_word
from ...plan.key import Key
from ...plan.keys import GAME_KEYS, MAX_CARDS, MAX_GAMES, POINT_KEYS
from ..common.keys import changed, words_on_cards
from ..verb import Verb, lazy

_FEWEST_GAMES = 10_000  # ten for each card of the largest tuned set

VERB = Verb(
    "deal",
    "a set of cards to print, all different, with a caller's sheet",
    about="""\
Examples:
  python -m pipeline deal cards=30 tune=true output=party
  python -m pipeline deal cards=24 variant=classroom variant.words=FILE
  python -m pipeline deal deck=party per_page=2""",
    shared=(*GAME_KEYS, *POINT_KEYS),
    keys=(
        changed("cards", default="all", help="how many to deal, or how many of a deck to print"),
        Key(
            "strips",
            "setting",
            optional(between(1, MAX_CARDS)),
            help="whole strips, in place of cards",
        ),
        changed("deck", help="strips, or a file or a folder of cards to print"),
        changed("seed", default="new", help="the same seed gives the same cards and calls"),
        Key("tune", "setting", flag, False, "design the set for fewer ties; up to 1,000 cards"),
        Key(
            "games",
            "setting",
            or_word("auto", between(_FEWEST_GAMES, MAX_GAMES)),
            default="auto",
            help="the fresh games that measure the tuning, usually 4e6",
        ),
        Key("per_page", "setting", optional(between(1, 12)), help="1 to 12 cards on a page"),
        words_on_cards("title", "a few words above each card"),
        words_on_cards("free_text", "what a free centre says, or FREE"),
        changed("output", help="the folder, or outputs/<date>/<time>; no other cards are lost"),
    ),
    command=lazy(f"{__name__}.work:command"),
)
