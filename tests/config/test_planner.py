import pickle
from dataclasses import fields
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
import xarray as xr
from files import write
from helpers import DATA, scenario

from pipeline import InputError, SweepError, SweepInterrupted
from pipeline.config.assemble import make_plan
from pipeline.config.choices.catalog import Catalog
from pipeline.plan.keys import KEYS
from pipeline.plan.plan import ClusterSpec, Settings
from pipeline.rules import Calling, Question

SIX_CARDS = DATA / "cards" / "by_column.csv"


def test_numbers_are_sorted_names_keep_their_order_and_repeats_count_once():
    plan = make_plan(["cards=10,1e0,5,10", "pattern=X,line,x", "free_space=No,yes", "seed=3,3"])
    assert plan.axes == {
        "cards": (1, 5, 10),
        "free_space": (False, True),
        "pattern": ("x", "line"),
        "calling": ("random",),
    }
    assert len(plan.points) == 12


def test_hydras_grammar():
    plan = make_plan(["+cards=range(1,10,4)", "calling=glob(column_*,exclude=*_n)", "within=[9,5]"])
    assert plan.axes["cards"] == (1, 5, 9)
    assert plan.axes["calling"] == ("column_b", "column_g", "column_i", "column_o")
    assert plan.points[0].scenario.question.within == (5, 9)
    output = make_plan(["hydra.sweep.dir=runs/${now:%Y}"]).settings.output
    assert output.name.isdigit()


def test_python_values():
    plan = make_plan(keys={"cards": np.array([2, 1]), "seed": range(2), "games": 1e3})
    assert (plan.axes["cards"], plan.axes["seed"], plan.points[0].games) == ((1, 2), (0, 1), 1000)
    assert make_plan(plan.overrides).points == plan.points
    plan = make_plan(keys={"cards": "range(1,3)", "pattern": xr.DataArray(["x", "plus"])})
    assert (plan.axes["cards"], plan.axes["pattern"]) == ((1, 2), ("x", "plus"))
    with pytest.raises(InputError, match="more than 20,000 values"):
        make_plan(keys={"cards": range(1, 10**15)})


def test_checkpoints_can_be_switched_on_and_off():
    found = [make_plan([f"checkpoints={word}"]).settings.checkpoints for word in ("true", "no")]
    assert found == [make_plan().settings.checkpoints, None]


def test_calling_schemes():
    def calling(*overrides):
        return scenario(*overrides).game.calling

    assert calling("calling=cyclic", "calling.order=ongib") == Calling((4, 2, 3, 1, 0), True)
    assert calling("calling=single-column", "calling.column=N") == calling("calling=column_n")
    assert calling("calling=skip_unused", "pattern=x") == Calling((0, 1, 3, 4))
    assert calling("calling=skip_unused", "pattern=x", "free_space=false") == calling()


def test_a_combination_that_cannot_exist_is_skipped_with_its_reason():
    plan = make_plan(["variant=us75,uk80", "pattern=line,plus"])
    assert plan.axes["free_space"] == (True, False)
    assert [point.why_not for point in plan.points if point.scenario is None] == [
        "pattern plus: a 4×4 card has no middle row"
    ]


