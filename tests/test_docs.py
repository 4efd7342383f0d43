"""Every bash and python block of the manual runs, and the tables of answers are true."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

pytestmark = pytest.mark.slow

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MAIN_JOB = "python -m pipeline cards=1,5,10 pattern=line,plus,x --multirun"


def shell(script, cwd=None):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "MPLBACKEND": "agg"}
    done = subprocess.run(["bash", "-ec", script], capture_output=True, text=True, env=env, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def main_job(tmp_path_factory):
    folder = tmp_path_factory.mktemp("main_job")
    shutil.copytree(ROOT / "examples", folder / "examples")
    return folder, shell(MAIN_JOB, folder)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, main_job):
    shutil.copytree(main_job[0], ".", symlinks=True, dirs_exist_ok=True)
    steps = ["import subprocess"]  # one script, so that later blocks see earlier ones' names
    for language, code in re.findall(
        r"^```(bash|python)\n(.*?)^```", page.read_text(), re.S | re.M
    ):
        if language == "bash":
            code = re.sub(r"(?m)^(make|pip) .*", "", code)  # test_install.py has these
            code = re.sub(r"(?m)cluster=(remote|slurm).*", r"\g<0> --dry-run", code)
            code = f"subprocess.run(['bash', '-ec', {code!r}], check=True)"
        steps.append(code)
    Path("page.py").write_text("\n".join(steps))
    printed = shell("python page.py")
    if page.name == "puzzle.md":
        answers = re.findall(r"(\d+\.\d{6}|\d\.\de-\d+) \|", page.read_text())
        assert len(answers) > 32
        assert [answer for answer in answers if answer not in printed] == []


def test_the_readme_shows_what_the_main_job_prints(main_job):
    assert f"```text\n{main_job[1]}```" in (ROOT / "README.md").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower().replace("'", ""))
            assert anchor.replace("-", " ") in headings


def test_the_missed_diagonal_gives_the_posted_figures():
    printed = shell(f"python {ROOT}/examples/missed_diagonal.py 5e5")
    found = [float(mean) for mean in re.findall(r"([\d.]+) ±", printed)]
    assert found == pytest.approx([43.988, 42.261, 32.679, 30.457, 43.469], abs=0.07)  # 5 errors
