"""A game in progress in plain sentences: a claim, who has won, who is near, and what is to come."""

from collections.abc import Iterable, Iterator, Sequence
from math import floor, log10
from typing import NamedTuple, Self

import numpy as np

from ...engines.rest_of_game import Rest
from ...engines.standing import Standing
from ...formats.set_record import GameOfANight
from ...plan.plan import Plan, Point
from ...results.chances import percent, short_of_certain
from ...rules.position import Position
from ...support.terminal import counted
from ...views.money import prize_in_words
from ...views.sentences import Finding
from ...views.vocabulary import Vocabulary
from ...views.wording import listed
from .marked_card import ball_name

_MOST_NAMED = 8
_MOST_FAVOURITES = 3


class Names(NamedTuple):
    """What the players call things."""

    card: str  # or "ticket"
    patterns: Sequence[str]  # of each stage
    ids: Sequence[str]  # of the cards in play

    @classmethod
    def of(cls, plan: Plan, point: Point, ids: Sequence[str]) -> Self:
        assert point.scenario is not None
        game, variant = point.scenario.game, str(point.labels["variant"])
        tickets = {variant: game.variant.printed_columns} if game.variant.ticket else {}
        known = plan.choices["pattern"]
        words = Vocabulary(
            shared=point.labels,
            variants=frozenset({variant}),
            tickets=tickets,
            word_lists=frozenset(),
            patterns=known,
            own=frozenset(("pattern", name) for name in known if known[name]["stored_as"] != name),
            keys=plan.keys.by_coordinate,
        )
        patterns = [words.name({"pattern": point.labels["pattern"]})]
        if game.earlier:
            patterns = [words.name({"stage": n + 1}) for n in range(len(game.goals))]
        return cls(words.card, patterns, ids)

    def cards(self, places: Iterable[int]) -> str:
        """As in "cards 7, 9 and 12"."""
        ids = [self.ids[place] for place in places]
        return f"{self.card}{'s' * (len(ids) > 1)} {_some_of(ids)}"

    def heading(self, words: str, stage: int) -> str:
        return f"{words} ({self.patterns[stage]})" if len(self.patterns) > 1 else words


def _some_of(items: Sequence[str]) -> str:
    if len(items) > _MOST_NAMED:
        items = [*items[: _MOST_NAMED - 1], f"{len(items) - _MOST_NAMED + 1:,} more"]
    return listed(items)


def _call(position: Position, call: int) -> str:
    return f"call {call} ({ball_name(position.game.variant, position.called[call - 1])})"


def verdict(standing: Standing, names: Names, card: int, announced_at: int = 0) -> Finding:
    """`announced_at` is the call after which the caller changed to this pattern, if any."""
    position, stage = standing.position, standing.stage_claimed(card)
    subject = f"{names.card.capitalize()} {names.ids[card]}"
    pattern = f"the pattern ({names.patterns[stage]})"
    won_at, calls = int(standing.won_at[stage, card]), len(position.called)
    if not won_at:
        variant, numbers = position.game.variant, standing.cards[card]
        way = sorted(numbers[standing.best_way(stage, card)].tolist())
        needed = [ball_name(variant, ball) for ball in way if ball not in position.marked_on]
        text = f"{subject} does not have {pattern}. At its nearest it needs {_some_of(needed)}."
        for each, call in enumerate(standing.won_at[:stage, card].tolist()):
            if call:
                text += (
                    f" A claim for an earlier stage ({names.patterns[each]}) would be good but "
                    f"late, as it completed that on {_call(position, call)}."
                )
        return Finding("No win", text)

    text = f"{subject} completed {pattern} on {_call(position, won_at)}"
    since = calls - max(won_at, standing.opened_at(stage), announced_at)
    if since:
        text += f", and could have claimed {counted(since, 'call')} ago."
    else:
        text += ", the latest ball." if won_at == calls else ", before this stage began."
    ended_at = int(standing.ended_at[stage])
    if ended_at and won_at > (due := max(ended_at, announced_at)):
        text += f" Another {names.card} could have claimed the prize sooner, on call {due}."
    return Finding("Good claim, but late" if since else "Good claim", text)


def prize(standing: Standing, game: GameOfANight, card: int | None) -> Iterator[Finding]:
    """What a good claim is for; or, without a claim, what a game that is over has paid."""
    if not (standing.is_over if card is None else standing.is_good(card)):
        return
    last = len(standing.ended_at) - 1
    stage = last if card is None else standing.stage_claimed(card)
    won_at = standing.ended_at[stage] if card is None else standing.won_at[stage, card]
    yield from prize_of_win(game, stage, max(int(won_at), standing.opened_at(stage)))


