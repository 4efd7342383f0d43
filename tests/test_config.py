from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from helpers import DATA, scenario

from pipeline import InputError
from pipeline.config.catalog import Catalog
from pipeline.config.planner import make_plan
from pipeline.rules import Calling

SIX_CARDS = DATA / "cards" / "by_column.csv"


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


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
    assert plan.settings.within == (5, 9)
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
        ("~cards=1", "key=value"),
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


def test_the_command_line_beats_a_preset_which_beats_a_config():
    write(
        "conf/mine.yaml",
        "defaults: [config, {override calling: cyclic}, _self_]\n"
        "calling: {order: ONGIB}\ngames: 7\nseed: 1\ncards: [2, 3]\n"
        "hydra: {run: {dir: there}, sweeper: {params: {pattern: 'x,plus'}}}",
    )
    write("conf/sweep/more.yaml", "games: 8\nseed: 2")
    plan = make_plan(["sweep=more", "seed=3"], config_dir=Path("conf"), config_name="mine")
    assert (plan.axes["cards"], plan.axes["pattern"]) == ((2, 3), ("x", "plus"))
    first = plan.points[0]
    assert (first.games, first.seed, first.scenario.game.calling.pools) == (8, 3, (4, 2, 3, 1, 0))
    assert plan.settings.output == Path("there")
    other = make_plan(["calling=random"], config_dir=Path("conf"), config_name="mine")
    assert not other.points[0].scenario.game.calling.in_turn


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("crads: 3", "did you mean 'cards'"),
        ("cards: [1", "mine.yaml"),
        ("cards: ${nowhere}", "nowhere"),
        ("hydra: {job: {chdir: true}}", "not supported"),
        ("format_version: 2", "format_version=2"),
    ],
)
def test_a_bad_config_file_is_refused(text, message):
    write("conf/mine.yaml", text)
    with pytest.raises(InputError, match=message):
        make_plan(config_dir=Path("conf"), config_name="mine")


@pytest.mark.parametrize("preset", Catalog().files("sweep"))
def test_every_preset_is_a_sweep_of_possible_points(preset):
    points = make_plan([f"sweep={preset}"]).points
    assert len(points) > 5
    assert all(point.scenario for point in points)


def test_the_callers_own_hydra_app_is_left_alone():
    from hydra import compose, initialize_config_dir

    write("theirs/config.yaml", "sizes: [3, 4]")
    with initialize_config_dir(str(Path("theirs").resolve()), version_base="1.3"):
        assert make_plan(keys={"cards": compose("config").sizes}).axes["cards"] == (3, 4)
        assert compose("config").sizes == [3, 4]
