"""deal.json: what cards.csv cannot say about a set of cards, so that it can be printed again."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from ..rules import InputError

_GENERATOR = "bingo-sweep deal"


@dataclass(frozen=True)
class DealRecord:
    code: str  # of the set
    strip_size: int
    keys: dict[str, Any]  # the variant, written out with its words; the title; and so on

    def to_bytes(self) -> bytes:
        record = {"generator": _GENERATOR, **asdict(self)}
        return json.dumps(record, ensure_ascii=False, indent=1).encode(errors="replace")


def is_deal_record(data: bytes) -> bool:
    """Whether a file is ours, and not something else of that name."""
    return f'"generator": "{_GENERATOR}"'.encode() in data


def read_deal_record(data: bytes) -> DealRecord:
    try:
        record = json.loads(data)
        keys = {**record["keys"], "variant": dict(record["keys"]["variant"])}
        return DealRecord(str(record["code"]), max(int(record["strip_size"]), 1), keys)
    except (ValueError, TypeError, KeyError):
        raise InputError("is damaged", "delete it, and give variant= and title= again") from None
