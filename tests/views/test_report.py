import re
import subprocess
import sys
from base64 import b64decode
from html import unescape
from io import BytesIO
from pathlib import Path

import matplotlib
import numpy as np
import pytest
import xarray as xr
from helpers import ROOT
from PIL import Image
from reports import report_files

import pipeline
from pipeline.cli import run as run_command
from pipeline.results.chances import Chance
from pipeline.results.netcdf import to_netcdf
from pipeline.results.skeleton import NOT_SWEPT
from pipeline.results.summary import to_csv
from pipeline.verbs import VERBS
from pipeline.views.figures import chance_cells, marked
from pipeline.views.points import Points
from pipeline.views.report_plots import Picture, pictures
from pipeline.views.table import render, table_of, tabulate
from pipeline.views.topics import PLOTS

OF_RULES = {"stages", "prizes", "my_chance"}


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


def cells(page, tag="td"):
    found = re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", page)
    return [unescape(cell).replace("\xa0", " ") for cell in found]


def columns(page):
    """The cells under each heading, from the first of the page's tables that has it."""
    found = {}
    for table in re.findall(r"<table.*?</table>", page, re.S):
        headings = cells(table, "th")
        for number, heading in enumerate(headings):
            found.setdefault(heading, cells(table)[number :: len(headings)])
    return found


def plots(dataset):
    points = Points.of(dataset)
    return {name for name, plot in PLOTS.items() if plot.is_worth_drawing(points)}


def test_the_page_holds_everything_and_fetches_nothing(everything):
    before = matplotlib.rcParams.copy()
    files = report_files(everything)
    assert dict.items(matplotlib.rcParams) == dict.items(before)

    page = files.pop("report.html").decode()
    assert list(files) == [f"plots/{name}.png" for name in PLOTS if name not in OF_RULES]
    links = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert all(link.startswith("data:") for link in links)
    assert [b64decode(link.split(",")[1]) for link in links if "png" in link] == [*files.values()]
    assert len(re.findall(r"<figcaption>\w.*\.</figcaption>", page)) == len(files)
    assert columns(page) == table_of(Points.of(everything)).columns
    assert everything.attrs["command"] in unescape(page)
    assert "--config-dir RUN_FOLDER --config-name config" in page


def test_a_run_writes_only_the_plots_that_apply(sweep):
    sweep(games=0, output="run", report=True)
    names = {path.stem for path in Path("run/plots").iterdir()}
    assert names == {"distribution", "chance_by_call", "jackpot", "patterns"}


def test_a_plot_with_nothing_to_show_is_left_out(sweep):
    assert not {"ties", "independence_error"} & plots(sweep(cards=30, games=0))
    crowd = {"cards": [10, 30], "games": 0}
    assert "independence_error" not in plots(sweep(**crowd, variant="classroom"))
    crowd["variant"] = "speed30"
    assert "independence_error" in plots(sweep(**crowd, pattern="line"))
    assert "ties" not in plots(sweep(**crowd, prizes="all"))
    assert plots(sweep(**crowd, prizes=2, my_cards=[1, 2])) & OF_RULES == {"my_chance"}
    assert plots(sweep(**crowd, prizes=[1, 2], pattern="line+blackout")) >= {"stages", "prizes"}


def test_a_plot_of_one_dot_is_left_out(sweep):
    for keys in ({}, {"cards": 5, "my_cards": [1, 2]}, {"calling": ["random", "column_b"]}):
        assert "mean_calls" not in plots(sweep(pattern="x", games=0, **keys))
    assert "prizes" not in plots(sweep(cards=2, prizes=[1, 3], games=0))
    assert "won_by" not in plots(sweep(pattern="row", won_by=True, games=10, kernel="numpy"))
    assert "mean_calls" in plots(sweep(cards=[1, 2], games=0))


def test_the_most_winners_where_they_are_more_than_were_counted(sweep):
    """Winners are counted up to 20, but there are never fewer than prizes or more than cards."""
    table = tabulate(sweep(variant="classroom", cards=26, prizes=[18, 22, 25, "all"], games=0))
    assert table.columns["prizes to stock"] == ["20+", "23+", "26", "26"]


def test_the_title_gives_only_games_that_every_point_played(everything):
    assert tabulate(everything).title.endswith("; 500 games a point")
    stopped = everything.copy(deep=True)
    stopped.status.loc[{"cards": 5}] = "partial"
    stopped.games_played.loc[{"cards": 5}] = 0
    table = tabulate(stopped)
    assert "games" not in table.title
    assert table.columns["played"] == ["500", "500", "0", "0"]


