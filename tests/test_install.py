"""The main job runs from a fresh clone, and when installed outside one."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT
from served import Server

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
    if source == "wheel":
        readme = (ROOT / "README.md").read_text()
        examples = re.findall(r"\| `python -m pipeline (.*?)` \|", readme)
        assert len(examples) >= 5
        for example in examples:
            run("venv/bin/python", "-m", "pipeline", *shlex.split(example))
        server = Server(Path.cwd(), [Path("venv/bin/bingo-sweep").absolute()])
        try:
            _, answer = server.ask("/odds", {"grid": "us75", "pattern": "line", "cards": "5"})
            assert "usually takes about 30 calls" in answer.text
            assert server.get("/static/page.css").status == 200
        finally:
            server.stop()


@pytest.mark.parametrize(
    ("platform", "without"),
    [
        ("x86_64-manylinux_2_28", "h5netcdf"),
        ("aarch64-manylinux_2_28", "h5netcdf"),
        ("aarch64-apple-darwin", "netcdf4"),
        ("x86_64-apple-darwin", "numba"),
        ("x86_64-pc-windows-msvc", "h5netcdf"),
    ],
)
@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
def test_the_lock_has_wheels_for_every_platform(monkeypatch, platform, without, python):
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "13.0")
    # Hydra's parser is published only as source, but is plain Python and needs no compiler.
    export = [
        "--frozen",
        "--no-dev",
        "--no-emit-project",
        "--no-emit-package=antlr4-python3-runtime",
    ]
    Path("pylock.toml").write_text(
        run(UV, "export", "--project", ROOT, "--format=pylock.toml", *export)
    )
    target = [f"--python-platform={platform}", f"--python-version={python}", "--target=unused"]
    install = [
        "pip",
        "install",
        "--dry-run",
        "--offline",
        "--no-build",
        f"--python={sys.executable}",
    ]
    done = subprocess.run(
        [UV, *install, *target, "-r", "pylock.toml"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "+ xarray==" in done.stderr
    assert f"+ {without}==" not in done.stderr
