"""`help`: what the command, one of its verbs or a key does."""

from ..verb import Verb, lazy

VERB = Verb(
    "help",
    "all the keys and options of a verb, as in help sweep; or what one key does",
    options=lambda parser: parser.add_argument("topic", nargs="?", help="a verb or a key"),
    command=lazy(f"{__name__}.usage:command"),
)
