"""What each Slurm job asks for: our keys, and where they are null, Dask's `jobqueue.slurm`."""

import re
import signal
import threading
from typing import Any

import dask
from dask.utils import parse_bytes

from ...plan.plan import SlurmSpec
from ...rules import InputError
from .failures import ClusterError
from .local import LOOPBACK

_EXAMPLES = {"cores": "4", "memory": "4GB"}  # of the keys that no job can do without
_LEAST_MEMORY = 10**8  # bytes; Python and Dask alone take about this much
# These go unquoted into a shell script, where anything else could become a command or an option.
_PLAIN_WORD = re.compile(r"[\w.,:@+/=-]+")


def _from_dask(key: str) -> Any:
    """Dask reads the user's files and variables at import, without dask-jobqueue's help."""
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
        enough = parse_bytes(memory) >= _LEAST_MEMORY
    except ValueError:
        enough = False
    if not enough:
        raise InputError(
            f"{_origin(spec, 'memory')}={memory} cannot run a worker",
            "give 500MB or more, with its unit, such as 4GB",
        )
    for key in ("walltime", "queue", "account", "interface"):
        value = _setting(spec, key)
        if value is not None and not _PLAIN_WORD.fullmatch(str(value)):
            raise InputError(
                f"{_origin(spec, key)}={value!r} cannot go into a job script",
                "give one word, without spaces or quotes",
            )


def _origin(spec: SlurmSpec, key: str) -> str:
    return f"jobqueue.slurm.{key}" if getattr(spec, key) is None else f"cluster.{key}"


def slurm_threads(spec: SlurmSpec) -> int:
    return spec.workers * int(_setting(spec, "cores"))


def cluster_options(spec: SlurmSpec) -> dict[str, Any]:
    """The arguments of SLURMCluster, which itself looks up those that are None."""
    scheduler = dict(_from_dask("scheduler-options") or {})
    scheduler.setdefault("dashboard_address", f"{LOOPBACK}:0")
    # The scheduler takes a host or an interface, never both, and our keys come first.
    if spec.host or spec.interface:
        scheduler.pop("host", None)
        scheduler.pop("interface", None)
    if spec.host:
        scheduler["host"] = spec.host
    return {
        "cores": _setting(spec, "cores"),
        "memory": _setting(spec, "memory"),
        "walltime": spec.walltime,
        "queue": spec.queue,
        "account": spec.account,
        "interface": spec.interface,
        "processes": _from_dask("processes") or 1,  # threads share one compiled kernel
        "scheduler_options": scheduler,
        "silence_logs": False,
    }


def import_cluster_class() -> Any:
    """Importing dask_jobqueue installs a Ctrl-C handler that exits with status 0; undo that."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        from dask_jobqueue.slurm import SLURMCluster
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
    return SLURMCluster