def test_a_picture_is_whole_however_wide_its_words(everything):
    names = ["W" * 64, "M" * 64]
    wide = everything.isel(pattern=[0, 0], cards=[0], deck=[0]).assign_coords(
        pattern=names, calling=["W" * 90]
    )
    for picture in pictures(Points.of(wide.drop_dims(["card_id", "shape_kind"]))):
        pixels = np.array(Image.open(BytesIO(picture.png)).convert("RGB"))
        pixels[5:-5, 5:-5] = 255
        assert (pixels == 255).all(), picture.name


def test_a_plot_is_narrow_enough_to_read_on_a_phone(everything):
    """Shrunk to a phone's 336 pixels, its 10-point text is still at least 8 pixels high."""
    (png,) = (each.png for each in pictures(Points.of(everything)) if each.name == "chance_by_call")
    image = Image.open(BytesIO(png))
    assert 10 / 72 * image.info["dpi"][0] * 336 / image.width >= 8


def test_every_preset_asks_a_question():
    for preset in (ROOT / "conf/sweep").glob("*.yaml"):
        assert re.search(r"^note: .*\?$", preset.read_text(), re.M), preset.name


def test_the_note_is_the_title(sweep, never):
    noted = sweep(pattern="x", calling="column_b", games=0, note="Fête & raffle")
    assert cells(report_files(noted)["report.html"].decode(), "h1") == ["Fête & raffle"]
    assert cells(report_files(never)["report.html"].decode(), "h1") == ["Bingo odds"]


def test_a_wide_table_is_split_and_every_column_is_explained(sweep, monkeypatch):
    monkeypatch.setattr("pipeline.views.report_plots.pictures", lambda points: [])
    found = sweep(sweep="jackpot", within=range(40, 70))
    page, table = report_files(found)["report.html"].decode(), table_of(Points.of(found))
    assert columns(page) == table.columns
    assert max(len(cells(each, "th")) for each in page.split("<table")) <= 5
    explained = re.findall(r"<li><b>([^<]*):</b>", page[page.index("<h2>Tables") :])
    assert {"half over by", "9 in 10 over by", "prizes to stock", "within 40"} <= {*explained}
    assert table.columns["limit for 1 in 20"] == ["59", "58", "56", "55", "53", "52"]
    printed = render(tabulate(sweep(sweep="jackpot")))
    assert max(map(len, printed.splitlines())) <= 132
    assert all(heading in printed for heading in ("90th", "within 59", "limit for 1 in 100"))


def test_headings_are_plain_words(sweep):
    swept = ["variant.balls=30,40", "free_space=true,false"]
    table = tabulate(sweep(variant="classroom", games=0, overrides=swept))
    assert table.key_columns == ["centre is free", "words in the list"]
    assert table.columns["centre is free"] == ["yes", "yes", "no", "no"]


def test_a_column_of_chances_has_one_form():
    def chances(values):
        return chance_cells([*map(Chance, values)])

    assert chances([1e-10, 0.8]) == ["1 in 10,000,000,000", "80.00%"]  # unless it cannot be read
    assert chances([0, 1 / 2500, 0.08, np.nan]) == ["none", "1 in 2,500", "1 in 12.5", ""]
    assert chances([1 / 2500, 0.08, 0.999999, 1]) == ["0.040%", "8.00%", ">99.99%", "100%"]


def test_a_forced_chance_shows_its_range_when_a_plain_one_would():
    rough, close = chance_cells([Chance(1e-6, 2e-7), Chance(1e-6, 1e-8)])
    assert (rough, close) == ("~1 in 1,000,000 (1 in 1,500,000 to 1 in 680,000)", "~1 in 1,000,000")


@pytest.mark.parametrize("games", [30, 300, 10**4, 10**5, 10**6])
@pytest.mark.parametrize(("chance", "scale"), [(0.092, 0), (0.47, 0), (0.3, 4000)])
def test_only_the_last_digit_of_a_simulated_figure_is_off(games, chance, scale):
    """Of 400 runs, three errors allow for one that is off by ten in its last digit."""
    misses, shares = 0, np.random.default_rng(0).binomial(games, chance, 400) / games
    for share in shares[shares > 0]:
        error = np.sqrt(share * (1 - share) / games)
        if scale:  # a sum of money
            text, truth = marked(scale * share, scale * error, ".2f"), scale * chance
        else:
            text, truth = Chance(share, error).as_percent(), 100 * chance
        digits = text.strip("~%")
        whole, _, decimals = digits.partition(".")
        unit = 10.0 ** (-len(decimals) or len(whole) - len(whole.rstrip("0")))
        misses += abs(float(digits) - truth) >= 10 * unit
    assert misses <= 3


