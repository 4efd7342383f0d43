"""Input that is refused or warned of, and what the user is told."""

import ast
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from files import write
from helpers import ROOT, scenario

import pipeline
from pipeline import InputError
from pipeline.config.assemble import make_plan, plan_and_maker
from pipeline.verbs import VERBS


def test_a_price_is_sent_to_the_verbs_that_know_money():
    with pytest.raises(InputError, match="does not apply to a sweep; use python -m pipeline pay"):
        pipeline.sweep(price=2)


@pytest.mark.parametrize("key", ["prises", "prize"])
def test_a_hint_says_what_the_key_means(key):
    with pytest.raises(InputError) as refused:
        make_plan([f"{key}=2"])
    assert refused.value.cause == f"key '{key}' not found"
    assert "how many cards must win before the calling stops" in refused.value.fix


@pytest.mark.parametrize("verb", [verb for verb in VERBS.values() if verb.takes_keys])
@pytest.mark.slow
def test_every_hint_has_a_meaning_in_plain_words(verb):
    for key in (key for key in verb.table().taken if "." not in key):
        with pytest.raises(InputError, match=rf"did you mean '{key}'\? \({key}: [^{{}}]+\)$"):
            plan_and_maker(verb.read(VERBS.values(), [f"{key}{key[-1]}=1"], {}))


def test_an_error_keeps_its_cause_and_fix_as_it_is_passed_on():
    write("mine.yaml", "cards: -1")
    with pytest.raises(InputError) as refused:
        pipeline.sweep(config="mine.yaml")
    error = pickle.loads(pickle.dumps(refused.value))
    assert (error.cause, error.fix) == ("mine.yaml: cards=-1 is too small", "use 1 or more, or all")
    assert str(error) == f"{error.cause}; {error.fix}"


@pytest.mark.slow
def test_no_error_hides_its_fix_in_its_cause():
    calls = [
        (f"{file.name}:{node.lineno}", ast.unparse(node.args[0]))
        for file in (ROOT / "pipeline").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in ("InputError", "Impossible", "ClusterError")
        and len(node.args) == 1
    ]
    assert len(calls) > 50
    assert [place for place, cause in calls if "; " in cause] == []


def test_no_points_is_an_error():
    for given in ({"keys": {"points": []}}, {"overrides": ["points=[]"]}):
        with pytest.raises(InputError, match=r"points=\[\] has no entries"):
            make_plan(**given)


def test_won_by_says_when_it_can_give_nothing():
    assert "games=0 leaves it empty" in make_plan(["won_by=true", "games=0"]).warnings[0]
    assert "names its kinds" in make_plan(["won_by=true", "pattern=heart"]).warnings[0]
    assert not make_plan(["won_by=true"]).warnings


def test_a_list_of_words_replaces_a_presets_count_of_them():
    write("list.txt", "\n".join(f"word{number}" for number in range(33)))
    plan = make_plan(["sweep=class_winners", "variant.words=list.txt"])
    assert [point.scenario.game.variant.balls for point in plan.points] == [33] * 3
    with pytest.raises(InputError, match=r"variant\.balls=30, but there are 33 words"):
        make_plan(["variant=classroom", "variant.balls=30", "variant.words=list.txt"])


def test_sample_takes_a_preset_but_no_setting():
    assert pipeline.sample(10, sweep="evening", cards=5).sizes["stage"] == 3
    with pytest.raises(InputError, match="kernel does not apply to sample"):
        pipeline.sample(10, kernel="numpy")


def test_a_title_is_not_interpolated():
    pipeline.deal(1, seed=0, title="${5} a card", output="set")
    assert "${5} a card" in Path("set/cards.html").read_text()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"pattern": "+".join(["line"] * 10), "seed": range(20_000)}, "200,000 points or more"),
        (
            {
                "points": [{"cards": n + 1, "seed": n, "games": n % 30 + 1} for n in range(81)],
                "max_winners": 1000,
            },
            "take 3.8 GB, and the limit is 1 GB; lower max_winners",
        ),
    ],
)
@pytest.mark.slow
def test_what_would_take_too_much_memory_is_refused_before_it_does(keys, message):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            pipeline.sweep(**keys)
        assert tracemalloc.get_traced_memory()[1] < 10**8
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("dims", [("card_id", "column", "row"), ("column", "card_id", "row")])
def test_a_labelled_array_is_read_by_its_dimensions(dims):
    cards = pipeline.deal(3, seed=0, variant="classroom")
    for deck in (cards, cards.drop_vars("card_id").rename(card_id="card")):
        turned = deck.transpose(*(deck.dims[cards.dims.index(dim)] for dim in dims))
        assert np.array_equal(scenario(variant="classroom", deck=turned).game.deck.grids, cards)
    top = xr.DataArray(np.arange(25).reshape(5, 5) < 5, dims=("row", "column"))
    assert scenario(pattern=top.T).game.goal.shapes == ((0, 1, 2, 3, 4),)


def test_one_card_has_an_exact_answer_however_many_states_a_crowd_would_need():
    found = pipeline.sweep(cards=[1, 2], games=0, overrides=["variant.balls_per_column=22"])
    # Each of a card's 24 numbers comes on average (balls + 1) / 25 calls after the one before.
    assert found.exact_mean_calls.sel(cards=1).item() == pytest.approx(41.368574 * 111 / 76)
    assert "states" in found.reason.sel(cards=2).item()


@pytest.mark.parametrize(
    ("verb", "keys", "key", "row"),
    [
        (pipeline.sweep, {"cards": 0}, "cards", None),
        (pipeline.sweep, {"pattern": "lin"}, "pattern", None),
        (pipeline.pay, {"table": [("line", 20, 1), ("line", 20, "-1")]}, "pays", 2),
        (pipeline.pay, {"table": [("line", 76, 1), ("line", 20, 1)]}, "within", 1),
        (pipeline.pay, {"table": [("line", 20, 1), ("lin", 20, 1)]}, "pattern", 2),
    ],
)
def test_an_error_has_its_key_and_its_row_even_after_pickling(verb, keys, key, row):
    if "table" in keys:
        columns = ("pattern", "within", "pays")
        keys = {"table": [dict(zip(columns, cells, strict=True)) for cells in keys["table"]]}
    with pytest.raises(InputError) as refused:
        verb(**keys)
    for error in (refused.value, pickle.loads(pickle.dumps(refused.value))):
        assert (error.key, error.row, str(error)) == (key, row, str(refused.value))
        assert str(error).startswith(error.cause)
