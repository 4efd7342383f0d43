"""Real processes for the slow tests: the command line, and Dask's scheduler and workers."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

LOOPBACK = ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"]
PATIENCE = 180  # seconds before a test gives up; no test asserts how long anything took


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return found


class Process(subprocess.Popen):
    def __init__(self, name, arguments, env):
        self._log = Path(f"{name}.err")
        with self._log.open("w") as stderr:
            super().__init__(
                [sys.executable, *arguments],
                stdout=subprocess.DEVNULL,
                stderr=stderr,
                env=os.environ | env,
                start_new_session=True,
            )

    @property
    def said(self):
        return self._log.read_text()

    def finish(self):
        status = self.wait(PATIENCE)
        assert "Traceback" not in self.said, self.said
        return status


class Processes:
    def __init__(self):
        self._all = []

    def python(self, *arguments, **env):
        self._all.append(Process(f"process-{len(self._all)}", arguments, env))
        return self._all[-1]

    def scheduler(self, *arguments, **env):
        """Start one, whose address the others then find in scheduler.json."""
        file = Path("scheduler.json")
        file.unlink(missing_ok=True)
        options = ["--port=0", f"--scheduler-file={file}", *LOOPBACK, *arguments]
        process = self.python("-m", "dask", "scheduler", *options, **env)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        return process

    def worker(self, *arguments, **env):
        """Start one, and wait until the scheduler knows it."""
        options = ["--no-nanny", "--nthreads=1", "--local-directory=scratch", *LOOPBACK, *arguments]
        process = self.python("-m", "dask", "worker", self.address, *options, **env)
        wait_until(lambda: "Registered to" in process.said)
        return process

    def run(self, *overrides, **env):
        return self.python("-m", "pipeline", "report=false", "output=run", *overrides, **env)

    def run_remote(self, *overrides, **env):
        return self.run("cluster=remote", f"cluster.address={self.address}", *overrides, **env)

    def close(self):
        for process in self._all:
            process.kill()
            process.wait()
