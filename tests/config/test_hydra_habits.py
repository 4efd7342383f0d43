"""What people who know Hydra type, and living beside a Hydra app of theirs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from files import write

from pipeline.verbs import VERBS
from pipeline.verbs.help.completion import completions

APP = """
from dataclasses import dataclass
import hydra
from hydra.core.config_store import ConfigStore
from omegaconf import OmegaConf
from pipeline.config.assemble import make_plan

@dataclass
class Theirs:
    size: int = 4

ConfigStore.instance().store(name="config", node=Theirs)

@hydra.main(config_name="config", version_base="1.3")
def main(config):
    OmegaConf.register_new_resolver("now", lambda _: "theirs", replace=True)
    OmegaConf.register_new_resolver("twice", lambda number: 2 * number)
    keys = {"cards": config.size, "seed": "${twice:${cards}}", "output": "${now:%Y}"}
    plan = make_plan(keys=keys, config_dir=__import__("pathlib").Path("ours"))
    print(plan.points[0].scenario.cards, plan.points[0].seed, plan.points[0].games)
    print(plan.settings.output.name.isdigit(), OmegaConf.create({"a": "${now:%Y}"}).a)
    print(hydra.compose("config").size)

main()
"""


@pytest.mark.slow
def test_the_callers_own_hydra_app_is_left_alone():
    write("app.py", APP)
    write("ours/config.yaml", "defaults: [base]")
    write("ours/base.yaml", "games: 9")
    done = subprocess.run([sys.executable, "app.py"], capture_output=True, text=True)
    assert done.stdout.split() == ["4", "8", "9", "True", "theirs", "4"], done.stderr


def test_printing_the_config_or_a_part_of_it(cli):
    def printed(*argv):
        status, out, _ = cli(*argv)
        assert status == 0
        return yaml.safe_load(out)

    job = printed("--cfg", "job", "--resolve", "cards=1,5", "seed=${cards}", "output=c${cards}")
    assert (job["seed"], job["zip"], job["output"]) == ([1, 5], ["cards", "seed"], "c1,5")
    assert printed("-c", "job", "-p", "cards", "cards=3") == {"cards": 3}
    calling = printed("-c", "job", "-p", "calling", "calling=cyclic", "calling.order=ongib")
    assert (calling["calling"]["draw"], calling["calling"]["order"]) == ("in_turn", "ONGIB")
    assert printed("-c", "hydra", "hydra.job.name=friday")["hydra"]["job"]["name"] == "friday"
    assert "did you mean 'cards'" in cli("-c", "job", "-p", "crads")[2]


def test_info_says_where_each_value_comes_from(cli):
    write("conf/config.yaml", "cards: 3")
    status, out, _ = cli("-cd", "conf", "--info", "seed=2")
    sources = dict(line.split(maxsplit=1) for line in out.splitlines() if "=" in line)
    assert status == 0
    assert [sources[key] for key in ("cards=3", "seed=2", "pattern=line")] == [
        "conf/config.yaml",
        "command line",
        "default",
    ]
    assert cli("-cd", "conf", "--info", "searchpath")[1].splitlines()[1].strip() == "conf"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("ca", ["calling=", "cards="]),
        ("calling.o", ["calling.order="]),
        ("pattern=line,pl", ["pattern=line,plus", "pattern=line,plus_sign"]),
        ("kernel=num", ["kernel=numba", "kernel=numpy"]),
        ("won_by=t", ["won_by=true"]),
        ("--dr", ["--dry-run"]),
        ("-cd conf +expe", ["+experiment="]),
        ("-cd conf +experiment=", ["+experiment=big"]),
        ("deck=my", []),
        ("zip=cards,ga", ["zip=cards,games"]),
        ("-cd s", []),
        ("nig", ["night"]),
        ("night pla", ["players="]),
        ("night a.csv car", ["cards_each="]),
        ("pay rule=", ["rule=highest", "rule=all"]),
        ("check deck=party so", ["sold="]),
        ("combine --p", ["--pool-seeds"]),
        ("help de", ["deal", "deck"]),
        ("--cfg ", ["job", "hydra", "all"]),
    ],
)
def test_what_tab_offers(typed, expected):
    write("conf/experiment/big.yaml", "")
    write("conf/experiment/$(touch oops).yaml", "")
    assert completions(f"bingo-sweep {typed}", VERBS) == expected


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_the_part_after_the_equals_sign(cli):
    script = f"""{cli("-sc", "install=bash")[1]}
        COMP_WORDBREAKS=' =' COMP_LINE='python -m pipeline calling=cy' COMP_POINT=99
        _bingo_sweep_complete python; echo "${{COMPREPLY[*]}}"
        COMP_LINE='python other.py calling=cy'
        _bingo_sweep_complete python; echo "${{#COMPREPLY[@]}}"
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path}
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, env=env)
    assert (done.stdout, done.stderr) == ("cyclic\n0\n", "")
