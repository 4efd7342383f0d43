"""A run removes or replaces only what a run wrote."""

import errno
import os
import shutil
from pathlib import Path

import pytest
import xarray as xr
from files import write
from helpers import DATA

from pipeline.results.folder import point_latest_at

QUICK = ("games=0", "report=false")
RING = "XXXXX\nX...X\nX...X\nX...X\nXXXXX\n"
CARDS = DATA / "cards" / "spreadsheet.csv"


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_the_only_copy_of_a_pattern_stays_where_its_copy_would_go(cli):
    write("inputs/pattern/ring.txt", RING)
    for pattern in ("inputs/pattern/ring.txt", "inputs/pattern/ring.txt", "line"):
        assert cli(f"pattern={pattern}", "output=.", *QUICK)[0] == 0
        assert Path("inputs/pattern/ring.txt").read_text() == RING


@pytest.mark.parametrize(
    "name",
    ["inputs/deck/cards.csv", "results.nc", "summary.csv", "run.log", "config.yaml", "report.html"],
)
def test_a_file_of_the_users_is_not_overwritten_and_no_game_is_played(cli, name):
    shutil.copy(CARDS, "cards.csv")
    write(f"run/{name}", "format_version: 1  # but mine")
    before = contents(".")
    status, out, err = cli("deck=cards.csv", "output=run")
    assert (status, out, contents(".")) == (2, "", before)
    assert f"would overwrite run/{name}" in err


def test_what_the_user_has_made_from_a_runs_files_is_not_overwritten(cli):
    cli("output=run", *QUICK)
    for folder in ("added", "saved"):
        shutil.copytree("run", folder)
    write("added/summary.csv", Path("run/summary.csv").read_text() + "takings,1200")
    write("copied/config.yaml", Path("run/config.yaml").read_text() + "# my notes")
    Path("alone").mkdir()
    for folder in ("alone", "saved"):
        xr.load_dataset("run/results.nc").assign(mine=1).to_netcdf(f"{folder}/results.nc")
    before = contents(".")
    for folder in ("added", "copied", "alone", "saved"):
        assert "would overwrite" in cli(f"output={folder}", *QUICK)[2]
    assert contents(".") == before


@pytest.mark.parametrize("release", ["format_1", "second_release"])
def test_a_released_runs_folder_can_be_written_again(cli, release):
    shutil.copytree(DATA / release, "run")
    assert cli("output=run", *QUICK)[0] == 0


def test_a_runs_own_copy_is_replaced_and_removed_unless_it_was_edited(cli):
    copy = Path("run/inputs/pattern/mine.txt")
    for text in (RING, RING.replace(".", "X", 1)):
        write("mine.txt", text)
        assert cli("pattern=mine.txt", "output=run", *QUICK)[0] == 0
        assert cli("-cd", "run", "output=run")[0] == 0  # from the copy itself
        assert copy.read_text() == text
    shutil.copytree("run", "edited")
    write("edited/inputs/pattern/mine.txt", RING)
    assert [cli(f"output={folder}", *QUICK)[0] for folder in ("run", "edited")] == [0, 0]
    assert not copy.exists()
    assert Path("edited/inputs/pattern/mine.txt").read_text() == RING


def test_the_users_own_plots_and_report_stay(cli, caplog):
    keys = ("games=0", "variant=speed30", "output=run")
    write("run/plots/patterns.png", "mine")
    write("run/plots/ties.png", "mine too")
    assert cli(*keys)[0] == 0
    assert "patterns.png is no part of an earlier report" in caplog.text
    assert Path("run/plots/distribution.png").exists()
    assert cli(*keys, "report=false")[0] == 0
    assert sorted(contents("run/plots").values()) == [b"mine", b"mine too"]

    write("run/report.html", "my notes")
    assert [cli(*keys, "report=false")[0], cli("report", "run")[0]] == [0, 2]
    assert Path("run/report.html").read_text() == "my notes"


def test_a_join_does_not_overwrite_the_users_file(cli):
    write("mine.txt", RING)
    cli("pattern=mine.txt", "output=one", *QUICK)
    write("joined/inputs/pattern/mine.txt", "another")
    assert cli("combine", "one", "--output", "joined")[0] == 2
    assert list(contents("joined").values()) == [b"another"]


@pytest.mark.parametrize("name", ["summary.csv", "results.nc", "report.html"])
@pytest.mark.slow
def test_a_file_that_windows_holds_open_costs_neither_run(cli, monkeypatch, name):
    cli("cards=2", "output=run", *QUICK)
    write("run/report.html", "Made by bingo-sweep")
    before = contents("run")

    def refusing(real):
        def step(*paths, **options):
            if Path("run", name) in map(Path, paths):
                raise PermissionError(errno.EACCES, "used by another process")
            return real(*paths, **options)

        return step

    for step in ("replace", "unlink"):
        monkeypatch.setattr(os, step, refusing(getattr(os, step)))
    status, _, err = cli("cards=3", "output=run", *QUICK)
    assert (status, contents("run")) == (1, before)
    assert f"run/{name} is open in another program" in err
    assert f"the new results are in {os.path.relpath(Path('outputs/latest').resolve())}" in err
    assert xr.load_dataset("outputs/latest/results.nc").cards == 3


def test_latest_moves_on_where_a_link_cannot_be_renamed_over(monkeypatch):
    def as_on_windows(source, target, real=os.replace):
        if os.path.isdir(target):
            raise PermissionError(errno.EACCES, "Access is denied")
        real(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    for name in ("one", "two"):
        Path("outputs", name).mkdir(parents=True)
        point_latest_at(Path("outputs", name))
    assert Path("outputs/latest").resolve().name == "two"


def test_a_file_named_latest_stays(cli):
    write("outputs/latest", "mine")
    assert cli(*QUICK)[0] == 0
    assert Path("outputs/latest").read_text() == "mine"
