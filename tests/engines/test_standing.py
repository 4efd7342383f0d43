"""A game in progress against the referee, and against every game of a tiny grid."""

from dataclasses import replace
from itertools import combinations, permutations, product

import numpy as np
import pytest
from helpers import ALPHA, Z_LIMIT, call_balls, fit, plausible, random_cards, referee, scenario
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pipeline.engines import rest_of_game
from pipeline.engines.rest_of_game import rest_among, rest_among_random
from pipeline.engines.standing import Standing, ways_to_win
from pipeline.rules import Calling, Game, Goal, InputError, Ticket, Variant
from pipeline.rules.position import Position

GRIDS = [Variant(3, 3, 3, 4), Variant(2, 3, 1, 9), Variant.of_ticket(Ticket(3, 2, (5, 3, 4)))]
TINY = Variant(2, 2, 2, 3)
SHUFFLED = Calling((0, 1))


def goal(*shapes, need=1):
    return Goal(2, 2, shapes, ("",) * len(shapes), need)


ROWS, LINES, FULL = goal((0, 1), (2, 3)), goal((0, 1), (2, 3), (0, 2), (1, 3)), goal((0, 1, 2, 3))


@st.composite
def games(draw):
    variant = draw(st.sampled_from(GRIDS))
    cells = st.sets(st.integers(0, variant.cells - 1), min_size=2, max_size=4)

    def any_goal():
        shapes = draw(st.sets(cells.map(sorted).map(tuple), min_size=1, max_size=4))
        need = draw(st.integers(1, len(shapes)))
        return Goal(variant.rows, variant.columns, tuple(sorted(shapes)), ("",) * len(shapes), need)

    pools = tuple(range(variant.pools))
    callings = [Calling(pools), Calling(pools, wild="digit"), Calling(pools, wild="parity")]
    if variant.pools > 1:
        callings += [Calling((2, 0, 1, 0), in_turn=True), Calling((0, 1))]
    game = Game(
        variant,
        any_goal(),
        variant.centre is not None and draw(st.booleans()),
        draw(st.sampled_from(callings)),
        earlier=tuple(any_goal() for _ in range(draw(st.integers(0, 2)))),
        prizes=draw(st.sampled_from([1, 2, "all"])),
    )
    assume(game.winnable)
    return game


def as_called(game, shuffled):
    """The ball that is announced on each call."""
    return [min(balls, key=shuffled.index) for balls in call_balls(game, shuffled)]


def fewest_needed(game, card, marked):
    """Try every set of the card's other balls, from the smallest up."""
    shapes = [{card[c] for c in shape if c != game.free_cell} for shape in game.goal.shapes]
    spare = set(card) & set(Position(game).balls) - marked
    return next(
        size
        for size in range(len(spare) + 1)
        for more in combinations(spare, size)
        if sum(shape <= {*marked, *more} for shape in shapes) >= game.goal.need
    )


@settings(max_examples=150)
@given(games(), st.data())
def test_the_standing_is_the_referees(game, data):
    shuffled = data.draw(st.permutations(Position(game).balls))
    calls = data.draw(st.integers(0, len(as_called(game, shuffled))))
    cards = random_cards(game.variant, 4, data.draw(st.integers(0, 99))).reshape(4, -1)
    standing = Standing(Position(game, tuple(as_called(game, shuffled)[:calls])), cards)
    marked = set().union(*list(call_balls(game, shuffled))[:calls])
    p_win = rest_among(standing, 0, 0).p_win

    for stage, verdict in enumerate(referee(game, cards.tolist(), shuffled)):
        assert standing.ended_at[stage] == (verdict.calls if verdict.calls <= calls else 0)
        if verdict.calls <= calls:
            assert np.flatnonzero(p_win[stage]).tolist() == verdict.winners
        alone = replace(game, goal=game.goals[stage], earlier=(), prizes=1)
        for place, card in enumerate(cards.tolist()):
            (own,) = referee(alone, [card], shuffled)
            assert standing.won_at[stage, place] == (own.calls if own.calls <= calls else 0)
            needed = fewest_needed(alone, card, marked)
            assert standing.to_go[stage, place] == needed
            assert len(set(cards[place][standing.best_way(stage, place)]) - marked) == needed


def every_card():
    columns = [permutations(TINY.balls_of(pool), 2) for pool in (0, 1)]
    return [(b[0], i[0], b[1], i[1]) for b, i in product(*columns)]


def every_order(game, called):
    left = [ball for ball in range(1, 7) if ball not in called]
    return [[*called, *rest] for rest in permutations(left)]


def enumerated(game, called, hands):
    """For each stage, the chance of each length over every order and every hand with no winner."""
    first = replace(game.stages[0], prizes=1)
    orders = every_order(game, called)
    hands = [hand for hand in hands if referee(first, hand, orders[0])[0].calls > len(called)]
    lengths = [[v.calls for v in referee(game, *each)] for each in product(hands, orders)]
    pmf = [np.bincount(stage, minlength=7)[1:] / len(lengths) for stage in np.transpose(lengths)]
    marked = set(Position(game, called).marked_on)
    one_away = [sum(fewest_needed(first, card, marked) == 1 for card in hand) for hand in hands]
    return np.array(pmf), np.mean(one_away)


