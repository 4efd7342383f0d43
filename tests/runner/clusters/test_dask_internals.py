"""One test for each undocumented name of Dask that we use, so that its loss is named."""

from types import SimpleNamespace

import distributed
from distributed import Event
from processes import wait_until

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
    assert on_worker.run_steps([int, float], on_worker.is_withdrawn)[0] == [0, 0.0]
