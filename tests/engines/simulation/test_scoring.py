"""Both kernels score given cards and calls exactly as the referee does."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from helpers import KERNELS, referee, scenario
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pipeline.engines.simulation.numba_kernel import call as numba_call
from pipeline.engines.simulation.numba_kernel import deal as numba_deal
from pipeline.engines.simulation.numba_kernel.hands import deal_hand
from pipeline.engines.simulation.numba_kernel.jit import entry
from pipeline.engines.simulation.numba_kernel.lanes import GROUP, LANES
from pipeline.engines.simulation.numba_kernel.loops import plain_round, staged_round
from pipeline.engines.simulation.numba_kernel.memory import allocate
from pipeline.engines.simulation.numba_kernel.record import add_to_tally, empty_counts
from pipeline.engines.simulation.numba_kernel.sampling import sample
from pipeline.engines.simulation.numpy_kernel import deal as numpy_deal
from pipeline.engines.simulation.numpy_kernel.call import call, turns_to_times
from pipeline.engines.simulation.numpy_kernel.loops import play_card_counts, play_hands
from pipeline.engines.simulation.program import compile_game, timed_balls
from pipeline.engines.tally import PARTS, Tally
from pipeline.rules import Calling, Deck, Game, Goal, Impossible, Question, Variant

MAX_WINNERS = 3  # so that small games reach the open last bin


def numba_memory(program, cards, counts, turns):
    """Ready for a round with these turns, and with its cards chosen if they are part of a deck."""
    dealing, *others = allocate(program, cards, counts.won_by.shape[1])
    dealing.called_at[: len(turns), : turns.shape[1]] = turns
    numba_call.turns_to_times(program.caller, dealing)
    dealing.rng[:] = np.random.SFC64(0).random_raw(dealing.rng.shape)
    begin_dealing(dealing)
    return dealing, *others


@entry
def begin_dealing(dealing):
    numba_deal.begin_dealing(dealing.deck, dealing.rng, dealing.chosen, True)


@entry
def numba_mark(dealer, dealing):
    numba_deal.mark(dealer.draws, dealer.pool_size, dealing.called_at, dealing.marked_at)


def turn_of(game, ball, shuffled):
    """A ball's place among all those shuffled, or, when called in turn, among its column's."""
    if game.calling.in_turn:
        column = game.variant.balls_of((ball - 1) // game.variant.pool_size)
        shuffled = [other for other in shuffled if other in column]
    return shuffled.index(ball)


def turns_of(game, orders):
    return np.uint8(
        [[turn_of(game, ball, order) for order in orders] for ball in timed_balls(game)]
    )


def score(kernel, game, orders, my_cards=0):
    """The kernel's tally for the whole of the game's deck, with a game for each order of balls."""
    question = Question(my_cards, True, MAX_WINNERS)
    program, tally = compile_game(game, question), Tally.empty(game, question)
    cards, games, turns = len(game.deck), len(orders), turns_of(game, orders)
    if kernel == "numpy":
        called_at = turns_to_times(program.caller, turns)
        hands = numpy_deal.deal_hands(None, program, cards, called_at, None)
        # A hand for each card, so that winners must be carried from hand to hand.
        singly = [card for hand in hands for card in np.split(hand, hand.shape[1], axis=1)]
        play_hands(program, singly, None, tally.stages)
        return tally

    stacked = tally.stacked(1)
    counts = empty_counts(stacked)
    memory = numba_memory(program, cards, counts, turns)
    steps = (program.dealer, program.scorer)
    if program.first_card_wins:
        plain_round(*steps, np.array([cards]), games, *memory, counts)
    else:
        staged_round(*steps, np.array([cards]), program.prizes, my_cards, games, *memory, counts)
    add_to_tally(counts, stacked)
    return stacked.rows[0]


def score_nested(kernel, game, orders, my_cards, cards):
    """A tally for each card count, and the places in the deck that each game was dealt."""
    question, games = Question(my_cards, True, MAX_WINNERS), len(orders)
    program, tally = compile_game(game, question), Tally.empty(game, question).stacked(len(cards))
    turns, rng = turns_of(game, orders), np.random.default_rng(0)
    if kernel == "numpy":
        chosen = np.uint32([rng.permutation(len(game.deck))[: cards[-1]] for _ in orders]).T
        called_at = turns_to_times(program.caller, turns)
        hands = numpy_deal.deal_hands(None, program, cards[-1], called_at, chosen)
        points = {count: row.stages for count, row in zip(cards, tally.rows, strict=True)}
        play_card_counts(program, hands, chosen, points)
        return tally.rows, chosen.T

    counts = empty_counts(tally)
    memory = numba_memory(program, cards[-1], counts, turns)
    chosen, rules = memory[0].chosen[:, :games].copy(), (np.array(cards), program.prizes, my_cards)
    staged_round(program.dealer, program.scorer, *rules, games, *memory, counts)
    add_to_tally(counts, tally)
    return tally.rows, chosen.T


def refereed(game, orders, my_cards=0, in_play=None):
    """`in_play` has each game's places in the deck. By default they are all of it, in order."""
    tally = Tally.empty(game, Question(my_cards, True, MAX_WINNERS))
    in_play = [np.arange(len(game.deck))] * len(orders) if in_play is None else in_play
    for order, places in zip(orders, in_play, strict=True):
        verdicts = referee(game, game.deck.cards[places].tolist(), order)
        for number, (stage, counts) in enumerate(zip(game.stages, tally.stages, strict=True)):
            calls, winners, kinds = verdicts[number]
            counts["histogram"][calls - 1] += 1
            counts["winners_histogram"][min(len(winners), MAX_WINNERS) - 1] += 1
            counts["winners"][0] += len(winners)
            counts["won_by"][[kind in kinds for kind in stage.kinds]] += 1
            counts["card_wins"][places[winners]] += 1
            if stage.prizes != 1:
                counts["ties"][0] += stage.prizes != "all" and len(winners) > stage.prizes
            if number:
                earlier = {card for verdict in verdicts[:number] for card in verdict.winners}
                counts["gap_histogram"][calls - verdicts[number - 1].calls] += 1
                counts["repeat_winner"][0] += not earlier.isdisjoint(winners)
            if my_cards:
                share = Fraction(sum(card < my_cards for card in winners), len(winners))
                counts["my_wins"][0] += share > 0
                counts["my_share"][:] += divmod(int(share * PARTS**2), PARTS)
    return tally


