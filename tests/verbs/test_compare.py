"""`compare`, from Python and from the command line."""

import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from helpers import ROOT
from matplotlib.figure import Figure

import pipeline
from pipeline import InputError
from pipeline.results.netcdf import to_netcdf
from pipeline.verbs import VERBS
from pipeline.verbs.compare.plot import draw_differences
from pipeline.views.plots.panels import Frame
from pipeline.views.points import Points

DATA = ROOT / "tests" / "data"


@pytest.fixture(scope="module")
def study():
    keys = {"cards": [1, 20, 50, 2000], "calling": ["random", "cyclic", "column_b"]}
    return pipeline.sweep(**keys, pattern=["line", "row"], within=[10, 30], games=0)


@pytest.fixture
def saved(study):
    Path("run").mkdir()
    Path("run/results.nc").write_bytes(to_netcdf(study))
    return "run"


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize(("cards", "right"), [(1, 1.00800576), (2000, -1.5468963)])
def test_the_reference_differences(study, cards, right):
    found = pipeline.compare(study, by="calling", baseline="random")
    assert found["difference"].dims == study["status"].dims
    found = found.sel(cards=cards, calling="cyclic", pattern="line")
    assert found["difference"].item() == pytest.approx(right, abs=5e-8)
    assert (found["stderr_difference"].item(), found["is_real"].item()) == (0, True)


def test_ranks_start_from_the_least_and_leave_out_what_nobody_wins(study):
    ranks = pipeline.compare(study, "calling")["rank"].squeeze()
    assert ranks.sel(pattern="line", cards=1).values.tolist() == [2, 3, 1]
    np.testing.assert_equal(ranks.sel(pattern="row", cards=1).values, [2, 1, np.nan])


def test_patterns_that_are_equal_but_for_rounding_share_a_rank():
    run = pipeline.sweep(pattern=["row", "column", "line"], free_space=False, games=0)
    run["exact_mean_calls"].loc[{"pattern": "row"}] *= 1 + 1e-14
    found = pipeline.compare(run, "pattern").squeeze()
    assert found["rank"].values.tolist() == [2, 2, 1]
    assert found["is_real"].values.tolist() == [False, False, True]


@pytest.mark.parametrize("baseline", [2000, "2000", "2e3", 2e3, np.int64(2000)])
def test_a_baseline_is_written_as_for_a_sweep(study, baseline):
    found = pipeline.compare(study, "cards", baseline, "median_calls")
    medians = study["exact_median_calls"]
    np.testing.assert_equal(found["difference"].values, (medians - medians[-1]).values)


def test_a_chance_within_a_limit_is_compared_at_each_limit(study):
    found = pipeline.compare(study, "calling", "Cyclic", "p_within")
    chances = study["exact_cdf"].sel(call=[10, 30])
    np.testing.assert_allclose(found["difference"], chances - chances.sel(calling="cyclic"))
    assert len(pipeline.to_frame(found)) == 2 * study["status"].size


def test_a_baseline_keeps_the_sub_keys_of_its_own_choice():
    points = [{"calling": "random"}, {"calling": "cyclic", "calling.order": ["BINGO", "ONGIB"]}]
    found = pipeline.compare(pipeline.sweep(points=points, games=0), "calling").squeeze()
    cyclic = found["difference"].sel(calling="cyclic")
    assert cyclic.sel(calling_order="BINGO") == pytest.approx(1.00800576)
    assert cyclic.count() == 2
    assert found["rank"].sel(calling="cyclic").min() == 2


def test_a_baseline_that_nobody_wins_borrows_no_other():
    run = pipeline.sweep(pattern=["diagonal", "line"], overrides=["pattern.need=1,3"], games=0)
    found = pipeline.compare(run, "pattern").sel(pattern="line").squeeze()
    assert found["difference"].notnull().values.tolist() == [True, False]


