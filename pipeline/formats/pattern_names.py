"""The error for an unknown pattern name, with a guess at what was meant."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher

from ..rules import InputError
from .values import canonical, shown


def unknown_pattern(name: str, known: Collection[str]) -> InputError:
    meant = guess_at(name, known)
    fix = f"did you mean {meant!r}?" if meant else "--show-patterns draws them all"
    return InputError(f"pattern {shown(name)!r} not found", fix)


def guess_at(name: str, known: Collection[str]) -> str:
    """Guess only at typing mistakes, as names that differ by a whole word are different games."""
    words = re.split(r"[_\s]+", canonical(name))
    guesses = [each for each in known if _is_respelt(words, each)]
    guesses += [each for each in known if _is_mistyped(words, each.split("_"))]
    return guesses[0] if guesses else ""


def _is_respelt(words: list[str], known: str) -> bool:
    """Whether the words spell `known` another way, as bowtie does bow_tie, and t does letter_t."""
    return "".join(words) in (known.replace("_", ""), known.removeprefix("letter_"))


def _is_mistyped(words: list[str], known: list[str]) -> bool:
    return len(words) == len(known) and all(
        sorted(word) == sorted(meant) or SequenceMatcher(None, word, meant).ratio() >= 0.8
        for word, meant in zip(words, known, strict=True)
    )
