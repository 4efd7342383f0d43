"""The keys that can be solved for, and the figures that can be aimed at."""

import re
from fractions import Fraction
from typing import NamedTuple

from ...formats.amounts import amount
from ...formats.values import bad_value

OF_A_GAME = ("cards", "within", "prizes", "my_cards")
OF_A_NIGHT = ("price", "players")


class Figure(NamedTuple):
    words: str
    form: str  # "chance", "money", or the words that follow its number
    keys: tuple[str, ...]  # those that it depends on
    turns_with: tuple[str, ...] = ()  # those with which it may both rise and fall
    needs: tuple[str, ...] = ()  # the keys without which there is no such figure


_GAME, _MINE, _EARLY = ("cards", "prizes"), ("cards", "prizes", "my_cards"), OF_A_GAME[:3]
_OF_A_SEASON = ("players",), ("nights",)
FIGURES = {
    "mean_calls": Figure("the mean game", "calls", _GAME),
    "median_calls": Figure("the median game", "calls", _GAME),
    "p90_calls": Figure("the length that 9 games in 10 keep to", "calls", _GAME),
    "std_calls": Figure("the standard deviation", "calls", _GAME, _GAME),
    "mean_gap": Figure("the mean wait for the last stage", "calls", _GAME, _GAME, ("stage",)),
    "mean_winners": Figure("the mean number of winners", "", _GAME, _GAME),
    "p99_winners": Figure("the most winners in 99 games of 100", "", _GAME, _GAME),
    "p_tie": Figure("the chance of a tie", "chance", _GAME, _GAME),
    "p_repeat_winner": Figure("the chance of a repeat winner", "chance", _GAME, _GAME, ("stage",)),
    "p_my_win": Figure("my chance", "chance", _MINE, ("cards",), ("my_cards",)),
    "p_my_prize": Figure(
        "my chance of any prize", "chance", _MINE, ("cards",), ("my_cards", "stage")
    ),
    "my_share": Figure("my share of the prize", "chance", _MINE, (), ("my_cards",)),
    "p_within": Figure("the chance of a win within the limit", "chance", _EARLY, (), ("within",)),
    "winners_within": Figure("the mean number of early winners", "", _EARLY, _EARLY, ("within",)),
    "p_my_win_within": Figure(
        "my chance within the limit", "chance", OF_A_GAME, _GAME, ("within", "my_cards")
    ),
    "p_in_time": Figure("the chance of ending in time", "chance", _GAME, (), ("minutes",)),
    "mean_minutes": Figure("the mean length", "minutes", (*_GAME, "players")),
    "median_minutes": Figure("the median length", "minutes", ("players",)),
    "p90_minutes": Figure("the length that 9 in 10 keep to", "minutes", (*_GAME, "players")),
    "mean_takings": Figure("the mean of the takings", "money", OF_A_NIGHT),
    "mean_payout": Figure("the mean payout", "money", OF_A_NIGHT, ("players",)),
    "mean_profit": Figure("the mean profit", "money", OF_A_NIGHT, ("players",)),
    "p_loss": Figure("the chance of a loss", "chance", OF_A_NIGHT, ("players",)),
    "season_profit": Figure("the season's mean profit", "money", OF_A_NIGHT, *_OF_A_SEASON),
    "p_season_loss": Figure("the chance of a losing season", "chance", OF_A_NIGHT, *_OF_A_SEASON),
    "reserve": Figure("the reserve", "money", OF_A_NIGHT, *_OF_A_SEASON),
    "p_any_win": Figure("a player's chance of a prize", "chance", ("players",), ("players",)),
    "mean_winnings": Figure("what a player wins on average", "money", OF_A_NIGHT, ("players",)),
}
OF_THE_WINNERS = {"mean_winners", "p99_winners", "winners_within", "p_tie"}  # need them counted
# In a game of several stages, these tell of one stage alone.
OF_ONE_STAGE = {*OF_THE_WINNERS, "p_my_win", "my_share", "p_within", "p_my_win_within"}


def target(figure: str, value: object) -> float:
    """The value to aim at: a number, 5% or 1/8; or an amount of money, which may be a loss."""
    text, form = str(value).strip(), FIGURES[figure].form
    if form == "money":
        return -amount(figure, text[1:]) if text.startswith("-") else amount(figure, value)
    match = re.fullmatch(r"([\d.]{1,25}(?:e-?\d{1,2})?) *(?:(%)|(?:/|in) *([\d.]{1,25}))?", text)
    try:
        number = Fraction(match[1] if match else "")
        number /= Fraction(100 if match[2] else match[3] or 1) if match else 1
    except (ValueError, ZeroDivisionError):
        fix = "write it as 20, 5% or 1/8"
        raise bad_value(figure, value, "is not a number of 0 or more", fix) from None
    if form == "chance" and number >= 1:  # a chance may round to 1 long before it is certain
        raise bad_value(figure, value, "is not below 100%", "write it as 0.05, 5% or 1/20")
    if form != "chance" and text.endswith("%"):
        raise bad_value(figure, value, "is a share, and this figure is none", "drop the %")
    is_whole = number.denominator == 1 and number < 2**63  # NetCDF has no longer integers
    return int(number) if is_whole else float(number)
