"""Keep the chatter of a cluster that we opened off the terminal, and its warnings in run.log."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from ...support.logs import write_to_run_log

# Work on Dask's event loop inherits this variable from the thread that started it. So it is true
# for a cluster that we opened, and the messages of the caller's own cluster are left alone.
_is_ours = ContextVar("is_our_cluster", default=False)


@contextmanager
def dask_messages_to_run_log() -> Iterator[None]:
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in ("distributed", "dask_jobqueue"):
            logging.getLogger(name).addFilter(_divert)  # adding it again changes nothing
    _drop_reports_from_gc_timer()
    token = _is_ours.set(True)
    try:
        yield
    finally:
        _is_ours.reset(token)


def _divert(record: logging.LogRecord) -> bool:
    """Whether the message goes on to Dask's own handlers."""
    if not _is_ours.get():
        return True
    if record.levelno >= logging.WARNING:
        write_to_run_log(logging.DEBUG, f"{record.name}: {record.getMessage()}")
    return False


@cache  # so that the hook is wrapped only once
def _drop_reports_from_gc_timer() -> None:
    """Keep a harmless traceback of Dask's off the terminal, and pass on every other one.

    A scheduler starts to time Python's garbage collections as it starts. If another thread is in
    the middle of one, the timer sees an end with no beginning, and fails an assertion. All that is
    lost is the length of that collection.
    """
    report = sys.unraisablehook

    def report_unless_from_timer(fault: "sys.UnraisableHookArgs") -> None:
        trace = fault.exc_traceback
        is_from_timer = trace and trace.tb_frame.f_globals.get("__name__") == "distributed.gc"
        if not (is_from_timer and fault.exc_type is AssertionError):
            report(fault)

    sys.unraisablehook = report_unless_from_timer