def test_all_is_the_size_of_each_deck():
    write("two cards é.csv", "".join(SIX_CARDS.read_text().splitlines(True)[:3]))
    plan = make_plan([f"deck={SIX_CARDS},two cards é.csv", "cards=all,2"])
    found = {(point.labels["deck"], point.scenario.cards) for point in plan.points}
    assert found == {("by_column", 6), ("by_column", 2), ("two cards é", 2)}
    assert len(plan.points) == 3


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("crads=3", "key 'crads' not found; did you mean 'cards'?"),
        ("+crads=3 pattern=line,x", "did you mean 'cards'?"),
        ("pattern=lin", "pattern 'lin' not found; did you mean 'line'?"),
        ("sweep=puzle", "did you mean 'puzzle'?"),
        ("kernel=cuda", "choose from auto, numba, numpy"),
        ("cards=0", "cards=0 is too small; use 1 or more"),
        ("cards=2.5", "cards=2.5 is not a whole number"),
        ("cards=true", "not a whole number"),
        ("cards=nan", "not a whole number"),
        ("cards=", "needs a value"),
        ("cards", "key=value"),
        ("~crads", "~crads removes nothing"),
        ("cards=geomspace(0,10,3)", "two numbers above 0"),
        ("cards=" + "9" * 5000, "past the limit"),
        ("cards=[" + "9" * 5000 + "]", "cannot be read"),
        ("cards=range(" + "9" * 400 + ")", "needs whole numbers"),
        ("cards=" + "[" * 5000, "cannot be read"),
        ("cards=${seed} seed=${cards}", "go in a circle"),
        ("seed=${crads}", "did you mean 'cards'?"),
        ("cluster=slurm cluster.memory=4000", "add a unit, as in 4000MB"),
        ("+experiment=big", "experiment/NAME.yaml under --config-dir"),
        ("cards=1,,2", "cannot be read"),
        ("cards=interval(1,2)", "not a list of values"),
        ("games=-1", "games=-1 is too small"),
        ("games=1e13", "past the limit"),
        ("games=1,000,000", "write games=1000000"),
        ("cards=range(5,1)", "is empty"),
        ("cards=range(1,5,0)", "step"),
        ("cards=range(1,1000000000)", "more than 20,000 values"),
        ("cards=range(1,1000) seed=range(1000)", "999,000 points"),
        ("cards=2e6", "add games=0"),
        ("cards=all", "add deck=FILE"),
        ("pattern=glob(zz*)", "matches no name"),
        ("words=list.txt", "did you mean 'variant.words'?"),
        ("stages=line,blackout", "write pattern=line+blackout"),
        ("calling.order=BBIINNGGOO", "use calling=cyclic"),
        ("variant.balls=30", "use variant=classroom"),
        ("free_space=maybe", "neither true nor false"),
        ("precision=0", "not a positive number"),
        ("kernel=numpy,numba", "cannot be swept"),
        ("cluster.workers=1,2", "cannot be swept"),
        ("games=0 exact=false", "nothing to work out"),
        ("calling=random,single_column calling.column=N", "does not apply to calling random"),
        ("calling=cyclic calling.order=BING", "each of the columns"),
        ("calling=single_column calling.column=Q", "no column Q"),
        ("variant=uk80 free_space=true", "has no centre"),
        ("variant=classroom variant.balls=20", "20 balls cannot fill"),
        ("variant=classroom calling=cyclic", "goes by columns"),
        ("variant.balls_per_column=60", "the limit is 255"),
        ("cluster=remote", "needs either cluster.address"),
        ("cluster.address=tcp://127.0.0.1:1", "add cluster=remote"),
        ("hydra/launcher=joblib", "cluster="),
        ("hydra.job.chdir=true", "not supported"),
        ("deck=a/card.csv", "did you mean 'a/cards.csv'?"),
        ("pattern=T", "did you mean 'letter_t'?"),
        ("variant_balls=30", "write variant.balls="),
        ("deck=missing.csv", "missing.csv: cannot be read"),
        ("deck=a/cards.csv cards=7", "more than the 6 in the deck"),
        ("deck=a/cards.csv free_space=false", "card 1 has none"),
        ("deck=a/cards.csv,b/cards.csv", "both be labelled 'cards'"),
        ("deck=a/cards.csv games=0", "add games=1e6"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input_gets_a_short_message_and_no_folder(cli, overrides, message):
    write("a/cards.csv", SIX_CARDS.read_text())
    write("b/cards.csv", SIX_CARDS.read_text().replace("8,10,7", "10,8,7"))
    status, out, err = cli(*overrides.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not Path("outputs").exists()


def test_the_users_files_come_before_the_built_in_ones():
    write("conf/pattern/x.yaml", "include: four_corners")
    write("conf/pattern/House-Rule.txt", (DATA / "two_shapes.txt").read_text())
    write("conf/calling/backwards.yaml", "defaults: [cyclic]\norder: OGNIB")
    plan = make_plan(["pattern=x,house_rule", "calling=glob(b*)"], config_dir=Path("conf"))
    assert [len(point.scenario.game.goal.shapes[0]) for point in plan.points] == [4, 4]
    assert plan.points[0].scenario.game.calling == Calling((4, 3, 2, 1, 0), in_turn=True)


@pytest.mark.parametrize("preset", Catalog().files("sweep"))
def test_every_preset_is_a_sweep_of_possible_points(preset):
    points = make_plan([f"sweep={preset}"]).points
    assert len(points) > 5
    assert all(point.scenario for point in points)


def test_a_python_number_of_5000_digits():
    with pytest.raises(InputError, match="past the limit"):
        make_plan(keys={"cards": [1, 10**5000]})


def test_quoted_and_bare_names_mix_in_one_list():
    for name in ("my file.txt", "fête.txt", "a,b.txt", "bob's.txt"):
        write(name, (DATA / "two_shapes.txt").read_text())
    plan = make_plan(["pattern=line,'my file.txt',fête.txt, \"a,b.txt\",bob's.txt"])
    assert plan.axes["pattern"] == ("line", "my file", "fête", "a,b", "bob's")


def test_points_that_differ_in_need_share_their_shapes():
    goals = [point.scenario.game.goal for point in make_plan(["pattern.need=1,2,3"]).points]
    assert [goal.need for goal in goals] == [1, 2, 3]
    assert all(goal.shapes is goals[0].shapes for goal in goals)


SLURM_TEXT = {"walltime": "12:00:00", "account": "0123", "queue": "short,long", "host": "1.10"}


@pytest.mark.parametrize("where", ["command line", "config", "cluster file"])
def test_slurms_text_stays_as_typed(where):
    lines = [f"{name}: {value}" for name, value in SLURM_TEXT.items()]
    write("conf/cluster/big.yaml", "\n".join(["kind: slurm", *lines]))
    write("conf/mine.yaml", "\n  ".join(["defaults: [{cluster: slurm}]\ncluster:", *lines]))
    overrides, name = {
        "command line": (
            ["cluster=slurm", *(f"cluster.{k}={v}" for k, v in SLURM_TEXT.items())],
            "config",
        ),
        "config": ([], "mine"),
        "cluster file": (["cluster=big"], "config"),
    }[where]
    spec = make_plan(overrides, config_dir=Path("conf"), config_name=name).settings.cluster
    assert {name: getattr(spec, name) for name in SLURM_TEXT} == SLURM_TEXT
    assert (
        make_plan(["cluster=slurm", "cluster.account=2024_01"]).settings.cluster.account
        == "2024_01"
    )


def test_every_setting_of_the_table_reaches_the_plan():
    named = {name for name, key in KEYS.items() if key.role not in ("swept", "selection")}
    named -= {"variant.show", "variant.say"}  # test_word_lists.py shows what they do
    specs = {f"cluster.{field.name}" for spec in get_args(ClusterSpec) for field in fields(spec)}
    others = {field.name for field in fields(Question)} & named
    assert named == {field.name for field in fields(Settings)} | specs | others


@pytest.mark.parametrize(
    "error",
    [
        SweepError("lost", xr.Dataset({"a": 1})),
        SweepInterrupted("stopped", xr.Dataset({"a": 1}), 15),
    ],
)
def test_errors_survive_pickling(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), copy.dataset.a) == (type(error), str(error), 1)
    assert vars(copy).keys() == vars(error).keys()
    assert getattr(copy, "signal", None) == getattr(error, "signal", None)
