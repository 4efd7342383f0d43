"""The page, for people with no terminal. It calls the verbs and the views, and has no rules.

Nothing that a form sends is handed on as a path or as config text. It is one of the choices that
the page offered, or a number, or the content of a file that the page itself names.
"""

from argparse import ArgumentParser

from ..verbs.verb import Verb, lazy


def _options(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8075, metavar="N", help="0 for any [8075]")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


SERVE = Verb(
    "serve",
    "open the page: odds, a night to plan, cards, and a game to call",
    options=_options,
    command=lazy(f"{__name__}.server:command"),
)
