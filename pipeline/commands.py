"""The commands beside the sweep itself, as in `python -m pipeline runs`."""

import argparse
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from . import report
from .support.terminal import say


def _parser(command: str, description: str) -> argparse.ArgumentParser:
    prog = f"python -m pipeline {command}"
    return argparse.ArgumentParser(prog, description=description, allow_abbrev=False)


def _runs(argv: Sequence[str]) -> int:
    parser = _parser("runs", "List the runs in a folder and below it, newest first.")
    parser.add_argument("folder", nargs="?", type=Path, default="outputs", help="[outputs]")
    arguments = parser.parse_args(argv)
    from .workflows.runs import list_runs

    say(list_runs(arguments.folder))
    return 0


def _combine(argv: Sequence[str]) -> int:
    parser = _parser("combine", "Join runs into one run folder, with its table and report.")
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="a folder or results.nc")
    parser.add_argument("--output", type=Path, metavar="DIR", help="[outputs/<date>/<time>]")
    parser.add_argument("--pool-seeds", action="store_true", help="add up different seeds' games")
    parser.add_argument("--note", help="words to keep with the result")
    arguments = parser.parse_intermixed_args(argv)
    from .views.table import render, tabulate
    from .workflows.combine.join import combine_and_save

    command = shlex.join(["python", "-m", "pipeline", "combine", *argv])
    dataset = combine_and_save(
        arguments.runs, arguments.pool_seeds, arguments.note, arguments.output, command
    )
    say(render(tabulate(dataset)))
    return 0


_DEAL_KEYS = """\
keys [default]:
  cards       how many to deal; with deck=FILE, the first so many [all]
  seed        [0] the same seed gives the same cards
  variant     [us75] any that python -m pipeline --help lists; also free_space=false
              for words: variant=classroom variant.words=FILE
  deck        [random] strips, or a file of cards to print
  tune        [false] design the set for fewer ties and equal chances; up to 1,000 cards
  pattern     [line] what to tune for
  games       [auto] the fresh games that measure the tuning, usually 4e6
  per_page    1 to 12 cards on a page [4; 2 of words; a strip]
  title       a few words above each card
  output      the folder, or outputs/<date>/<time>; other cards there are never overwritten

examples:
  python -m pipeline deal cards=30 tune=true output=party
  python -m pipeline deal deck=party/cards.csv per_page=2"""


def _deal(argv: Sequence[str]) -> int:
    parser = _parser("deal", "Deal cards, all different: cards.csv, and cards.html to print.")
    parser.epilog, parser.formatter_class = _DEAL_KEYS, argparse.RawDescriptionHelpFormatter
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE")
    parser.add_argument("--config-dir", "-cd", type=Path, metavar="DIR", help="your own configs")
    parser.add_argument("--config-name", "-cn", default="config", metavar="NAME", help="[config]")
    arguments = parser.parse_intermixed_args(argv)
    from .config.planning.deal_request import read_deal_request

    request = read_deal_request(
        arguments.overrides, {}, arguments.config_dir, arguments.config_name
    )
    from .workflows.deal import deal_cards, save_cards

    dealt = deal_cards(request, will_write=True)
    say(dealt.to_text())
    save_cards(dealt, request)
    return 0


# Each takes the arguments after its name, and returns the exit status.
COMMANDS: dict[str, Callable[[Sequence[str]], int]] = {
    "deal": _deal,
    "runs": _runs,
    "combine": _combine,
    "report": lambda argv: report.main(argv, "python -m pipeline report"),
}
