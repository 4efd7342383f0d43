"""The library's errors and warnings, without the keys and paths that only a command line has."""

import re
from collections.abc import Mapping, Sequence

from ..formats.text import to_unicode
from ..formats.workbook import is_workbook
from ..rules import BadFile, Problem

_NAMES_A_KEY = re.compile(r"\w=|--\w|[a-z]_[a-z]")


def in_plain_words(
    problem: Problem, subject: str = "the file", labels: Mapping[str, str] | None = None
) -> str:
    """It as sentences. `subject` names what was read, and `labels` the fields, by their keys."""
    fault = problem.plain_fault or problem.fault
    if (fix := problem.plain_fix) is None:
        fix = "" if _NAMES_A_KEY.search(problem.fix) else problem.fix
    if isinstance(problem, BadFile):
        fault = f"{subject} {fault}"
    if labels and problem.key and problem.key in labels:
        fault = f"{labels[problem.key]}: {fault}"
    return " ".join(_as_sentence(part) for part in (fault, fix) if part)


def _as_sentence(text: str) -> str:
    return text[0].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")


def notes_on_upload(content: bytes, warnings: Sequence[Problem] = ()) -> str:
    """What to check in a file that was read with these warnings."""
    note = None if is_workbook(content) else to_unicode(content).note
    return " ".join(in_plain_words(each) for each in (*warnings, note) if each)
