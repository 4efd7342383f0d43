"""Both kernels count exactly what the referee does, for the games of the manual's stream."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import KERNELS, THREE_ROWS, random_cards, referee, scenario
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from third_kernel import one_game, refereed

from pipeline.engines.simulation import can_share_deal, simulate, simulate_together
from pipeline.engines.simulation.numpy_kernel import play
from pipeline.engines.simulation.program import compile_game
from pipeline.rules import (
    Calling,
    Deck,
    Game,
    Goal,
    Impossible,
    Question,
    Scenario,
    Ticket,
    Variant,
)

TICKETS = [THREE_ROWS, Ticket(2, 2, (4, 5, 3)), Ticket(3, 5, (9, *[10] * 7, 11))]
# The Numba kernel is compiled apart for tickets and for part of a deck, which takes seconds.
SOURCES = [
    "cards",
    "whole deck",
    *(pytest.param(each, marks=pytest.mark.slow) for each in ("part of a deck", "tickets")),
]


def deck_of(variant, cards, seed=0):
    return Deck(variant, random_cards(variant, cards, seed).tobytes())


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
def grids(draw, strips):
    rows, columns = draw(st.integers(1, 5)), draw(st.integers(1, 5))
    pools = draw(st.sampled_from([1, columns, columns]))
    least = rows * columns // pools  # few balls make many ties
    if strips:
        return Variant(rows, columns, pools, least * draw(st.integers(1, 5)))
    pool_size = draw(st.integers(least, least + 3) | st.integers(least, 255 // pools))
    return Variant(rows, columns, pools, pool_size)


@st.composite
def cases(draw, source, most_cards):
    """Any mix of the rules. The stages that cannot end are still on it."""
    has_deck, cards = "deck" in source, draw(st.integers(1, most_cards))
    strips = not has_deck and draw(st.booleans())
    tickets = st.sampled_from(TICKETS).map(Variant.of_ticket)
    variant = draw(
        tickets if source == "tickets" else grids(strips) | tickets if has_deck else grids(strips)
    )
    spare = draw(st.sampled_from([1, 9, 2000])) if source == "part of a deck" else 0
    rules = {"deck": deck_of(variant, cards + spare) if has_deck else None, "strips": strips}
    question = Question(won_by=draw(st.booleans()), max_winners=3)
    if draw(st.booleans()):
        rules["earlier"] = tuple(draw(st.lists(goals(variant), max_size=3)))
        rules["prizes"] = draw(st.integers(1, min(cards, 6)) | st.just("all"))
        draws_mine = source == "whole deck" and draw(st.booleans())
        mine = draw(st.integers(draws_mine, min(cards, 6)))
        question = replace(question, my_cards=mine, draws_my_cards=draws_mine)
    free = variant.centre is not None and draw(st.booleans())
    calling, nested = draw(callings(variant.pools)), draw(st.sampled_from([True, True, False]))
    try:
        game = Game(variant, draw(goals(variant)), free, calling, nested=nested, **rules)
    except Impossible:
        assume(False)
    assume(game.winnable_part)
    return Scenario(game, cards, question)


def winnable(case):
    return replace(case, game=case.game.winnable_part)


@pytest.mark.parametrize("source", SOURCES)
@settings(max_examples=80)
@given(data=st.data(), seed=st.integers(0, 2**63), start=st.integers(0, 10**15))
def test_any_game_is_counted_as_the_referee_does(source, data, seed, start):
    whole = data.draw(cases(source, most_cards=20))
    case = winnable(whole)
    expected = refereed(case, seed, start, start + 3)
    for kernel in KERNELS:
        assert simulate(case, seed, start, start + 3, kernel) == expected
    if case.game.deck is not None:  # so that the cards have the cells of the later stages too
        order, cards, _ = one_game(case, seed, start)
        assert len(referee(whole.game, cards, order)) == len(case.game.stages)


@pytest.mark.parametrize("source", SOURCES)
@settings(max_examples=40)
@given(data=st.data(), start=st.integers(0, 999), games=st.integers(1, 300))
def test_both_kernels_give_equal_tallies_alone_and_at_any_card_counts(source, data, start, games):
    case, fewer = winnable(data.draw(cases(source, most_cards=300))), []
    fewest = max(case.question.my_cards, case.game.prizes_among(1))
    if can_share_deal(case) and fewest < case.cards:
        fewer = sorted(data.draw(st.sets(st.integers(fewest, case.cards - 1), max_size=4)))
    stretch = 0, start, start + games
    fast, plain = (simulate_together(case, fewer, *stretch, kernel) for kernel in KERNELS)
    assert fast == plain
    for cards, row in zip([*fewer, case.cards], plain.rows, strict=True):
        assert row == simulate(replace(case, cards=cards), *stretch, "numba")


@pytest.mark.parametrize("free_space", [True, False])
def test_each_of_the_twelve_lines_wins_alone(free_space):
    """Cell c holds ball c, and a line's balls are called first."""
    game, grid = scenario(free_space=free_space).game, np.arange(25).reshape(5, 5)
    hand = np.uint8(game.live_cells)[:, None, None]
    for line in [*grid, *grid.T, grid.diagonal(), grid[::-1].diagonal()]:
        first = [cell for cell in line if cell in game.live_cells]
        order = [*first, *np.setdiff1d(grid, first)]
        (ending,) = play(compile_game(game), np.uint8(np.argsort(order))[:, None], [hand])
        assert ending.ended_at + 1 == len(first)


def test_more_winners_than_a_byte_can_count():
    game = scenario(pattern="four_corners").game
    cards = deck_of(game.variant, 3).cards.repeat([260, 300, 270], axis=0)
    case = Scenario(replace(game, deck=Deck(game.variant, cards.tobytes())), len(cards))
    expected = refereed(case, 0, 0, 3)
    for kernel in KERNELS:
        assert simulate(case, 0, 0, 3, kernel) == expected


@pytest.mark.parametrize("prizes", [2, 256, 500, "all"])
def test_more_prizes_and_cards_of_mine_than_a_byte_can_count(prizes):
    first, both = (Goal(1, 2, (cells,), ("",)) for cells in ((0,), (0, 1)))
    game = Game(Variant(1, 2, 2, 3), both, False, Calling((0, 1)), None, (first,), prizes)
    case = Scenario(game, 600, Question(my_cards=300))
    for kernel in KERNELS:
        assert simulate(case, 0, 0, 3, kernel) == refereed(case, 0, 0, 3)
