"""What each Slurm job asks for: our keys, and where they are null, Dask's `jobqueue.slurm`."""

import math
import re
import shlex
import signal
import threading
from types import ModuleType
from typing import Any

import dask
from dask.utils import parse_bytes

from ...plan.plan import SlurmSpec
from ...rules import InputError
from .failures import ClusterError
from .private import ANY_LOOPBACK_PORT

_EXAMPLES = {"cores": "4", "memory": "4GB"}  # a value to suggest for each key that a job needs
_LEAST_MEMORY = 10**8  # bytes; Python and Dask alone take about this much
_NO_DASHBOARD = ("--no-dashboard", f"--dashboard-address={ANY_LOOPBACK_PORT}")
# These go unquoted into a shell script, where anything else could become a command or an option.
_PLAIN_WORD = re.compile(r"[\w.,:@+/=-]+")


def _from_dask(key: str) -> Any:
    """The user's setting, if any. Dask loads it even if dask-jobqueue has not been imported."""
    return dask.config.get(f"jobqueue.slurm.{key}", None)


def _setting(spec: SlurmSpec, key: str) -> Any:
    ours = getattr(spec, key)
    return _from_dask(key) if ours is None else ours


def check_slurm(spec: SlurmSpec) -> None:
    for key, example in _EXAMPLES.items():
        if _setting(spec, key) is None:
            raise InputError(
                f"cluster.{key} is null, and Dask's config has no jobqueue.slurm.{key}",
                f"set one of them, such as cluster.{key}={example}",
            )
    cores, memory = _setting(spec, "cores"), _setting(spec, "memory")
    if not isinstance(cores, int) or cores < 1:
        raise InputError(f"jobqueue.slurm.cores is {cores!r}", "it should be a whole number from 1")
    try:
        enough = _memory_bytes(spec) >= _LEAST_MEMORY
    except (ValueError, OverflowError):
        enough = False
    if not enough:
        raise InputError(
            f"{_origin(spec, 'memory')}={memory} cannot run a worker",
            "give 500MB or more, with its unit, such as 4GB",
        )
    for key in ("walltime", "queue", "account", "interface"):
        value = _setting(spec, key)
        if value is not None and not isinstance(value, str):
            # YAML reads 12:00:00 as 43200, which sbatch would take for minutes, and 0123 as 83.
            raise InputError(
                f"Dask read {_origin(spec, key)} as {value!r}, which may not be what was written",
                "put it in quotes in Dask's config",
            )
        if value is not None and not _PLAIN_WORD.fullmatch(value):
            raise InputError(
                f"{_origin(spec, key)}={value!r} cannot go into a job script",
                "give one word, without spaces or quotes",
            )


def _origin(spec: SlurmSpec, key: str) -> str:
    return f"jobqueue.slurm.{key}" if getattr(spec, key) is None else f"cluster.{key}"


def slurm_threads(spec: SlurmSpec) -> int:
    return spec.workers * int(_setting(spec, "cores"))


def _memory_bytes(spec: SlurmSpec) -> int:
    """Our key has Slurm's units, in which G and GB mean GiB. Dask's setting has Dask's units."""
    if spec.memory is None:
        return parse_bytes(_from_dask("memory"))
    return parse_bytes(re.sub(r"(?i)([kmgtp])b?\s*$", r"\1iB", spec.memory))


def _memory_request(spec: SlurmSpec) -> str | None:
    """The value for --mem, or None to leave it to dask-jobqueue, which rounds up to whole GiB."""
    if spec.memory is None or _from_dask("job-mem") is not None:
        return None
    mebibytes = math.ceil(_memory_bytes(spec) / 2**20)
    return f"{mebibytes}M" if mebibytes % 1024 else f"{mebibytes // 1024}G"


def job_options(spec: SlurmSpec, variables: dict[str, str]) -> dict[str, Any]:
    """The arguments of SLURMJob, which looks up those that are None in Dask's config.

    The script itself sets the worker's `variables`, since a site may pass no environment to jobs.
    """
    # The variables hold a key, which a prologue's `set -x` would print into the job's output.
    exports = ["set +x"]
    exports += [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    # Dask reads `env-extra` as the prologue's older name, and `extra` as the arguments'.
    prologue = _from_dask("job-script-prologue") or _from_dask("env-extra") or []
    arguments = _from_dask("worker-extra-args") or _from_dask("extra") or []
    return {
        "cores": _setting(spec, "cores"),
        "memory": _memory_bytes(spec),
        "job_mem": _memory_request(spec),
        "walltime": spec.walltime,
        "queue": spec.queue,
        "account": spec.account,
        "interface": spec.interface,
        "processes": _from_dask("processes") or 1,  # one process compiles the kernel only once
        "job_script_prologue": [*prologue, *exports],
        "worker_extra_args": [*_NO_DASHBOARD, *arguments],
    }


def scheduler_options(spec: SlurmSpec) -> dict[str, Any]:
    scheduler = dict(_from_dask("scheduler-options") or {})
    scheduler.pop("jupyter", None)  # it would open a port that asks for no key
    scheduler.setdefault("dashboard", bool(scheduler.get("dashboard_address")))
    scheduler["dashboard_address"] = scheduler.get("dashboard_address") or ANY_LOOPBACK_PORT
    # The scheduler takes a host or an interface, never both, and our keys come first.
    if spec.host or spec.interface:
        scheduler.pop("host", None)
        scheduler.pop("interface", None)
    if spec.host:
        scheduler["host"] = spec.host
    elif "host" not in scheduler:
        scheduler.setdefault("interface", _setting(spec, "interface"))
    return scheduler


def import_jobqueue() -> ModuleType:
    """dask-jobqueue's Slurm module.

    Importing it installs a Ctrl-C handler that exits with status 0, so ours is put back.
    """
    handler = signal.getsignal(signal.SIGINT)
    try:
        from dask_jobqueue import slurm
    except ImportError:
        raise ClusterError(
            "cluster=slurm needs dask-jobqueue", 'in the checkout, pip install ".[slurm]"'
        ) from None
    except ValueError as error:  # only the main thread may install that handler
        raise ClusterError(
            f"dask_jobqueue cannot be imported ({error})", "import it in the main thread first"
        ) from None
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, handler)
    return slurm
