"""Drop a sub-key, such as calling.order, when a later layer chooses another calling."""

from contextlib import suppress

from ...formats.values import canonical, is_null
from ...rules import InputError
from ..choices.catalog import Choice
from .layers import Given
from .resolve import Resolver

# Keys that say the same thing in two ways, so that the one from a later layer replaces the other.
_REPLACED_BY = {
    "variant.balls": "variant.words",
    "cluster.address": "cluster.scheduler_file",
    "cluster.scheduler_file": "cluster.address",
}


def with_fitting_sub_keys(resolver: Resolver) -> Resolver:
    """The resolver without the sub-keys that were meant for another choice. It warns of each."""
    kept = {}
    for key, given in resolver.assignments.items():
        rival = resolver.assignments.get(_REPLACED_BY.get(key, ""))
        if rival and rival.layer > given.layer and not is_null(rival.value):
            continue
        if _fits(resolver, key, given):
            kept[key] = given
        else:
            resolver.warnings.append(
                f"{key} from {given.source} does not apply, as it was set for another "
                f"{key.partition('.')[0]}; to keep it, give it again"
            )
    return resolver.over(kept)


def _fits(resolver: Resolver, key: str, given: Given) -> bool:
    group, _, name = key.partition(".")
    if given.meant_for is None or given.layer >= resolver.assignments[group].layer:
        return True
    before = _choices(resolver, group, given.meant_for)
    now = _choices(resolver, group, resolver.assignments[group])
    if before.keys() == now.keys():  # the later layer repeats the choice, in any spelling
        return True
    # If the earlier choice has no such key, it can only have been meant for a later one.
    had_it = any(name in choice.sub_keys for choice in before.values())
    return not had_it and all(name in choice.sub_keys for choice in now.values())


def _choices(resolver: Resolver, group: str, given: Given) -> dict[str, Choice]:
    with suppress(InputError):  # an overridden choice need not be valid
        return {canonical(choice.label): choice for choice in resolver.values(group, {}, given)}
    return {}
