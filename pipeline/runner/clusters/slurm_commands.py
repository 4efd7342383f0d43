"""Run sbatch, squeue and scancel, and read what they print."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...plan.plan import SlurmSpec
from .failures import ClusterError
from .subprocesses import shielded_from_ctrl_c

FORGOTTEN = "FORGOTTEN"  # our name for the state of a job that squeue no longer lists

# sbatch prints "Submitted batch job 7 on cluster other", or "7;other" under --parsable. It names
# the cluster whenever one was asked for, whether by a directive or by a variable.
_SUBMITTED = re.compile(r"job (\d+)(?: on cluster (\S+))?")
_PARSABLE = re.compile(r"(\d+)(?:;(\S+))?")
# sbatch lets these variables overrule the script, and so the keys that the user gave.
_OVERRULING = {
    "queue": "SBATCH_PARTITION",
    "account": "SBATCH_ACCOUNT",
    "walltime": "SBATCH_TIMELIMIT",
    "memory": "SBATCH_MEM_PER_NODE",
}


@dataclass(frozen=True)
class BatchJob:
    """Two clusters can give out the same id, so a job is known by both."""

    id: str
    cluster: str | None  # None for the login node's own

    def __str__(self) -> str:
        return f"{self.id} on cluster {self.cluster}" if self.cluster else self.id


class SlurmCommands:
    def __init__(self, spec: SlurmSpec) -> None:
        if shutil.which("sbatch") is None:
            raise ClusterError("cluster=slurm needs sbatch", "run it on the cluster's login node")
        self._overruled = [name for key, name in _OVERRULING.items() if getattr(spec, key)]

    def submit(self, script: str) -> BatchJob:
        # The script holds the cluster's key, and only this user can enter a temporary folder.
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "dask-worker.sh")
            file.write_text(script, encoding="utf-8")
            answer = self._call(["sbatch", str(file)], timeout=None)
        found = _SUBMITTED.search(answer.stdout) or _PARSABLE.search(answer.stdout)
        if answer.returncode or not found:
            said = " ".join((answer.stderr or answer.stdout).split())
            raise ClusterError(f"sbatch refused the job: {said}")
        return BatchJob(id=found[1], cluster=found[2])

    def states(self, jobs: Iterable[BatchJob]) -> dict[BatchJob, str]:
        """The state of each job. Those of a cluster that does not answer are left out."""
        states: dict[BatchJob, str] = {}
        for cluster, ids in _ids_by_cluster(jobs).items():
            command = ["squeue", *_option_for(cluster), "--noheader", "--all", "--states=all"]
            command += ["--format=%i %T", f"--jobs={','.join(ids)}"]
            with suppress(OSError, subprocess.TimeoutExpired):
                answer = self._call(command, timeout=60)
                # Asked about a single job that it has forgotten, squeue fails with these words.
                if answer.returncode == 0 or "Invalid job id" in answer.stderr:
                    listed = dict(re.findall(r"(?m)^\s*(\d+) (\w+)", answer.stdout))
                    states |= {BatchJob(id_, cluster): listed.get(id_, FORGOTTEN) for id_ in ids}
        return states

    def cancel(self, jobs: Iterable[BatchJob]) -> list[str]:
        """Cancel the jobs. Returns the commands that failed, for the user to run again."""
        failed = []
        for cluster, ids in _ids_by_cluster(jobs).items():
            command = ["scancel", *_option_for(cluster), *ids]
            try:
                self._call(command, timeout=10).check_returncode()
            except (OSError, subprocess.SubprocessError):
                failed.append(" ".join(command))
        return failed

    def _call(self, command: list[str], timeout: float | None) -> subprocess.CompletedProcess[str]:
        """Run one of Slurm's commands, without the variables that would change its meaning."""
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("SQUEUE_", "SCANCEL_")) and name not in self._overruled
        }
        return subprocess.run(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
            **shielded_from_ctrl_c(),  # sbatch must live to tell us which job to cancel
        )


def _ids_by_cluster(jobs: Iterable[BatchJob]) -> dict[str | None, list[str]]:
    ids: dict[str | None, list[str]] = {}
    for job in jobs:
        ids.setdefault(job.cluster, []).append(job.id)
    return ids


def _option_for(cluster: str | None) -> list[str]:
    """squeue and scancel see another cluster's jobs only if they are given its name."""
    return [f"--clusters={cluster}"] if cluster else []
