"""What can go wrong on a cluster."""


class ClusterError(RuntimeError):
    """The cluster cannot go on."""


class TaskError(RuntimeError):
    """One task failed, and the others may not."""


class WorkersDied(TaskError):
    """Several workers died while they held a task, which may or may not be its fault."""
