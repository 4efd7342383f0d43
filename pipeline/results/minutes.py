"""A sweep's calls as minutes, where it sets `seconds`, `pause` or `minutes`."""

from typing import TYPE_CHECKING

from ..engines.uncertainty import share_error
from ..plan.pace import SECONDS_A_CALL
from .variables import MINUTES

if TYPE_CHECKING:
    from xarray import DataArray, Dataset


def with_minutes(dataset: "Dataset") -> "Dataset":
    """Each new figure is exact where the calls are, and then its standard error is 0."""
    if not {"seconds", "pause", "minutes"} & dataset.coords.keys():
        return dataset

    def best(name: str) -> "DataArray":
        return dataset[f"exact_{name}"].fillna(dataset[name])

    is_simulated = dataset["exact_mean_calls"].isnull()
    a_call = dataset.coords.get("seconds", SECONDS_A_CALL) / 60
    pauses = dataset.coords.get("pause", 0) / 60 * dataset.coords.get("stage", 1)
    figures = {
        "mean_minutes": best("mean_calls") * a_call + pauses,
        "stderr_minutes": dataset["stderr_calls"].where(is_simulated, 0) * a_call,
        "p90_minutes": best("p90_calls") * a_call + pauses,
    }
    if "minutes" in dataset.coords:
        in_time = dataset["call"] * a_call + pauses <= dataset["minutes"] + 1e-9
        chance = (best("cdf") * in_time).max("call", skipna=False).where(dataset["minutes"] > 0)
        error = share_error(chance, dataset["games_played"].clip(min=1))
        figures |= {"p_in_time": chance, "stderr_p_in_time": error * is_simulated}
    for name, values in figures.items():
        long_name, units, *_ = MINUTES[name]
        values = values.broadcast_like(dataset["status"]).transpose(*dataset["status"].dims)
        dataset = dataset.assign(
            {name: (values.dims, values.values, {"long_name": long_name, "units": units})}
        )
    return dataset
