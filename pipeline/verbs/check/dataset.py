"""Lay a game in progress out as a labelled Dataset."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from ...engines.rest_of_game import Rest
from ...engines.standing import Standing
from ...formats.words import guarded
from ...plan.keys import BY_COORDINATE
from ...plan.plan import Label
from ...results.labels import with_every_label
from ...rules.position import Position
from ...version import __version__
from . import VERB

_LONG_NAMES = {
    "stage": "stage",
    "call": "number of the call, from the start of the game",
    "card_id": "card in play",
    "ball": "ball called, or 0 if the call is still to come",
    "won_at": "call that gave the card the pattern, or 0",
    "to_go": "fewest balls that the card still needs",
    "ended_at": "call on which the game was won, or 0",
    "card": "card that claims",
    "claim_is_good": "whether the card has the pattern",
    "mean_calls": "mean call on which the game ends",
    "stderr_calls": "standard error of mean_calls",
    "cdf": "chance that the game has ended by this call",
    "games_played": "games simulated; 0 where the figures are exact",
    "p_win": "chance that the card wins or shares the prize",
    "stderr_p_win": "standard error of p_win",
    "mean_one_away": "mean number of cards that need one ball",
    "stderr_one_away": "standard error of mean_one_away",
}


def build_check_dataset(
    labels: Mapping[str, Label],
    position: Position,
    rest: Rest,
    standing: Standing | None = None,
    ids: Sequence[str] = (),
    claim: int | None = None,
) -> xr.Dataset:
    """`standing` and `ids` are those of the cards in play, and `claim` a place among them."""
    game = position.game
    coords: dict[str, Any] = {
        "stage": np.arange(1, len(game.goals) + 1),
        "call": np.arange(1, game.calls + 1),
    }
    variables: dict[str, Any] = {
        "ball": ("call", [*position.called, *[0] * (game.calls - len(position.called))]),
        "mean_calls": ("stage", rest.mean),
        "stderr_calls": ("stage", rest.stderr),
        "cdf": (("stage", "call"), rest.cdf),
        "games_played": ("stage", rest.games),
    }
    if standing is None:
        variables |= {"mean_one_away": rest.one_away, "stderr_one_away": rest.one_away_error}
    else:
        by_card = ("stage", "card_id")
        coords["card_id"] = np.array(ids, object)
        variables |= {
            "won_at": (by_card, standing.won_at),
            "to_go": (by_card, standing.to_go),
            "ended_at": ("stage", standing.ended_at),
            "p_win": (by_card, rest.p_win),
            "stderr_p_win": (by_card, rest.p_win_error),
        }
        if claim is not None:
            coords["card"] = np.array(ids[claim], object)
            variables["claim_is_good"] = standing.is_good(claim)

    attrs = {"title": "bingo-sweep game in progress", "source": f"bingo-sweep {__version__}"}
    dataset = xr.Dataset(variables, coords, attrs)
    for name, variable in dataset.variables.items():
        variable.attrs["long_name"] = _LONG_NAMES[str(name)]
    for name, label in labels.items():
        if name not in ("games", "stage"):
            dataset.coords[name] = ((), label, {"long_name": BY_COORDINATE[name].label})
    return with_every_label(dataset if game.earlier else dataset.squeeze("stage"), VERB.table())


def check_csv(dataset: xr.Dataset) -> bytes:
    """A row for each card in play."""
    frame = dataset[["won_at", "to_go", "p_win", "stderr_p_win"]].reset_coords(drop=True)
    frame["card_id"] = [guarded(card_id) for card_id in dataset["card_id"].values]
    return frame.to_dataframe().to_csv(lineterminator="\n").encode()
