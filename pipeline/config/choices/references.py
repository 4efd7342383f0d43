"""A choice's file may name others. Write those out, so that its document stands alone."""

from collections.abc import Callable

from ...formats.documents import Document
from ...formats.patterns import with_all_of, with_included, with_stages

# Takes a group and one name or a list of names. Returns the label and the document of each.
LookUp = Callable[[str, object], list[tuple[str, Document]]]


def written_out(group: str, written: Document, look_up: LookUp) -> Document:
    """The document with its `defaults`, and its included shapes, stages or words, filled in."""
    document: Document = {}
    for _, base in look_up(group, written.get("defaults", [])):
        document |= base
    document |= {key: value for key, value in written.items() if key != "defaults"}

    if group == "variant" and isinstance(written.get("words"), str):
        ((_, words),) = look_up("variant.words", written["words"])
        document |= words
    if group == "pattern":
        if included := look_up(group, written.get("include", [])):
            document = with_included(document, included)
        if "all_of" in written:
            document = with_all_of(document, look_up(group, _with_names(written, "all_of")))
        if "stages" in written:
            stages = look_up(group, _with_names(written, "stages"))
            document = with_stages(document, [stage for _, stage in stages])
        elif "stages" in document:  # the stages came from its defaults list
            document = with_stages(document, document["stages"])
    return document


def _with_names(written: Document, key: str) -> list[object]:
    """The patterns under a key. One that is written out in place is given the name it lacks."""
    entries = written[key] if isinstance(written[key], list) else [written[key]]
    return [{"name": key} | each if isinstance(each, dict) else each for each in entries]
