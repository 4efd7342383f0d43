"""One test for each undocumented name of Dask that we use, so that its loss is named."""

from types import SimpleNamespace

import distributed
import pytest
from distributed import Event
from distributed.comm import inproc
from processes import wait_until
from tornado.httpserver import HTTPServer

from pipeline.runner.clusters import dask_internals, on_worker


def test_the_scheduler_has_the_handler_versions(client):
    versions = client.sync(dask_internals.scheduler_versions, client)
    assert versions["packages"]["distributed"] == distributed.__version__


def test_the_scheduler_has_the_handler_ncores_running(client):
    assert client.sync(dask_internals.running_threads, client) == client.nthreads()


def test_the_scheduler_has_the_handler_get_task_status(client):
    future = client.submit(int, pure=False)
    future.result()
    assert client.sync(dask_internals.knows_any_task, client, ["unknown", future.key])
    assert not client.sync(dask_internals.knows_any_task, client, ["unknown"])


def test_in_process_addresses_take_their_host_from_the_managers_ip(monkeypatch):
    monkeypatch.setattr(inproc, "get_ip", lambda: pytest.fail("Dask looked for an address"))
    monkeypatch.setattr(inproc, "global_manager", inproc.Manager())
    dask_internals.name_in_process_addresses("first")
    dask_internals.name_in_process_addresses("second")
    assert inproc.new_address().startswith("inproc://first/")


def test_schedulers_and_workers_have_an_http_server(client):
    for node in (client.cluster.scheduler, client.cluster.workers[0]):
        assert isinstance(node.http_server, HTTPServer)


def test_worker_state_tasks_marks_a_running_task_cancelled(client):
    def task(began, noticed):
        if not on_worker.is_withdrawn():
            began.set()
        wait_until(on_worker.is_withdrawn)
        noticed.set()

    began, noticed = Event(client=client), Event(client=client)
    future = client.submit(task, began, noticed)
    assert began.wait(60)
    future.cancel()
    assert noticed.wait(60), "Worker.state.tasks has changed; see on_worker.is_withdrawn"


def test_without_worker_state_tasks_a_task_runs_to_its_end(monkeypatch):
    monkeypatch.setattr(distributed, "get_worker", SimpleNamespace)
    assert not on_worker.is_withdrawn()
