"""Give every card an id of its own."""

from ..values import first_few, quote
from .limits import MAX_ID_LENGTH
from .rows import Reading


def is_id(text: str) -> bool:
    """Printable text can be stored in NetCDF and shown in a terminal."""
    return 0 < len(text) <= MAX_ID_LENGTH and text.isprintable()


def distinct_ids(ids: list[str], reading: Reading) -> list[str]:
    """A card without an id takes its position, and a repeated id gains a count: "7 (2)"."""
    missing = [str(number) for number, id_ in enumerate(ids, 1) if not id_]
    if 0 < len(missing) < len(ids):
        reading.warnings.append(f"cards without an id are named by position: {first_few(missing)}")
    ids = [id_ or str(number) for number, id_ in enumerate(ids, 1)]
    taken = set(ids)
    counts: dict[str, int] = {}
    renamed = []
    for index, id_ in enumerate(ids):
        counts[id_] = counts.get(id_, 0) + 1
        if counts[id_] > 1:
            while (new := f"{id_} ({counts[id_]})") in taken:
                counts[id_] += 1
            taken.add(new)
            ids[index] = new
            renamed.append(f"card {index + 1} is now {quote(new)}")
    if renamed:
        reading.warnings.append(f"repeated ids were made distinct: {first_few(renamed)}")
    return ids
