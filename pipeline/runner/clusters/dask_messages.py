"""Keep the chatter of a cluster that we opened off the terminal, and its warnings in run.log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ...support.logs import write_to_run_log

# Work on Dask's event loop inherits this variable from the thread that started it. So it is true
# for a cluster that we opened, and the messages of the caller's own cluster are left alone.
_is_ours = ContextVar("is_our_cluster", default=False)
_MADE_LATER = ("distributed.http.proxy",)  # the loggers that a scheduler makes as it starts


@contextmanager
def dask_messages_to_run_log() -> Iterator[None]:
    for name in [*logging.root.manager.loggerDict, *_MADE_LATER]:
        if name.partition(".")[0] in ("distributed", "dask_jobqueue"):
            logging.getLogger(name).addFilter(_divert)  # adding it again changes nothing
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
