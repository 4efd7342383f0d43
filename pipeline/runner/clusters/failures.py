"""What can go wrong on a cluster."""

from ...rules import Problem


class ClusterError(Problem):
    """The cluster cannot go on."""


class WorkersDied(Problem):
    """Several workers died while they held a task, which may or may not be its fault."""