def prize_of_win(game: GameOfANight, stage: int, call: int) -> Iterator[Finding]:
    paid, limits = game.prizes.paid(stage, call), game.prizes.limits
    words = prize_in_words(paid, game.currency)
    if stage < len(game.prizes.stages) - 1 or not limits:
        if paid.is_something:
            text = f"A win on call {call} pays {words}, which any tied winners share."
            yield Finding("Prize", text)
    elif call > limits[-1]:
        words = f"the consolation, {words}" if paid.is_something else "no prize"
        text = f"A win on call {call} is past the limit of {limits[-1]} calls, so it pays {words}."
        yield Finding("Prize", text)
    elif paid.is_something:
        limit = min(each for each in limits if call <= each)
        text = f"A win on call {call} is within the limit of {limit} calls, and pays {words}"
        yield Finding("Prize", f"{text}, which any tied winners share.")


def wild_numbers(position: Position) -> str:
    """Which numbers are wild, or nothing in a game that has none."""
    calling = position.game.calling
    if not (calling.wild and position.called):
        return "the first ball decides" if calling.wild else ""
    group = calling.wild_group(position.called[0])
    if calling.wild == "digit":
        return f"every number that ends in {group}"
    return f"every {'odd' if group else 'even'} number"


def winners(standing: Standing, names: Names) -> Iterator[Finding]:
    """The cards that have the pattern, for each stage that has begun."""
    position = standing.position
    for stage, won_at in enumerate(standing.won_at[: standing.stage_in_play + 1]):
        calls = np.unique(won_at[won_at > 0]).tolist()
        parts = [
            f"on {_call(position, call)}, {names.cards(np.flatnonzero(won_at == call))}"
            for call in calls[:_MOST_FAVOURITES]
        ]
        if later := np.count_nonzero(np.isin(won_at, calls[_MOST_FAVOURITES:])):
            parts.append(f"and {later:,} more since")
        text = "Completed " + "; ".join(parts) + "."
        if not calls:
            text = f"No {names.card} has the pattern after {counted(len(position.called), 'call')}."
        yield Finding(names.heading("Winners", stage), text)


def nearest(standing: Standing, names: Names) -> Finding:
    """How many cards are one or two balls from the pattern in play."""
    stage = standing.stage_in_play
    to_go = standing.to_go[stage]
    one, two = np.flatnonzero(to_go == 1).tolist(), np.count_nonzero(to_go == 2)
    which = f" ({_some_of([names.ids[place] for place in one])})" if one else ""
    text = (
        f"Of {counted(len(to_go), names.card)} in play, {_are(len(one))} one away{which}, and "
        f"{_are(int(two))} two away."
    )
    return Finding(names.heading("Close", stage), text)


def _are(count: int) -> str:
    return f"{count:,} are" if count > 1 else "1 is" if count else "none is"


def among_random(position: Position, rest: Rest, names: Names, cards: int) -> Finding:
    text = (
        f"After {counted(len(position.called), 'call')}, among "
        f"{counted(cards, f'random {names.card}')} with no winner yet"
    )
    if np.isnan(rest.one_away):
        return Finding("So far", f"{text}.")
    mean = _mean(rest.one_away, rest.one_away_error)
    mean += " (simulated)" if rest.one_away_error else " (exact)"
    return Finding("So far", f"{text}, the mean number that are one away is {mean}.")


def to_come(position: Position, rest: Rest, names: Names) -> Iterator[Finding]:
    """How each stage that has not ended will end, if that was worked out."""
    calls = len(position.called)
    for stage, cdf in enumerate(rest.cdf):
        if np.isnan(cdf[0]) or (calls and cdf[calls - 1]):
            continue
        games, mean = int(rest.games[stage]), float(rest.mean[stage])
        p90 = int(np.argmax(cdf >= 0.9 - 1e-12)) + 1
        more = _mean(mean - calls, rest.stderr[stage])
        text = f"On average it takes {more} more calls, and 9 times in 10 it is over by call {p90}."
        if cdf[calls]:
            # Among very many random cards, it may only round to 1.
            is_certain = rest.p_win is not None or calls + 1 == len(cdf)
            chance = _chance(float(short_of_certain(cdf[calls], is_certain)), games)
            text += f" The chance that the next ball ends it is {chance}."
        if rest.p_win is not None:
            p_win = rest.p_win[stage]
            best = np.argsort(-p_win, kind="stable")[:_MOST_FAVOURITES]
            each = [f"{names.ids[at]} ({_chance(p_win[at], games)})" for at in best if p_win[at]]
            text += f" Likeliest to win or share: {listed(each)}."
        source = f"from {counted(games, 'simulated game')}" if games else "calculated exactly"
        yield Finding(names.heading("Still to come", stage), f"{text} These figures are {source}.")


def _mean(mean: float, error: float) -> str:
    """To two places, or more if it takes that to show the error."""
    places = max(2, -floor(log10(error))) if error else 2
    return f"{mean:.{places}f}" + (f" ± {error:.{places}f}" if error else "")


def _chance(chance: float, games: int) -> str:
    return f"about {percent(chance, 0)}" if games else percent(chance)
