"""The text of --help."""

import textwrap
from pathlib import Path

from .catalog import Catalog
from .keys import GROUPS, SETTINGS, SWEPT

_USAGE = """\
usage: python -m pipeline [key=value ...] [options]

How long a bingo game lasts and who wins: exact odds beside simulated ones.

Examples:
  python -m pipeline cards=1,5,10 pattern=line,plus,x --multirun
  python -m pipeline cards=200 pattern=blackout within=50,55,60 games=0
  python -m pipeline deck=cards.csv cards=all pattern=line_or_corners

Keys that sweep, as 1,5,10 or 'range(1,101)' or 'glob(*)'; [defaults] in brackets:
{swept}

Settings:
{settings}

Options:
  -m, --multirun      sweep; a list of values sweeps without it too
  --dry-run           list the points, what is already done, and the time it will take
  --show-patterns     draw every pattern, or those of pattern=
  --cfg job           print the config that would run
  --config-dir DIR    your own configs, and folders pattern/ calling/ variant/ cluster/ sweep/
  --config-name NAME  start from DIR/NAME.yaml; a run's own config.yaml repeats it
  --version, --help

Exit status: 0 done, 1 a point or the cluster failed, 2 bad input, 130 or 143 interrupted."""


def usage(config_dir: Path | None) -> str:
    catalog = Catalog(config_dir)
    names = {group: ", ".join(catalog.files(group)) for group in (*GROUPS, "sweep")}

    def section(keys: dict[str, str]) -> str:
        return "\n".join(
            textwrap.fill(
                line.format(**names), 96, initial_indent=f"  {key:13}", subsequent_indent=" " * 15
            )
            for key, line in keys.items()
        )

    return _USAGE.format(swept=section(SWEPT), settings=section(SETTINGS))