@pytest.mark.parametrize(
    ("game", "called"),
    [
        (Game(TINY, ROWS, False, SHUFFLED), (1, 4, 2)),
        (Game(TINY, replace(LINES, need=2), False, SHUFFLED), (1, 4, 5)),
        (Game(TINY, goal((0, 2)), False, SHUFFLED, prizes="all"), (1, 4, 5)),
        (Game(TINY, ROWS, False, Calling((1, 0), in_turn=True)), (6, 2, 4)),
        (Game(TINY, goal((0, 1, 2)), False, Calling((0, 1), wild="parity")), (1, 2)),
    ],
)
def test_the_rest_among_random_cards_is_that_of_every_game(game, called):
    pmf, one_away = enumerated(game, called, product(every_card(), repeat=2))
    rest = rest_among_random(Position(game, called), 2, None, 0)
    assert not rest.games.any()
    assert rest.cdf == pytest.approx(pmf.cumsum(axis=1), abs=1e-12)
    assert rest.one_away == pytest.approx(one_away, abs=1e-12)


@pytest.mark.slow
def test_later_stages_are_simulated_and_fit_every_game():
    game, called = Game(TINY, FULL, False, SHUFFLED, earlier=(ROWS,)), (1, 4, 2)
    pmf, _ = enumerated(game, called, product(every_card(), repeat=2))
    rest = rest_among_random(Position(game, called), 2, 20_000, 0)
    assert rest.games.tolist() == [0, 20_000]
    assert rest.stderr[0] == 0 < rest.stderr[1]
    counts = np.rint(np.diff(rest.cdf[1], prepend=0) * 20_000)
    assert fit(counts, pmf[1]) > ALPHA
    # Cards that may already have had a row finish sooner, and the test can tell.
    everyone, _ = enumerated(game.last_stage_alone, called, product(every_card(), repeat=2))
    assert fit(counts, everyone[0]) < ALPHA


def test_strips_are_simulated_with_no_winner_among_the_cards_in_play():
    """A strip is three cards of one row here, so four cards are a strip and a third of one."""
    variant, called = Variant(1, 2, 2, 3), (1, 4, 2)
    game = Game(variant, Goal(1, 2, ((0, 1),), ("",)), False, SHUFFLED, strips=True)
    strips = [list(zip((1, 2, 3), i, strict=True)) for i in permutations((4, 5, 6))]
    hands = [[*strip, card] for strip in strips for card in product((1, 2, 3), (4, 5, 6))]
    pmf, one_away = enumerated(game, called, hands)
    rest = rest_among_random(Position(game, called), 4, 20_000, 0)
    assert fit(np.rint(np.diff(rest.cdf[0], prepend=0) * 20_000), pmf[0]) > ALPHA
    assert abs(rest.one_away - one_away) < Z_LIMIT * rest.one_away_error


@pytest.mark.parametrize(
    ("calling", "called"),
    [
        (SHUFFLED, (1,)),
        (Calling((1, 0, 0), in_turn=True), (6,)),
        (Calling((0, 1), wild="parity"), (1,)),
        (Calling((0, 1), wild="parity"), ()),
    ],
)
def test_the_rest_among_given_cards_fits_every_order(calling, called):
    game, cards = Game(TINY, FULL, False, calling, earlier=(LINES,)), every_card()[::13]
    rest = rest_among(Standing(Position(game, called), np.array(cards, np.uint8)), 20_000, 0)
    played = [referee(game, cards, order) for order in every_order(game, called)]
    for stage, verdicts in enumerate(zip(*played, strict=True)):
        pmf = np.bincount([each.calls for each in verdicts], minlength=7)[1:] / len(verdicts)
        assert fit(np.rint(np.diff(rest.cdf[stage], prepend=0) * 20_000), pmf) > ALPHA
        for place, p_win in enumerate(rest.p_win[stage]):
            chance = np.mean([place in each.winners for each in verdicts])
            assert plausible(round(p_win * 20_000), 20_000, chance)


def test_a_claim_is_for_the_stage_that_the_latest_ball_was_called_in():
    game = Game(TINY, FULL, False, SHUFFLED, earlier=(ROWS,))
    cards = np.array([(1, 4, 2, 5), (3, 6, 2, 5)], np.uint8)

    def claims(*called):
        standing = Standing(Position(game, called), cards)
        return [(standing.stage_claimed(card), standing.is_good(card)) for card in (0, 1)]

    assert claims(1, 4) == [(0, True), (0, False)]
    assert claims(1, 4, 2) == [(1, False), (1, False)]
    assert claims(1, 4, 2, 5) == [(1, True), (1, False)]


def test_what_cannot_be_worked_out_is_refused():
    line, tickets = scenario().game, scenario(variant="uk90").game
    with pytest.raises(InputError, match="every possible card has won"):
        rest_among_random(Position(line, tuple(range(1, 16))), 5, None, 0)
    with pytest.raises(InputError, match="nearly any cards"):
        rest_among_random(Position(tickets, tuple(range(1, 86))), 5, None, 0)
    with pytest.raises(InputError, match="past the limit for simulating"):
        rest_among_random(Position(tickets, (1,)), rest_of_game.MAX_RANDOM_CARDS + 1, None, 0)
    singles = Goal(5, 5, tuple((cell,) for cell in range(25)), ("",) * 25, need=12)
    with pytest.raises(InputError, match="any 12 of 25 shapes"):
        ways_to_win(replace(line, goal=singles, free_space=False))
