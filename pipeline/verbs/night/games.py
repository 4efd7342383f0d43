"""One game of a night among one crowd: the work that it needs, and what comes of that."""

from collections.abc import Mapping
from dataclasses import replace
from math import ceil

import numpy as np

from ...engines.night import jackpot_chance, share_of_winners
from ...engines.tasks import Errand, Figures
from ...engines.uncertainty import standard_error
from ...engines.within import Estimate, first_games
from ...formats.amounts import Amount
from ...formats.programmes import Item
from ...plan.outcome import Answer
from ...plan.plan import Point
from ...rules import Game, Question, Scenario
from ...runner.effort import game_effort
from .figures import CERTAIN, Played

_NO_WINNERS = Question(max_winners=2)  # a prize costs the same however many share it
# A player's chance needs few games, since every card is some player's.
_CARDS_FOR_EACH_NIGHT, _FEWEST_GAMES = 12, 100


class GameWork:
    """Its length is a point, as in a sweep. What that cannot give exactly is an errand."""

    def __init__(
        self, night: Point, item: Item, scenario: Scenario, is_exact: bool, games: int
    ) -> None:
        # The errors of different crowds are added up as independent, so they must share no games.
        scenario = replace(scenario, game=scenario.game.not_nested)
        self._item, self._scenario = item, replace(scenario, question=_NO_WINNERS)
        cards_each, limits = int(night.labels["cards_each"]), _limits(item, scenario.game)
        effort, asked = game_effort(scenario, "numpy"), self._scenario

        self._jackpot: Errand | None = None
        if item.within and not is_exact:
            arguments = self._scenario, item.within, night.seed, games
            forced = min(games, first_games(scenario.cards))
            self._jackpot = Errand(jackpot_chance, arguments, forced * effort)

        self._player: Errand | None = None
        if is_exact and not has_early_prizes(item):
            within = (limits[-1],) if limits[-1] == item.within else ()
            asked = replace(
                asked, question=replace(_NO_WINNERS, my_cards=cards_each, within=within)
            )
        elif games:
            enough = ceil(_CARDS_FOR_EACH_NIGHT * night.games / scenario.cards)
            judged = min(max(enough, _FEWEST_GAMES), games)
            players = self._scenario, cards_each, limits, night.seed, judged
            self._player = Errand(share_of_winners, players, judged * effort)

        labels = {**night.labels, "cards": scenario.cards}
        self.length = Point(labels, asked, "", 0 if is_exact else games, night.seed, played=asked)
        self.errands = [each for each in (self._jackpot, self._player) if each]

    def played(
        self, answer: Answer, results: Mapping[Errand, Figures], lengths: dict[Scenario, np.ndarray]
    ) -> Played:
        """`lengths` lets the items that are the same game share one array."""
        odds, tally, within = answer.odds, answer.tally, self._item.within
        if odds:
            pmf, error = odds.pmf, 0.0
        else:
            assert tally is not None
            pmf = tally["histogram"] / tally.games
            error = standard_error(tally.variance, tally.games)

        in_time, player_wins = CERTAIN, Estimate()
        if self._jackpot:
            in_time = Estimate(*results[self._jackpot]["figure"])
        elif odds and within:
            in_time = Estimate(odds.cdf[within - 1], 0)
        if self._player:
            player_wins = Estimate(*results[self._player]["figure"])
        elif odds and within and odds.p_my_win_within is not None:
            player_wins = Estimate(odds.p_my_win_within[within - 1], 0)
        elif odds:
            player_wins = Estimate(odds.p_my_win, 0)
        pmf = lengths.setdefault(self._scenario, np.array([0, *pmf]))
        return Played(pmf, error, in_time, player_wins)


def is_a_prize(amount: Amount) -> bool:
    return bool(amount.value or amount.words)


def has_early_prizes(item: Item) -> bool:
    """Whether a player can win before the last stage, so that the chance of a win is simulated."""
    return any(_counts_as_a_win(item)[:-1])


def _counts_as_a_win(item: Item) -> list[bool]:
    """For each stage. Those with a prize do, or all of them in a game that is played for fun."""
    has_prize = [is_a_prize(prize) for prize in item.prizes]
    return has_prize if any(has_prize) else [True] * len(has_prize)


def _limits(item: Item, game: Game) -> tuple[int, ...]:
    """The call by which each stage must be won to count as a win; 0 if it has no prize."""
    limits = [game.calls if counts else 0 for counts in _counts_as_a_win(item)]
    if item.within and not is_a_prize(item.consolation):
        limits[-1] = min(limits[-1], item.within)
    return tuple(limits)
