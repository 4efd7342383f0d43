"""`runs`: list the runs in a folder."""

from pathlib import Path

from ..verb import Verb, lazy

VERB = Verb(
    "runs",
    "list the runs in a folder and below it, newest first",
    options=lambda parser: parser.add_argument(
        "folder", nargs="?", type=Path, default="outputs", help="[outputs]"
    ),
    command=lazy(f"{__name__}.work:command"),
)
