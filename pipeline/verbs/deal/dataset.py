"""Lay a set of cards out as a labelled array."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from ...rules import Deck


def build_cards_array(deck: Deck, ids: Sequence[str], attrs: Mapping[str, Any]) -> xr.DataArray:
    """(card_id, row, column): numbers, with 0 for no number; or words, with "" for none."""
    variant = deck.variant
    cards = deck.grids.astype(np.int64)
    if variant.words:
        cards = np.array(["", *map(variant.name_of, range(1, variant.balls + 1))], object)[cards]
    coords = {"card_id": ("card_id", np.array(ids, object), {"long_name": "card of the deck"})}
    return xr.DataArray(cards, coords, ("card_id", "row", "column"), attrs=dict(attrs))
