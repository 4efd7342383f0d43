"""A run's folder gets shared, so it holds no whole path that nobody typed."""

from pathlib import Path

import pytest
from files import write
from helpers import ROOT

QUICK = ["games=20", "exact=false", "kernel=numpy"]


def files_naming(place, *folders):
    files = (file for folder in folders for file in Path(folder).rglob("*") if file.is_file())
    return [file for file in files if str(place).encode() in file.read_bytes()]


@pytest.mark.parametrize("checkpoints", ["outputs/checkpoints", "~/kept"])
def test_a_run_its_repeat_and_their_join_name_no_place(cli, monkeypatch, tmp_path, checkpoints):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(
        "pipeline.verbs.sweep.report.SweepReport.files", lambda _: 1 / 0
    )  # a traceback
    write("conf/pattern/mine.txt", "XXXXX\n" * 5)
    write("conf/study.yaml", "pattern: [mine, row]\nvariant: [us75, speed30]")  # one is skipped
    keys = [*QUICK, f"checkpoints={checkpoints}"]
    assert cli("-cd", "conf", "-cn", "study", *keys, "output=run")[0] == 0
    next(Path(checkpoints).expanduser().iterdir()).write_bytes(b"")
    assert cli("-cd", "run", "output=again")[0] == 0
    assert cli("combine", "run", "again", "--output", "both")[0] == 0

    assert "mine.txt" in Path("again/summary.csv").read_text()
    assert all(words in Path("again/run.log").read_text() for words in ("damaged", "saving.py"))
    assert f"checkpoints: {checkpoints}\n" in Path("again/config.yaml").read_text()
    for place in (tmp_path, ROOT):
        assert not files_naming(place, "run", "again", "both")
