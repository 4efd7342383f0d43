"""Cards of words: tell the words from titles and ids, and give each word a ball."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from ...rules import InputError, Variant
from ..values import quote
from ..words import as_word, checked_words, loosely
from .cells import BLANK, JUNK, WORD, numbered_ball
from .limits import MAX_CARDS_IN_FILE
from .rows import DIGITS, Entries, Entry, Reading

_LABEL = re.compile(r"[^\W\d]\d\d?|r(ow)?\d+c(ol)?\d+|(card|ticket|cell)\W*\d+", re.IGNORECASE)
_OR_THE_LIST = "or give the list of words with variant.words=FILE"
_NUMBERS = re.compile(r"\W*\d+\W*|.*?\d[,;|\s]+\d+[,;|\s]+\d.*")  # one, or several not split apart


def word_entries(entries: Entries, reading: Reading) -> list[Entry] | None:
    """The cards, with `reading` set to read their words; None if they are not cards of words."""
    variant, spotter = reading.variant, _Spotter(reading.variant)
    search = Reading(variant, spotter)
    rest = islice(entries(search), MAX_CARDS_IN_FILE + 1)
    try:
        found = list(islice(rest, 1))
    except InputError:
        if variant.words or spotter.words_seen > spotter.numbers_seen:
            raise
        return None
    first = _cells(found[0]) if found else []
    # A cell such as x may be a word or a free space, and so tells nothing.
    telling = max(len(first), variant.cells) - sum(_marks_free(cell) for cell in first if cell)
    if not variant.words and len(search.balls(first)) <= telling / 2:
        return None
    found += rest
    reading.skipped = search.skipped
    reading.warnings += search.warnings
    reading.doubts += search.doubts
    reading.id_doubts += search.id_doubts
    if not variant.words:
        words = _words_on(found, reading)
        balls = max(len(words), variant.fewest_balls)  # if too few, `check` names the card at fault
        reading.variant = replace(variant, pool_size=balls, words=words)
        if mostly_numbers(words):
            reading.warnings.append(f"cells such as {words[0]!r} were read as words, not numbers")
        first_spelling = {loosely(word): word for word in reversed(words)}
        for word in words:
            if (other := first_spelling[loosely(word)]) != word:
                cause = f"has {quote(other)} and {quote(word)}, which may be one ball or two"
                reading.doubts.append(InputError(cause, f"spell them alike, {_OR_THE_LIST}"))
    reading.ball = _ball_finder(reading.variant.words)
    return found


def mostly_numbers(words: Sequence[str]) -> bool:
    return sum(bool(DIGITS.search(word)) for word in words) > len(words) / 2


class _Spotter:
    """A `Reading.ball` for use before the words are known. It calls every likely word ball 1."""

    def __init__(self, variant: Variant) -> None:
        self._listed, self._headings = set(variant.words), set(variant.letters)
        self.words_seen = self.numbers_seen = 0

    def __call__(self, cell: str) -> int:
        number = numbered_ball(cell)
        is_label = cell in self._headings or _LABEL.fullmatch(cell)
        is_text = number < BLANK and not (is_label or _NUMBERS.fullmatch(cell))
        if is_text or _is_picture(cell) or as_word(cell) in self._listed:
            self.words_seen += 1
            return 1
        self.numbers_seen += cell.isdecimal()
        return BLANK if number == BLANK else JUNK


def _cells(entry: Entry) -> list[str]:
    return [cell for line in entry.lines for cell in line]


def _is_picture(cell: str) -> bool:
    """An emoji or a sign, which among numbers would mark a free space."""
    return numbered_ball(cell) == BLANK and not cell.isascii() and not any(map(str.isalpha, cell))


def _marks_free(cell: str) -> bool:
    return numbered_ball(cell) == BLANK and not _is_picture(cell)


def _words_on(entries: list[Entry], reading: Reading) -> tuple[str, ...]:
    """The words on the cards, sorted so that a word's ball does not depend on the file's form."""
    cells = reading.variant.cells
    words: set[str] = set()
    centres: Counter[str] = Counter()
    for entry in entries:
        written = list(map(as_word, _cells(entry)))
        if cells % 2 and len(written) == cells:
            centres[written.pop(cells // 2)] += 1
        words.update(written)
    only_central = [each for each in centres if each not in words and not _marks_free(each)]
    if len(entries) == 1:
        words.update(each for each in only_central if not _is_picture(each))
    elif len(centres) > 1:  # text that is in every card's centre marks the free space
        words.update(only_central)
        are_mostly_alike = max(centres.values()) > len(entries) / 2
        if only_central and (are_mostly_alike or any(map(_marks_free, centres))):
            cause = f"has {quote(only_central[0])} only in the centre, but not on every card"
            reading.doubts.append(InputError(cause, f"write FREE if it is free, {_OR_THE_LIST}"))
    return checked_words(sorted(words, key=lambda word: (word.casefold(), word)))


def _ball_finder(words: Sequence[str]) -> Callable[[str], int]:
    """A function from a cell to its ball. Case is ignored unless it tells two words apart."""
    balls = {word: ball for ball, word in enumerate(words, 1)}
    caseless = {loosely(word): ball for word, ball in balls.items()}

    def ball(cell: str) -> int:
        word = as_word(cell)
        unknown = BLANK if numbered_ball(cell) == BLANK else WORD
        return balls.get(word) or caseless.get(loosely(word), unknown)

    return ball
