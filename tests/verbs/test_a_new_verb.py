"""A verb is one module and a line in the list. This module is such a verb."""

from pathlib import Path

import pytest
import xarray as xr

from pipeline.formats.values import between
from pipeline.plan.key import Key
from pipeline.plan.keys import GAME_KEYS, POINT_KEYS, RUN_KEYS
from pipeline.results.variables import Variable
from pipeline.verbs import VERBS
from pipeline.verbs.common.keys import changed
from pipeline.verbs.common.recipes import Recipe, plan_whole_games, prepare_recipes
from pipeline.verbs.verb import Verb
from pipeline.views.sentences import Finding
from pipeline.views.sheet import Section, Sheet


def prepare(resolver):
    def recipe_for(point):
        def figures(found):
            return {"sips": found.answers[0].odds.mean / point.labels["calls_a_sip"]}

        return Recipe(figures, points=[point])

    plan, _ = plan_whole_games(resolver)
    return prepare_recipes(plan, recipe_for, {"sips": Variable("mean sips in a game")})


def report(points):
    def in_full(point):
        return Section("", [Finding("Tea", f"A game lasts {point['sips'][0]:.2f} sips.")], {}, 0)

    return Sheet(points, "Tea", in_full, lambda all_: {"sips": [f"{n:.2f}" for n in all_["sips"]]})


TEA = Verb(
    "tea",
    "how many sips of tea a game lasts",
    shared=(*GAME_KEYS, *POINT_KEYS, *RUN_KEYS),
    keys=(
        Key(
            "calls_a_sip",
            "swept",
            between(1, 75),
            default=2,
            help="the calls from one sip to the next",
            label="calls a sip",
            phrase="a sip every {} calls".format,
        ),
        changed("games", default=0),
    ),
    prepare=prepare,
    report=report,
)


@pytest.fixture(autouse=True)
def _its_line_in_the_list(monkeypatch):
    monkeypatch.setitem(VERBS, TEA.name, TEA)


def test_it_gets_a_command_a_saved_config_and_a_report(cli):
    status, out, _ = cli("tea", "calls_a_sip=1,4", "output=run")
    assert status == 0
    assert "a sip every 4 calls  10.34" in out  # a line takes 41.37 calls
    page = Path("run/report.html").read_text()
    assert "A game lasts 10.34 sips." in page
    assert "tea calls_a_sip=1,4" in cli("runs", ".")[1].replace("cards=1 pattern=line ", "")

    assert cli("tea", "--config-dir", "run", "--config-name", "config", "output=again")[0] == 0
    xr.testing.assert_equal(*(xr.load_dataset(f"{run}/results.nc") for run in ("run", "again")))
    assert cli("report", "run", "--output", "copy")[0] == 0
    assert Path("copy/report.html").read_text() == page


def test_it_gets_help_and_errors(cli):
    assert "how many sips of tea" in cli("--help")[1]
    assert "calls_a_sip  [2] the calls from one sip" in cli("tea", "--help")[1]
    assert "did you mean 'calls_a_sip'" in cli("tea", "calls_a_sp=1")[2]
    assert "use python -m pipeline tea" in cli("calls_a_sip=1")[2]


@pytest.mark.parametrize(("typed", "offered"), [("te", "tea"), ("tea calls_", "calls_a_sip=")])
def test_it_gets_completion(cli, monkeypatch, typed, offered):
    monkeypatch.setenv("COMP_LINE", f"python -m pipeline {typed}")
    assert cli("-sc", "query=bash")[1].split() == [offered]
