"""Lay single games out as a labelled Dataset."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from ...engines.simulation.single_games import VARIABLES
from ...plan.keys import BY_COORDINATE
from ...plan.plan import Point
from ...results.labels import with_every_label
from ...version import __version__
from . import VERB

_ATTRS = {
    "calls": {"long_name": "call on which the game ended", "units": "calls"},
    "winners": {"long_name": "cards that had the pattern by then", "units": "cards"},
    "won_at": {"long_name": "call that gives the card the pattern", "units": "calls"},
    "ball": {"long_name": "ball drawn"},
    "numbers": {"long_name": "number in the cell"},
    "marked_at": {"long_name": "call that marks the cell", "units": "calls"},
    "deck_index": {"long_name": "place of the card along card_id, from 0"},
}


def build_games_dataset(point: Point, arrays: Mapping[str, Any]) -> xr.Dataset:
    """`arrays` are NumPy's or Dask's, each with `game` and then its own dimensions."""
    assert point.scenario is not None
    game, cards = point.scenario.game, point.scenario.cards
    coords: dict[str, Any] = {
        name: ((), label, {"long_name": BY_COORDINATE[name].label})
        for name, label in point.labels.items()
        if name not in ("games", "stage")
    }
    coords["call"] = ("call", np.arange(1, game.calls + 1), {"long_name": "number of the call"})
    coords["stage"] = ("stage", np.arange(1, len(game.goals) + 1), {"long_name": "stage"})
    if my_cards := point.scenario.question.my_cards:
        mine = np.arange(cards) < my_cards
        coords["mine"] = ("card", mine, {"long_name": "whether the card is one of my_cards"})
    if point.card_ids:
        ids = np.array(point.card_ids, object)
        coords["card_id"] = ("card_id", ids, {"long_name": "card of the deck"})
    if game.variant.words:
        words = np.array(["", *game.variant.words], object)
        coords["number"] = ("number", np.arange(len(words)), {"long_name": "ball, or 0 for none"})
        coords["word"] = ("number", words, {"long_name": "word that the ball stands for"})

    variables = {
        name: (("game", *VARIABLES[name].dims), array, _ATTRS[name])
        for name, array in arrays.items()
    }
    attrs = {"title": "bingo-sweep single games", "source": f"bingo-sweep {__version__}"}
    dataset = xr.Dataset(variables, coords, attrs)
    return with_every_label(dataset if game.earlier else dataset.squeeze("stage"), VERB.table())
