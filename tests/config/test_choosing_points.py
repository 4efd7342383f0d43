"""`points`, `zip`, `exclude`, `geomspace`, and rules given as Python values."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from files import write
from helpers import DATA, same_counts, scenario

import pipeline
from pipeline.config.assemble import make_plan

PLUS = np.zeros((5, 5), bool)
PLUS[2] = PLUS[:, 2] = True


def labels(plan, *names):
    return [tuple(point.labels[name] for name in names) for point in plan.points]


@pytest.mark.parametrize(
    ("typed", "keys", "expected"),
    [
        (
            "points=[{cards:1},{cards:5,pattern:x}] games=9",
            {"points": [{"cards": 1}, {"cards": 5, "pattern": "x"}], "games": 9},
            [(1, "line", 9), (5, "x", 9)],
        ),
        (
            "cards=1,100 games=1e3,10 zip=cards,games",
            {"cards": [1, 100], "games": [1000, 10], "zip": ["cards", "games"]},
            [(1, "line", 1000), (100, "line", 10)],
        ),
        (
            "cards=1,2,3 pattern=line,x games=9 exclude=[{cards:[1,3],pattern:letter_x}]",
            {
                "cards": [1, 2, 3],
                "pattern": ["line", "x"],
                "games": 9,
                "exclude": [{"cards": [1, 3], "pattern": "X"}],
            },
            [(1, "line", 9), (2, "line", 9), (3, "line", 9), (2, "x", 9)],
        ),
        (
            "cards=geomspace(1,4,5) games=9",
            {"cards": "geomspace(1,4,5)", "games": 9},
            [(cards, "line", 9) for cards in (1, 2, 3, 4)],
        ),
    ],
)
def test_alike_on_the_command_line_in_a_file_and_in_python(typed, keys, expected):
    write("conf/config.yaml", "\n".join(f"{key}: {value}" for key, value in keys.items()))
    in_python = make_plan(keys=keys)
    plans = [make_plan(typed.split()), make_plan(config_dir=Path("conf")), in_python]
    for plan in [*plans, make_plan(in_python.overrides)]:
        assert labels(plan, "cards", "pattern", "games") == expected


def test_random_against_cyclic_with_two_orders(sweep):
    points = [
        {"calling": "random"},
        {"calling": "cyclic"},
        {"calling": "cyclic", "calling.order": "ONGIB"},
    ]
    means = sweep(points=points, games=0).exact_mean_calls.squeeze(drop=True).to_series().dropna()
    assert means.to_dict() == pytest.approx(
        {
            ("random", "null"): 41.368574,
            ("cyclic", "BINGO"): 42.376580,
            ("cyclic", "ONGIB"): 42.416387,
        }
    )


def test_a_point_that_leaves_a_key_alone_is_labelled_with_its_real_value():
    plan = make_plan(
        [
            "points=[{pattern:double_line},{pattern:line,pattern.need:3},{variant:classroom,variant.balls:30}]"
        ]
    )
    assert labels(plan, "pattern_need", "variant_balls") == [(2, 75), (3, 75), (1, 30)]


def test_a_sub_key_beside_points_applies_to_every_entry():
    plan = make_plan(["points=[{pattern:row},{pattern:column}]", "pattern.need=2"])
    assert [point.scenario.game.goal.need for point in plan.points] == [2, 2]


def test_a_follower_is_a_coordinate_along_its_leader(sweep):
    found = sweep(cards=[5, 1], games=[10, 30], zip="games,cards", output="run")
    assert (found.games.dims, found.games.values.tolist()) == (("cards",), [30, 10])
    assert found.games_played.values.ravel().tolist() == [30, 10]
    assert "games" in Path("run/summary.csv").read_text().split("\n")[0].split(",")
    crossed = sweep(cards=[1, 5], pattern=["line", "x"], zip="cards,pattern", games=0)
    assert crossed.status.squeeze().values.tolist() == [["done", "skipped"], ["skipped", "done"]]


def test_an_excluded_point_is_not_even_checked():
    plan = make_plan(["cards=5,1e9", "games=0,10", "exclude=[{cards:1e9,games:10}]"])
    assert labels(plan, "cards", "games") == [(5, 0), (5, 10), (10**9, 0)]


def test_a_point_has_the_same_counts_however_it_was_chosen(sweep):
    grid = sweep(cards=[2, 7], pattern=["x", "plus"], games=999).sel(cards=[7], pattern=["plus"])
    others = [
        sweep(points=[{"cards": 7, "pattern": "plus"}], games=999),
        sweep(cards=[2, 7], games=[5, 999], zip="cards,games", pattern="plus").sel(cards=[7]),
        sweep(cards=7, pattern=pd.DataFrame(PLUS), games=999),
        sweep(cards=7, pattern="..X..\n..X..\nXXXXX\n..X..\n..X..", games=999),
        sweep(cards=7, pattern={"name": "mine", "shapes": [PLUS]}, games=999),
    ]
    assert all(same_counts(grid, other) for other in others)
    assert not same_counts(grid, sweep(cards=7, pattern="x", games=999))


def test_python_values_are_saved_so_that_the_run_repeats(sweep):
    cards = scenario(deck=DATA / "cards" / "grids.json").game.deck.cards.reshape(-1, 5, 5)
    deck = xr.DataArray(cards, {"card_id": list("abcdef")}, ("card_id", "row", "column"), "box")
    first = sweep(
        pattern=[
            PLUS,
            np.eye(5, dtype=int).tolist(),
            "line",
            {"name": "two", "include": "row", "need": 2},
        ],
        calling={"name": "backwards", "draw": "in_turn", "order": "OGNIB"},
        variant={"name": "usual", "size": 5, "balls_per_column": 15, "free_space": True},
        deck=[deck, cards[:3]],
        cards=2,
        games=50,
        output="first",
    )
    assert first.pattern.values[2:].tolist() == ["line", "two"]
    assert (first.deck[0], first.card_id.values.tolist()) == ("box", [*"abcdef123"])
    xr.testing.assert_equal(sweep(config="first"), first)
    assert sweep(config=Path("first/config.yaml"), cards=3).cards == 3


def test_a_stack_of_arrays_is_a_sweep_of_patterns():
    plan = make_plan(keys={"pattern": np.stack([PLUS, ~PLUS, PLUS])})
    assert [len(point.scenario.game.goal.shapes[0]) for point in plan.points] == [9, 16]


@pytest.mark.parametrize("stored", ["here", "moved", "copied alone", "other machine", "whole path"])
@pytest.mark.slow
def test_a_repeated_run_finds_its_checkpoints_from_anywhere(sweep, monkeypatch, stored):
    write("project/.keep", "")
    monkeypatch.chdir("project")
    sweep(games=100, kernel="numpy", output="outputs/day/run", checkpoints="outputs/checkpoints")
    config = Path("outputs/day/run/config.yaml")
    if stored == "whole path":  # as two releases stored it
        config.write_text(config.read_text().replace(": outputs/", f": {Path.cwd()}/outputs/"))
    if stored in ("other machine", "whole path"):
        monkeypatch.setenv("XDG_STATE_HOME", str(Path("other").absolute()))
    monkeypatch.chdir("..")
    run = Path(shutil.move("project", "new") if stored == "moved" else "project", config.parent)
    sweep(config=shutil.copytree(run, "copy") if stored == "copied alone" else run, output="again")
    sweep(config="again", output="once more")
    for repeat in ("again", "once more"):
        assert "played 0 games" in Path(repeat, "run.log").read_text()
        assert "checkpoints: outputs/checkpoints\n" in Path(repeat, "config.yaml").read_text()


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("cards=1,2 games=1,2,3 zip=cards,games", "cards has 2 and games has 3"),
        ("cards=1,2 zip=cards,cards", "cards is given twice"),
        ("cards=1,2 zip=cards", "two keys or more"),
        ("zip=cards,gmes", "did you mean 'games'"),
        ("zip=cards,exact", "exact is not swept"),
        ("points=[{cards:1},{cards:2}] cards=5", "cards is given twice"),
        ("points=[{cards:1,cards:2}]", "cards is given twice"),
        ("points=[{crads:1}]", "did you mean 'cards'"),
        ("points=[{kernel:numpy}]", "the same for every point"),
        ("points=1,2", "a list of mappings"),
        ("points=[{pattern:line},{pattern:row,pattern.mirrors:true}]", "only some of its shapes"),
        ("cards=1,2 exclude=[{cards:1},{cards:3}]", "no point has cards=3"),
        ("exclude=[{pattern:lin}]", "no point has pattern=lin"),
        ("exclude=[{cards:1}]", "leaves no point"),
        ("pattern=x,line exclude=[{pattern:[x,lien]}]", "no point has pattern=lien"),
        ("cards=1,2 seed=1,2 exclude=[{cards:'${seed}'}]", "cannot compare cards with ${seed}"),
        ("cards=1,2,3 exclude=[{cards:1}] exclude=[{cards:2}]", "exclude is given twice"),
        ("exclude=[{}]", "empty entry"),
        ("cards=${__import__('os')}", "cards=${"),
    ],
)
def test_bad_choices(cli, overrides, message):
    status, _, err = cli(*overrides.split())
    assert (status, err.count("\n")) == (2, 1)
    assert message in err


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"calling": {"draw": "in_turn"}}, "needs a name"),
        ({"pattern": {"name": "../up", "include": "x"}}, "no slash"),
        ({"pattern": {"name": "mine", "shape": "X"}}, "did you mean 'shapes'"),
        ({"pattern": 2 * PLUS}, "only true and false"),
        ({"pattern": ["x", {"name": "x", "include": "plus"}]}, "both be labelled 'x'"),
        ({"deck": np.ones((2, 5, 5), int)}, "card 1"),
        ({"points": [{"cards": 10**5000}]}, "past the limit"),
        ({"config": "nowhere"}, "there is no file nowhere"),
    ],
)
def test_bad_python_values(keys, message):
    with pytest.raises(pipeline.InputError, match=message):
        pipeline.sweep(**keys)
