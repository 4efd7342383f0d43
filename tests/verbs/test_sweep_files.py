"""What a run leaves in its folder, and what it says about its cluster."""

import importlib.util
import json
import logging
from functools import cache
from pathlib import Path

import dask
import numpy as np
import pytest
import xarray as xr
from helpers import DATA, same_counts

import pipeline
from pipeline.config.assemble import make_plan
from pipeline.results import netcdf
from pipeline.runner.clusters import on_worker
from pipeline.runner.clusters.delivery import Packer
from pipeline.runner.work import Work
from pipeline.support import files

QUICK = {"games": 10, "exact": False, "kernel": "numpy", "report": False}


def contents(folder):
    paths = (path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.mark.slow
def test_at_no_moment_does_a_folder_mix_two_runs(sweep, monkeypatch):
    sweep(output="run", pattern=DATA / "two_shapes.txt", **QUICK)
    Path("run/report.html").write_text("Made by bingo-sweep from the first run")
    first, moments = contents("run"), []
    for step, real in {"replace": Path.replace, "unlink": Path.unlink}.items():

        def watched(*arguments, real=real, **options):
            real(*arguments, **options)
            moments.append(contents("run"))

        monkeypatch.setattr(Path, step, watched)
    sweep(output="run", cards=2, **QUICK)
    assert set(moments[-1]) == {"results.nc", "config.yaml", "summary.csv", "run.log"}
    for moment in moments:
        assert "results.nc" in moment
        assert len({content == first.get(name) for name, content in moment.items()}) == 1


def test_the_next_run_clears_what_a_killed_one_left(sweep):
    folders = map(Path, ["run", "run/plots", "run/inputs/deck", "kept"])
    left = [files.temporary_beside(folder / "file") for folder in folders]
    users = [Path("run/.notes.tmp"), Path("run/inputs/deck/mine.csv")]
    for path in left + users:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    sweep(output="run", checkpoints="kept", **QUICK)
    assert [path for path in left + users if path.exists()] == users


def test_a_write_survives_another_run_clearing_leftovers():
    def another_run_begins():
        files.remove_leftovers(Path())
        yield from ()

    files.write_atomically({Path("file"): b"content"}, outdated=another_run_begins())
    assert contents(".") == {"file": b"content"}


def test_a_latest_that_cannot_be_updated_is_reported(cli, caplog):
    Path("outputs/latest/copied").mkdir(parents=True)
    assert cli("games=10", "exact=false", "kernel=numpy", "report=false")[0] == 0
    assert "latest could not be updated" in caplog.text
    assert not list(Path("outputs").glob(".*"))


@pytest.mark.slow
def test_a_run_on_a_client_names_no_cluster_and_still_repeats(sweep, cli):
    found = sweep(output="run", cards=3, **QUICK)
    assert "cluster" not in json.loads(found.attrs["config"])
    assert "cluster" not in Path("run/config.yaml").read_text()
    assert "client" in found.attrs["cluster"]
    assert cli("-cd", "run", "output=again")[0] == 0
    assert same_counts(found, xr.load_dataset("again/results.nc"))


def test_run_log_has_everything_whatever_the_caller_shows(sweep, caplog):
    sweep(checkpoints="kept", **QUICK)
    next(Path("kept").iterdir()).write_bytes(b"")
    caplog.set_level(logging.WARNING, "pipeline")
    sweep(checkpoints="kept", output="run", **QUICK)
    logged = Path("run/run.log").read_text()
    assert all(words in logged for words in ("is damaged", "played 10 games", "finished"))
    assert "is damaged" in caplog.text
    assert "played" not in caplog.text.replace("playing", "")


def test_an_active_client_and_a_missing_bokeh_are_each_one_line(client, caplog, monkeypatch):
    def find_spec(name, *arguments, real=importlib.util.find_spec):
        return None if name == "bokeh" else real(name, *arguments)

    monkeypatch.setattr(importlib.util, "find_spec", find_spec)
    with client.as_current():
        pipeline.sweep(overrides=["cluster.dashboard=true"], **QUICK)
    assert caplog.text.count("pass client=client") == caplog.text.count("needs bokeh") == 1


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
@pytest.mark.parametrize(
    ("keys", "config", "message"),
    [
        (["cluster=remote"], {"scheduler-address": None}, "needs either cluster.address"),
        (["cluster=slurm", "cluster.cores=null"], {}, "no jobqueue.slurm.cores"),
        (["cluster=slurm", "cluster.memory=null"], {"jobqueue.slurm.memory": 4000}, "its unit"),
        (["cluster=slurm", "cluster.queue='a b'"], {}, "give one word"),
    ],
)
def test_a_cluster_that_cannot_work_is_refused_first(cli, flags, keys, config, message):
    with dask.config.set(config):
        status, _, said = cli(*keys, *flags)
    assert status == 2
    assert message in said
    assert not list(Path().iterdir())


@pytest.mark.parametrize("budget", [{"games": 10**7}, {"precision": 0.002}])
def test_quick_exact_answers_are_a_small_part_of_the_progress(budget):
    work = Work(make_plan(keys={"cards": [1, 5, 10], "checkpoints": None, **budget}))
    work.take(threads=2)  # the block that loads the kernel
    solve = work.take(threads=2)[0]
    work.note(solve, (["no odds are needed here"] * 3, 0.05))
    assert 0 < work.progress(threads=2).fraction < 0.05


@pytest.mark.parametrize("writer", ["netcdf4", "h5netcdf"])
def test_sparse_variables_and_long_texts_are_saved_whole(monkeypatch, writer):
    counts = np.zeros((50, 40, 8, 75), np.int64)
    counts[3, 4], counts[49, 39, 7, 74] = np.arange(75), 2**62 + 1
    many_texts = np.array([f"{number}é" * 700 for number in range(400)], object)
    dims = ("cards", "deck", "seed", "call")
    made = xr.Dataset(
        {
            "histogram": (dims, counts, {"units": "games"}),
            "cdf": (dims, np.where(counts > 0, 0.5, np.nan)),
            "text": ("pattern", np.array(["é.X" * 200_000, "", "short"], object), {"units": "1"}),
            "one_text": ((), np.array("X" * 1_000_001, object)),
            "many_texts": (("cards", "seed"), many_texts.reshape(50, 8)),
        },
        {dim: range(size) for dim, size in zip(dims, counts.shape, strict=True)}
        | {"pattern": [1, 2, 3], "games": 10},
    )
    monkeypatch.setattr(netcdf, "ENGINE", writer)
    Path("saved.nc").write_bytes(netcdf.to_netcdf(made))
    for reader in ("netcdf4", "h5netcdf"):
        loaded = xr.load_dataset("saved.nc", engine=reader)
        xr.testing.assert_identical(loaded, made)
        assert loaded.histogram.dtype == np.int64
        assert loaded.histogram.encoding["chunksizes"] == (1, 1, 8, 75)


def test_tasks_share_their_long_tuples_on_a_worker():
    shapes, packer = tuple((cell, cell + 1) for cell in range(5000)), Packer()
    unpack = cache(on_worker._unpack)
    first, second = (
        on_worker.unpickle(packer.pack([need, shapes]), "ours", "theirs", unpack) for need in (1, 2)
    )
    assert (first, second) == ([1, shapes], [2, shapes])
    assert first[1] is second[1]
