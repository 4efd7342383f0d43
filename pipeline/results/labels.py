"""Give a dataset a label for every key, and take off those that say nothing.

`xr.concat` spreads a coordinate that only one dataset has over all the others. So even a key that
a run did not set has to be a coordinate. Tables, plots and joins leave such labels out again.
"""

import json

import numpy as np
import xarray as xr

from ..plan.keys import KeyTable
from ..plan.pace import SECONDS_A_CALL
from ..plan.plan import keys_named_in
from .skeleton import coordinate
from .variables import coordinates_of

NOT_SET = "(not set)"  # such a key is as the variant, the pattern or the calling scheme has it
_USUAL_PACE = {"seconds": SECONDS_A_CALL, "pause": 0, "minutes": 0}


def with_every_label(dataset: xr.Dataset, table: KeyTable, has_stage: bool = True) -> xr.Dataset:
    """With a coordinate for each key of the verb that can be swept, and for no other key."""
    keys = {name: key for name, key in table.by_coordinate.items() if name != "games"}
    taken = [name for name, key in keys.items() if key.name in table.taken]
    described = coordinates_of(table.by_coordinate)
    usual = _USUAL_PACE | {"stage": 1}
    missing = {
        name: coordinate(name, (), [usual.get(name, NOT_SET)], described)
        for name in (*taken, *["stage"] * has_stage)
        if name not in dataset.variables
    }
    others = [name for name in keys if name in dataset.coords and name not in taken]
    return dataset.drop_vars(others).assign_coords(missing)


def without_unset_labels(dataset: xr.Dataset) -> xr.Dataset:
    """Without the coordinates that only `with_every_label` gave it."""
    were_set = keys_named_in(json.loads(dataset.attrs.get("config", "{}")))
    usual = {name: label for name, label in _USUAL_PACE.items() if name not in were_set}
    if "gap" not in dataset.coords and not has_stages(dataset):
        usual["stage"] = 1
    return dataset.drop_vars(
        [
            name
            for name, labels in dataset.coords.variables.items()
            if name not in dataset.dims
            and labels.size
            and set(np.ravel(labels).tolist()) <= {NOT_SET, usual.get(str(name))}
        ]
    )


def has_stages(dataset: xr.Dataset) -> bool:
    """Whether any pattern of its run is played in stages."""
    patterns = json.loads(dataset.attrs.get("choices", "{}")).get("pattern", {})
    return any(len(record["settings"].get("stages", [])) > 1 for record in patterns.values())
