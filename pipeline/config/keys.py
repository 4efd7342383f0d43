"""Every key that a user can set, with its line of --help."""

from ..formats.values import canonical, not_found
from ..rules import InputError

SWEPT = {
    "cards": "cards in play [1]; with a deck, also all",
    "free_space": "true or false [the variant's]",
    "pattern": "[line] a .txt or .yaml file, or {pattern}",
    "calling": "[random] {calling}; calling.order=ONGIB, calling.column=N",
    "variant": "[us75] {variant}; variant.size=4, variant.balls=40",
    "deck": "[random] or a file of real cards: CSV, TSV, xlsx, JSON or text",
    "games": "games to simulate at each point [auto: 1e6]; 0 for exact answers alone",
    "seed": "a whole number [0]",
}
SETTINGS = {
    "sweep": "a preset: {sweep}",
    "exact": "work out exact answers too [true]",
    "precision": "play each point until its standard error is this small",
    "within": "add the chance of a win within so many calls, as in within=50,60",
    "won_by": "record which kind of shape won [false]",
    "kernel": "[auto] numba, numpy",
    "cluster": "[local] {cluster}; cluster.workers=4, cluster.processes=true, "
    "cluster.address=tcp://HOST:8786, cluster.scheduler_file=FILE, cluster.timeout=30",
    "output": "the run's folder [outputs/<date>/<time>]",
    "checkpoints": "where finished work is kept [outputs/checkpoints]; null turns them off",
    "report": "write report.html and plots/ [true]",
}
GROUPS = ("variant", "pattern", "calling", "cluster")
OTHER_SPELLINGS = {"hydra.run.dir": "output", "hydra.sweep.dir": "output"}


def check_key(name: object) -> str:
    """The key's own spelling. The sub-keys of a group are checked later, against its choices."""
    key = canonical(name)
    key = OTHER_SPELLINGS.get(key, key)
    head, dot, _ = key.partition(".")
    if key.startswith(("hydra/launcher", "hydra.launcher")):
        raise InputError(f"{name} is not used, as Dask runs the points; choose with cluster=")
    if key.startswith(("hydra/", "hydra.")):
        raise InputError(
            f"{name} is not supported; of Hydra's own settings, only hydra.run.dir, "
            "hydra.sweep.dir and a config file's hydra.sweeper.params apply"
        )
    if head.partition("_")[0] in GROUPS and head not in GROUPS:
        dotted = key.replace("_", ".", 1)
        raise InputError(
            f"key {name!r} not found; write {dotted}=, in Python within overrides=[...]"
        )
    if head not in SWEPT | SETTINGS or (dot and head not in GROUPS):
        raise not_found("key", name, [*SWEPT, *SETTINGS])
    return key
