"""Config files and presets: how they merge, what they may hold, and what is refused."""

from pathlib import Path

import pytest
from files import write

from pipeline import InputError
from pipeline.config.assemble import make_plan
from pipeline.engines.exact import exact_odds


def plan(text, *overrides):
    write("conf/mine.yaml", text)
    return make_plan(overrides, config_dir=Path("conf"), config_name="mine")


def labels(found, *names):
    return [tuple(point.labels[name] for name in names) for point in found.points]


def test_the_command_line_beats_a_preset_which_beats_a_config():
    text = (
        "defaults: [config, {override calling: cyclic}, _self_]\n"
        "calling: {order: ONGIB}\ngames: 7\nseed: 1\ncards: [2, 3]\n"
        "hydra: {run: {dir: there}, sweeper: {params: {pattern: 'x,plus'}}}"
    )
    write("conf/sweep/more.yaml", "games: 8\nseed: 2")
    found = plan(text, "sweep=more", "seed=3")
    assert (found.axes["cards"], found.axes["pattern"]) == ((2, 3), ("x", "plus"))
    first = found.points[0]
    assert (first.games, first.seed, first.scenario.game.calling.pools) == (8, 3, (4, 2, 3, 1, 0))
    assert found.settings.output == Path("there")
    assert not plan(text, "calling=random").points[0].scenario.game.calling.in_turn


@pytest.mark.parametrize("spelling", ["cyclic", "Cyclic", "'cyclic'", "[CYCLIC]", "${scheme}"])
def test_the_same_choice_however_spelled_keeps_its_keys(spelling):
    text = "defaults: [{calling: cyclic}]\ncalling: {order: ONGIB}\nscheme: cyclic\nnote: ${scheme}"
    (point,) = plan(text, f"calling={spelling}").points
    assert exact_odds(point.scenario.game, [1])[0].mean == pytest.approx(42.416387, abs=1e-6)


def test_interpolation_sees_the_overrides():
    text = "cards: 3\noutput: runs/c${cards}"
    assert plan(text).settings.output == Path("runs/c3")
    assert plan(text, "cards=9").settings.output == Path("runs/c9")
    assert plan(text, "cards=1,5").settings.output == Path("runs/c1,5")
    assert plan(text, "points=[{cards:2},{cards:4}]").settings.output == Path("runs/c2,4")


def test_each_point_has_its_own_interpolation():
    found = make_plan(["cards=1,5", "seed=${cards}"])
    assert [(point.scenario.cards, point.seed) for point in found.points] == [(1, 1), (5, 5)]
    assert (found.followers, "seed" in found.axes) == ({"seed": "cards"}, False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("top: 3\ncards: range(1,${top})", [1, 2]),
        ("sizes: [4, 6]\ncards: ${sizes}", [4, 6]),
        ("sizes: [4, 6]\ncards: ${sizes[1]}", [6]),
        ("crowd: {line: 7, x: 9}\npattern: [line, x]\ncards: ${crowd.${pattern}}", [7, 9]),
        ("a: {b: 5, c: '${.b}'}\ncards: ${a.c}", [5]),
        ("variant: [us75, uk80]\ncards: ${variant.balls_per_column}", [15, 20]),
        ("cards: ${oc.env:CROWD}", [2, 8]),
        ("cards: ${oc.env:NOT_SET,3}", [3]),
        ("cards: ${oc.select:nowhere,6}", [6]),
        ("base: &base {cards: 4, seed: 1}\n<<: *base\nseed: 2", [4]),
        ("a: &a {cards: 4}\nb: &b {cards: 5}\n<<: [*a, *b]", [4]),
        ("cards: 1  # 100\nfree_space:\n", [1]),
        ("# only a comment", [1]),
        ("cards: 0x10", [16]),
        ("for: {1: 10, 5: 50}\nseed: [1, 5]\ncards: ${for.${seed}}", [10, 50]),
        ("k: seed\nseed: [1, 5]\ncards: ${${k}}", [1, 5]),
        ("cards: 500,geomspace(1,100,3)", [500, 1, 10, 100]),
        ("cards: sort(geomspace(1,1000,4),reverse=true)", [1000, 100, 10, 1]),
        ("points: '[{cards:range(1,3)}]'", [1, 2]),
    ],
)
def test_helpers_resolvers_and_anchors(text, expected, monkeypatch):
    monkeypatch.setenv("CROWD", "2,8")
    assert [cards for (cards,) in labels(plan(text), "cards")] == expected


