"""Whether a deck's cards win equally often.

Of the games that just one of two equally good cards wins, each card takes half, as by the toss of
a coin. Hoeffding's inequality bounds the chance of a given lead, and the bound is multiplied by the
number of pairs of cards. It holds for any number of games, and however the cards' wins go together.
"""

import json
from math import log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...support.terminal import counted
from ..summary_points import Cases
from ..wording import percent
from .finding import MOST_ITEMS, Finding

FALSE_ALARMS = 1e-3  # the most often that a report on fair decks calls one unfair


class _Extremes(NamedTuple):
    """The best and the worst card of one case."""

    best: str
    most: int
    worst: str
    fewest: int
    luck: float  # the greatest lead, in wins, that is put down to chance

    @property
    def evidence(self) -> float:
        """Above 1, the deck is unfair."""
        return (self.most - self.fewest) / self.luck


def lead_by_luck(most: int, fewest: int, cards: int, false_alarms: float) -> float:
    """Among equally good cards, the best leads the worst by more only with that chance."""
    return sqrt(2 * (most + fewest) * log(cards * (cards - 1) / false_alarms))


def verdict(games: Cases) -> Finding | None:
    if "card_id" not in games.dataset.dims:
        return None
    keys = games.varying()
    cases = games.take(games.can_tie() & (games.values("card_wins").sum(axis=1) > 0))
    extremes = _extremes_by_case(cases)
    if not extremes:
        return None
    shown = sorted(sorted(extremes, key=lambda case: -extremes[case].evidence)[:MOST_ITEMS])
    items = [
        (cases.name(case, keys), _in_words(extremes[case], int(cases["games_played"][case])))
        for case in shown
    ]
    after = ""
    if len(shown) < len(extremes):
        unfair = sum(each.evidence > 1 for each in extremes.values())
        after = f"These are the most uneven of {len(extremes):,} cases; unfair in all: {unfair:,}."
    return Finding("Are the cards fair?", "A shared win counts as a win.", items, after)


def _extremes_by_case(cases: Cases) -> dict[int, _Extremes]:
    """For each case whose deck has cards to compare."""
    ids = np.array([f"card {each}" for each in cases.dataset["card_id"].values], object)
    all_wins, decks = np.nan_to_num(cases.values("card_wins")), cases.group_numbers(_deck(cases))
    is_one_deck = _decks_played(cases) == 1
    extremes = {}
    for deck in np.unique(decks):
        # Another deck's cards count 0 too, so among several a card is known only by a win.
        is_own = all_wins[decks == deck].any(axis=0) | is_one_deck
        for case in np.flatnonzero(decks == deck).tolist():
            names, wins = ids[is_own], all_wins[case, is_own]
            if _lacks_a_card(cases, case, wins):
                names, wins = np.append(names, "another card"), np.append(wins, 0)
            if len(wins) > 1:
                best, worst = wins.argmax(), wins.argmin()
                most, fewest = int(wins[best]), int(wins[worst])
                cards = max(len(ids), len(wins))
                luck = lead_by_luck(most, fewest, cards, FALSE_ALARMS / len(cases))
                extremes[case] = _Extremes(names[best], most, names[worst], fewest, luck)
    return extremes


def _deck(cases: Cases) -> list[str]:
    return [key for key in cases.keys if key == "deck"]


def _decks_played(cases: Cases) -> int:
    """The files of cards in the run, of which the dataset may be a selection; 0 if unknown."""
    named = json.loads(cases.dataset.attrs.get("config", "{}")).get("deck", [])
    records = json.loads(cases.dataset.attrs.get("choices", "{}")).get("deck")
    decks = records or (named if isinstance(named, list) else [named])
    present = {str(deck) for key in _deck(cases) for deck in cases[key]}
    return max(len({*decks} - {"random", "strips"}), len(present)) if decks else 0


def _lacks_a_card(cases: Cases, case: int, wins: NDArray[np.int64]) -> bool:
    """Whether these are all the wins, and yet more cards than these were in play."""
    total = cases["mean_winners"][case] * cases["games_played"][case]
    return bool(cases.get("cards")[case] > len(wins) and wins.sum() == round(total))


def _in_words(extremes: _Extremes, games: int) -> str:
    best, most, worst, fewest, luck = extremes
    if most == fewest:
        return f"No sign of unfairness. Every card won {counted(most, 'game')} of {games:,}."
    text = (
        f"The best, {best}, won {percent(most / games, 2)} of games, "
        f"and the worst, {worst}, won {percent(fewest / games, 2) if fewest else 'none'}"
    )
    if extremes.evidence > 1:
        ratio = f" The best wins {percent(most / fewest - 1)} more often." if fewest else ""
        if fewest and most >= 1.5 * fewest:
            ratio = f" The best wins {most / fewest:,.1f} times as often."
        return f"Unfair. {text}: a wider gap than chance explains.{ratio}"
    if luck >= fewest / 2:
        return f"Too few games to tell. {text}, a gap that chance could explain."
    return (
        f"No sign of unfairness. {text}, a gap that chance could explain. "
        f"It would take more games to notice a card that wins up to {percent(luck / fewest, 0)} "
        "more often than another."
    )
