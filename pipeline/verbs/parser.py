"""The flags of a verb's command line."""

from argparse import SUPPRESS, Action, ArgumentParser
from pathlib import Path
from typing import Any, NoReturn

from ..rules import InputError
from .verb import Verb


class Parser(ArgumentParser):
    """It leaves --help to the caller, who knows the verb's keys too."""

    def __init__(self, verb: Verb) -> None:
        super().__init__(f"python -m pipeline {verb.name}", add_help=False, allow_abbrev=False)
        self.flags: dict[str, Action] = {}  # by each of their names
        verb.options(self)
        if not verb.takes_keys:
            return
        self.add_argument("overrides", nargs="*", help=SUPPRESS)
        self.add_argument(
            *("--config-dir", "-cd", "--config-path", "-cp"),
            type=Path,
            metavar="DIR",
            help="your own configs, and folders pattern/ calling/ variant/ cluster/ sweep/",
        )
        self.add_argument(
            *("--config-name", "-cn"),
            default="config",
            metavar="NAME",
            help="start from DIR/NAME.yaml; a run's own config.yaml repeats it",
        )
        # A list sweeps in either of Hydra's modes, and --cfg always prints resolved values.
        hydras = ("--multirun", "-m", "--run", "-r", "--resolve")
        self.add_argument(*hydras, action="store_true", help=SUPPRESS)

    def add_argument(self, *names: str, **how: Any) -> Action:
        action = super().add_argument(*names, **how)
        self.flags |= dict.fromkeys(action.option_strings or names, action)
        return action

    def error(self, message: str) -> NoReturn:
        raise InputError(message, "--help shows the usage")
