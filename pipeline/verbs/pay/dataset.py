"""The variables in the dataset of a pay table, and how they follow from its pricing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...engines.pay import bands
from ...engines.tasks import Figures
from ...results.variables import Variable, with_error

if TYPE_CHECKING:
    from xarray import Dataset

VARIABLES = {
    "row": Variable("row of the pay table", units=""),
    **with_error("return_to_player", Variable("mean prize, over the price"), "stderr_return"),
    "min_return": Variable("the least that the return can be, where it is not known"),
    "max_return": Variable("the most that the return can be, where it is not known"),
    **with_error("std_return", Variable("standard deviation of the prize, over the price")),
    **with_error("hit_rate", Variable("chance of any prize")),
    "games_played": Variable("games simulated, over all the rows", "games"),
    "row_name": Variable("the row's name", "", "row"),
    "row_group": Variable("the row's group", "", "row"),
    "row_pattern": Variable("the row's pattern", "", "row"),
    "row_within": Variable("the row's limit: a call, end, or both", "", "row"),
    "row_pays": Variable("the row's prize", "money", "row"),
    **with_error("p_paid", Variable("chance that the row is paid", along="row")),
    "row_return": Variable("the row's part of the return", along="row"),
    "row_variance": Variable("the row's part of the square of std_return", along="row"),
    "row_shapes": Variable("some of the shapes of the row's pattern", "", "row"),
    "band": Variable("each number of plays with each confidence", units=""),
    "return_low": Variable("the low end of the band for the return of the plays", along="band"),
    "return_high": Variable("the high end of the band for the return of the plays", along="band"),
}
OF_A_TARGET = {
    **with_error("draft_return", Variable("the return before the prizes were tuned")),
    "row_draft_pays": Variable("the row's prize before it was tuned", "money", "row"),
    "row_fixed": Variable("yes if the row's prize is fixed", "", "row"),
    "tuned_file": Variable("the tuned table, in the run's folder", ""),
}


def figures_of(
    priced: Figures, pays: Sequence[float], price: float, plays: list[int], confidence: list[float]
) -> dict[str, Any]:
    figures: dict[str, Any] = {"games_played": priced["games"]}
    figures["return_to_player"], figures["stderr_return"] = priced["mean"] / price
    figures["min_return"], figures["max_return"] = priced["bounds"] / price
    figures["std_return"], figures["stderr_std_return"] = priced["deviation"] / price
    figures["hit_rate"], figures["stderr_hit_rate"] = priced["hit_rate"]
    figures["p_paid"], figures["stderr_p_paid"] = priced["p_paid"]
    figures["row_return"] = figures["p_paid"] * pays / price
    figures["row_variance"] = priced["covariances"] / price**2
    amounts, chances = priced["totals"]
    if np.isfinite(chances).all() and (len(chances) or priced["mean"][0] == 0):
        levels = np.array(confidence) / 100
        edges = [bands(amounts, chances, priced["mean"], count, levels) for count in plays]
        figures["return_low"], figures["return_high"] = np.hstack(edges) / price
    return figures


def with_bands_apart(dataset: "Dataset", plays: list[int], confidence: list[float]) -> "Dataset":
    """With the dimensions `plays` and `confidence` in place of `band`."""
    flat = dataset[["return_low", "return_high"]]
    flat = flat.reindex(band=range(1, len(plays) * len(confidence) + 1))
    dataset = dataset.drop_dims("band").assign_coords(
        plays=("plays", plays, {"long_name": "cards played, in separate games", "units": "cards"}),
        confidence=("confidence", confidence, {"long_name": "confidence", "units": "percent"}),
    )
    for name, each in flat.data_vars.items():
        values = each.values.reshape(*each.shape[:-1], len(plays), len(confidence))
        dataset[name] = (*each.dims[:-1], "plays", "confidence"), values, each.attrs
    return dataset
