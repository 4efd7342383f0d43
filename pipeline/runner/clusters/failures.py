"""What can go wrong on a cluster."""


class ClusterError(RuntimeError):
    """The cluster cannot go on."""


class WorkersDied(RuntimeError):
    """Several workers died while they held a task, which may or may not be its fault."""
