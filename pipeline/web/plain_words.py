"""The library's errors and warnings, without the keys and paths that only a command line has."""

import re

from ..formats.text import to_unicode
from ..formats.workbook import is_workbook

# What a message may say, and what the page says in its place. They are applied in this order.
_REWORDED = {
    r"^(table|programme) \S+ and the keys": "the table and the other amounts",
    r"^((variant|pattern|deck|table|programme)[\w.]* \S+: )+": "",  # as in "variant classroom: "
    r"column of variant\.show": "column for the cards",
    r"column of variant\.say": "column that the caller says",
    r"\bwithin=": "call limit ",
    r"`within`|\bwithin(?= is |$)": "call limit",
}
_FOR_A_TERMINAL = re.compile(r"\w=|(^|\s)--\w|pattern file")


def in_plain_words(cause: str, fix: str = "", subject: str = "") -> str:
    """A `Problem` as sentences. `subject` opens a cause that has none, such as "has no words"."""
    for said, instead in _REWORDED.items():
        cause = re.sub(said, instead, cause)
    if subject and re.match(r"(has|is|was|begins|cannot|should) ", cause):
        cause = f"{subject} {cause}"
    fix = fix.partition(", or add encoding=")[0]
    parts = [cause] if not fix or _FOR_A_TERMINAL.search(fix) else [cause, fix]
    return " ".join(part[0].upper() + part[1:] + "." * (part[-1] not in ".?") for part in parts)


def as_note(warning: str) -> str:
    """A warning is one text, in which any fix follows the last semicolon."""
    cause, _, fix = warning.rpartition("; ")
    if cause and _FOR_A_TERMINAL.search(fix):
        warning = cause
    return in_plain_words(warning, subject="The file")


def notes_on_upload(content: bytes, warnings: list[str]) -> str:
    """What to check in a file that was read with these warnings."""
    note = "" if is_workbook(content) else to_unicode(content).note
    return " ".join(map(as_note, dict.fromkeys(filter(None, [*warnings, note]))))
