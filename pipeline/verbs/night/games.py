"""One game of a night among one crowd: the work that it needs, and what comes of that."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from math import ceil

import numpy as np

from ...engines.night import jackpot_chance, share_of_winners
from ...engines.tasks import Errand, Figures
from ...engines.uncertainty import standard_error
from ...engines.within import Estimate, first_games
from ...plan.outcome import Answer
from ...plan.plan import Point
from ...rules import Game, Question, Scenario
from ...rules.prizes import Prizes
from ...runner.effort import game_effort
from .figures import Played

_NO_WINNERS = Question(max_winners=2)  # a prize costs the same however many share it
# A player's chance needs few games, since every card is some player's.
_CARDS_FOR_EACH_NIGHT, _FEWEST_GAMES = 12, 100


class GameWork:
    """Its length is a point, as in a sweep. What that cannot give exactly is an errand."""

    def __init__(
        self,
        night: Point,
        prizes: Prizes,
        scenario: Scenario,
        cards_each: int,
        is_exact: bool,
        games: int,
    ) -> None:
        # The errors of different crowds are added up as independent, so they must share no games.
        scenario = replace(scenario, game=scenario.game.not_nested)
        self._limits, self._scenario = prizes.limits, replace(scenario, question=_NO_WINNERS)
        deadlines = _deadlines(prizes, scenario.game)
        effort, asked = game_effort(scenario, "numpy"), self._scenario

        forced = min(games, first_games(scenario.cards))
        self._jackpots = [
            Errand(jackpot_chance, (self._scenario, limit, night.seed, games), forced * effort)
            for limit in (() if is_exact else prizes.limits)
        ]

        self._player: Errand | None = None
        self._my_limit = deadlines[-1] if deadlines[-1] in prizes.limits else 0
        if is_exact and not has_early_prizes(prizes):
            within = (self._my_limit,) if self._my_limit else ()
            asked = replace(
                asked, question=replace(_NO_WINNERS, my_cards=cards_each, within=within)
            )
        elif games:
            enough = ceil(_CARDS_FOR_EACH_NIGHT * night.games / scenario.cards)
            judged = min(max(enough, _FEWEST_GAMES), games)
            players = self._scenario, cards_each, deadlines, night.seed, judged
            self._player = Errand(share_of_winners, players, judged * effort)

        labels = {**night.labels, "cards": scenario.cards}
        self.length = Point(labels, asked, "", 0 if is_exact else games, night.seed, played=asked)
        self.errands = [*self._jackpots, *filter(None, [self._player])]

    def played(
        self, answer: Answer, results: Mapping[Errand, Figures], lengths: dict[Scenario, np.ndarray]
    ) -> Played:
        """`lengths` lets the items that are the same game share one array."""
        odds, tally = answer.odds, answer.tally
        if odds:
            pmf, error, games = odds.pmf, 0.0, 0
            in_time = [Estimate(odds.cdf[limit - 1], 0) for limit in self._limits]
        else:
            assert tally is not None
            pmf, games = tally["histogram"] / tally.games, tally.games
            error = standard_error(tally.variance, tally.games)
            # Each limit has games of its own, so by chance a later one may seem the less likely.
            found = (Estimate(*results[each]["figure"]) for each in self._jackpots)
            in_time = list(accumulate(found, max))

        player_wins = Estimate()
        if self._player:
            player_wins = Estimate(*results[self._player]["figure"])
        elif odds and odds.p_my_win_within is not None:
            player_wins = Estimate(odds.p_my_win_within[self._my_limit - 1], 0)
        elif odds:
            player_wins = Estimate(odds.p_my_win, 0)
        pmf = lengths.setdefault(self._scenario, np.array([0, *pmf]))
        return Played(pmf, error, games, tuple(in_time), player_wins)


def has_early_prizes(prizes: Prizes) -> bool:
    """Whether a player can win before the last stage, so that the chance of a win is simulated."""
    return any(_counts_as_a_win(prizes)[:-1])


def _counts_as_a_win(prizes: Prizes) -> list[bool]:
    """For each stage. Those with a prize do, or all of them in a game that is played for fun."""
    has_prize = [prize.is_something for prize in prizes.stages]
    return has_prize if any(has_prize) else [True] * len(has_prize)


def _deadlines(prizes: Prizes, game: Game) -> tuple[int, ...]:
    """The call by which each stage must be won to count as a win; 0 if it has no prize."""
    deadlines = [game.calls if counts else 0 for counts in _counts_as_a_win(prizes)]
    if prizes.limits and not prizes.later[-1].is_something:
        paying = zip(prizes.limits[1:], prizes.later, strict=False)
        last = max((limit for limit, rung in paying if rung.is_something), default=prizes.limits[0])
        deadlines[-1] = min(deadlines[-1], last)
    return tuple(deadlines)
