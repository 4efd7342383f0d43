"""From what the user gave to a `Plan` in which every point has been checked."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..formats.patterns import stages_of
from ..formats.values import blaming, canonical
from ..plan.axes import check_size, choose_axes, own_axes_of
from ..plan.keys import FILE_KEYS, GROUPS, KeyTable
from ..plan.plan import Plan, Point, Settings
from ..rules import InputError
from ..support.logs import RunLogger
from .choices.catalog import Choice
from .points.exclusions import Exclusions
from .points.grid import check_point_count, make_grids, points_of
from .points.maker import PointMaker
from .points.records import record_choices
from .points.saved import saved_config
from .points.settings import make_question, make_settings, setting_values
from .read.key_names import JOB_DEFAULTS, is_among, unknown_key
from .read.request import read_request
from .read.resolve import PointValues, Resolver
from .read.sub_keys import with_fitting_sub_keys

log = RunLogger(__name__)


def make_plan(
    overrides: Sequence[str] = (),
    keys: Mapping[str, Any] | None = None,
    *,
    config_dir: Path | None = None,
    config_name: str = "config",
    defaults: Mapping[str, Any] | None = None,
) -> Plan:
    """The plan of a sweep. The arguments are those of `read_request`."""
    return plan_sweep(read_request(overrides, keys, config_dir, config_name, defaults))


def plan_sweep(resolver: Resolver) -> Plan:
    """A plan whose points are the very games that it plays."""
    plan, _ = plan_and_maker(resolver)
    _check_worth_running(plan.points, plan.settings)
    return replace(plan, warnings=(*plan.warnings, *_warnings(plan.points)))


def plan_and_maker(resolver: Resolver) -> tuple[Plan, PointMaker]:
    """The plan, and what made its points, which can make others like them."""
    table = resolver.table
    try:
        grids = make_grids(resolver)
        wanted = [each for grid in grids for each in points_of(grid)]
        swept = {
            key: [each[key] for each in wanted if key in each] for key in _keys_in(wanted, table)
        }
        values = setting_values(with_fitting_sub_keys(resolver), swept)
    finally:  # a misspelt key is the likelier cause of whatever else went wrong
        _check_names(resolver)
        for doubt in resolver.catalog.doubts.values():  # and so is a misread file
            raise doubt
    check_point_count(sum(len(stages_of(each["pattern"].document)) for each in wanted))
    has_columns = values.get("variant.show") or values.get("variant.say")
    if has_columns and not resolver.catalog.has_read_words:
        raise InputError(
            "variant.show and variant.say choose columns of a list of words, and there is none",
            "add variant=classroom variant.words=FILE",
        )
    settings = make_settings(values)
    choices = _distinct(
        [values["cluster"], *(each[key] for each in wanted for key in FILE_KEYS if key in each)]
    )

    exclusions = Exclusions(resolver)
    maker = PointMaker(wanted, settings.precision, make_question(values), table)
    points = _points(wanted, list(swept), maker, exclusions)
    if not points:
        raise InputError("cards=all needs a file of cards", "add deck=FILE, or give a number")
    if not any(point.scenario for point in points):
        raise maker.impossible[0]
    for note in dict.fromkeys(resolver.catalog.notes):
        log.info(f"note: {note}")
    ties = {frozenset(_coordinates(axis.keys)) for grid in grids for axis in grid}
    if "all" in swept.get("prizes", ()):
        ties.add(frozenset({"cards", "prizes"}))
    names = [*_coordinates(swept), "stage"] if maker.is_staged else _coordinates(swept)
    axes, followers = choose_axes([point.labels for point in points], names, ties)
    own_axes = own_axes_of(points)
    check_size(axes, own_axes, has_within=bool(values["within"]))
    warnings = [*resolver.catalog.warnings, *resolver.warnings, *maker.warnings]
    plan = Plan(
        points,
        axes,
        own_axes,
        settings,
        config=saved_config(grids, exclusions.as_config(), values, maker.auto_games),
        inputs={choice.stored_as: choice.copy for choice in choices if choice.copy is not None},
        descriptions={
            choice.label: " ".join(str(choice.document.get("description", "")).split())
            for choice in choices
            if choice.group == "pattern"
        },
        warnings=tuple(dict.fromkeys(warnings)),
        overrides=resolver.as_typed,
        followers=followers,
        choices=record_choices(choices, maker),
        keys=table,
    )
    return plan, maker


def _check_names(resolver: Resolver) -> None:
    """Refuse a key that is neither the verb's nor a helper that an interpolation uses."""
    table = resolver.table
    for key, given in resolver.assignments.items():
        if key in JOB_DEFAULTS or key in table.taken or not given.layer:
            continue
        is_reserved = key.startswith(("hydra.", "hydra/")) or key.partition(".")[0] in table
        is_used = given.is_used or is_among(key, resolver.used)
        if not is_used or (is_reserved and key not in table):
            with blaming(given.source):
                raise unknown_key(key, table, may_be_helper=given.file is not None)


