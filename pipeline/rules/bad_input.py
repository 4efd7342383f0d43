"""What is raised when something is wrong that the user can put right."""

from typing import Self


class Problem(Exception):
    """`cause` says what is wrong, and `fix` what to do about it, if that is not plain."""

    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(f"{cause}; {fix}" if fix else cause)
        self.cause, self.fix = cause, fix

    def after(self, words: str) -> Self:
        """The same problem, with `words`, which say where it lies, put before its cause."""
        return type(self)(words + self.cause, self.fix)


class InputError(Problem, ValueError):
    """Bad input. The cause gives the value and the rule that it breaks."""


class Impossible(InputError):
    """Parts that are each valid but do not fit together, such as a plus on a 4×4 card."""
