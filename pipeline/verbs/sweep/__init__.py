"""`sweep`: the main job, which is also what the command does when it names no verb."""

from argparse import ArgumentParser

from ...plan.keys import KEYS
from ..verb import Verb, lazy


def _options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--dry-run", action="store_true", help="list the points, what is done, and the time to go")
    add("--show-patterns", action="store_true", help="draw every pattern, or those of pattern=")
    add("--cfg", "-c", choices=["job", "hydra", "all"], help="print the config that would run")
    add("--package", "-p", metavar="KEY", help="print just that part of the config")
    add("--info", "-i", nargs="?", const="all", help="say where each value comes from")


VERB = Verb(
    "sweep",
    "how long a game lasts and who wins, for each combination of the keys",
    about="""\
A key sweeps with a list such as 1,5,10, or 'range(1,101)', 'geomspace(1,1000,7)' or 'glob(*)'.
Exit status: 0 done, 1 a point or the cluster failed, 2 bad input, 130 or 143 interrupted.""",
    shared=KEYS,
    options=_options,
    prepare=lazy(f"{__name__}.work:prepare"),
    report=lazy(f"{__name__}.report:SweepReport"),
    command=lazy(f"{__name__}.work:command"),
)