@pytest.mark.parametrize(("baseline", "verb"), [(None, "lengthens"), ("false", "shortens")])
def test_a_key_that_is_true_or_false_is_compared(baseline, verb):
    run = pipeline.sweep(free_space=[True, False], games=0)
    text = VERBS["compare"].report_of(pipeline.compare(run, "free_space", baseline)).as_text()
    assert f"{verb} the game by 2.18 calls" in words(text)


def test_an_early_stage_does_not_pass_for_the_whole_game():
    run = pipeline.sweep(pattern=["x", "line+blackout"], cards=[1, 2, 3], games=0)

    def said(baseline):
        found = pipeline.compare(run, "pattern", baseline)
        return words(VERBS["compare"].report_of(found).as_text())

    assert "line + blackout, stage 1: It shortens the wait for stage 1 by" in said("x")
    assert "line + blackout, stage 2: It lengthens the game by" in said("x")
    assert "x: It lengthens the wait for stage 1 by" in said("line+blackout")
    found = pipeline.compare(run, "pattern").sel(pattern="line+blackout", stage=2, cards=1)
    assert found["difference"].item() == pytest.approx(76 * (24 / 25 - 8 / 9))
    assert found["rank"].item() == 3


def test_a_simulated_figure_with_no_error_is_never_called_real(sweep):
    run = sweep(cards=[1, 50], games=200)
    run["exact_median_calls"].loc[{"cards": 50}] = np.nan
    found = pipeline.compare(run, "cards", figure="median_calls").sel(cards=50)
    assert found["difference"] < -15
    assert np.isnan(found["stderr_difference"])
    assert not found["is_real"]
    run["exact_median_calls"][:] = np.nan
    with pytest.raises(InputError, match="not exact in this run, and has no standard error"):
        pipeline.compare(run, "cards", figure="median_calls")


@pytest.mark.slow
def test_a_pay_table_and_a_night(cli):
    Path("pay.csv").write_text("pattern,within,pays\nline,30,5\n")
    run = pipeline.pay(table="pay.csv", calling=["random", "cyclic"])
    found = pipeline.compare(run, "calling", figure="return_to_player")
    chances = pipeline.sweep(calling=["random", "cyclic"], games=0)["exact_cdf"].sel(call=30)
    assert found["difference"][1] == pytest.approx(5 * chances.diff("calling").item())
    with pytest.raises(InputError, match=r"no figure 'mean_calls'; choose .* return_to_player"):
        pipeline.compare(run, "calling")

    Path("night.csv").write_text("pattern,prize\nline,50\n")
    assert cli("night", "night.csv", "players=20", "price=3,5", "output=night")[0] == 0
    status, out, _ = cli("compare", "night", "--by", "price", "--figure", "mean_profit")
    assert status == 0
    assert "The change raises the figure by 40 " in words(out)


@pytest.mark.slow
@pytest.mark.parametrize("run", ["format_1", "second_release", "third_release/sweep"])
def test_stored_runs_are_compared(run):
    dataset = xr.load_dataset(DATA / run / "results.nc")
    for by in (dim for dim, size in dataset["status"].sizes.items() if size > 1):
        found = pipeline.compare(DATA / run, by)
        best = dataset["exact_mean_calls"].fillna(dataset["mean_calls"])
        np.testing.assert_allclose(found["difference"], best - best.isel({by: 0}, drop=True))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"by": "caling"}, "did you mean 'calling'"),
        ({"by": "seed"}, "seed was not swept for mean_calls; choose from cards, pattern, calling"),
        ({"by": "cards", "baseline": 7}, "no cards=7; choose a baseline from 1, 20, 50, 2000"),
        ({"by": "cards", "figure": "p_ties"}, "did you mean 'p_tie'"),
        ({"by": "cards", "figure": "status"}, "choose a figure from mean_calls, "),
    ],
)
def test_a_mistake_is_named(study, keys, message):
    with pytest.raises(InputError, match=message):
        pipeline.compare(study, **keys)


