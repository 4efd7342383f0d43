"""Patterns in a hall's words, such as "any line and four corners, then blackout".

From the loosest to the tightest, the words that join patterns are:

    then, +       stages, played in turn
    , or          as `or`, between parts that have `and`; it may also be written `or else`
    or            a card needs one of them
    and, &        a card needs all of them
    two, double   a card needs so many of one pattern's shapes
"""

import os
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ..rules import InputError
from .documents import Document
from .pattern_names import guess_at, unknown_pattern
from .patterns import shape_entries, with_all_of, with_included, with_stages
from .values import blaming, canonical, flag, shown

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_MULTIPLES = ("single", "double", "triple")
_COUNTS = {word: count for words in (_NUMBERS, _MULTIPLES) for count, word in enumerate(words, 1)}
_A_COUNT = re.compile(f"^({'|'.join(_COUNTS)})[ _]")
_MOST_WORDS = 200
_THEN = re.compile(r"\s*\+\s*|,?\s+(?:and\s+)?then\s+|,then\s+", re.IGNORECASE)
_OR_ELSE = re.compile(r",?\s+or\s+else\s+|,\s*or\s+", re.IGNORECASE)
_OR = re.compile(r"\s+or\s+", re.IGNORECASE)
_AND = re.compile(r",?\s+(?:and|&)\s+", re.IGNORECASE)


class Understood(NamedTuple):
    label: str  # if it is made of names, this is read as the same pattern again
    spelling: str  # the same, with any paths as they were given
    document: Document
    is_built_in: bool


