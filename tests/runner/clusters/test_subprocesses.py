"""Ctrl-C reaches neither workers nor sbatch. For POSIX, test_remote.py sends the real signal."""

import shutil
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from pipeline.config.assemble import make_plan
from pipeline.runner.clusters import local, slurm_commands, subprocesses

CREATE_NEW_PROCESS_GROUP = 0x200  # Windows turns Ctrl-C off for a process with this flag


def start_a_worker():
    spec = make_plan(["cluster.processes=true", "cluster.workers=1"]).settings.cluster
    with ExitStack() as stack:
        local.start_local(spec, stack, stack)


def call_sbatch():
    slurm_commands.SlurmCommands(make_plan(["cluster=slurm"]).settings.cluster).submit("")


@pytest.mark.parametrize("start", [start_a_worker, call_sbatch])
@pytest.mark.parametrize(
    ("platform", "option", "value"),
    [("win32", "creationflags", CREATE_NEW_PROCESS_GROUP), ("linux", "start_new_session", True)],
)
def test_a_child_is_shielded_as_its_platform_requires(monkeypatch, start, platform, option, value):
    spawn = MagicMock()
    spawn.return_value.configure_mock(returncode=0, stdout="Submitted batch job 1")
    monkeypatch.setattr(subprocesses, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", CREATE_NEW_PROCESS_GROUP, False)
    monkeypatch.setattr(subprocess, "Popen", spawn)
    monkeypatch.setattr(subprocess, "run", spawn)
    monkeypatch.setattr(shutil, "which", str)
    monkeypatch.setattr(local.private, "start_scheduler", MagicMock())
    start()
    assert spawn.call_args.kwargs[option] == value
