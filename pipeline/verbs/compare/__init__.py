"""`compare`: how a figure of a run differs from a baseline's."""

from argparse import ArgumentParser
from pathlib import Path

from ..verb import Verb, lazy


def _options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("run", type=Path, help="the folder or results.nc of a sweep, a pay table or a night")
    add("--by", required=True, metavar="KEY", help="the swept key whose values are compared")
    add("--baseline", metavar="VALUE", help="[its first] the value to compare the others with")
    add("--figure", default="mean_calls", metavar="NAME", help="[mean_calls] as in the dataset")
    add("--output", type=Path, metavar="DIR", help="[outputs/<date>/<time>]")


VERB = Verb(
    "compare",
    "what one key of a run changes, and whether chance could explain it",
    about="For example:\n  python -m pipeline compare outputs/latest --by calling --figure p_tie",
    options=_options,
    report=lazy(f"{__name__}.report:Comparison"),
    command=lazy(f"{__name__}.work:command"),
)
