"""Words that stand in for the numbers on the balls, wherever they are written."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from ..rules import BadFile, InputError, Problem
from ..rules.variant import MAX_BALLS
from .values import first_few, shown

MAX_WORD_LENGTH = 200
KEYS_OF_OBJECTS = "each item"  # the place of the row that holds the keys of a list in JSON

_GUARD = re.compile(r"^'(?='*[=+\-@])")  # keeps a spreadsheet from taking text for a formula
_LIKE_A_FORMULA = re.compile(r"^(?='*[=+\-@])")
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


@dataclass
class Remarks:
    """What the user should hear of a list of words."""

    warnings: list[Problem] = field(default_factory=list)
    doubts: list[InputError] = field(default_factory=list)  # other ways to read it


def skipped(why: str, parts: Iterable[object]) -> Problem:
    return Problem(f"skipped, {why}: {first_few(list(map(str, parts)))}")


def guarded(text: str) -> str:
    return _LIKE_A_FORMULA.sub("'", text)


def unguarded(cell: str) -> str:
    return _GUARD.sub("", cell)


@lru_cache(maxsize=4096)
def as_word(cell: str) -> str:
    """A cell's text, with its accents and spaces normalised and any guarding apostrophe removed."""
    return unguarded(unicodedata.normalize("NFC", " ".join(cell.split())))


def loosely(word: str) -> str:
    """A word in lower case with straight quotes, since editors change both without being asked."""
    return word.casefold().translate(_STRAIGHT_QUOTES)


def is_printable(word: str) -> bool:
    categories = set(map(unicodedata.category, word))
    return len(word) <= MAX_WORD_LENGTH and categories.isdisjoint(("Cc", "Cs"))


def checked_words(words: Iterable[str]) -> tuple[str, ...]:
    """The words, if they can name the balls of a game."""
    counts = Counter(filter(None, words))
    if not counts:
        raise BadFile("has no words", "write one on each line")
    if len(counts) > MAX_BALLS:
        raise BadFile(f"has {len(counts):,} words", f"the limit is {MAX_BALLS}, so use fewer")
    for word, count in counts.items():
        if count > 1:
            raise BadFile(f"has {shown(word)!r} {count} times, but all balls differ", "keep one")
        if not is_printable(word):
            raise BadFile(
                f"has {shown(word)!r}, but a word is printable text of up to {MAX_WORD_LENGTH} "
                "characters",
                "write one on each line",
            )
    return tuple(counts)
