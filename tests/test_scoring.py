"""Both kernels score given cards and calls exactly as the referee does."""

import numba
import numpy as np
import pytest
from helpers import KERNELS, referee, scenario
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pipeline.engines.simulation import numba_kernel, numpy_kernel
from pipeline.engines.simulation.lanes import LANES
from pipeline.engines.simulation.program import compile_game
from pipeline.engines.tally import Tally
from pipeline.rules import Calling, Deck, Game, Goal, Variant


@numba.njit
def numba_round(program, cards, table, games, counts):
    numba_kernel.play_round(program, cards, table)
    numba_kernel.record(table, games, counts)


@numba.njit
def numba_mark(program, table):
    numba_kernel.mark(program, table)


def score(kernel, game, orders):
    """The kernel's tally for the whole of the game's deck, with a game for each order of calls."""
    program, tally, variant = compile_game(game), Tally.empty(game, won_by=True), game.variant
    pools = dict.fromkeys(map(variant.pool_of, game.live_cells))
    balls = [ball for pool in pools for ball in variant.balls_of(pool)]
    called_at = np.array([[order.index(ball) for order in orders] for ball in balls], np.uint8)
    if kernel == "numpy":
        hands = numpy_kernel.hands(None, program, len(game.deck), called_at, None)
        numpy_kernel.record(program, hands, None, tally)
    else:
        table = numba_kernel.lay_table(program, len(game.deck), len(game.kinds))
        table.called_at[: len(balls), : len(orders)] = called_at
        numba_round(program, len(game.deck), table, len(orders), tally.arrays)
    return tally


def refereed(game, orders):
    tally = Tally.empty(game, won_by=True)
    for order in orders:
        made, winners, kinds = referee(game, game.deck.cards.tolist(), order)
        tally["histogram"][made - 1] += 1
        tally["winners_histogram"][min(len(winners), 20) - 1] += 1
        tally["winners"][0] += len(winners)
        tally["won_by"][[kind in kinds for kind in game.kinds]] += 1
        tally["card_wins"][winners] += 1
    return tally


def deal(rng, variant, count):
    cards = np.empty((count, variant.cells), np.uint8)
    for card in cards:
        for pool in range(variant.pools):
            cells = card[pool :: variant.pools]
            cells[:] = rng.choice(variant.balls_of(pool), len(cells), replace=False)
    return cards


@st.composite
def games_and_orders(draw):
    rows, columns = draw(st.integers(1, 5)), draw(st.integers(1, 5))
    pools = draw(st.sampled_from([1, columns]))
    variant = Variant(
        rows, columns, pools, draw(st.integers(rows * columns // pools, 255 // pools))
    )
    cells = st.sets(st.integers(0, variant.cells - 1), min_size=1, max_size=6)
    shapes = draw(st.lists(cells.map(sorted).map(tuple), min_size=1, max_size=6, unique=True))
    kinds = [draw(st.sampled_from(["", "a", "b"])) for _ in shapes]
    goal = Goal(rows, columns, tuple(shapes), tuple(kinds), draw(st.integers(1, len(shapes))))
    free = variant.centre is not None and (variant.centre,) not in shapes and draw(st.booleans())
    called = draw(st.sets(st.integers(0, pools - 1), min_size=1))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    deck = Deck(variant, deal(rng, variant, draw(st.integers(1, 5))).tobytes())
    game = Game(variant, goal, free, Calling(tuple(called)), deck)
    assume(game.winnable)
    balls = [ball for pool in called for ball in variant.balls_of(pool)]
    return game, [rng.permutation(balls).tolist() for _ in range(3)]


@pytest.mark.parametrize("kernel", KERNELS)
@settings(max_examples=200)
@given(games_and_orders())
def test_any_game_is_scored_as_the_referee_does(kernel, case):
    assert score(kernel, *case) == refereed(*case)


def with_deck(game, cards):
    return Game(
        game.variant, game.goal, game.free_space, game.calling, Deck(game.variant, cards.tobytes())
    )


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("free_space", [True, False])
def test_each_of_the_twelve_lines_wins_alone(kernel, free_space):
    game = scenario(free_space=free_space).game
    cards = deal(np.random.default_rng(0), game.variant, 1)
    grid = cards.reshape(5, 5)
    for line in [*grid, *grid.T, grid.diagonal(), grid[::-1].diagonal()]:
        first = [int(ball) for ball in line if not (free_space and ball == grid[2, 2])]
        order = first + [ball for ball in range(1, 76) if ball not in first]
        assert score(kernel, with_deck(game, cards), [order]).mean == len(first)


@pytest.mark.parametrize("kernel", KERNELS)
def test_more_winners_than_a_byte_can_count(kernel):
    rng, game = np.random.default_rng(1), scenario().game
    cards, copies = deal(rng, game.variant, 3), np.array([200, 600, 300])
    orders = [rng.permutation(range(1, 76)).tolist() for _ in range(9)]
    wins = refereed(with_deck(game, cards), orders)["card_wins"]
    found = score(kernel, with_deck(game, cards.repeat(copies, axis=0)), orders)
    assert wins.all()
    assert np.array_equal(found["card_wins"], wins.repeat(copies))
    assert (found["winners"][0], found["winners_histogram"][-1]) == (wins @ copies, len(orders))


@pytest.mark.parametrize("balls", [25, 32, 33, 75, 255])
def test_both_kernels_look_up_the_time_of_each_dealt_ball(balls):
    program = compile_game(scenario(f"variant.balls={balls}", variant="classroom").game)
    rng, table = np.random.default_rng(balls), numba_kernel.lay_table(program, 1, 0)
    table.called_at[:] = rng.integers(255, size=table.called_at.shape)
    table.marked_at[:] = dealt = rng.integers(balls, size=table.marked_at.shape, dtype=np.uint8)
    expected = table.called_at[dealt, np.arange(LANES)]
    numba_mark(program, table)
    assert np.array_equal(table.marked_at, expected)
    assert np.array_equal(numpy_kernel.mark(table.called_at, dealt[:, None])[:, 0], expected)


@pytest.mark.parametrize(
    "keys", [{}, {"pattern": "x"}, {"variant": "classroom"}, {"variant": "uk80"}]
)
def test_the_short_cut_for_one_card_changes_nothing(keys):
    program, rng = compile_game(scenario(**keys).game), np.random.SFC64(0)
    called_at = numpy_kernel.call(rng, program, 500)
    expected = numpy_kernel.mark(called_at, numpy_kernel.deal(rng, program, 1, 500))
    found = numpy_kernel.call_for_one_card(np.random.SFC64(0), program, 500)
    assert np.array_equal(found, expected)
