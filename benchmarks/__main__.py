"""python -m benchmarks [SECTION ...] [--against 'NAME=COMMAND {cards} {games}' ...]"""

import argparse
import os
import platform
from importlib import import_module
from pathlib import Path

SECTIONS = (
    "kernels",
    "rules",
    "tickets",
    "nested",
    "patterns",
    "growth",
    "exact",
    "jackpots",
    "money",
    "seasons",
    "pay",
    "solving",
    "commands",
    "compiling",
    "cluster",
    "large",
    "studies",
    "report",
    "single_games",
    "dealing",
    "page",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument(
        "sections", nargs="*", help=f"of {', '.join(SECTIONS)}; or bias, or release"
    )
    parser.add_argument(
        "--release", type=Path, metavar="FOLDER", help="a checkout to compare with, for `release`"
    )
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="another simulator of the line game, given {games} and {cards}; "
        "without {cards} it is taken to play one card with no free centre",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - {*SECTIONS, "bias", "release"}:
        parser.error(f"no section {unknown.pop()!r}")
    if "release" in arguments.sections and not arguments.release:
        parser.error("the section `release` needs --release FOLDER")
    if any("=" not in each or "{games}" not in each for each in arguments.against):
        parser.error("--against takes NAME=COMMAND, with {games} in the command")

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in arguments.sections or SECTIONS:
        section = import_module(f".{name}", __package__)
        print(f"\n## {section.__doc__}\n", flush=True)
        others = dict(each.split("=", 1) for each in arguments.against)
        section.main(*{"kernels": [others], "release": [others, arguments.release]}.get(name, []))


main()
