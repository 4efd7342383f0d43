import csv
import io
import re
import shutil
import sys
from pathlib import Path

import pytest
import xarray as xr
from helpers import DATA, ROOT, same_counts

import pipeline
from pipeline.plan.keys import KEYS
from pipeline.results.chances import Chance
from pipeline.verbs import VERBS
from pipeline.verbs.parser import Parser

QUICK = ("games=2000", "report=false")


def rows(path):
    with Path(path).open() as file:
        return list(csv.DictReader(file))


def test_the_main_job_prints_a_table_and_writes_a_folder(cli):
    status, out, _ = cli("cards=1,5,10", "--multirun", "pattern=line,plus,x", "games=2000")
    assert status == 0
    assert re.search(r"5  line +\d\d\.\d\d ± 0\.\d\d +29\.574229 +30 +39 .* 6\.17%", out)
    written = {path.name for path in Path("outputs/latest").iterdir()}
    assert written == {
        "results.nc",
        "summary.csv",
        "config.yaml",
        "run.log",
        "report.html",
        "plots",
    }
    summary, saved = (
        rows("outputs/latest/summary.csv"),
        xr.load_dataset("outputs/latest/results.nc"),
    )
    assert [float(row["mean_calls"]) for row in summary] == saved.mean_calls.values.ravel().tolist()


def test_runs_in_the_same_second_get_folders_of_their_own():
    from datetime import datetime

    from pipeline.results.folder import new_folder

    noon = datetime(2030, 1, 2, 12)
    assert [new_folder(noon).name for _ in range(2)] == ["12-00-00", "12-00-00-2"]


def test_a_runs_config_repeats_it_without_the_original_files(cli):
    Path("mine/pattern").mkdir(parents=True)
    Path("mine/pattern/x.yaml").write_text("include: row\nneed: 2")
    shutil.copy(DATA / "two_shapes.txt", "mine/a ${b}.txt")
    shutil.copy(DATA / "cards" / "spreadsheet.csv", "mine/fête.csv")
    keys = ["deck=mine/fête.csv", "cards=2,all", "calling=cyclic", "calling.order=ONGIB,BINGO"]
    patterns = r"pattern=x,'mine/a \${b}.txt'"
    assert cli("-cd", "mine", patterns, *keys, "kernel=numpy", "output=first", *QUICK)[0] == 0
    shutil.rmtree("mine")
    assert cli("--config-dir", "first", "--config-name", "config", "checkpoints=null")[0] == 0
    first, again = (xr.load_dataset(f"{run}/results.nc") for run in ("first", "outputs/latest"))
    assert again.pattern.values.tolist() == ["x", "a ${b}"]
    xr.testing.assert_equal(first, again)
    assert same_counts(first, again)


def test_an_existing_output_keeps_the_users_files_and_loses_a_stale_report(cli):
    Path("run").mkdir()
    Path("run/notes.txt").write_text("mine")
    Path("run/report.html").write_text("Made by bingo-sweep from an earlier run")
    assert cli("hydra.run.dir=run", *QUICK)[0] == 0
    assert Path("run/notes.txt").read_text() == "mine"
    assert not Path("run/report.html").exists()


def test_a_config_that_the_user_wrote_is_not_overwritten(cli):
    Path("config.yaml").write_text("cards: 3")
    status, _, err = cli("output=.", *QUICK)
    assert (status, Path("config.yaml").read_text()) == (2, "cards: 3")
    assert "config.yaml" in err


