import re
import subprocess
import sys
from base64 import b64decode
from html import unescape
from pathlib import Path

import matplotlib
import numpy as np
import pytest
import xarray as xr

import pipeline
from pipeline.report import main
from pipeline.results.folder import PLOT_NAMES
from pipeline.results.netcdf import to_netcdf
from pipeline.views.report_page import report_files
from pipeline.views.table import tabulate

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def everything(client):
    decks = ["random", str(ROOT / "examples" / "cards.csv")]
    return pipeline.sweep(
        client=client, cards=[2, 5], deck=decks, games=500, won_by=True, kernel="numpy"
    )


@pytest.fixture(scope="module")
def never(client):
    """The quickest report: it has one plot."""
    return pipeline.sweep(client=client, pattern="x", calling="column_b", games=0)


def cells(page):
    return [unescape(cell) for cell in re.findall(r"<td>(.*?)</td>", page)]


def test_the_page_holds_everything_and_fetches_nothing(everything):
    before = matplotlib.rcParams.copy()
    files = report_files(everything)
    assert dict.items(matplotlib.rcParams) == dict.items(before)

    page = files.pop("report.html").decode()
    assert list(files) == [f"plots/{name}.png" for name in PLOT_NAMES]
    links = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert all(link.startswith("data:") for link in links)
    assert [b64decode(link.split(",")[1]) for link in links if "png" in link] == [*files.values()]
    assert len(re.findall(r"<figcaption>\w.*\.</figcaption>", page)) == len(files)
    assert cells(page) == [cell for row in tabulate(everything).rows for cell in row]
    assert everything.attrs["command"] in unescape(page)
    assert "--config-dir RUN_FOLDER --config-name config" in page


def test_a_run_writes_only_the_plots_that_apply(sweep):
    sweep(games=0, output="run", report=True)
    names = {path.stem for path in Path("run/plots").iterdir()}
    assert names == {"mean_calls", "distribution", "chance_by_call", "jackpot", "patterns"}


def test_nobody_can_win(never):
    files = report_files(never)
    assert list(files) == ["report.html", "plots/patterns.png"]
    assert never.reason.item() in unescape(files["report.html"].decode())


def test_a_selection_of_one_point(never):
    assert cells(report_files(never.squeeze())["report.html"].decode()) == ["1", "x", "never"]


def test_names_stay_text(never):
    names = ["<script>", "=1+1", "_x", r"$\frac{$", '"><script>', "{{ 1 + 1 }}", "宾果"]
    odd = never.isel(pattern=[0] * len(names)).assign_coords(pattern=names, calling=["<script>"])
    odd["reason"] = xr.full_like(odd.reason, "<script>")
    odd.attrs |= {"command": "<script>\udcff", "created": "<script>"}
    page = report_files(odd)["report.html"].decode()
    assert "<script" not in page
    assert set(names) <= set(cells(page))


def test_a_long_table_is_cut_and_says_so(never):
    long = never.isel(cards=[0] * 1500).assign_coords(cards=np.arange(1, 1501))
    page = report_files(long)["report.html"].decode()
    assert page.count("<tr><td>") == 1000
    assert "the first 1,000 of 1,500 rows" in page


@pytest.mark.parametrize(
    ("argv", "folder"),
    [(["run/results.nc"], "run"), (["run"], "run"), (["run", "--output", "new/one"], "new/one")],
)
def test_rebuilding_from_the_file_alone(never, capsys, argv, folder):
    Path("run/plots").mkdir(parents=True)
    Path("run/plots/ties.png").touch()
    Path("run/results.nc").write_bytes(to_netcdf(never))
    assert main(argv) == 0
    assert Path(capsys.readouterr().out.strip()) == Path(folder, "report.html")
    assert Path(folder, "report.html").read_bytes() == report_files(never)["report.html"]
    assert [path.name for path in Path(folder, "plots").iterdir()] == ["patterns.png"]


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["missing.nc"], "missing.nc is not a file"),
        (["."], "results.nc is not a file"),
        (["text.nc"], "cannot be read as NetCDF"),
        (["other.nc"], "does not hold the results"),
        (["part.nc"], "lacks part of a run's results"),
        (["empty.nc"], "holds no points"),
        (["whole.nc", "--output", "text.nc"], "is not a folder"),
    ],
)
def test_bad_input(never, capsys, argv, message):
    Path("text.nc").write_text("cards,pattern\n")
    datasets = {
        "other.nc": xr.Dataset({"temperature": 1}),
        "part.nc": never.drop_vars("mean_calls"),
        "empty.nc": never.isel(cards=[]),
        "whole.nc": never,
    }
    for name in datasets.keys() & argv:
        datasets[name].to_netcdf(name)
    assert main(argv) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not Path("report.html").exists()


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "pipeline.report", "--help"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "--output DIR" in done.stdout
    assert not re.search("numpy|xarray|matplotlib", done.stderr)
