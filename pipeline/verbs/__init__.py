"""What bingo-sweep can do. Each verb is one folder, whose __init__.py holds its record."""

from . import check, combine, compare, deal, help, night, pay, report, runs, solve, sweep
from .verb import Verb

# In the order of --help. `sample` has no command, and `serve` belongs to the page.
VERBS: dict[str, Verb] = {
    module.VERB.name: module.VERB
    for module in (sweep, pay, night, solve, deal, check, runs, combine, compare, report, help)
}