@pytest.mark.parametrize("key", ["output", "checkpoints"])
@pytest.mark.parametrize("place", ["file", "file/below", "n" * 300])
def test_an_unwritable_place_is_refused_first(cli, tmp_path, key, place):
    Path("file").touch()
    status, out, err = cli(f"{key}={place}")
    assert (status, out) == (2, "")
    assert f"{key}={place}" in err
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_failing_report_never_costs_the_results(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pipeline.views.report_plots", None)
    assert cli("games=10", "output=run")[0] == 0
    assert xr.load_dataset("run/results.nc").games_played == 10
    assert "no report" in Path("run/run.log").read_text()


def test_within_prices_a_jackpot(cli):
    _, out, _ = cli("pattern=blackout", "within=48,74,200", "games=0", "report=false")
    assert re.search(r"1 in 799,399 +68\.00% +100%", out)
    (row,) = rows("outputs/latest/summary.csv")
    assert row["within_48_odds"] == "1 in 799,399"
    assert float(row["exact_within_74"]) == pytest.approx(51 / 75)


def test_chances_in_words():
    values = [0, 1e-20, 1 / 2500, 0.05, 0.999999, 1]
    words = [Chance(value).in_words() for value in values]
    assert words == ["0%", "1 in 1e+20", "1 in 2,500", "5.00%", ">99.99%", "100%"]


def test_the_puzzle_in_one_table(cli):
    _, out, _ = cli("sweep=puzzle", *QUICK)
    assert len(re.findall(r"^ +[15]  (yes|no) ", out, re.M)) == 48
    assert all(figure in out for figure in ("41.368574", "43.545581", "12.800000", "never"))


def test_a_users_names_stay_text(cli):
    for name in ("=1+1.txt", "\x1b[2Jwipe.txt"):
        shutil.copy(DATA / "two_shapes.txt", name)
    _, out, _ = cli("pattern==1+1.txt,\x1b[2Jwipe.txt", "output=run", *QUICK)
    assert "\x1b" not in out + Path("run/run.log").read_text()
    assert [row["pattern"] for row in rows("run/summary.csv")] == ["'=1+1", r"\x1b[2Jwipe"]


def test_a_terminal_that_lacks_our_characters(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdout", ascii_only := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert cli(*QUICK)[0] == 0
    assert b"+/-" in ascii_only.buffer.getvalue()


def test_dry_run_says_what_is_done_and_writes_nothing(cli, tmp_path):
    cli("cards=2", *QUICK)
    before = set(tmp_path.rglob("*"))
    status, out, _ = cli("cards=2,3", "games=2000", "--dry-run")
    assert status == 0
    assert "cards=2  done: 2,000 games\ncards=3  0 games done, of 2,000" in out
    assert re.search(r"About [\d.]+ (h|days)", cli("games=1e12", "--dry-run")[1])
    assert set(tmp_path.rglob("*")) == before


def test_help_opens_with_the_verbs_and_a_few_keys(cli):
    status, out, _ = cli("--help")
    assert (status, out) == (0, cli("help")[1])
    assert len(out.splitlines()) <= 40
    assert all(f"\n  {verb} " in out for verb in (*VERBS, "serve"))
    assert 6 <= sum(f"\n  {key} " in out for key in KEYS if key not in VERBS) <= 10
    assert "postage_stamp" in out


@pytest.mark.parametrize("verb", VERBS.values(), ids=VERBS)
def test_the_help_of_a_verb_names_all_of_its_keys_and_flags(cli, verb):
    status, out, _ = cli("help", verb.name)
    assert (status, out) == (0, cli(verb.name, "--help")[1])
    assert out == cli("--help", verb.name)[1]
    keys = {key.partition(".")[0] for key in verb.table().taken}
    assert all(cli("help", key)[0] == 0 for key in keys - {*KEYS})
    flags = {each.option_strings[0] for each in Parser(verb).flags.values() if each.option_strings}
    assert keys | flags - {"--multirun"} <= set(re.findall(r"[\w-]+", out))
    assert max(map(len, out.splitlines())) <= 100


def test_help_explains_one_key(cli):
    _, out, _ = cli("help", "price")
    assert re.search(r"In pay:\n  price +\[1\].*\nIn night:\n  price +\[0\]", out)
    assert "did you mean 'night'" in cli("help", "nihgt")[2]


@pytest.mark.parametrize(
    ("typed", "verb"),
    [("nigth games.csv", "night"), ("cards=5 deal", "deal"), ("table.csv Pay", "pay")],
)
def test_a_verb_that_is_misspelt_or_not_first_is_named(cli, typed, verb):
    status, _, err = cli(*typed.split())
    assert status == 2
    assert f"a verb comes first, as in python -m pipeline {verb}" in err


@pytest.mark.parametrize("typed", ["cards 5", "cards=5 report false", "line"])
def test_other_bare_words_are_not_taken_for_verbs(cli, typed):
    assert "no spaces around =" in cli(*typed.split())[2]


def test_a_key_of_other_verbs_names_each_of_them(cli):
    assert "use python -m pipeline night or deal" in cli("title=Friday")[2]


def test_the_manual_names_the_whole_public_interface():
    section = (ROOT / "docs/configuration.md").read_text().partition("whole public interface")[2]
    first_cells = " ".join(re.findall(r"(?m)^\| (.*?) \|", section))
    assert {*pipeline.__all__} <= {*re.findall(r"`(\w+)", first_cells)}


@pytest.mark.parametrize("typed", ["cards=1-5", "cards=1..5", "cards=1:5", "within=1–5"])
def test_a_range_as_people_write_it_points_to_one_that_works(cli, typed):
    status, _, err = cli(typed)
    advice = re.search(r"write '(.*)'", err)[1]
    assert status == 2
    assert "[1, 2, 3, 4, 5]" in cli(advice, "--cfg", "job")[1]


def test_a_time_is_not_taken_for_a_range(cli):
    status, _, err = cli("minutes=1:30")
    assert (status, "range" in err) == (2, False)


def test_the_examples_are_found_from_any_folder(cli):
    claim = ["deck=examples/cards.csv", "called=12,27,37,46,63", "card=A01"]
    assert "Good claim" in cli("check", *claim)[1]
    Path("examples").mkdir()  # one of the user's own is never mixed with ours
    assert "cannot be read" in cli("check", *claim)[2]


def test_the_other_flags(cli):
    assert cli("--version")[1].startswith("bingo-sweep ")
    assert "cards: [1, 2]" in cli("--cfg", "job", "cards=1,2")[1]
    assert cli("--frobnicate")[0] == 2
    gallery = cli("--show-patterns")[1]
    assert "six_pack: a 2×3 block anywhere" in gallery
    names = [line.partition(":")[0] for line in gallery.splitlines() if line[:1].isalpha()]
    assert names == sorted(set(names))
    drawn = cli("--show-patterns", "pattern=diagonal", "variant=speed30")[1]
    assert drawn.splitlines()[1:] == ["  X.. ..X", "  .X. .X.", "  ..X X.."]


def test_the_csv_names_a_key_that_was_set_but_not_swept(cli):
    cli("variant=classroom", "variant.balls=30", "output=run", *QUICK)
    assert rows("run/summary.csv")[0]["variant_balls"] == "30"
