"""Check what is to be compared, and label the result."""

import json
import os
from contextlib import suppress
from typing import Any

from xarray import Dataset

from ...formats.values import canonical, flag, not_found, spell, user_path
from ...results.differences import best_figure, differences
from ...results.netcdf import as_results, load_results, results_file
from ...results.points import verb_of
from ...rules import InputError
from ...support.terminal import printable

_MEANINGS = {
    "value": "{}, exact where it can be",
    "stderr_value": "standard error of value; 0 only if it is exact",
    "difference": "{}, less the baseline's",
    "stderr_difference": "standard error of difference, or more; 0 only if it is exact",
    "margin": "the largest difference that chance or rounding could explain",
    "is_real": "whether the difference is past its margin",
    "rank": "rank of value, from 1 for the least",
}


def compare_run(run: Any, by: str, baseline: object, figure: str, command: str) -> Dataset:
    """`run` is a dataset, or the path of one."""
    if isinstance(run, str | os.PathLike):
        run = load_results(results_file(user_path("run", run)))
    run = as_results(run, "the dataset")
    if verb_of(run) == "compare":
        raise InputError("this is itself a comparison", "give the run that it was made from")
    figure = _figure(run, figure)
    if "within" in figure and "call" in run[figure].dims:  # it has a value only at the limits
        run = run.dropna("call", how="all", subset=[figure])
    by = _dimension(run, figure, by)
    place = 0 if baseline is None else _place(run, by, baseline)

    found, label = differences(run, by, place, figure), spell(run[by].values.tolist()[place])
    # xarray's drop_isel goes by label, and so takes the labels true and false for a mask.
    others = [at for at in range(run.sizes[by]) if at != place]
    if found["difference"].isel({by: others}).isnull().all():
        raise InputError(
            f"no point has a {figure} to compare with that of {by}={label} at the same other keys",
            "choose another baseline, or play the points that are missing",
        )
    for name, meaning in _MEANINGS.items():
        found[name].attrs["long_name"] = meaning.format(run[figure].attrs.get("long_name", figure))
        if name not in ("is_real", "rank"):
            found[name].attrs["units"] = run[figure].attrs.get("units", "1")
    for name in ("status", "reason"):
        found[name] = run[name].broadcast_like(found["value"]).transpose(*found["value"].dims)
    # The table of a run that has `within` lists chances which a comparison does not hold.
    config = json.loads(run.attrs.get("config", "{}")) | {"within": []}
    history = f"{run.attrs.get('history', '')}\n{printable(command)}".strip()
    return found.assign_attrs(
        run.attrs
        | {"verb": "compare", "run_verb": verb_of(run), "config": json.dumps(config)}
        | {"by": by, "baseline": label, "figure": figure, "command": command, "history": history}
    )


def _figure(run: Dataset, name: str) -> str:
    """The name of a figure that has an error, or is exact, at some point."""

    def can_be_compared(name: str) -> bool:
        is_figure = run[name].dtype.kind == "f" and not name.startswith("stderr_")
        return is_figure and bool(best_figure(run, name)[1].notnull().any())

    name = canonical(name)
    if name in run.data_vars and can_be_compared(name):
        return name
    known = [each for each in map(str, run.data_vars) if can_be_compared(each)]
    usual = ", ".join(each for each in known if not each.startswith("exact_"))
    fix = f"choose a figure from {usual}" if usual else "give a run that has results"
    if name in run.data_vars:
        raise InputError(f"{name} is not exact in this run, and has no standard error", fix)
    suggestion = not_found("figure", name, known).fix
    is_near = suggestion.startswith("did you mean") and name != "mean_calls"
    raise InputError(f"this run has no figure {name!r}", suggestion if is_near else fix)


def _dimension(run: Dataset, figure: str, key: str) -> str:
    name, sizes = canonical(key).replace(".", "_"), run[figure].sizes
    swept = [str(dim) for dim, size in sizes.items() if size > 1]
    if name in swept:
        return name
    if not swept:
        raise InputError("this run has only one point", "sweep a key, or combine several runs")
    if name not in run.coords:
        raise not_found("key", key, swept)
    if leaders := [dim for dim in swept if dim in run[name].dims]:
        raise InputError(f"{key} only follows {leaders[0]} in this run", f"compare by {leaders[0]}")
    raise InputError(f"{key} was not swept for {figure}", f"choose from {', '.join(swept)}")


def _place(run: Dataset, by: str, baseline: object) -> int:
    """Where a value lies along the dimension. It may be written as on the command line."""
    labels, wanted = run[by].values.tolist(), spell(baseline)
    if run[by].dtype.kind == "b":
        wanted = spell(flag("baseline", baseline))
    elif run[by].dtype.kind in "iuf" and wanted not in map(spell, labels):
        with suppress(ValueError):
            return int(labels.index(float(wanted)))
    for spelling in (str, canonical):
        if spelling(wanted) in (spelled := [spelling(spell(label)) for label in labels]):
            return spelled.index(spelling(wanted))
    listed = ", ".join(spelled if len(labels) <= 16 else [*spelled[:3], "...", spelled[-1]])
    raise InputError(f"this run has no {by}={wanted}", f"choose a baseline from {listed}")
