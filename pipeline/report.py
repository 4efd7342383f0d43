"""`python -m pipeline.report`, which is another spelling of `python -m pipeline report`."""

import sys
from collections.abc import Sequence

from .cli import run


def main(argv: Sequence[str] | None = None, prog: str = "") -> int:
    """Do what the arguments ask, and return the exit status. `prog` is accepted and not used."""
    return run(["report", *(sys.argv[1:] if argv is None else argv)])


if __name__ == "__main__":
    raise SystemExit(main())
