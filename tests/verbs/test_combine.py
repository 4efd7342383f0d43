"""Many runs: joining them, listing them, and taking them to pandas."""

import json
import shutil
from functools import cache
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from files import write
from helpers import DATA, same_counts
from hypothesis import given, settings
from hypothesis import strategies as st

import pipeline
from pipeline import InputError, combine
from pipeline.config.assemble import make_plan
from pipeline.engines.simulation import STREAM_VERSION
from pipeline.results.netcdf import to_netcdf
from pipeline.verbs.combine.work import combine_and_save

CARDS = DATA / "cards" / "spreadsheet.csv"
SWEEPS = [
    {
        "cards": [1, 3, 6],
        "pattern": ["row", "four_corners"],
        "deck": ["random", CARDS],
        "seed": [0, 5],
    },
    {
        "variant": ["uk80", "speed30"],
        "pattern.need": [1, 2],
        "calling": ["random", "column_b"],
        "pattern": ["row"],
    },
]


@pytest.fixture(scope="module")
def run(client):
    def sweep(**keys):
        quick = {"games": 200, "kernel": "numpy", "report": False}
        if "points" not in keys:
            quick["pattern"] = "four_corners"
        return pipeline.sweep(client=client, **quick | keys)

    return sweep


@pytest.fixture(scope="module")
def wholes(run):
    return cache(lambda number: run(won_by=True, **SWEEPS[number]))


def assert_same(found, expected):
    """Names come in the order given, which the parts of a sweep cannot always tell."""
    assert found.status.dims == expected.status.dims
    in_order = {dim: found.get_index(dim).get_indexer(expected[dim].values) for dim in found.dims}
    assert found.sizes == expected.sizes
    assert {n: v.dtype for n, v in found.variables.items()} == {
        n: v.dtype for n, v in expected.variables.items()
    }
    xr.testing.assert_allclose(found.isel(in_order), expected, rtol=1e-12, atol=1e-12)


@pytest.mark.slow
@settings(max_examples=12)
@given(st.sampled_from(range(len(SWEEPS))), st.randoms(use_true_random=False))
def test_any_split_in_any_order_gives_the_whole_sweep(run, wholes, number, random):
    keys = SWEEPS[number]
    points = [dict(zip(keys, values, strict=True)) for values in product(*keys.values())]
    random.shuffle(points)
    cuts = [0, *sorted(random.sample(range(1, len(points)), 2)), len(points)]
    # The parts overlap by a point.
    parts = [run(won_by=True, points=points[a : b + 1]) for a, b in pairwise(cuts)]
    joined = combine(parts)
    assert_same(joined, wholes(number))
    xr.testing.assert_equal(combine(parts[::-1]), joined)


def test_a_key_that_one_run_left_alone_gets_its_real_value(run):
    joined = combine(
        [
            run(games=0, pattern=["row", "double_postage_stamp"], calling="cyclic"),
            run(
                games=0,
                pattern="row",
                calling="cyclic",
                overrides=["pattern.need=3", "calling.order=ONGIB"],
            ),
        ]
    )
    found = pipeline.to_frame(joined)[["pattern", "pattern_need", "calling_order"]]
    assert sorted(map(tuple, found.values)) == [
        ("double_postage_stamp", 2, "BINGO"),
        ("row", 1, "BINGO"),
        ("row", 3, "ONGIB"),
    ]


def test_more_games_win_and_exact_answers_come_from_any_run(run):
    parts = [run(games=900, exact=False), run(games=100, exact=False), run(games=0)]
    assert_same(combine(parts), run(games=900))


def test_followers_and_swept_games_keep_their_shape(run):
    zipped = {"games": "${cards}00", "seed": "${cards}"}
    assert_same(
        combine([run(cards=[1, 2], **zipped), run(cards=3, **zipped)]),
        run(cards=[1, 2, 3], **zipped),
    )
    assert_same(combine([run(games=[10, 20]), run(games=30)]), run(games=[10, 20, 30]))


def test_pooling_adds_the_counts_and_derives_the_figures_again(run):
    keys = {"cards": 4, "pattern": "row", "deck": ["random", CARDS], "won_by": True}
    parts = [
        run(seed=0, games=300, **keys),
        run(seed=1, games=100, **keys),
        run(seed=1, games=50, **keys),
    ]
    pooled = combine(parts, pool_seeds=True)
    first, second = (part.assign_coords(seed=pooled.seed) for part in parts[:2])
    assert pooled.seed == "(not set)"
    for name in ("histogram", "winners_histogram", "card_wins", "games_played"):
        xr.testing.assert_equal(pooled[name], first[name] + second[name])
    xr.testing.assert_allclose(pooled.p_tie, (3 * first.p_tie + second.p_tie) / 4)

    point = pooled.sel(deck="random").squeeze()
    calls = np.repeat(point.call.values, point.histogram.values)
    expected = [
        calls.mean(),
        calls.std(ddof=1) / 20,
        np.quantile(calls, 0.9, method="inverted_cdf"),
    ]
    assert [point.mean_calls, point.stderr_calls, point.p90_calls] == pytest.approx(expected)
    z = (calls.mean() - point.exact_mean_calls) / (point.exact_std_calls / 20)
    assert point.z_score.item() == pytest.approx(z.item())
    with pytest.raises(InputError, match="counted twice"):
        combine([pooled, parts[0]])


