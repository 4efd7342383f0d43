"""Parse a variant's document into a `Variant`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..rules import Impossible, InputError, Ticket, Variant
from ..rules.variant import MAX_BALLS, MAX_SIDE, Clues
from .documents import Document, check_keys
from .values import flag, shown, text, whole_number
from .words import as_word, checked_words

_KEYS = ("size", "rows", "columns", "balls", "balls_per_column", "words", "letters", "free_space")
_TICKET_KEYS = ("rows", "numbers_per_row", "ranges")
_RANGE = re.compile(r"([0-9]{1,3}) ?[-–] ?([0-9]{1,3})")


def _words(listed: object) -> tuple[tuple[str, ...], Clues]:
    """Each item is a word, or a mapping such as {show: 56, say: [7 x 8, 8 x 7]}."""
    if not isinstance(listed, list | tuple):
        raise InputError("words takes the name of a file, or a list such as [otter, heron]")
    words, clues = [], []
    for each in listed:
        item = each if isinstance(each, dict) else {"show": each}
        check_keys(item, ("show", "say"))
        said = item.get("say", [])
        said = said if isinstance(said, list) else [said]
        words.append(as_word(text("a word", item.get("show"))))
        clues.append(tuple(as_word(text("say", clue)) for clue in said))
    return checked_words(words), tuple(clues) if any(clues) else ()


def listed_words(words: Sequence[str], clues: Clues) -> list[object]:
    """The value of `words` in a variant's document."""
    if not clues:
        return list(words)
    return [{"show": word, "say": list(said)} for word, said in zip(words, clues, strict=True)]


def variant_document(variant: Variant) -> Document:
    """What `parse_variant` would read as this variant."""
    document: Document
    if ticket := variant.ticket:
        ranges = [f"{balls[0]}-{balls[-1]}" for balls in ticket.ranges]
        document = {"rows": ticket.rows, "numbers_per_row": ticket.per_row, "ranges": ranges}
    else:
        rows, columns = variant.rows, variant.columns
        document = {"size": rows} if rows == columns else {"rows": rows, "columns": columns}
        document["balls" if variant.pools == 1 else "balls_per_column"] = variant.pool_size
        document["letters"] = variant.letters
    if variant.words or variant.clues:
        document["words"] = listed_words(variant.words or _numbers(variant), variant.clues)
    return document


def _numbers(variant: Variant) -> list[str]:
    return [str(ball + 1) for ball in range(variant.balls)]


def _with_names(variant: Variant, listed: object) -> Variant:
    """Where columns have ranges, the balls stay numbers. A list can only give what is called."""
    words, clues = _words(listed)
    if not clues or not set(words) <= set(_numbers(variant)):
        raise Impossible(
            "its columns hold ranges of numbers",
            "for words, use variant=classroom; to give the balls names, choose their numbers "
            f"from 1 to {variant.balls} with variant.show= and the names with variant.say=",
        )
    names = dict(zip(words, clues, strict=True))
    return replace(variant, clues=tuple(names.get(ball, ()) for ball in _numbers(variant)))


def _grid(document: Document) -> tuple[int, int]:
    keys = [key for key in ("size", "rows", "columns") if key in document]
    if keys not in (["size"], ["rows", "columns"]):
        raise InputError("give either size, or rows and columns")
    sides = [whole_number(key, document[key], 1, MAX_SIDE) for key in keys]
    return sides[0], sides[-1]


def is_ticket(document: Document) -> bool:
    return "ranges" in document or "numbers_per_row" in document


def _ticket(document: Document) -> Ticket:
    check_keys(document, _TICKET_KEYS)
    if not all(key in document for key in _TICKET_KEYS):
        raise InputError("a ticket needs rows, numbers_per_row and ranges")
    if not isinstance(document["ranges"], list | tuple):
        raise InputError("ranges takes a list with one for each column, such as [1-9, 10-19]")
    sizes: list[int] = []
    for written in document["ranges"]:
        ends, first = _RANGE.fullmatch(text("a range", written)), sum(sizes) + 1
        if ends is None or not first == int(ends[1]) <= int(ends[2]):
            raise InputError(
                f"ranges has {shown(written)} where one such as {first}-{first + 9} should come",
                "they run on from 1, with no gap or overlap",
            )
        sizes.append(int(ends[2]) - first + 1)
    rows, per_row = (whole_number(key, document[key], 1, MAX_SIDE) for key in _TICKET_KEYS[:2])
    return Ticket(rows, per_row, tuple(sizes))


def usual_free_space(document: Document) -> bool:
    if is_ticket(document):
        return False
    rows, columns = _grid(document)
    return flag("free_space", document.get("free_space", False)) and rows * columns % 2 == 1


def parse_variant(document: Document) -> Variant:
    if "words" in document and (is_ticket(document) or "balls_per_column" in document):
        numbered = parse_variant({key: document[key] for key in document if key != "words"})
        return numbered if document["words"] is None else _with_names(numbered, document["words"])
    if is_ticket(document):
        return Variant.of_ticket(_ticket(document))
    check_keys(document, _KEYS)
    rows, columns = _grid(document)
    letters = text("letters", document["letters"]) if "letters" in document else ""
    if document.get("words") is not None:  # they take the place of `balls`
        words, clues = _words(document["words"])
        return Variant(rows, columns, 1, len(words), letters, words, clues=clues)
    if ("balls" in document) == ("balls_per_column" in document):
        raise InputError("give either balls (one pool for the whole card) or balls_per_column")
    key, pools = ("balls", 1) if "balls" in document else ("balls_per_column", columns)
    return Variant(rows, columns, pools, whole_number(key, document[key], 1, MAX_BALLS), letters)
