"""What earlier releases stored in a run's folder, brought up to date as it is opened.

A run checks its folder before it imports xarray, so this module must not import it either.
"""

import json
from typing import TYPE_CHECKING

import numpy as np

from ..plan.keys import BY_COORDINATE
from ..plan.plan import RESULTS_FORMAT, keys_named_in
from ..rules import InputError
from .variables import VARIABLES

if TYPE_CHECKING:
    from xarray import Dataset

NOT_IN_THE_FIRST_RELEASE = ("p99_winners", "exact_p99_winners", "exact_winners_pmf")
# Runs once had these labels only if they set the keys. These were the defaults then.
_LABELS_LEFT_OUT = {"prizes": 1, "my_cards": 0, "nested": False}


def upgraded(dataset: "Dataset", name: str) -> "Dataset":
    """The results of any release as today's. They keep their counts and their `stream_version`."""
    attrs = dataset.attrs
    if attrs.get("format_version", RESULTS_FORMAT) > RESULTS_FORMAT:
        raise InputError(f"{name} was written by a newer bingo-sweep", "upgrade to read it")
    if json.loads(attrs.get("config", "{}")).get("books"):
        dataset = dataset.assign_attrs(secret="seed")
    if "config" not in attrs or "verb" in attrs:  # only a sweep's attributes say what it lacks
        return dataset
    history = f"{attrs.get('created', '')}: {attrs.get('command', '')}"
    dataset = dataset.assign_attrs(history=attrs.get("history", history))
    return _with_earlier_games(_with_whole_decks_recorded(_with_labels(dataset)))


def _with_earlier_games(dataset: "Dataset") -> "Dataset":
    """All the games of a run that knew only stream 1 are of that stream."""
    is_of_stream_1 = np.array_equal(dataset.attrs.get("stream_version", 0), 1)
    if not is_of_stream_1 or "earlier_games" in dataset or "games_played" not in dataset:
        return dataset
    earlier, long_name = dataset["games_played"].copy(), VARIABLES["earlier_games"].long_name
    return dataset.assign(earlier_games=earlier.assign_attrs(long_name=long_name))


def _with_labels(dataset: "Dataset") -> "Dataset":
    """A label that the run did set is not made up: it is missing because a selection dropped it."""
    were_set = keys_named_in(json.loads(dataset.attrs["config"]))
    for name, label in _LABELS_LEFT_OUT.items():
        if name not in dataset.variables and name not in were_set:
            key = BY_COORDINATE[name]
            attrs = {"long_name": key.label} | ({"units": key.units} if key.units else {})
            dataset = dataset.assign_coords({name: ((), label, attrs)})
    return dataset


def _with_whole_decks_recorded(dataset: "Dataset") -> "Dataset":
    """Runs that have no record of it gave the player the first cards of a deck played whole."""
    cards = dataset.sizes.get("card_id", 0)
    if not (
        cards and "choices" in dataset.attrs and {"cards", "deck", "my_cards"} <= {*dataset.coords}
    ):
        return dataset
    records, mine = json.loads(dataset.attrs["choices"]), dataset["my_cards"]
    is_whole = (dataset["cards"] == cards) & (mine > 0) & (mine < cards)
    is_whole = is_whole & (dataset["status"] != "skipped")
    for label, record in records.get("deck", {}).items():
        is_unrecorded = record["stored_as"] != label and not record["settings"]
        if is_unrecorded and np.any(is_whole & (dataset["deck"] == label)):
            record["settings"] = {"cards": cards, "draws_my_cards": False}
    return dataset.assign_attrs(choices=json.dumps(records))


def is_summary_without_receipt(content: bytes) -> bool:
    """Whether a run wrote this summary.csv. The first two releases wrote no receipts or seal."""
    return b",status,reason," in content.partition(b"\n")[0]
