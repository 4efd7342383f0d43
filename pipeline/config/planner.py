"""From what the user gave to a `Plan` in which every point has been checked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import prod
from pathlib import Path
from typing import Any

from ..formats.values import MAX_POINTS
from ..plan import CONFIG_FORMAT, Label, Plan, Point, Settings
from ..rules import InputError
from .axes import RULE_GROUPS, Axes, parse_axes
from .catalog import Catalog, Choice
from .compose import compose
from .keys import check_key
from .overrides import Assignments, as_override, parse_overrides, values_of
from .points import PointMaker
from .settings import parse_settings

_ALWAYS = ("cards", "free_space", "pattern", "calling")
MAX_CARD_WINS = 5 * 10**7


def make_plan(
    overrides: Sequence[str] = (),
    keys: Mapping[str, Any] | None = None,
    *,
    config_dir: Path | None = None,
    config_name: str = "config",
) -> Plan:
    """`keys` are Python values, and `overrides` command-line ones that take precedence."""
    catalog = Catalog(config_dir)
    keys = {check_key(key): value for key, value in (keys or {}).items()}
    given = {key: values_of(key, value, catalog) for key, value in keys.items()}
    assignments = compose(catalog, config_name, given | parse_overrides(overrides, catalog))
    settings, cluster = parse_settings(assignments, catalog)
    axes = parse_axes(assignments, catalog, settings.precision)

    maker = PointMaker(axes)
    points = tuple({tuple(point.labels.values()): point for point in maker}.values())
    if not points:
        raise InputError("cards=all needs a file of cards; add deck=FILE, or give a number")
    _check_worth_running(points, settings)
    dimensions = _dimensions(points)
    _check_size(points, dimensions)

    skipped = Counter(point.why_not for point in points if point.scenario is None)
    warnings = [*maker.warnings]
    if axes.cards == [1] and any(len(point.card_ids) > 1 for point in points):
        warnings.append("each game draws one card from the deck; cards=all plays the lot")
    warnings += [f"skipping {n} of the points: {why}" for why, n in skipped.most_common(5)]
    chosen = [cluster, *(choice for choices in axes.choices.values() for choice in choices)]
    inputs = {_stored_name(choice): choice.copy for choice in chosen if choice.copy is not None}
    return Plan(
        points,
        dimensions,
        settings,
        config=_config(axes, settings, cluster, assignments),
        inputs=inputs,
        descriptions={
            choice.label: " ".join(str(choice.document.get("description", "")).split())
            for choice in axes.choices["pattern"]
        },
        warnings=tuple(dict.fromkeys(warnings)),
        overrides=(*(as_override(key, values) for key, values in given.items()), *overrides),
    )


def _check_worth_running(points: Sequence[Point], settings: Settings) -> None:
    possible = [(point, point.scenario) for point in points if point.scenario is not None]
    if not possible:
        raise InputError(points[0].why_not)
    if any(point.games for point, _ in possible):
        return
    if settings.precision is not None:
        raise InputError("games=0 plays nothing, so precision cannot be met; drop one of them")
    if not settings.exact:
        raise InputError("games=0 with exact=false leaves nothing to work out; drop one of them")
    if all(scenario.game.deck is not None for _, scenario in possible):
        raise InputError(
            "a deck has no exact answers, so it cannot run with games=0; add games=1e6"
        )


def _dimensions(points: Sequence[Point]) -> dict[str, tuple[Label, ...]]:
    """Numbers are sorted; names and flags keep the order given."""
    others = [name for name in points[0].labels if name not in _ALWAYS]
    dimensions = {}
    for name in (*_ALWAYS, *sorted(others, key=lambda name: name in ("deck", "games", "seed"))):
        values = list(dict.fromkeys(point.labels[name] for point in points))
        if name in _ALWAYS or len(values) > 1:
            dimensions[name] = tuple(sorted(values) if type(values[0]) is int else values)
    return dimensions


def _check_size(points: Sequence[Point], dimensions: Mapping[str, Sequence[Label]]) -> None:
    cells = prod(map(len, dimensions.values()))
    if cells > 10 * MAX_POINTS:
        raise InputError(f"the dataset would have {cells:,} places for points; sweep fewer decks")
    decks = {point.labels["deck"]: point.card_ids for point in points if point.card_ids}
    counts = cells * len({card for ids in decks.values() for card in ids})
    if counts > MAX_CARD_WINS:
        raise InputError(
            f"card_wins would hold {counts:,} counts (points × cards in the files); the limit is "
            f"{MAX_CARD_WINS:,}. Sweep fewer points at a time"
        )


def _stored_name(choice: Choice) -> str:
    if choice.copy is None:
        return choice.label
    return f"inputs/{choice.group}/{choice.label}{choice.path.suffix}"


def _config(
    axes: Axes, settings: Settings, cluster: Choice, assignments: Assignments
) -> dict[str, Any]:
    """Every key but `output`, with a list where it is swept."""
    swept: dict[str, list[Any]] = {
        "cards": ["all" if cards is None else cards for cards in axes.cards],
        "free_space": axes.free_space,
        **{key: [*map(_stored_name, axes.choices[key])] for key in (*RULE_GROUPS, "deck")},
        **axes.sub_keys,
        "games": axes.games,
        "seed": axes.seed,
    }
    cluster_keys = [key for key in assignments if key.startswith("cluster.")]
    return {
        "format_version": CONFIG_FORMAT,
        **{key: values[0] if len(values) == 1 else values for key, values in swept.items()},
        "exact": settings.exact,
        "precision": settings.precision,
        "won_by": settings.won_by,
        "within": list(settings.within),
        "kernel": settings.kernel,
        "cluster": _stored_name(cluster),
        **{key: getattr(settings.cluster, key.partition(".")[2]) for key in cluster_keys},
        "checkpoints": settings.checkpoints and str(settings.checkpoints),
        "report": settings.report,
    }
