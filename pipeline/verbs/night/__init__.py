"""`night`: how long an evening's games take, what they pay and earn, and the books for them."""

from functools import partial

from ...formats.amounts import amount
from ...formats.programmes import MAX_CARDS_EACH, MAX_PLAYERS, time_of_day
from ...formats.values import between, optional
from ...plan.key import Key
from ...plan.keys import GAME_KEYS, RUN_KEYS
from ...support.terminal import counted
from ..common.keys import changed, price_key, words_on_cards
from ..verb import Verb, lazy

MAX_NIGHTS = 1000

VERB = Verb(
    "night",
    "how long an evening takes, what it and a season earn, and books to print",
    about="""\
The programme is a CSV file, a workbook or YAML:

  name,pattern,prize,within,consolation,minutes
  Two parts,line+double_line,20+40
  Tea,,,,,15
  Jackpot,blackout,40%,55,100

A game may have its own variant, calling, free_space, cards_each and price. A jackpot may be a
ladder, as in 800/400 within 51/53, and rolls over by the columns rises and adds.
A key with several values, or several programmes, makes a sweep.""",
    shared=(*GAME_KEYS, *RUN_KEYS),
    keys=(
        price_key(0, "what each player pays for the whole night"),
        Key(
            "programme",
            "swept",
            help="the file of games; programme= may be left out",
            label="programme",
            phrase=str,
        ),
        Key(
            "players",
            "swept",
            between(0, MAX_PLAYERS),
            default=80,
            help="how many come; with books, one for each",
            label="players",
            phrase=partial(counted, noun="player"),
        ),
        Key(
            "attendance",
            "swept",
            help="a file of past nights' head counts, to use in place of players",
            label="past nights",
            phrase="crowds as in “{}”".format,
        ),
        Key(
            "cards_each",
            "swept",
            between(1, MAX_CARDS_EACH),
            default=1,
            help="the cards that a player has in each game",
            label="cards each",
            phrase=lambda cards: f"{cards:,} each",
        ),
        Key("costs", "swept", amount, 0, "what the night costs apart from its prizes", "costs"),
        Key(
            "nights",
            "swept",
            between(1, MAX_NIGHTS),
            help="also give a season of so many nights, in which jackpots roll over",
            label="nights",
            phrase=partial(counted, noun="night"),
        ),
        Key(
            "start",
            "text",
            optional(time_of_day),
            help="when the first game starts, as in 19:00 or 7:30pm; gives times of day",
        ),
        changed("seconds", help="the seconds from one call to the next"),
        changed("pause", default=60, help="the seconds that it takes to check each claim"),
        changed("games", default=5000, help="the nights to simulate, for games that are not exact"),
        Key(
            "books",
            "setting",
            optional(between(1, MAX_PLAYERS)),
            help="also print the programme, so many books, and the caller's sheets",
        ),
        Key(
            "first_books",
            "setting",
            between(1, MAX_PLAYERS),
            help="how many books were dealt at first; a folder and a saved config know it",
        ),
        words_on_cards("title", "a few words above the report and the printed programme"),
        words_on_cards("free_text", "what the free centres in the books say, or FREE"),
    ),
    files="programme",
    prepare=lazy(f"{__name__}.work:prepare"),
    report=lazy(f"{__name__}.sheet:night_sheet"),
)
