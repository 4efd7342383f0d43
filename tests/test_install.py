"""The main job runs from a fresh clone, and when installed outside one."""

import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import ROOT

UV = shutil.which("uv", path=ROOT / ".tools" / "bin")
JOB = ["cards=1,5,10", "pattern=line,plus,x", "--multirun"]

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (UV and (ROOT / ".git").exists()), reason="needs a clone, and make's uv"
    ),
]


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_make_run_in_a_fresh_clone():
    run("git", "clone", "--quiet", ROOT, "clone")
    assert "41.368574" in run("make", "-C", "clone", "run")
    assert run("git", "-C", "clone", "status", "--porcelain") == ""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package(source):
    if source == "wheel":
        run(UV, "build", "--out-dir", "dist", ROOT)  # by way of the source archive
    package = next(Path("dist").glob("*.whl"), f"git+{ROOT.as_uri()}")
    run(UV, "venv", "--python", ROOT / ".tools" / "bin" / "python", "venv")
    run(UV, "pip", "install", "--python", "venv/bin/python", package)
    assert "41.368574" in run("venv/bin/bingo-sweep", *JOB)
    assert Path("outputs/latest/report.html").exists()
