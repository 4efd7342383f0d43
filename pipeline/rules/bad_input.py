"""What is raised when something is wrong that the user can put right."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Self

_MOST_AT_ONCE = 30


@dataclass(eq=False, repr=False)
class Problem(Exception):
    """`fault` says what is wrong, and `fix` what to do about it, if that is not plain.

    The page has no keys, flags or paths. So it leaves out `where`, and points to the field of
    `key` and `row`. A fault or a fix that speaks of those needs a plain form for it.
    """

    fault: str
    fix: str = ""
    _: KW_ONLY
    where: str = ""  # goes before the fault, as in "night.csv: line 3: within="
    key: str | None = None  # that has the bad value; for a cell of a table, its column
    row: int | None = None  # of a table, counted from 1 below its headings
    plain_fault: str | None = None
    plain_fix: str | None = None  # "" if the page has nothing of the kind to offer

    def __post_init__(self) -> None:
        super().__init__(f"{self.cause}; {self.fix}" if self.fix else self.cause)

    @property
    def cause(self) -> str:
        return self.where + self.fault

    def after(self, words: str, key: str | None = None, row: int | None = None) -> Self:
        """The same problem, with more about where it lies. It keeps a key or a row that it has."""
        return replace(self, where=words + self.where, key=self.key or key, row=self.row or row)

    @classmethod
    def of_all(cls, problems: Sequence[Self]) -> Self:
        """The first of several problems, which goes on to tell of the others."""
        first, *others = problems
        if not others:
            return first
        said = [f"{each.cause} ({each.fix})" if each.fix else each.cause for each in problems]
        if more := said[_MOST_AT_ONCE:]:
            said[_MOST_AT_ONCE:] = [f"and {len(more):,} more"]
        return replace(first, fault="; ".join(said).removeprefix(first.where), fix="")


class InputError(Problem, ValueError):
    """Bad input. The cause gives the value and the rule that it breaks."""


class BadFile(InputError):
    """Its fault has no subject, as in "has no words", since the caller knows the file's name."""


class Impossible(InputError):
    """Parts that are each valid but do not fit together, such as a plus on a 4×4 card."""
