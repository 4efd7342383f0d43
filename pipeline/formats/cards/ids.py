"""Give every card an id of its own."""

from ...rules import InputError
from ..values import first_few, quote
from .limits import MAX_ID_LENGTH
from .rows import Reading

_OWN_IDS = "give every card an id of its own"


def is_id(text: str) -> bool:
    """Printable text can be stored in NetCDF and shown in a terminal."""
    return 0 < len(text) <= MAX_ID_LENGTH and text.isprintable()


def distinct_ids(ids: list[str], reading: Reading) -> list[str]:
    """A card without an id takes its position, and a repeated id gains a count: "7 (2)".

    Those label a sweep's results. They are not on the paper, so no claim may be judged by them.
    """
    missing = [str(number) for number, id_ in enumerate(ids, 1) if not id_]
    if 0 < len(missing) < len(ids):
        cause = f"has ids, but none for card {first_few(missing)}"
        reading.id_doubts.append(InputError(cause, _OWN_IDS))
    ids = [id_ or str(number) for number, id_ in enumerate(ids, 1)]
    taken = set(ids)
    counts: dict[str, int] = {}
    repeats = []
    for index, id_ in enumerate(ids):
        counts[id_] = counts.get(id_, 0) + 1
        if counts[id_] > 1:
            while (new := f"{id_} ({counts[id_]})") in taken:
                counts[id_] += 1
            taken.add(new)
            ids[index] = new
            repeats.append(f"card {index + 1} has {quote(id_)} again")
    if repeats:
        reading.id_doubts.append(InputError(f"repeats ids: {first_few(repeats)}", _OWN_IDS))
    return ids


def are_titles_ids(titles: list[str], reading: Reading) -> bool:
    """Whether they tell the cards apart. If they nearly do, they are ids with a slip among them."""
    distinct = set(filter(None, titles))
    if len(titles) > len(distinct) > max(len(titles) / 2, 1):
        cause = f"has titles such as {quote(min(distinct))}, but not a different one on every card"
        reading.id_doubts.append(InputError(cause, _OWN_IDS))
    return len(distinct) == len(titles)
