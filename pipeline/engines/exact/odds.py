"""Exact odds for any number of random cards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import comb

import numpy as np

from ...rules import USUAL_QUESTION, Game, Impossible, InputError, Question, Scenario
from ...rules.scenario import is_plain
from .binomial import Floats, log_chance, tails
from .early import among_games_over, early_sums
from .full_house import ticket_states
from .lengths import length_figures
from .markings import count_markings
from .one_strip import chances_still_going, shares_no_ball
from .reach import MAX_CELLS, why_not_exact
from .states import states
from .winners import my_win_chances, winners_chances


@dataclass(frozen=True)
class Odds:
    pmf: Floats  # (call,) the chance that the game ends on the 1st, 2nd, ... call
    cdf: Floats  # (call,) the chance that it has ended by then
    mean_winners: float
    p_tie: float  # of more winners than prizes
    independent_mean: float  # the mean calls if cards were independent
    winners_pmf: Floats  # (max_winners,) of 1, 2, ... winners; the last entry also holds more
    p_my_win: float  # NaN without my_cards, as is the next
    my_share: float
    # These two are (call,), for the games that are over by then, and only if `within` is asked.
    winners_within: Floats | None = None
    p_my_win_within: Floats | None = None

    @cached_property
    def mean(self) -> float:
        # Measured from the likeliest call, so that a certain length comes out exactly.
        likeliest = int(self.pmf.argmax())
        return likeliest + 1 + float(self.pmf @ (np.arange(len(self.pmf)) - likeliest))

    @cached_property
    def std(self) -> float:
        return float(np.sqrt(self.pmf @ (np.arange(1, len(self.pmf) + 1) - self.mean) ** 2))


def exact_odds(game: Game, cards: Sequence[int], question: Question = USUAL_QUESTION) -> list[Odds]:
    """The odds of the last stage for each number of cards. Many numbers share most of the work."""
    if not is_plain(game, question) or game.strips or game.variant.ticket:
        for card_count in cards:
            Scenario(game, card_count, question)  # refuses more prizes, or more of mine, than cards
        if why_not := why_not_exact(game, max(cards, default=1)):
            raise Impossible(why_not)
    game, card_counts = game.last_stage_alone, sorted(set(map(int, cards)))
    found = {
        count: _one_strip_odds(game, count, question)
        for count in card_counts
        if shares_no_ball(game, count)
    }
    if others := [count for count in card_counts if count not in found]:
        found |= _odds_from_states(game, others, question)
    return [found[count] for count in cards]


def _one_strip_odds(game: Game, cards: int, question: Question) -> Odds:
    """A ball is on one card at most, so nobody ties, and any cards are as likely to be first."""
    prizes, mine, max_winners = game.prizes_among(cards), question.my_cards, question.max_winners
    going = chances_still_going(game, cards, prizes)
    won, lost = np.array([(1 - each, each) for each in chances_still_going(game, 1, 1)], float).T
    going_if_independent, _ = tails(prizes, cards, log_chance(won, lost), log_chance(lost, won))
    winners_pmf = np.zeros(max_winners)
    winners_pmf[min(prizes, max_winners) - 1] = 1
    odds = Odds(
        pmf=np.array([before - after for before, after in pairwise(going)], float),
        cdf=np.array([1 - each for each in going[1:]], float),
        mean_winners=float(prizes),
        p_tie=0.0,
        independent_mean=float(going_if_independent.sum()),
        winners_pmf=winners_pmf,
        p_my_win=1 - comb(cards - mine, prizes) / comb(cards, prizes) if mine else np.nan,
        my_share=mine / cards if mine else np.nan,
    )
    return _with_early_wins(odds, question, prizes * odds.cdf, odds.p_my_win * odds.cdf)


def _with_early_wins(odds: Odds, question: Question, winners: Floats, my_win: Floats) -> Odds:
    """`winners` counts 0 for the games that are not over by each call."""
    if not question.within:
        return odds
    return replace(
        odds,
        winners_within=(winners / np.where(odds.cdf > 0, odds.cdf, np.nan)).clip(1),
        p_my_win_within=my_win.clip(max=odds.cdf) if question.my_cards else None,
    )


def _odds_from_states(game: Game, card_counts: list[int], question: Question) -> dict[int, Odds]:
    """For independent cards. `card_counts` must be in rising order."""
    most_winners = max(question.max_winners - 1, 1 if game.prizes == "all" else game.prizes)

    one_card = np.zeros((2, game.calls + 1))
    lengths = np.zeros((len(card_counts), 3, game.calls + 1))
    winners = np.zeros((len(card_counts), most_winners + 1))
    my_wins = np.zeros((len(card_counts), 2, game.calls + 1))
    early = np.zeros((len(card_counts), 5, game.calls + 1))
    for slab in ticket_states(game.variant.ticket) if game.variant.ticket else states(game):
        one_card += slab.sum_by_call([slab.won, slab.lost], game.calls)
        lengths += length_figures(slab, game, card_counts)
        if game.prizes != "all":
            winners += winners_chances(slab, card_counts, game.prizes, most_winners)
            if question.my_cards:
                my_wins += my_win_chances(slab, card_counts, game.prizes, question, game.calls)
            if question.within and game.prizes > 1:
                early += [
                    early_sums(slab, cards, game.prizes, question.my_cards, game.calls)
                    for cards in card_counts
                ]

    found = {}
    for row, cards in enumerate(card_counts):
        my_win = my_wins[row, 0].sum()
        odds = _odds(game, cards, one_card, lengths[row], winners[row], my_win, question)
        sums = cards * lengths[row, 2], my_wins[row], early[row]
        found[cards] = _with_early_wins(odds, question, *_early_wins(odds, game, cards, *sums))
    return found


def _early_wins(
    odds: Odds, game: Game, cards: int, wins_next: Floats, my_wins: Floats, early: Floats
) -> tuple[Floats, Floats]:
    """By each call, the mean winners and my chance, each counting 0 if the game is not over."""
    if game.prizes_among(cards) == cards:
        return cards * odds.cdf, odds.cdf
    if game.prizes == 1:
        return wins_next[:-1].cumsum(), my_wins[0, 1:].cumsum()
    going, had, too_late, mine_going, mine_had = early
    return (
        among_games_over(odds.cdf, wins_next[:-1], going[1:], had[1:], too_late[:-1]),
        among_games_over(odds.cdf, my_wins[0, 1:], mine_going[1:], mine_had[1:], my_wins[1, 1:]),
    )


def _odds(
    game: Game,
    cards: int,
    one_card: Floats,
    lengths: Floats,
    winners: Floats,
    my_win: float,
    question: Question,
) -> Odds:
    """Combine the sums over all states that `_odds_from_states` made for one number of cards."""
    prizes, (over, going, among), (won, lost) = game.prizes_among(cards), lengths, one_card
    pmf = np.where(over[1:] < 0.5, np.diff(over), -np.diff(going))
    # The game ends on a call at most as often as the expected winners there, which is exactly 0
    # for an impossible call.
    pmf = pmf.clip(0, cards * among[:-1])
    going_if_independent, _ = tails(prizes, cards, log_chance(won, lost), log_chance(lost, won))

    mine, max_winners = question.my_cards, question.max_winners
    winners_pmf = np.zeros(max_winners)
    if prizes == cards:
        winners_pmf[min(cards, max_winners) - 1] = 1
        mean_winners, p_tie, my_win = float(cards), 0.0, 1.0
    else:
        winners_pmf[:-1] = winners[1:max_winners]
        if cards >= max_winners:
            winners_pmf[-1] = max(1 - winners_pmf.sum(), 0)
        mean_winners = max(cards * float(among.sum()), float(prizes))
        p_tie = max(1 - float(winners[prizes]), 0.0)
    return Odds(
        pmf=pmf,
        cdf=np.where(over < 0.5, over, 1 - going)[1:],
        mean_winners=mean_winners,
        p_tie=p_tie,
        independent_mean=float(going_if_independent.sum()),
        winners_pmf=winners_pmf.clip(max=1),
        p_my_win=min(float(my_win), 1.0) if mine else np.nan,
        my_share=mine / cards if mine else np.nan,
    )


def one_card_mean(game: Game) -> Fraction:
    """The mean calls for one card under shuffled calling.

    The card's c live cells are marked in a random order, and the j-th of them comes on average at
    call j(calls + 1)/(c + 1). So it is enough to know the mean number of marks that a win takes.
    """
    if game.earlier or game.calling.in_turn or game.calling.wild:
        raise InputError("an exact fraction needs one stage, and plainly shuffled balls")
    if (cells := len(game.live_cells)) > MAX_CELLS:
        raise InputError(why_not_exact(game))
    _, losses = count_markings(game)
    marks = np.indices(losses.shape).sum(axis=0)
    still_losing = (Fraction(int(losses[marks == m].sum()), comb(cells, m)) for m in range(cells))
    return sum(still_losing, Fraction()) * Fraction(game.calls + 1, cells + 1)