def _keys_in(wanted: Iterable[PointValues], table: KeyTable) -> list[str]:
    """The swept keys that any point sets, in the order of the dataset's coordinates."""
    heads = list(table)
    keys = dict.fromkeys(key for each in wanted for key in each)
    return sorted(keys, key=lambda key: (heads.index(table[key].group), key not in GROUPS))


def _coordinates(keys: Iterable[str]) -> list[str]:
    return [key.replace(".", "_") for key in keys]


def _distinct(choices: Iterable[Choice]) -> list[Choice]:
    """Two different things under one label could not be told apart in the results."""
    by_label: dict[tuple[str, str], Choice] = {}
    for choice in dict.fromkeys(choices):
        first = by_label.setdefault((choice.group, canonical(choice.label)), choice)
        if first.copy != choice.copy or first.label != choice.label:
            raise InputError(
                f"{first} and {choice} would both be labelled {choice.label!r}", "rename one"
            )
    return list(by_label.values())


def _points(
    wanted: Sequence[PointValues], keys: list[str], maker: PointMaker, exclusions: Exclusions
) -> tuple[Point, ...]:
    points: dict[tuple[Any, ...], Point] = {}
    any_dropped = False
    for each in wanted:
        labels = maker.labels(each, dict.fromkeys([*keys, *exclusions.keys]))
        if labels is None:
            continue
        if exclusions.drop(each, labels):
            any_dropped = True
            continue
        for point in maker.points(each, {key: labels[key] for key in keys}):
            points.setdefault(tuple(point.labels.values()), point)
    if not points and not any_dropped:
        return ()  # every one asks for all the cards of no deck
    exclusions.check_all_used()
    if not points:
        raise InputError("exclude leaves no point", "remove an entry")
    return tuple(points.values())


def _check_worth_running(points: Sequence[Point], settings: Settings) -> None:
    possible = [(point, point.scenario) for point in points if point.scenario is not None]
    if any(point.games for point, _ in possible):
        return
    if settings.precision is not None:
        raise InputError("games=0 plays nothing, so precision cannot be met", "drop one of them")
    if not settings.exact:
        raise InputError("games=0 with exact=false leaves nothing to work out", "drop one of them")
    if all(scenario.game.deck is not None for _, scenario in possible):
        raise InputError(
            "a deck has no exact answers, so it cannot run with games=0", "add games=1e6"
        )


def _warnings(points: Sequence[Point]) -> list[str]:
    warnings = []
    played = [point.scenario for point in points if point.scenario and point.games]
    if any(point.scenario and point.scenario.question.won_by for point in points):
        if not played:
            warnings.append("won_by has no exact answer, so games=0 leaves it empty; add games=1e6")
        elif not any(scenario.game.kinds for scenario in played):
            warnings.append("won_by is left out, as no pattern here names its kinds of shape")
    skipped = Counter(point.why_not for point in points if point.scenario is None)
    return warnings + [f"skipping {n} of the points: {why}" for why, n in skipped.most_common(5)]
