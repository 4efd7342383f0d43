"""`python -m pipeline.report`, which is another spelling of `python -m pipeline report`."""

import sys

from .cli import run

if __name__ == "__main__":
    raise SystemExit(run(["report", *sys.argv[1:]]))
