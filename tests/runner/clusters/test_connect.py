"""A run that was copied from a place with a cluster, to a place without."""

import socket
from pathlib import Path

import dask
import pytest
import xarray as xr
from helpers import same_counts

from pipeline.runner.clusters import connect

AGAIN = ["--config-dir", "copied", "--config-name", "config", "output=again"]


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (["cluster=remote", "cluster.address=tcp://127.0.0.1:PORT"], "cannot reach the scheduler"),
        (["cluster=remote"], "needs either cluster.address"),
        (["cluster=slurm", "cluster.workers=8", "cluster.queue=short"], "needs sbatch"),
        (["cluster=site.yaml"], "needs sbatch"),
    ],
)
def test_a_cluster_out_of_reach_offers_this_machine(
    cli, client, monkeypatch, closed_port, keys, cause
):
    keys = [key.replace("PORT", str(closed_port)) for key in keys]
    Path("site.yaml").write_text("kind: slurm\ncores: 16\n")
    job = ["games=100", "kernel=numpy", "exact=false", "report=false", "checkpoints=null"]

    def open_working_cluster(spec, _client, monitor, real=connect.open_cluster):
        return real(spec, client, monitor)

    with monkeypatch.context() as there:  # where the run was made, its cluster worked
        there.setattr(connect, "check_cluster", lambda *_: None)
        there.setattr(connect, "planned_threads", lambda _: None)
        there.setattr(connect, "open_cluster", open_working_cluster)
        assert cli(*job, *keys, "output=copied")[0] == 0
    Path("site.yaml").unlink()
    monkeypatch.setenv("PATH", "")

    with dask.config.set({"scheduler-address": None}):
        status, _, said = cli(*AGAIN, "cluster.timeout=0.2")
    assert status in (1, 2)
    assert cause in said
    assert "to run on this machine instead, use cluster=local" in said

    status, _, said = cli(*AGAIN, "cluster=local")
    assert status == 0, said
    assert same_counts(*(xr.load_dataset(f"{run}/results.nc") for run in ("copied", "again")))
