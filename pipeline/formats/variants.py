"""A variant's document as a `Variant`."""

from ..rules import InputError, Variant
from ..rules.variant import MAX_BALLS, MAX_SIDE
from .documents import Document, check_keys
from .values import flag, text, whole_number


def _grid(document: Document) -> tuple[int, int]:
    keys = [key for key in ("size", "rows", "columns") if key in document]
    if keys not in (["size"], ["rows", "columns"]):
        raise InputError("give either size, or rows and columns")
    sides = [whole_number(key, document[key], 1, MAX_SIDE) for key in keys]
    return sides[0], sides[-1]


def usual_free_space(document: Document) -> bool:
    rows, columns = _grid(document)
    return flag("free_space", document.get("free_space", False)) and rows * columns % 2 == 1


def parse_variant(document: Document) -> Variant:
    known = ("size", "rows", "columns", "balls", "balls_per_column", "letters", "free_space")
    check_keys(document, known)
    rows, columns = _grid(document)
    if ("balls" in document) == ("balls_per_column" in document):
        raise InputError("give either balls (one pool for the whole card) or balls_per_column")
    key, pools = ("balls", 1) if "balls" in document else ("balls_per_column", columns)
    letters = text("letters", document["letters"]) if "letters" in document else ""
    return Variant(rows, columns, pools, whole_number(key, document[key], 1, MAX_BALLS), letters)
