"""What --cfg and --info print."""

from typing import Any

from ..formats.set_record import name_of
from ..formats.values import canonical, not_found, one_of, shown
from ..plan.keys import GROUPS, KEYS
from ..plan.plan import config_text
from .assemble import plan_sweep
from .read.layers import flatten
from .read.resolve import Resolver
from .read.sub_keys import with_fitting_sub_keys

_TOPICS = ("all", "config", "defaults", "defaults_tree", "plugins", "searchpath")  # as Hydra's


def config(part: str | None, package: str | None, resolver: Resolver) -> str:
    """The checked config of the `part` "job", "hydra" or "all"; or one `package` of it."""
    plan = plan_sweep(resolver)
    output = plan.settings.output and str(plan.settings.output)
    job = {key: resolver.look_up(f"hydra.job.{key}") for key in ("name", "override_dirname")}
    parts: dict[str, Any] = {} if part == "hydra" else dict(plan.config)
    if part in ("hydra", "all") or str(package).startswith("hydra"):
        parts["hydra"] = {"run": {"dir": output}, "job": job}
    elif output:
        parts["output"] = output
    if package in (None, "_global_"):
        return config_text(parts).rstrip()

    wanted = canonical(package)
    if wanted.startswith("hydra."):
        parts = dict(flatten(parts))
    found = {key: value for key, value in parts.items() if f"{key}.".startswith(f"{wanted}.")}
    if not found:
        raise not_found("package", package, list(parts))
    if wanted in GROUPS and not isinstance(found[wanted], list):  # what the choice's file says
        (choice,) = set(resolver.values(wanted, {}))
        settings = {key.partition(".")[2]: value for key, value in found.items() if key != wanted}
        own = {
            key: KEYS[f"{wanted}.{key}"].parse(key, value)
            if wanted == "cluster" and f"cluster.{key}" in KEYS
            else value
            for key, value in choice.document.items()
        }
        found = {wanted: {"name": choice.label, **own, **settings}}
    return config_text(found).rstrip()


def info(topic: str, resolver: Resolver) -> str:
    """Where configs are looked for, and where each key's value comes from."""
    topic = one_of("--info", topic, _TOPICS)
    plan_sweep(resolver)
    assignments = with_fitting_sub_keys(resolver).assignments

    sections = {
        "searchpath": ["Folders searched, in order:", *map(str, resolver.catalog.folders)],
        "plugins": ["Plugins:", "none; Dask runs the points"],
        "config": ["Keys as written, and where:"],
    }
    of_sets = {key: resolver.of_the_sets(key, {}, given) for key, given in assignments.items()}
    values = {key: f"{key}={shown(given.value)}" for key, given in assignments.items()}
    for key in filter(of_sets.get, of_sets):
        values[key] = f"{key}={','.join(shown(name_of(each)) for each in of_sets[key])}"
    width = max(map(len, values.values()))
    for key, given in assignments.items():
        source = given.source or ("command line" if given.layer else "default")
        source = "the deck" if of_sets[key] else source
        sections["config"].append(f"{values[key]:{width}}  {source}")
    chosen = sections.values() if topic == "all" else [sections.get(topic, sections["config"])]
    return "\n\n".join("\n  ".join(lines) for lines in chosen)
