import os
from contextlib import closing

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _with_scratch_state(tmp_path_factory):
    """Runs note there where their checkpoints are."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def client():
    """One cluster for the many tests that do not care how it starts."""
    from distributed import Client, LocalCluster

    loopback = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **loopback) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def sweep(client):
    import pipeline

    return lambda **keys: pipeline.sweep(client=client, **{"report": False} | keys)


@pytest.fixture
def cli(capsys):
    """Run the command line in this process: its exit status, stdout and stderr."""
    from pipeline.cli import run

    def call(*argv):
        try:
            status = run(argv)
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def processes():
    from processes import Processes

    with closing(Processes()) as started:
        yield started