def test_a_helper_stays_welcome_when_its_user_is_overridden_and_can_be_swept():
    text = "n: 3\ncards: ${n}\ngames: ${n}000"
    assert labels(plan(text, "cards=9", "games=9"), "cards", "games") == [(9, 9)]
    assert labels(plan(text, "n=1,2"), "cards", "games") == [(1, 1000), (2, 2000)]


def test_hydras_names_for_the_run():
    text = "hydra: {run: {dir: 'runs/${hydra.job.name}/${hydra:job.override_dirname}'}}"
    assert plan(text, "seed=2", "cards=9").settings.output == Path("runs/pipeline/cards=9,seed=2")
    assert plan(text, "hydra.job.name=friday", "seed=2").settings.output == Path(
        "runs/friday/seed=2"
    )
    short = "hydra.job.config.override_dirname.exclude_keys=[seed]"
    assert plan(text, short, "seed=2", "cards=9").settings.output == Path("runs/pipeline/cards=9")
    chosen = plan("output: runs/${hydra:runtime.choices.pattern}", "pattern=Coverall")
    assert chosen.settings.output == Path("runs/blackout")


def test_a_choices_own_file_is_interpolated(monkeypatch):
    monkeypatch.setenv("ADDR", "tcp://127.0.0.1:8786")
    write("conf/cluster/ours.yaml", "kind: remote\naddress: ${oc.env:ADDR}\ntimeout: ${wait}")
    write("conf/variant/square.yaml", "rows: 3\ncolumns: ${.rows}\nballs: 20\ndescription: ${5}")
    found = plan("wait: 7", "cluster=ours", "variant=square")
    assert (found.settings.cluster.address, found.settings.cluster.timeout) == (
        "tcp://127.0.0.1:8786",
        7,
    )
    assert found.points[0].scenario.game.variant.columns == 3