@pytest.mark.parametrize(
    ("key", "name", "before", "resaved", "edited"),
    [
        ("pattern", "p.yaml", "include: row", "description: hi\ninclude: [Row]", "include: column"),
        (
            "calling",
            "c.yaml",
            "columns: BI\nskip_unused: no",
            "skip_unused: NO\ncolumns: bi",
            "columns: BO",
        ),
        ("variant", "v.yaml", "size: 3\nballs: 20", "balls: 20\r\nsize: 3", "size: 3\nballs: 21"),
        (
            "deck",
            "d.csv",
            CARDS.read_text(),
            CARDS.read_text().replace(";", "\t"),
            CARDS.read_text().replace("8;10", "10;8"),
        ),
    ],
    ids=["pattern", "calling", "variant", "deck"],
)
@pytest.mark.slow
def test_one_label_with_two_meanings_names_both_runs(run, key, name, before, resaved, edited):
    for cards, text in enumerate([before, resaved, edited], 1):
        write(name, text)
        run(cards=cards, output=f"run{cards}", **{key: name})
    assert combine(["run1", "run2"]).sizes["cards"] == 2
    with pytest.raises(
        InputError, match=f"{key} '{name[0]}' is one thing in run1 and another in run3"
    ):
        combine(["run1", "run2", "run3"])


@pytest.mark.slow
def test_lists_of_words_are_checked_and_kept(run, monkeypatch):
    words = [f"word{number}" for number in range(31)]
    for name, count in (("one", 30), ("edited", 31)):
        write("list.txt", "\n".join(words[:count]))
        run(variant="classroom", overrides=["variant.words=list.txt"], output=name)
    with pytest.raises(InputError, match="words 'list' is one thing in one and another in edited"):
        combine(["one", "edited"])

    Path("list.txt").unlink()
    run(variant="classroom", output="numbers")
    monkeypatch.setattr("pipeline.verbs.common.saving._draw_report", lambda *_: {})  # it is slow
    joined = combine_and_save([Path("one"), Path("numbers")], False, None, Path("both"), "")
    assert_same(pipeline.sweep(config="both", report=False), joined)


@pytest.mark.parametrize("stored", ["stored", "alone.nc"])
@pytest.mark.slow
def test_a_first_releases_run_joins_and_is_checked(run, stored):
    shutil.copytree(DATA / "format_1", "stored")
    shutil.copy("stored/results.nc", "alone.nc")
    old = xr.load_dataset("alone.nc")
    joined = combine([stored, run(cards=9, pattern="row", nested=False)])
    assert same_counts(joined.sel(cards=[2], pattern=old.pattern, deck=old.deck), old)
    with_its_deck = [stored, run(cards=3, deck=CARDS)]
    if stored == "alone.nc":
        with pytest.raises(InputError, match="does not say what deck 'spreadsheet' was"):
            combine(with_its_deck)
    else:
        assert combine(with_its_deck).cards.values.tolist() == [2, 3]
    write("two_shapes.txt", "XXXXX\n" * 5)
    with pytest.raises(InputError, match="pattern 'two_shapes' is one thing"):
        combine([stored, run(pattern="two_shapes.txt")])
    if stored == "stored":
        needs = combine([stored, run(pattern="row", overrides=["pattern.need=2"])]).pattern_need
        assert needs.values.tolist() == [1, 2]


@pytest.mark.slow
def test_the_command_writes_a_run_that_reopens_whole_and_repeats(cli, run):
    write("a much longer name.yaml", "include: row")
    run(cards=[1, 2], pattern="x", within=30, output="one", note="first")
    run(cards=3, pattern="a much longer name.yaml", overrides=["pattern.need=2"], output="two")
    Path("a much longer name.yaml").unlink()
    status, out, _ = cli(
        "combine", "one", "two/results.nc", "--output", "both", "--note", "the week"
    )
    assert (status, "within 30" in out) == (0, True)
    assert {"report.html", "summary.csv", "run.log"} <= {
        path.name for path in Path("both").iterdir()
    }

    saved = xr.load_dataset("both/results.nc")
    assert saved.pattern.values.tolist() == ["a much longer name", "x"]
    assert (saved.histogram.dtype, saved.histogram.min()) == (np.int64, 0)
    assert (saved.title, saved.history.count("\n")) == ("the week", 2)
    parts = [
        (part["source"], part["title"], part["points_used"]) for part in json.loads(saved.parts)
    ]
    assert parts == [("one", "first", 2), ("two/results.nc", "bingo-sweep results", 1)]
    # The second run was not asked for `within`, so only a repeat has the winners by then.
    repeated, later = pipeline.sweep(config="both", report=False), ["winners_within"]
    later.append("stderr_winners_within")
    assert_same(repeated.drop_vars(later), saved.drop_vars(later))
    assert (repeated.winners_within.count(), saved.winners_within.count()) == (3, 2)
    assert "would replace one of the runs" in cli("combine", "one", "two", "--output", "one")[2]


