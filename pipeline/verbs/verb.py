"""What a verb is. The command, its help, completion, the API and `report` all read this record."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from ..plan.key import Key
from ..plan.keys import KEYS, KeyTable
from ..rules import InputError

if TYPE_CHECKING:
    from pandas import DataFrame
    from xarray import Dataset

    from ..config.read.resolve import Resolver
    from ..plan.outcome import Outcome
    from ..plan.plan import Plan
    from ..views.points import Points
    from ..views.report import Report


def lazy(name: str) -> Callable[..., Any]:
    """The function "module:name", imported when it is called. So every record loads at once."""
    return lambda *arguments: resolve_name(name)(*arguments)


_A_ROW_FOR_EACH_POINT = lazy("pipeline.results.summary:summarise")
_RUN_AND_SAVE = lazy("pipeline.verbs.common.running:run_command")


class Prepared(NamedTuple):
    """A verb's work, and what is to be made of it."""

    plan: "Plan"
    to_dataset: Callable[["Plan", "Outcome", str], "Dataset"]  # it also gets the command
    review: Callable[["Dataset"], Iterable[str]] = lambda _: ()  # gives warnings about the results
    write_first: Callable[[Path, "Dataset"], None] | None = None  # other files, into the folder
    load_report: Callable[[], None] = lambda: None  # slow imports, which the games can hide
    # For a search: takes each outcome, and gives the plan of any more work that it calls for.
    next_round: "Callable[[Outcome], Plan | None] | None" = None


@dataclass(frozen=True)
class Verb:
    """Most verbs plan some work, and save its dataset as a run: they give `prepare` and `report`.

    Any other gives a `command` of its own.
    """

    name: str
    summary: str  # its line in --help
    about: str = ""  # more for its own --help, such as examples
    shared: Collection[str] = ()  # the keys of a sweep that it takes as they are
    keys: Sequence[Key] = ()  # its own, and those of a sweep that it changes
    files: str = ""  # the key that takes the files which are named with no key
    options: Callable[[ArgumentParser], object] = lambda _: None  # adds its flags
    prepare: "Callable[[Resolver], Prepared] | None" = None
    report: "Callable[[Points], Report] | None" = None
    csv_rows: "Callable[[Dataset], DataFrame]" = _A_ROW_FOR_EACH_POINT
    command: Callable[["Typed"], None] = _RUN_AND_SAVE

    @property
    def takes_keys(self) -> bool:
        return bool(self.shared or self.keys)

    def table(self, others: Collection["Verb"] = ()) -> KeyTable:
        own = {verb.name: {key.name for key in verb.keys} for verb in others}
        owners = {
            key: " or ".join(verb for verb in own if key in own[verb])
            for key in set().union(*own.values())
        }
        return KeyTable(self.name, self.shared, self.keys, owners)

    def read(
        self,
        others: Collection["Verb"],
        overrides: Sequence[str],
        keys: Mapping[str, Any],
        config_dir: Path | None = None,
        config_name: str = "config",
        defaults: Mapping[str, Any] | None = None,
    ) -> "Resolver":
        """What the user asks of this verb. `others` are there to name a key that is theirs."""
        from ..config.read.request import read_request

        return read_request(overrides, keys, config_dir, config_name, defaults, self.table(others))

    def report_of(self, dataset: "Dataset") -> "Report":
        from ..views.points import Points

        assert self.report is not None
        return self.report(Points.of(dataset, self.table().by_coordinate))


class Typed(NamedTuple):
    """A command line, once its flags have been parsed."""

    verb: Verb
    arguments: Namespace
    command: str  # all of it, as a run records it
    verbs: Mapping[str, Verb]  # all that the command knows

    def read(self, *first: str) -> "Resolver":
        """Its keys, after any `first` overrides. Words that are not key=value name files."""
        words, key = [*first, *self.arguments.overrides], self.verb.files
        files = [word for word in words if key and _names_a_file(word)]
        overrides = [word for word in words if word not in files]
        for word in overrides:
            self._refuse_a_verb(word)
        keys = {key: files[0] if len(files) == 1 else files} if files else {}
        config = self.arguments.config_dir, self.arguments.config_name
        return self.verb.read(self.verbs.values(), overrides, keys, *config)

    def _refuse_a_verb(self, word: str) -> None:
        """A verb that is misspelt, or is not the first word, has been taken for an override."""
        if not word.isalpha() or word in KEYS:
            return
        if meant := get_close_matches(word.lower(), self.verbs, n=1, cutoff=0.7):
            raise InputError(
                f"{word!r} is not of the form key=value",
                f"a verb comes first, as in python -m pipeline {meant[0]}",
            )


def _names_a_file(word: str) -> bool:
    return os.path.isfile(word) or not ("=" in word or word.startswith("~"))