def deal(rng, variant, count):
    cards = np.empty((count, variant.cells), np.uint8)
    for card in cards:
        for pool in range(variant.pools):
            cells = card[pool :: variant.pools]
            cells[:] = rng.choice(variant.balls_of(pool), len(cells), replace=False)
    return cards


@st.composite
def goals(draw, variant):
    cells = st.sets(st.integers(0, variant.cells - 1), min_size=1, max_size=6)
    shapes = draw(st.lists(cells.map(sorted).map(tuple), min_size=1, max_size=6, unique=True))
    kinds = [draw(st.sampled_from(["", "a", "b"])) for _ in shapes]
    need = draw(st.integers(1, len(shapes)))
    return Goal(variant.rows, variant.columns, tuple(shapes), tuple(kinds), need)


@st.composite
def callings(draw, pools):
    called = draw(st.permutations(range(pools)))[draw(st.sampled_from([0, 0, pools // 2])) :]
    scheme = draw(st.sampled_from(["shuffled", "in turn", "repeats", "digit", "parity"]))
    if scheme == "repeats":
        again = draw(st.lists(st.sampled_from(called), min_size=1, max_size=6))
        return Calling(tuple(draw(st.permutations(called + again))), in_turn=True)
    wild = scheme if scheme in ("digit", "parity") else None
    return Calling(tuple(called), scheme == "in turn", wild)


@st.composite
def games_and_orders(draw, plain):
    rows, columns = draw(st.integers(1, 5)), draw(st.integers(1, 5))
    pools = draw(st.sampled_from([1, columns, columns]))
    least = rows * columns // pools  # few balls make many ties
    pool_size = draw(st.integers(least, least + 3) | st.integers(least, 255 // pools))
    variant, cards = Variant(rows, columns, pools, pool_size), draw(st.integers(1, 6))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    deck = Deck(variant, deal(rng, variant, cards).tobytes())
    rules = {
        "earlier": st.lists(goals(variant), max_size=3).map(tuple),
        "prizes": st.sampled_from([*range(1, cards + 1), "all"]),
    }
    chosen = {} if plain else draw(st.fixed_dictionaries(rules))
    free = variant.centre is not None and draw(st.booleans())
    try:
        game = Game(variant, draw(goals(variant)), free, draw(callings(pools)), deck, **chosen)
    except Impossible:
        assume(False)
    assume(game.winnable_part)
    balls = [ball for pool in set(game.calling.pools) for ball in variant.balls_of(pool)]
    return game, [rng.permutation(balls).tolist() for _ in range(3)]


@pytest.mark.parametrize("plain", [True, False])
@settings(max_examples=200)
@given(data=st.data())
def test_any_game_is_scored_as_the_referee_does(plain, data):
    game, orders = data.draw(games_and_orders(plain))
    stages_that_end = len(referee(game, game.deck.cards.tolist(), orders[0]))
    assert len(game.winnable_part.stages) == stages_that_end
    my_cards = 0 if plain else data.draw(st.integers(0, len(game.deck)))
    expected = refereed(game.winnable_part, orders, my_cards)
    for kernel in KERNELS:
        assert score(kernel, game.winnable_part, orders, my_cards) == expected


@pytest.mark.slow
@pytest.mark.slow
@settings(max_examples=25)
@given(data=st.data())
def test_each_card_count_of_a_nested_game_is_scored_as_the_referee_does(data):
    game, orders = data.draw(games_and_orders(plain=False))
    cards = deal(np.random.default_rng(0), game.variant, 61)
    game = replace(with_deck(game.winnable_part, cards), nested=True)
    my_cards = data.draw(st.integers(0, 3))
    fewest = max(my_cards, game.prizes_among(1))
    # The losers are dropped after the 20th card, and again later.
    counts = sorted({20, 60} | data.draw(st.sets(st.integers(fewest, 60), max_size=3)))
    for kernel in KERNELS:
        tallies, chosen = score_nested(kernel, game, orders, my_cards, counts)
        assert tallies == [refereed(game, orders, my_cards, chosen[:, :count]) for count in counts]


def with_deck(game, cards):
    return replace(game, deck=Deck(game.variant, cards.tobytes()))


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


@pytest.mark.parametrize("prizes", [2, 256, 500, "all"])
def test_more_prizes_and_cards_of_mine_than_a_byte_can_count(prizes):
    rng, variant = np.random.default_rng(2), Variant(1, 2, 2, 3)
    first, both = (Goal(1, 2, (cells,), ("",)) for cells in ((0,), (0, 1)))
    game = Game(variant, both, False, Calling((0, 1)), None, (first,), prizes)
    game = with_deck(game, deal(rng, variant, 600))
    orders = [rng.permutation(range(1, 7)).tolist() for _ in range(3)]
    expected = refereed(game, orders, my_cards=300)
    for kernel in KERNELS:
        assert score(kernel, game, orders, my_cards=300) == expected


@pytest.mark.parametrize("balls", [25, 32, 33, 75, 255])
def test_both_kernels_look_up_the_time_of_each_dealt_ball(balls):
    program = compile_game(scenario(f"variant.balls={balls}", variant="classroom").game)
    rng, memory = np.random.default_rng(balls), allocate(program, 1, 0)[0]
    memory.called_at[:] = rng.integers(255, size=memory.called_at.shape)
    memory.marked_at[:] = dealt = rng.integers(balls, size=memory.marked_at.shape, dtype=np.uint8)
    expected = memory.called_at[dealt, np.arange(LANES)]
    numba_mark(program.dealer, memory)
    assert np.array_equal(memory.marked_at, expected)
    assert np.array_equal(numpy_deal.mark(memory.called_at, dealt[:, None])[:, 0], expected)


@entry
def numba_hand(dealer, dealing, drawn):
    """Deal a hand, and fill `drawn` with the samples that the same random words give."""
    rng, called_at, marked_at = dealing.rng, dealing.called_at, dealing.marked_at
    deal_hand(dealing.hand, dealer.draws, dealer.pool_size, rng, called_at, marked_at)
    state, out = drawn
    for row in range(GROUP):
        sample(state, dealer.draws, out[row])


@pytest.mark.parametrize(
    "keys",
    ["pattern=x", "deck=strips", "variant=uk80", "variant=classroom variant.balls=255"],
)
def test_a_hand_looks_up_each_of_its_balls_in_its_own_game(keys):
    program = compile_game(scenario(*keys.split(), nested=True).game)
    dealer, rng, (memory, *_) = program.dealer, np.random.default_rng(0), allocate(program, 1, 0)
    memory.called_at[:] = rng.integers(255, size=memory.called_at.shape)
    memory.rng[:] = rng.integers(2**63, size=memory.rng.shape)
    drawn = np.zeros((GROUP, dealer.places.size, LANES), np.uint8)
    numba_hand(dealer, memory, (memory.rng.copy(), drawn))
    for pool, (first, stop) in enumerate(dealer.draws.samples):
        drawn[:, first:stop] += pool * dealer.pool_size
    # Row r of the draws has, in each group of lanes, the 16 strips of that group's r-th game.
    balls = drawn.reshape(GROUP, -1, LANES // GROUP, GROUP).swapaxes(0, 3).reshape(drawn.shape)
    found = memory.marked_at.reshape(GROUP, -1, LANES)[:, : dealer.places.size]
    assert np.array_equal(found, memory.called_at[balls, np.arange(LANES)])


@pytest.mark.parametrize(
    "keys", [{}, {"pattern": "x"}, {"variant": "classroom"}, {"variant": "uk80"}]
)
def test_the_short_cut_for_one_card_changes_nothing(keys):
    program, rng = compile_game(scenario(**keys).game), np.random.SFC64(0)
    called_at = call(rng, program, 500)
    expected = numpy_deal.mark(called_at, numpy_deal.deal(rng, program, 1, 500))
    found = numpy_deal.call_for_one_card(np.random.SFC64(0), program, 500)
    assert np.array_equal(found, expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    "variant",
    [Variant(1, 1, 1, 2), Variant(5, 5, 5, 15), Variant(3, 3, 3, 40), Variant(9, 9, 1, 255)],
)
def test_each_game_marks_the_card_that_it_drew_from_a_deck(variant):
    rng = np.random.default_rng(variant.balls)
    goal = Goal(variant.rows, variant.columns, (tuple(range(variant.cells)),), ("",))
    game = Game(variant, goal, False, Calling(tuple(range(variant.pools))))
    game = with_deck(game, deal(rng, variant, 50))
    program, games = compile_game(game), np.arange(LANES)
    counts = empty_counts(Tally.empty(game).stacked(1))
    turns = rng.integers(variant.balls, size=(variant.balls, LANES))
    memory, *others = numba_memory(program, 3, counts, turns)
    plain_round(program.dealer, program.scorer, np.array([3]), LANES, memory, *others, counts)
    last_cards = program.dealer.deck[memory.chosen[2, games]]
    assert len(np.unique(memory.chosen[2, games])) > 30
    assert (memory.marked_at == memory.called_at[last_cards.T, games]).all()