def test_a_baseline_that_nobody_wins_is_refused(study):
    with pytest.raises(InputError, match="choose another baseline"):
        pipeline.compare(study.sel(pattern="row"), "calling", "column_b")


def test_the_finding_is_said_in_words_and_saved(cli, saved, study):
    status, out, _ = cli("compare", saved, "--by", "calling", "--output", "found")
    assert status == 0
    finding = (
        "It lengthens the game by up to 1.01 calls (for 1 card), and shortens it by up to 1.55 "
        "calls (for 2,000 cards). The sign changes between 20 cards and 50 cards."
    )
    assert words(out).split(" - ")[1] == f"cyclic calling, line: {finding}"
    assert "In 4 more, one side has no such figure" in words(out)
    page = Path("found/report.html").read_text()
    assert finding in page
    assert page.index(finding) < page.index('<img alt="Cyclic calling, a') < page.index("<table")
    xr.testing.assert_equal(xr.load_dataset("found/results.nc"), pipeline.compare(study, "calling"))
    assert pd.read_csv("found/summary.csv")["difference"].max() == pytest.approx(1.00800576)
    assert cli("report", "found", "--output", "again")[0] == 0
    assert Path("again/report.html").read_text() == page


@pytest.mark.slow
def test_chance_is_not_put_in_words(sweep, cli):
    sweep(seed=range(8), games=500, exact=False, output="run")
    out = cli("compare", "run", "--by", "seed")[1]
    assert "is no further off than chance could explain in 7." in words(out)
    assert len(re.findall(r"± [\d.]+  within chance", out)) == 7
    assert "lengthens" not in out
    assert "shortens" not in out


def test_the_band_of_the_plot_is_the_margin(sweep):
    run = sweep(cards=[9, 1, 3], calling=["random", "cyclic"], games=500, exact=False)
    found = pipeline.compare(run, "calling").sel(calling=["cyclic"])
    ax = Figure().add_subplot()
    draw_differences(Frame(ax), Points.of(found), "cards", "random calling")
    found = found.squeeze().sortby("cards")
    np.testing.assert_equal(ax.lines[0].get_xydata().T, [[1, 3, 9], found["difference"].values])
    edges = pd.DataFrame(ax.collections[0].get_paths()[0].vertices).groupby(0)[1]
    np.testing.assert_allclose(edges.min(), found["difference"] - found["margin"])
    np.testing.assert_allclose(edges.max(), found["difference"] + found["margin"])


def test_a_chance_that_only_rounds_to_1_is_not_shown_as_1():
    run = pipeline.sweep(cards=[4, 5], within=60, games=0)
    text = VERBS["compare"].report_of(pipeline.compare(run, "cards", figure="p_within")).as_text()
    assert re.search(r"5 cards +>0\.9999 ", text)


@pytest.mark.slow
def test_a_terminal_gets_a_part_of_a_long_table(study, monkeypatch, capsys):
    report = VERBS["compare"].report_of(pipeline.compare(study, "calling", figure="cdf"))
    assert report.as_text().count("\n") > 1000
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    report.show()
    out = capsys.readouterr().out
    assert out.count("\n") < 60
    assert out.startswith("Against random calling")
    assert "summary.csv" in out


@pytest.mark.slow
def test_it_replaces_only_an_earlier_comparison(cli, saved):
    before = Path("run/results.nc").read_bytes()
    assert "would overwrite" in cli("compare", saved, "--by", "cards", "--output", saved)[2]
    assert Path("run/results.nc").read_bytes() == before

    for by in ("cards", "pattern"):
        assert cli("compare", saved, "--by", by, "--output", "found")[0] == 0
    assert xr.load_dataset("found/results.nc").attrs["by"] == "pattern"
    assert "itself a comparison" in cli("compare", "found", "--by", "cards")[2]
    Path("found/summary.csv").write_text("my notes")
    assert "would overwrite" in cli("compare", saved, "--by", "cards", "--output", "found")[2]
