"""What `pipeline.sweep` raises once a run has begun. For bad input, see `rules.InputError`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xarray import Dataset


class SweepError(RuntimeError):
    """A point, the cluster or the disk failed. `dataset` holds the results so far, if any.

    As for an InputError, `cause` says what went wrong, and `fix` what to do about it.
    """

    def __init__(self, message: str, dataset: "Dataset | None" = None, fix: str = "") -> None:
        super().__init__(f"{message}; {fix}" if fix else message)
        self.dataset, self.cause, self.fix = dataset, message, fix


class SweepInterrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM stopped the run. `dataset` holds the results so far."""

    def __init__(self, message: str, dataset: "Dataset", signal: int) -> None:
        super().__init__(message)
        self.dataset, self.signal = dataset, signal

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle would otherwise call the class with the message alone."""
        return type(self), (*self.args, self.dataset, self.signal)
