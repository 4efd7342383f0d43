"""Names that follow from a value's fields, so that a new field cannot be left out of them."""

from collections.abc import Collection
from dataclasses import fields
from typing import Any

# The metadata of a field that changes only what is shown, and none of the counts.
ONLY_SHOWN = {"only_shown": True}


def fields_that_are_set(value: Any, but: Collection[str] = ()) -> dict[str, Any]:
    """The fields of a dataclass that can change the counts, and are not at their defaults.

    Leaving the defaults out lets a value keep its name when its class gains a field.
    """
    return {
        field.name: getattr(value, field.name)
        for field in fields(value)
        if field.name not in but
        and field.metadata != ONLY_SHOWN
        and getattr(value, field.name) != field.default
    }
