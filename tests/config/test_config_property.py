"""Any mix of file, preset and overrides: its saved config repeats it, and spelling is no matter."""

import tempfile
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from files import write
from helpers import DATA
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pipeline import InputError
from pipeline.config.assemble import make_plan
from pipeline.plan.plan import config_text

# Settings that belong together, so that most mixes are sound. Names are in <brackets>.
PARTS = [
    {"cards": "3"},
    {"cards": "1,5"},
    {"cards": "range(2,5)", "seed": "${cards}"},
    {"cards": "2,4", "games": "30,20", "zip": "<cards>,<games>"},
    {"n": "2,3", "cards": "${n}", "games": "${n}0"},
    {"games": "0"},
    {"games": "${cards}00"},
    {"seed": "7,1"},
    {"free_space": "false,true"},
    {"pattern": "<four_corners>,<blackout>"},
    {"pattern": "<x>,my ${b}.txt".replace("${", r"\${")},
    {"pattern": "<house_rule>", "pattern.rotations": "true,false"},
    {"pattern.need": "1,2"},
    {"calling": "<cyclic>", "calling.order": "ONGIB"},
    {"calling": "<cyclic>"},
    {"calling": "<single_column>", "calling.column": "N,G"},
    {"variant": "<classroom>", "variant.balls": "30,50"},
    {"variant": "<us75>,<uk80>"},
    {"deck": "cards.csv", "cards": "2,all", "games": "10"},
    {"points": "[{calling: <random>}, {calling: <cyclic>, calling.order: [ONGIB, BINGO]}]"},
    {"points": "[{cards: 1}, {cards: 6, pattern: <plus>}]", "seed": "${cards}"},
    {"cards": "1,2", "pattern": "<line>,<x>", "exclude": "[{cards: 1, pattern: <x>}]"},
    {"within": "40,30", "won_by": "true", "kernel": "<numpy>"},
    {"precision": "0.5", "checkpoints": "null"},
    {"note": r"1e3: \${x} 'é'"},
    {"cluster": "<slurm>", "cluster.walltime": "12:00:00", "cluster.account": "0123"},
]
ALIASES = {"blackout": "coverall", "x": "letter_x"}
SPELLINGS = [
    str.upper,
    str.title,
    lambda name: name.replace("_", "-"),
    lambda name: ALIASES.get(name, name),
]
layers = st.lists(st.sampled_from(PARTS), max_size=2).map(
    lambda parts: {key: value for part in parts for key, value in part.items()}
)


def spelled(layer, spell):
    def value(text):
        first, *rest = text.split("<")
        return first + "".join(spell(a) + b for a, b in (part.split(">") for part in rest))

    return {spell(key): value(text) for key, text in layer.items()}


def planned(file, preset, overrides, spellings=(str, str, str)):
    file, preset, overrides = map(spelled, (file, preset, overrides), spellings)
    write("conf/mine.yaml", yaml.safe_dump(file))
    write("conf/sweep/more.yaml", yaml.safe_dump({"hydra": {"sweeper": {"params": preset}}}))
    words = ["sweep=more", *(f"{key}={value}" for key, value in overrides.items())]
    return make_plan(words, config_dir=Path("conf"), config_name="mine")


def essence(plan):
    """All that decides what a run does and writes, but for the paths that reasons mention."""
    points = {tuple(p.labels.items()): replace(p, why_not=bool(p.why_not)) for p in plan.points}
    kept = plan.settings.checkpoints
    # The kernel decides only the speed, so a saved config names none.
    settings = replace(plan.settings, checkpoints=kept and kept.absolute(), kernel="auto")
    return points, list(plan.axes.items()), plan.followers, settings, plan.inputs, plan.config


@pytest.mark.slow
@settings(max_examples=100)
@given(layers, layers, layers, st.tuples(*[st.sampled_from(SPELLINGS)] * 3))
def test_a_saved_config_and_another_spelling_give_the_same_plan(file, preset, overrides, spellings):
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write("my ${b}.txt", (DATA / "two_shapes.txt").read_text())
        write("cards.csv", (DATA / "cards" / "by_column.csv").read_text())
        write("conf/pattern/House-Rule.yaml", "include: six_pack")
        try:
            plan = planned(file, preset, overrides)
        except InputError:
            assume(False)
        assert essence(planned(file, preset, overrides, spellings)) == essence(plan)

        for name, content in {**plan.inputs, "config.yaml": config_text(plan.config)}.items():
            write(f"run/{name}", content)
        assert essence(make_plan(config_dir=Path("run"))) == essence(plan)
