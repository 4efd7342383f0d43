"""Whatever can change the counts changes the checkpoint's name, so none are reused by mistake."""

from dataclasses import dataclass, fields, replace

import pytest
from helpers import DATA, in_turn, scenario, wild

from pipeline.engines.tasks import Play
from pipeline.rules import Game, Question, Scenario, Variant
from pipeline.rules.identity import ONLY_SHOWN
from pipeline.runner.checkpoints import checkpoint_key

PLAIN = scenario(cards=3)
X = scenario(pattern="x").game.goal
# Other values for every field. A new field fails the test until it has some here.
OTHER_VALUES = {
    Game: {
        "variant": [Variant(5, 5, 5, 16), Variant(5, 5, 1, 75)],
        "goal": [X, replace(PLAIN.game.goal, need=2)],
        "free_space": [False],
        "calling": [in_turn("BINGO"), in_turn("ONGIB"), wild("digit"), wild("parity")],
        "deck": [scenario(deck=DATA / "cards" / "spreadsheet.csv").game.deck],
        "earlier": [(X,), (X, X)],
        "prizes": [2, "all"],
        "strips": [True],
        "nested": [False],
    },
    Question: {
        "my_cards": [1, 2],
        "won_by": [True],
        "max_winners": [21],
        "within": [(30,)],
        "draws_my_cards": [True],
    },
}


def name(case):
    return checkpoint_key(Play(case, 0, 0, 10, "numba"))


@pytest.mark.parametrize(
    ("kind", "field"),
    [(kind, field) for kind in OTHER_VALUES for field in fields(kind)],
    ids=lambda each: getattr(each, "name", ""),
)
def test_each_field_changes_the_name_unless_it_is_only_shown(kind, field):
    part = kind.__name__.lower()
    others = [
        replace(PLAIN, **{part: replace(getattr(PLAIN, part), **{field.name: value})})
        for value in OTHER_VALUES[kind][field.name]
    ]
    names = {name(case) for case in [PLAIN, *others]}
    assert len(names) == (1 if field.metadata == ONLY_SHOWN else 1 + len(others))
    assert ({case.game.digest for case in others} == {PLAIN.game.digest}) == (kind is Question)


@pytest.mark.parametrize("part", ["game", "question", "variant", "calling", "scenario"])
def test_a_new_field_is_part_of_the_name_once_it_is_set_and_not_before(part):
    owner = PLAIN if part in ("game", "question") else PLAIN.game
    old = PLAIN if part == "scenario" else getattr(owner, part)

    @dataclass(frozen=True)
    class Larger(type(old)):
        new_rule: int = 0

    def with_new_rule(value):
        new = Larger(*(getattr(old, field.name) for field in fields(old)), value)
        new = new if part == "scenario" else replace(owner, **{part: new})
        return new if isinstance(new, Scenario) else replace(PLAIN, game=new)

    assert name(with_new_rule(0)) == name(PLAIN) != name(with_new_rule(1))
