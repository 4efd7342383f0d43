"""The sentences of a pay table's sheet."""

import re
from pathlib import Path

import pytest
from reports import report_files, terminal_text

import pipeline
from pipeline.results.netcdf import load_results


@pytest.mark.parametrize(("within", "said"), [(30, "14.35% of cards (1 in 7)."), (65, "of cards.")])
def test_a_hit_rate_has_odds_only_up_to_one_in_two(cli, within, said):
    Path("table.csv").write_text(f"pattern,within,pays\nline,{within},1\n")
    assert said in cli("pay", "table.csv", "report=false")[1]


def test_equal_returns_are_not_called_a_range(cli):
    Path("table.csv").write_text("pattern,within,pays\nline,30,1\n")
    assert "It is 14.35% in every case." in cli("pay", "table.csv", "seed=1,2", "report=false")[1]


def test_the_printed_sheet_has_no_key_in_its_words():
    rows = [{"pattern": "corners", "within": "20 or end", "pays": 90}]
    page = report_files(pipeline.pay(rows, cards=5, games=0))["report.html"].decode()
    printed = re.sub(r"<[^>]*>", " ", page[page.index("<body>") : page.index("<footer>")])
    assert "no games were to be simulated" in printed
    assert re.search(r"total\s+0.00% to \d", printed)
    assert "footer { display: none; }" in page
    assert ("=" in printed, "RUN_FOLDER" in page) == (False, False)


def test_the_reason_for_a_skipped_case_has_no_key():
    rows = [{"pattern": "corners", "within": 76, "pays": 1}]
    said = terminal_text(pipeline.pay(rows, variant=["us75", "uk80"]))
    assert "row 1: 76 is past the last of the 75 balls" in said
    assert "=" not in said


def test_a_run_from_before_there_were_bands_gets_them_on_its_sheet():
    root = Path(__file__).parents[2]
    stored = load_results(root / "tests/data/third_release/pay/results.nc")
    today = pipeline.pay(root / "examples/pay_table.csv")
    before, now = (terminal_text(each).partition("may stray")[2] for each in (stored, today))
    assert before == now != ""
