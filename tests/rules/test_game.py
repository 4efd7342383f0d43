"""Stages, prizes, my cards, wild numbers and separate shapes, as rules."""

import pickle
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from helpers import in_turn, scenario, wild, with_rules

from pipeline.engines.exact import exact_odds
from pipeline.engines.simulation import simulate, why_not_simulated
from pipeline.rules import Calling, Drawing, Goal, Impossible, InputError, Pattern, Shape, Variant

US = Variant(5, 5, 5, 15)


def test_each_stage_is_the_game_up_to_it():
    game = with_rules("line+x+blackout", cards=9, prizes=3, my_cards=2).game
    shorter = (with_rules(pattern, cards=9, my_cards=2).game for pattern in ("line", "line+x"))
    assert game.stages == (*shorter, game)
    assert pickle.loads(pickle.dumps(game)).stages == game.stages


def test_only_the_stages_before_one_that_nobody_can_win_are_played():
    column_b = Calling((0,))
    case = with_rules("line+blackout+line", cards=5, calling=column_b, prizes=2)
    assert [stage.winnable for stage in case.game.stages] == [True, False, False]
    assert case.game.winnable_part == with_rules("line", calling=column_b).game
    assert with_rules("x+line", calling=column_b).game.winnable_part is None
    with pytest.raises(Impossible, match="cannot complete the pattern"):
        simulate(case, 0, 0, 10, "numpy")


def test_an_order_has_one_spelling_and_passes_over_empty_columns():
    assert in_turn("BINGOBINGO") == in_turn("BINGO") != in_turn("BINGOB")
    assert in_turn("BB") == Calling((0,))
    assert in_turn("BBI").pool_of_each_call(3) == [0, 0, 1, 0, 1, 1]


CENTRE = Goal(5, 5, ((12,),), ("",))


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: with_rules(cards=2, prizes=3), Impossible, "prizes=3 is more than cards=2"),
        (lambda: with_rules(cards=2, my_cards=3), Impossible, "my_cards=3 is more than cards=2"),
        (lambda: exact_odds(with_rules(cards=3, prizes=3).game, [2]), Impossible, "prizes=3"),
        (lambda: with_rules(prizes=0), InputError, "at least 1 prize"),
        (lambda: with_rules(my_cards=-1), InputError, "my_cards=-1"),
        (lambda: with_rules("+".join(["line"] * 21)), InputError, "21 stages"),
        (lambda: replace(with_rules().game, earlier=(CENTRE,)), Impossible, "stage 1: shape 1"),
        (lambda: Calling((0, 0, 1)), InputError, "twice only when"),
        (lambda: wild("prime"), InputError, "digit, parity"),
        (lambda: Calling((0, 1), True, "digit"), Impossible, "shuffled together"),
        (lambda: with_rules(calling=Calling((0,), wild="digit")), Impossible, "never called"),
        (lambda: with_rules(max_winners=1), InputError, "from 2"),
        (lambda: with_rules(max_winners=1001), InputError, "to 1,000"),
    ],
)
def test_rules_that_have_no_meaning_are_refused_with_the_reason(make, error, message):
    with pytest.raises(InputError, match=message) as raised:
        make()
    assert raised.type is error


def test_too_many_cards_to_remember_are_refused_but_still_exact():
    case = with_rules("four_corners", cards=10**9, prizes=2)
    assert "the limit is 1,000,000" in str(why_not_simulated(case))
    assert exact_odds(case.game, [case.cards])[0].mean_winners > 2
    assert why_not_simulated(with_rules(cards=10**9)) is None


def block(rows, columns, kind=""):
    cells = frozenset(np.ndindex(rows, columns))
    return Shape(Drawing(rows, columns, cells), kind, rotations=True, any_position=True)


@pytest.mark.parametrize(("shape", "need"), [(block(2, 3), 2), (block(2, 3), 4), (block(2, 2), 3)])
def test_separate_shapes_are_every_choice_that_shares_no_cell(shape, need):
    single = Pattern((shape,)).on(US).shapes
    unions = {tuple(sorted(set().union(*some))) for some in combinations(single, need)}
    goal = Pattern((shape,), need, overlap=False).on(US)
    assert set(goal.shapes) == {cells for cells in unions if len(cells) == need * len(single[0])}
    assert goal.need == 1


def test_a_double_six_pack_takes_longer_if_the_packs_may_not_overlap():
    game = scenario(free_space=False, calling="cyclic").game
    goals = [Pattern((block(2, 3),), 2, overlap).on(US) for overlap in (True, False)]
    (overlapping,), (separate,) = (exact_odds(replace(game, goal=goal), [10]) for goal in goals)
    assert overlapping.mean + 5 < separate.mean


def test_separate_shapes_are_named_for_their_parts():
    shapes = (block(1, 5, "line"), block(3, 3, "pack"), block(4, 4))
    assert set(Pattern(shapes, 2, overlap=False).on(US).kinds) == {"line", "line + pack", ""}


def test_separate_shapes_that_do_not_fit_or_are_too_many_are_refused():
    with pytest.raises(Impossible, match="no 2 of its 9 do"):
        Pattern((block(3, 3),), 2, overlap=False).on(US)
    for need in (5, 12):
        with pytest.raises(InputError, match=f"too many ways to pick {need} of its 25"):
            Pattern((block(1, 1),), need, overlap=False).on(US)
