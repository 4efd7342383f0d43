"""Every bash and python block of the manual runs, and the figures that it quotes are true."""

import os
import re
import shutil
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from doc_figures import CLAIMS, EXEMPT
from helpers import ROOT

pytestmark = pytest.mark.slow

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MAIN_JOB = "python -m pipeline cards=1,5,10 pattern=line,plus,x --multirun"
NUMBER = r"(?<![\d.,])([−+]?\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?%?)"
# Decimals, percentages, small chances and odds. A page may not have one that is unaccounted for.
FIGURE = r"\d\.\d|\d%|\de-\d|\b(?:1|times?) in \d"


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
    for block in re.findall(r"^```text\n(.*?)^```", page.read_text(), re.S | re.M):
        assert block in printed or not re.search(FIGURE, block)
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


def agrees(figure, value):
    """Whether a figure, as a page writes it, is right to its last digit."""
    quoted = Decimal(figure.replace("−", "-").replace(",", "").replace("%", "e-2"))
    if isinstance(value, int):
        return quoted == value
    if not hasattr(value, "__float__"):  # pytest.approx
        return float(quoted) == value
    return abs(float(quoted) - float(value)) <= 10.0 ** quoted.as_tuple().exponent / 2


def faults(text, claims, exempt):
    """What is wrong with the figures in a page's text, outside its blocks of code."""
    text = " ".join(re.sub(r"(?ms)^```.*?^```", "", text).split())
    found, accounted_for = [], set()
    for passage, *values in claims:
        match = re.search(re.escape(passage).replace(r"\{\}", NUMBER).replace(r"\*", "[^|]*"), text)
        if match is None:
            found.append(f"the page no longer says {passage!r}")
            continue
        for group, (figure, value) in enumerate(zip(match.groups(), values, strict=True), 1):
            accounted_for.update(range(*match.span(group)))
            if not agrees(figure, value):
                found.append(f"{figure} should be {getattr(value, 'values', value)}: {match[0]!r}")
    for pattern in exempt:
        spans = [range(*match.span()) for match in re.finditer(pattern, text)]
        accounted_for.update(*spans)
        if not spans:
            found.append(f"the exemption {pattern!r} is no longer needed")
    return found + [
        f"add to doc_figures.py: {text[max(match.start() - 30, 0) : match.end() + 20]!r}"
        for match in re.finditer(FIGURE, text)
        if match.end() - 1 not in accounted_for
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_figures_are_true(page):
    claims = CLAIMS.get(page.name, list)()
    found = faults(page.read_text(), claims, EXEMPT.get(page.name, ()))
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("41.4", "41.3"),
        ("6.2%", "6.1%"),
        ("20,000", "20,001"),
        ("takes", "lasts"),
        ("2.5 s", "no time"),
        ("points.", "points, or 1.5 times that."),
        ("points.", "points, or 7% more."),
        ("points.", "points, 1 in 20 of them exact."),
    ],
)
def test_a_wrong_or_unchecked_figure_is_found(right, wrong):
    text = "It takes 41.4 calls and 2.5 s,\nties in 6.2%, and has 20,000 points."
    claims = [("takes {} calls", 41.3686), ("in {}, and has {} points", 0.06172, 20_000)]
    assert not faults(text, claims, [r"[\d.]+ s,"])
    assert faults(text.replace(right, wrong), claims, [r"[\d.]+ s,"])


def test_every_page_that_has_claims_exists():
    assert CLAIMS.keys() | EXEMPT.keys() <= {page.name for page in PAGES}
