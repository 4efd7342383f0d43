"""A cluster that we start takes nobody else. test_slurm.py shows the same of Slurm's."""

import importlib.util
from contextlib import ExitStack

import dask
import psutil
import pytest
import stranger

import pipeline
from pipeline.config.assemble import make_plan
from pipeline.runner.clusters import local, private

# The command, in a Python that notes and refuses every attempt to reach or look up another address.
WATCHED = """
import sys
from pipeline.cli import main

def refuse(event, arguments):
    if event in ("socket.connect", "socket.sendto"):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    if host != "127.0.0.1":
        print("reached out to", host, file=sys.stderr)
        raise RuntimeError(host)

sys.addaudithook(refuse)
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "ports"),
    # With processes, the scheduler has one port, and each worker has Dask's and an HTTP server's.
    [([], 0), (["cluster.processes=true", "cluster.workers=1"], 3)],
    ids=["default", "processes"],
)
def test_a_stranger_is_turned_away_at_every_port_of_a_run(processes, keys, ports):
    run = processes.python("-c", WATCHED, *stranger.ENDLESS, "report=false", *keys)
    stranger.wait_for_games()
    try:
        stranger.assert_turned_away(stranger.family(run.pid), ports)
    finally:
        run.terminate()
        status = run.finish()
    assert status == 143
    assert "reached out" not in run.said


@pytest.mark.slow
def test_the_stranger_gets_in_where_there_is_no_key_or_it_has_the_key(client):
    with ExitStack() as stack:
        ours = private.start_scheduler({"host": "127.0.0.1", "port": 0, "dashboard": False}, stack)
        ports = [client.cluster.scheduler.port, ours.scheduler.port]
        admitted = stranger.admitted_at(ports, keys=ours.security)
        assert admitted == [client.scheduler.address, ours.scheduler_address]
    assert "/health" in stranger.pages_at([client.cluster.scheduler.http_server.port])


def test_the_dashboard_is_the_only_port_and_cannot_steer_the_cluster(monkeypatch):
    def find_spec(name, *arguments, real=importlib.util.find_spec):
        return real("json" if name == "bokeh" else name, *arguments)

    monkeypatch.setattr(importlib.util, "find_spec", find_spec)
    spec = make_plan(["cluster.dashboard=true"]).settings.cluster
    steering = ["distributed.http.scheduler.api", "distributed.http.proxy"]
    before = stranger.listening_ports([psutil.Process()])
    with ExitStack() as stack, dask.config.set({"distributed.scheduler.http.routes": steering}):
        cluster = local.start_local(spec, stack, stack)
        ports = set(stranger.listening_ports([psutil.Process()])).difference(before)
        assert ports == {cluster.scheduler_info["services"]["dashboard"]}
        pages = stranger.pages_at(ports)
        with pytest.raises(Exception, match="explicitly disallowed"):
            cluster.sync(cluster.scheduler.benchmark_hardware)
    assert "/info/main/workers.html" in pages
    assert not [page for page in pages if page.startswith(("/api", "/proxy"))]


def test_a_local_run_works_where_dask_is_told_to_require_encryption():
    with dask.config.set({"distributed.comm.require-encryption": True}):
        results = pipeline.sweep(games=100, kernel="numpy", exact=False, report=False)
    assert results.games_played == 100
