"""The text of --help."""

import textwrap
from pathlib import Path

from ...config.choices.catalog import BUILT_IN, Catalog
from ...formats.values import spell
from ...plan.keys import ALWAYS_DIMENSIONS, GROUPS, KEYS

_USUAL_PATTERNS = ("line", "four_corners", "postage_stamp", "plus", "x", "frame", "blackout")

_USAGE = """\
usage: python -m pipeline [key=value ...] [options] [--version] [--help]
       python -m pipeline serve|night|pay|deal|check|runs|combine|report; each has --help

How long a bingo game lasts and who wins: exact odds beside simulated ones. For example:
  python -m pipeline cards=1,5,10 pattern=line,plus,x --multirun
  python -m pipeline cards=200 pattern=blackout within=50,55,60 games=0
  python -m pipeline deck=cards.csv pattern=line_or_corners

Keys that sweep, as 1,5,10 or 'range(1,101)', 'geomspace(1,1000,7)' or 'glob(*)' [default]:
{swept}

Choosing points:
{selection}

Settings:
{settings}

Options:
  -m, --multirun      sweep; a list of values sweeps without it too
  --dry-run           list the points, what is already done, and the time it will take
  --show-patterns     draw every pattern, or those of pattern=
  --cfg job           print the config that would run; with -p KEY, just that part
  --info              say which file or override each value comes from
  --config-dir DIR    your own configs, and folders pattern/ calling/ variant/ cluster/ sweep/
  --config-name NAME  start from DIR/NAME.yaml; a run's own config.yaml repeats it
  -sc install=bash    tab completion, also for zsh: eval "$(bingo-sweep -sc install=bash)"
Exit status: 0 done, 1 a point or the cluster failed, 2 bad input, 130 or 143 interrupted."""


_DEAL_USAGE = """\
usage: python -m pipeline deal [key=value ...] [--config-dir DIR] [--config-name NAME]

Deal cards, all different: cards.csv, and cards.html to print.

Examples:
  python -m pipeline deal cards=30 tune=true output=party
  python -m pipeline deal deck=party/cards.csv per_page=2

Keys [default]:
{swept}
{settings}"""

_CHECK_USAGE = """\
usage: python -m pipeline check called=BALLS [key=value ...] [--config-dir DIR] [--config-name NAME]

Check a claim, see who has won or is close, and how the game will go on.

Examples:
  python -m pipeline check deck=party/cards.csv called=62,16,6,41,50 card=17
  python -m pipeline check cards=50 pattern=x called=B3,I16,N31

Keys [default]:
{settings}
  deck         the file of cards; without one, cards=N random cards, none of which has won
  games        how often to simulate the rest of the game, if it is not exact; 0 leaves it out
  variant, pattern, calling, free_space, prizes and seed are as in a sweep, with one value each.

Exit status: 0 done, 2 bad input, 3 the claim is false."""

_AS_IN_A_SWEEP = """\
  variant, free_space, calling, deck, seed, exact, cluster, output, checkpoints, report and note are
  as in a sweep. A key with several values, or several files, makes a sweep."""

_PAY_USAGE = f"""\
usage: python -m pipeline pay TABLE... [key=value ...] [--config-dir DIR] [--config-name NAME]

What one card returns against a pay table, which is a CSV file, a workbook or YAML:

  pattern,within,pays
  blackout,50,10000      within is a call, or end for the call that ends the game
  line,30,3

Keys [default]:
{{swept}}
{{settings}}
  pattern, cards and prizes are those of the game that ends a row with within=end
  games        [1e6] the most games to simulate for a row; 0 for exact answers alone
{_AS_IN_A_SWEEP}"""

_NIGHT_USAGE = f"""\
usage: python -m pipeline night PROGRAMME... [key=value ...] [--config-dir DIR] [--config-name NAME]

How long an evening takes, and what it pays and earns. The programme is CSV, a workbook or YAML:

  name,pattern,prize,within,consolation,minutes
  Two parts,line+double_line,20+40
  Tea,,,,,15
  Jackpot,blackout,40%,55,100

Keys [default]:
{{swept}}
{{settings}}
  games        [5000] the nights to simulate, for games that have no exact answer
{_AS_IN_A_SWEEP}"""
_USAGES = {
    "sweep": _USAGE,
    "deal": _DEAL_USAGE,
    "check": _CHECK_USAGE,
    "pay": _PAY_USAGE,
    "night": _NIGHT_USAGE,
}


def usage(config_dir: Path | None, verb: str = "sweep") -> str:
    catalog = Catalog(config_dir)
    names = {group: ", ".join(catalog.files(group)) for group in (*GROUPS, "sweep")}
    own = [name for name, path in catalog.files("pattern").items() if BUILT_IN not in path.parents]
    names["pattern"] = ", ".join(dict.fromkeys([*own, *_USUAL_PATTERNS]))

    def section(*roles: str) -> str:
        lines = []
        for name in dict.fromkeys([*ALWAYS_DIMENSIONS, *KEYS]):
            key = KEYS[name]
            help = key.help if verb == (*key.verbs, "sweep")[0] else key.help_in.get(verb)
            if help and key.role in roles:
                has_default = key.default is not None and not (
                    verb == "deal" and name in ("cards", "seed")
                )
                default = f"[{spell(key.default)}] " if has_default else ""
                line = f"  {name:13}{default}{help.format(**names)}"
                lines.append(textwrap.fill(line, 98, subsequent_indent=" " * 15))
        return "\n".join(lines)

    return _USAGES[verb].format(
        swept=section("swept"),
        selection=section("selection"),
        settings=section("setting", "text", "literal", "list"),
    )