@pytest.mark.parametrize("suffix", [".yml", ".YAML"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_configs_and_presets_however_saved(suffix, encoding):
    write(f"conf/config{suffix}", "defaults: [base]\r\nnote: fête du café\r\n".encode(encoding))
    write(f"conf/base{suffix}", "# début\r\nseed: 4\r\n".encode(encoding))
    write(f"conf/sweep/My-Hall{suffix}", "# Größe\r\ncards: [2, 3]\r\n".encode(encoding))
    found = make_plan(["sweep=my_hall"], config_dir=Path("conf"))
    assert (labels(found, "cards", "seed"), found.settings.note) == (
        [(2, 4), (3, 4)],
        "fête du café",
    )


def test_a_tilde_gives_a_key_its_default_back():
    text = "cards: 3\ncalling: cyclic\ncalling.order: ONGIB\nsweep: ties"
    assert plan(text, "~cards", "~calling", "~sweep").points == make_plan().points
    assert (
        plan(text, "~calling.order", "~sweep").points
        == make_plan(["cards=3", "calling=cyclic"]).points
    )


def test_experiments_and_other_groups_of_the_users():
    write(
        "conf/experiment/big.yaml",
        "# @package _global_\ndefaults: [{override /pattern: x}]\ncards: 50",
    )
    write("conf/site/home.yaml", "root: here")
    write("conf/site/work.yaml", "root: there")
    text = "defaults: [{site: home}, {optional local: mine}]\ncards: 3\noutput: ${site.root}/run"
    assert plan(text).settings.output == Path("here/run")
    found = plan(text, "+experiment=big", "site=work")
    assert (labels(found, "cards", "pattern"), found.settings.output) == (
        [(50, "x")],
        Path("there/run"),
    )
    assert labels(plan(text, "+experiment=big", "cards=2"), "cards") == [(2,)]
    with pytest.raises(InputError, match="did you mean 'big'"):
        plan(text, "+experiment=bg")
    write("conf/experiment/bare.yaml", "cards: 50")
    with pytest.raises(InputError, match="# @package _global_"):
        plan(text, "+experiment=bare")


@pytest.mark.parametrize(
    ("text", "overrides", "pattern"),
    [
        ("defaults: [{pattern: line}, {experiment: e}, _self_]", [], "x"),
        ("defaults: [{experiment: e}, {pattern: line}, _self_]", [], "x"),
        ("defaults: [{pattern: line}, {experiment: null}, _self_]", ["experiment=e"], "x"),
        ("defaults: [{pattern: row}, base, _self_]", [], "plus"),
        ("defaults: [base, {pattern: row}, _self_]", [], "row"),
        ("defaults: [_self_, {pattern: x}]\npattern: row", [], "x"),
        ("defaults: [{sweep: jackpot}]", ["~sweep"], "line"),
        ("defaults: [two_rows]\npattern: line", [], "line"),
        ("defaults: [two_rows]", ["+experiment=e"], "x"),
    ],
)
def test_a_defaults_list_applies_in_its_order(text, overrides, pattern):
    write("conf/experiment/e.yaml", "# @package _global_\ndefaults: [{override /pattern: x}]")
    write("conf/base.yaml", "pattern: plus")
    write("conf/two_rows.yaml", "defaults: [{pattern: row}, _self_]\npattern: {need: 2}")
    assert plan(text, *overrides).points == make_plan([f"pattern={pattern}"]).points


def test_a_sub_key_is_kept_for_the_choice_that_has_it_or_dropped_with_a_warning():
    kept = plan("variant: {size: 4}", "variant=classroom")
    assert (kept.points[0].scenario.game.variant.rows, kept.warnings) == (4, ())
    dropped = plan("calling: cyclic\ncalling.order: ONGIB", "calling=cyclic,random")
    assert "calling_order" not in dropped.points[0].labels
    assert "calling.order from conf/mine.yaml does not apply" in dropped.warnings[0]


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
TEXT_BOMB = "note: ${a40}\na0: x\n" + "".join(f"a{n + 1}: ${{a{n}}}${{a{n}}}\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("crads: 3", "mine.yaml: key 'crads' not found; did you mean 'cards'"),
        ("spare: 3", "must be used as ${spare}"),
        ("cards: 0", "mine.yaml: cards=0 is too small"),
        ("cards: [1", "mine.yaml: line 1 is not valid YAML"),
        ("cards: 1\ncards: 2", "'cards' is given twice"),
        ("cards: ${nowhere}", "'nowhere' not found"),
        ("cards: ${oc.env:NOT_SET}", "NOT_SET"),
        ("cards: ${", "cards=${"),
        ("cards: ???", "must be set"),
        ("hydra: {job: {chdir: true}}", "not supported"),
        ("defaults: [{override hydra/launcher: joblib}]", "choose with cluster="),
        ("format_version: 2", "format_version=2"),
        ("defaults: [mine]", "does a file name itself?"),
        ("defaults: [nowhere]", "nowhere"),
        ("defaults: [{pattern: nowhere}]", "pattern 'nowhere' not found"),
        ("defaults: base", "should be a list"),
        ("cards: &a [*a]", "contains its own alias"),
        ("cards: " + "[" * 60 + "]" * 60, "nested more deeply"),
        ("cards: " + "[" * 600, "nested more deeply"),
        ("cards: " + "9" * 5000, "past the limit"),
        ("cards: " + "${" * 600 + "a" + "}" * 600, "nested too deeply"),
        (ALIAS_BOMB, "its aliases expand past the limit"),
        ("cards: ${oc.select:a," + "9" * 5000 + "}", "cards=${oc.select"),
        (TEXT_BOMB, "expands past the limit"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_config_file_gets_one_line_and_status_2(cli, text, message):
    write("conf/mine.yaml", text)
    status, _, err = cli("-cd", "conf", "-cn", "mine")
    assert (status, err.count("\n")) == (2, 1)
    assert message in err


@pytest.mark.parametrize("content", [ALIAS_BOMB, "shapes: &a [*a]", "shapes: " + "[" * 600])
def test_a_pattern_file_has_the_same_limits(content):
    write("p.yaml", content)
    with pytest.raises(InputError, match=r"p\.yaml.*(limit|its own alias)"):
        make_plan(["pattern=p.yaml"])


@pytest.mark.parametrize(
    "argv",
    [
        "pattern=conf/loop.yaml",
        "deck=conf/loop.yaml",
        "-cd conf -cn loop",
        "-cd conf/loop.yaml",
        "output=conf/loop.yaml",
    ],
)
def test_a_symlink_loop(cli, argv):
    Path("conf").mkdir()
    Path("conf/loop.yaml").symlink_to("loop.yaml")
    status, _, err = cli(*argv.split())
    assert status == 2
    assert "loop.yaml" in err