def test_selections_join_unless_they_lost_their_labels(run):
    whole = run(cards=[1, 2])
    assert_same(combine([whole.sel(cards=1).squeeze(), whole.sel(cards=[2])]), whole)
    for runs, message in [
        ([whole.sel(cards=1, drop=True)], "run 1 has no cards"),
        ([whole, whole.sel(call=slice(5, 9))], "run 2 has only part of its call axis"),
        ([xr.Dataset()], "does not hold the results"),
        ([3], "does not hold the results"),
        (["nowhere"], "nowhere is not a file"),
        ([], "no points"),
    ]:
        with pytest.raises(InputError, match=message):
            combine(runs)


def test_a_frame_is_the_summary(run):
    found = run(cards=[1, 2], within=40, output="run")
    frame, summary = pipeline.to_frame(found), pd.read_csv("run/summary.csv")
    assert list(frame) == list(summary)
    pd.testing.assert_frame_equal(pipeline.to_frame("run"), frame)
    assert frame.exact_within_40.tolist() == pytest.approx(summary.exact_within_40.tolist())
    assert pipeline.to_frame(found.sel(cards=2).squeeze()).mean_calls.tolist() == [
        frame.mean_calls[1]
    ]


def test_runs_are_listed_newest_first_with_how_they_ended(cli, run):
    found = run(cards=range(1, 8), games=0, note="big \x1b[2J night", output="all/new")
    stopped = found.assign(status=found.status.where(found.cards < 6, "partial"))
    Path("all/old").mkdir()
    stopped.assign_attrs(created="2020-01-02T12:00:00+00:00").to_netcdf("all/old/results.nc")
    write("all/deeper/cut/results.nc", Path("all/new/results.nc").read_bytes()[:999])
    Path("all/latest").symlink_to("new")
    status, out, _ = cli("runs", "all")
    lines = {line.split()[-1]: line for line in out.splitlines()[4:]}
    assert (status, len(lines), list(lines)[-1]) == (0, 3, "all/old")
    assert "cards=1,2,...,7 (7) pattern=four_corners" in lines["all/new"]
    assert "done: 7 points" in lines["all/new"]
    assert r"big \x1b[2J night" in lines["all/new"]
    assert "stopped: 2 of 7 points" in lines["all/old"]
    assert "damaged" in lines["all/deeper/cut"]
    assert cli("runs", "nowhere")[0] == 2


def test_report_is_a_command(cli, run):
    run(games=0, pattern="x", calling="column_b", output="run")
    assert cli("report", "run")[:2] == (0, "run/report.html\n")


@pytest.mark.parametrize("name", ["strips", "random"])
def test_a_file_is_not_taken_for_the_built_in_deck_of_its_name(sweep, name):
    shutil.copy(CARDS, f"{name}.csv")
    keys = {"cards": 2, "games": 200, "exact": False, "kernel": "numpy"}
    own = sweep(deck=f"{name}.csv", output="own", **keys)
    assert own.deck == name  # its stem, as for any file
    assert own.card_wins.sum() >= 200
    assert same_counts(sweep(config="own", output="again"), own)
    with pytest.raises(InputError, match=name):
        combine([sweep(deck=name, **keys), "own"])
    with pytest.raises(InputError, match="rename"):
        sweep(deck=[name, f"{name}.csv"], **keys)


def test_a_file_named_just_strips_is_still_that_file():
    shutil.copy(CARDS, "strips")
    assert make_plan(["deck=strips"]).points[0].card_ids


def test_a_word_list_does_not_take_the_label_for_no_file():
    write("own.txt", "\n".join(f"word{number}" for number in range(30)))
    (point,) = make_plan(["variant=classroom", "variant.words=own.txt"]).points
    assert point.labels["variant_words"] == "own_file"


def test_a_join_names_the_streams_of_the_games_that_it_keeps(run):
    def of_stream(stream, **keys):
        return run(exact=False, **keys).assign_attrs(stream_version=stream)

    old, new = of_stream(0, games=300), of_stream(STREAM_VERSION)
    assert combine([old]).stream_version == 0
    for pool_seeds in (False, True):  # they have one seed, so might share games
        joined = combine([old, new], pool_seeds=pool_seeds)
        assert (joined.games_played, joined.stream_version) == (300, 0)
    assert combine([new, of_stream(0)]).stream_version == STREAM_VERSION

    other_seed = of_stream(STREAM_VERSION, seed=1)
    Path("both.nc").write_bytes(to_netcdf(combine([old, other_seed])))
    pooled = combine(["both.nc"], pool_seeds=True)
    assert (pooled.games_played, pooled.stream_version) == (500, [0, STREAM_VERSION])
    with pytest.raises(InputError, match=r"run 2 has stream_version \d+, from a newer"):
        combine([old, other_seed.assign_attrs(stream_version=STREAM_VERSION + 1)], pool_seeds=True)