@pytest.fixture(scope="module")
def study(client):
    keys = {"pattern": ["line", "four_corners"], "calling": ["random", "cyclic", "column_b"]}
    return pipeline.sweep(client=client, cards=[*range(1, 12), 2000], games=0, **keys)


def test_the_page_has_the_answer_then_the_plots_then_a_folded_table(study, everything, monkeypatch):
    picture = Picture("plot", "", "", "", b"", 1, 1)
    monkeypatch.setattr("pipeline.views.report_plots.pictures", lambda points: [picture])
    page = report_files(study)["report.html"].decode()
    parts = ["shortens it by 1.55", "What changes the length", "<figure", "<details>", "<table"]
    assert sorted(parts, key=page.index) == parts
    assert page.count("Nobody can win in 12 of the 72 cases") == 1
    assert "(all with four corners and column B calling)" in page
    assert len(columns(page)["pattern"]) == 60
    assert not re.search("never|four_corners|column_b|us75", page[: page.index("<footer>")])
    assert "<details>" not in report_files(everything)["report.html"].decode()


def test_a_terminal_gets_two_screens_and_a_pipe_the_whole_table(study, capsys, monkeypatch):
    def printed(dataset):
        VERBS["sweep"].report_of(dataset).show()
        return capsys.readouterr().out.splitlines()

    piped, short = printed(study), printed(study.sel(cards=[1]))
    assert sum(line.lstrip()[:1].isdigit() for line in piped) == 72
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr("shutil.get_terminal_size", lambda: (80, 24))
    lines = printed(study)
    assert sum(-(-len(line) // 80) or 1 for line in lines) <= 48
    assert re.search(r"lengthens .* 1\.01 .* shortens .* 1\.55", " ".join(lines[:4]))
    assert "summary.csv" in lines[-2]
    assert f"all {len(piped)} lines" in lines[-1]
    assert printed(study.sel(cards=[1])) == short


def test_the_csv_says_in_words_how_well_a_chance_is_known():
    lines = to_csv(xr.load_dataset(ROOT / "tests/data/format_1/results.nc")).decode().splitlines()
    assert ",26.58%," in lines[1]
    assert ",about 26.6% (26.2% to 27" in lines[2]


def test_a_released_results_file(monkeypatch):
    monkeypatch.setattr("pipeline.views.report_plots.pictures", lambda points: [])
    assert run_command(["report", str(ROOT / "tests/data/format_1"), "--output", "again"]) == 0
    page = Path("again/report.html").read_text()
    assert "(line, random cards), a game usually takes about 36 calls" in page
    assert "Are the cards fair?" in page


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
    odd.attrs |= {"title": "<script>\udcff", "command": "<script>\udcff", "created": "<script>"}
    page = report_files(odd)["report.html"].decode()
    assert "<script" not in page
    assert set(names) <= set(cells(page))


def test_a_long_table_is_cut_and_says_so(never):
    long = never.isel(cards=[0] * 1500).assign_coords(cards=np.arange(1, 1501))
    page = report_files(long)["report.html"].decode()
    assert page.count("<tr data-name") == 1000
    assert "the first 1,000 of 1,500 rows" in page


@pytest.mark.parametrize(
    ("argv", "folder"),
    [(["run/results.nc"], "run"), (["run"], "run"), (["run", "--output", "new/one"], "new/one")],
)
def test_rebuilding_from_the_file_alone(never, capsys, argv, folder):
    Path("run/plots").mkdir(parents=True)
    Path("run/plots/ties.png").write_bytes(b"old")
    Path("run/report.html").write_text('<img src="data:image/png;base64,b2xk">Made by bingo-sweep')
    Path("run/results.nc").write_bytes(to_netcdf(never))
    assert run_command(["report", *argv]) == 0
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
        (["hole.nc"], "holds no points"),
        (["whole.nc", "--output", "text.nc"], "is not a folder"),
    ],
)
def test_bad_input(never, capsys, argv, message):
    Path("text.nc").write_text("cards,pattern\n")
    datasets = {
        "other.nc": xr.Dataset({"temperature": 1}),
        "part.nc": never.drop_vars("mean_calls"),
        "empty.nc": never.isel(cards=[]),
        "hole.nc": never.assign(reason=xr.full_like(never.reason, NOT_SWEPT)),
        "whole.nc": never,
    }
    for name in datasets.keys() & argv:
        datasets[name].to_netcdf(name)
    assert run_command(["report", *argv]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not Path("report.html").exists()


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "pipeline.report", "--help"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "--output DIR" in done.stdout
    assert not re.search(r"\b(pandas|xarray|matplotlib|dask|numba|tornado)\b", done.stderr)