class PatternReader:
    """`look_up` finds one name or file, and `is_file` says whether some text is a file's path."""

    def __init__(
        self,
        names: Collection[str],
        is_file: Callable[[str], bool],
        look_up: Callable[[str], Understood],
    ) -> None:
        self._names, self._is_file, self._look_up = names, is_file, look_up

    def read(self, text: str) -> Understood:
        if self._is_file(text):
            return self._look_up(text)
        words = re.split(r"(\+|\s+)", text.strip())
        if len(words) > 2 * _MOST_WORDS:
            raise InputError(f"pattern {shown(text)} is past the limit of {_MOST_WORDS} words")
        spaced = "".join(word if _is_a_path(word) else _spaced(word) for word in words)
        stages = _THEN.split(spaced)
        if len(stages) == 1:
            return self._choice(stages[0])
        with blaming(f"pattern {shown(text)}"):
            if not all(stage.strip() for stage in stages):
                raise InputError("a stage is missing beside a +", "write it as line+blackout")
            parts = _each(self._choice, stages)
            return _joined(parts, "+", with_stages({}, [part.document for part in parts]))

    def _choice(self, text: str) -> Understood:
        """One stage, which may offer several ways to win."""
        groups = self._split(text.strip(), _OR_ELSE, "or")
        ways = [self._split(group, _OR, "or") for group in groups]
        for group, own in zip(groups, ways, strict=True):
            if len(own) > 1 and any(len(self._split(way, _AND, "and")) > 1 for way in own):
                raise InputError(
                    f"pattern {shown(group)!r} could be read two ways",
                    "write each way in full, as in 'line and corners, or else x'",
                )
        texts = [way for own in ways for way in own]
        parts = _each(self._all_of, texts)
        if len(parts) == 1:
            return parts[0]
        # Shapes can be listed side by side only where one of them is enough.
        documents = [
            (part.label, with_all_of({}, [(part.label, part.document)]))
            if _needs_several(part.document)
            else (part.label, part.document)
            for part in parts
        ]
        has_and = any(len(self._split(way, _AND, "and")) > 1 for way in texts)
        return _joined(parts, " or else " if has_and else " or ", with_included({}, documents))

    def _all_of(self, text: str) -> Understood:
        parts = _each(self._counted, self._split(text, _AND, "and"))
        if len(parts) == 1:
            return parts[0]
        # As "and", these would ask for no more than the hardest part, so more must be meant.
        kinds = [_A_COUNT.sub("", part.spelling) for part in parts]
        if len(set(kinds)) < len(kinds) or "blackout" in kinds:
            raise InputError(
                f"pattern {shown(text)!r} has two of a kind, or one part within another",
                "write stages as 'line, then full house', and two of a kind as 'double line'",
            )
        documents = [(part.label, part.document) for part in parts]
        return _joined(parts, " and ", with_all_of({}, documents))

    def _counted(self, text: str) -> Understood:
        """A name or a file, after any words such as "any two"."""
        if name := self._name(text):
            return self._look_up(name)
        first, rest = [*text.split(maxsplit=1), "", ""][:2]
        count = _COUNTS.get(_in_words(first.lower()), 0)
        if rest and (first.lower() in ("any", "a", "an", "the") or count == 1):
            return self._counted(rest)
        if not (rest and count):
            if "," in text and not _is_a_path(text):
                fault = f"pattern {shown(text)!r} has a comma that could mean several things"
                raise InputError(fault, "join its parts with 'then', 'or' or 'and'")
            return self._look_up(text if _is_a_path(text) else "_".join(text.split()))

        singular = next(filter(self._name, (rest, rest[:-1], rest[:-2])), rest)
        if not self._name(singular) and guess_at(text, self._names):  # as in "four cornres"
            raise unknown_pattern(text, self._names)
        one = self._counted(singular if rest.lower().endswith("s") else rest)
        times = (*_MULTIPLES, *_NUMBERS[len(_MULTIPLES) :])[count - 1]
        if one.is_built_in and (name := self._name(f"{times} {one.label}")):
            return self._look_up(name)
        if _needs_several(one.document):
            raise InputError(f"pattern {shown(text)!r} counts {one.label}, which needs several")
        document = with_included({}, [(one.label, one.document)]) | {"need": str(count)}
        if any(map(_is_a_block, shape_entries(document))):
            document["overlap"] = "false"
        label, spelling = f"{times}_{one.label}", f"{times} {one.spelling}"
        return Understood(label, spelling, document, one.is_built_in)

    def _name(self, text: str) -> str:
        """The name or the path that the whole text is; "" if it is neither."""
        words = re.split(r"[\s_]+", canonical(text))
        for name in ("_".join(words), "_".join(map(_in_words, words))):
            if name in self._names:
                return name
        return text if self._is_file(text) else ""

    def _split(self, text: str, joint: re.Pattern[str], word: str) -> list[str]:
        """The parts between these joints, but for those within a name such as top_and_bottom."""
        if self._name(text):
            return [text]
        parts: list[str] = []
        for part in joint.split(text):
            if parts and self._name(whole := f"{parts[-1]} {word} {part}"):
                parts[-1] = whole
            else:
                parts.append(part)
        return parts


def _is_a_path(text: str) -> bool:
    return len(Path(text.rstrip(",")).suffix) > 1 or os.sep in text or "/" in text


def _spaced(word: str) -> str:
    """Underscores and hyphens join words, and a full stop may end them."""
    return re.sub("[_-]", " ", normalize("NFKC", word).rstrip("."))


def _in_words(word: str) -> str:
    return _NUMBERS[int(word) - 1] if re.fullmatch("[1-9]", word) else word


def _is_a_block(shape: Document) -> bool:
    """Two blocks must lie apart, or they would need hardly more cells than one. Lines may cross."""
    roams, is_a_line = (flag(key, shape.get(key, False)) for key in ("any_position", "follow_grid"))
    return (roams and not is_a_line) or "any_cells" in shape


def _needs_several(document: Document) -> bool:
    return str(document.get("need", 1)) != "1"


def _joined(parts: Sequence[Understood], joint: str, document: Document) -> Understood:
    label = joint.replace(" ", "_").join(part.label for part in parts)
    spelling = joint.join(part.spelling for part in parts)
    return Understood(label, spelling, document, all(part.is_built_in for part in parts))


def _each(read: Callable[[str], Understood], texts: Iterable[str]) -> list[Understood]:
    """Read them all, so that one error can name every word that is not known."""
    parts, errors = [], []
    for text in texts:
        try:
            parts.append(read(text.strip()))
        except InputError as error:
            errors.append(error)
    if errors:
        raise InputError.of_all(errors)
    return parts
