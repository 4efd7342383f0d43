"""The datasets of `pay` and `night`. Only a key that was swept is a dimension."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import xarray as xr

from ...plan.plan import Plan
from ...results.dataset import run_attrs
from ...results.labels import with_every_label
from ...results.skeleton import Skeleton
from ...results.variables import Variable

_MONEY = "money"


def _with_error(name: str, variable: Variable, error: str = "") -> dict[str, Variable]:
    long_name = f"standard error of {name}; 0 only if it is exact"
    return {name: variable, error or f"stderr_{name}": variable._replace(long_name=long_name)}


_PAY = {
    **_with_error("return_to_player", Variable("mean prize, over the price"), "stderr_return"),
    **_with_error("std_return", Variable("standard deviation of the prize, over the price")),
    **_with_error("hit_rate", Variable("chance of any prize")),
    "games_played": Variable("games simulated, over all the rows", "games"),
    "row_pattern": Variable("the row's pattern", "", "row"),
    "row_within": Variable("the row's limit: a call, or end", "", "row"),
    "row_pays": Variable("the row's prize", _MONEY, "row"),
    **_with_error("p_paid", Variable("chance that the row is paid", along="row")),
    "row_return": Variable("the row's part of the return", along="row"),
    "row_shapes": Variable("some of the shapes of the row's pattern", "", "row"),
}
_NIGHT = {
    **_with_error(
        "mean_minutes", Variable("mean length of the night", "minutes"), "stderr_minutes"
    ),
    "median_minutes": Variable("half of all nights are over by then", "minutes"),
    "p90_minutes": Variable("9 nights in 10 are over by then", "minutes"),
    "mean_players": Variable("mean number of players", "players"),
    "mean_takings": Variable("mean of what the players pay", _MONEY),
    "mean_payout": Variable("mean of all the prizes", _MONEY),
    **_with_error(
        "mean_profit", Variable("mean takings less prizes and costs", _MONEY), "stderr_profit"
    ),
    **_with_error("p_loss", Variable("chance that the profit is negative")),
    **_with_error(
        "break_even_players", Variable("fewest whose mean profit is not negative", "players")
    ),
    **_with_error(
        "loss_again_players",
        Variable("fewest above break-even whose mean profit is negative", "players"),
    ),
    **_with_error("p_any_win", Variable("chance that one player wins or shares a prize")),
    **_with_error("mean_winnings", Variable("mean of what one player wins in the night", _MONEY)),
    "game_name": Variable("name of the game or the break", "", "game"),
    "game_pattern": Variable("its pattern; empty for a break", "", "game"),
    "game_prize": Variable("its prizes, in words", "", "game"),
    "game_gifts": Variable("those of its prizes that are not money", "", "game"),
    "median_start": Variable("it has started by then on half of the nights", "minutes", "game"),
    "p90_start": Variable("it has started by then on 9 nights in 10", "minutes", "game"),
    **_with_error("game_minutes", Variable("its mean length, with its pauses", "minutes", "game")),
    **_with_error("game_payout", Variable("mean of its prizes", _MONEY, "game")),
    **_with_error("p_jackpot", Variable("chance that it is won within its limit", along="game")),
    "game_shapes": Variable("some of the shapes of each of its stages", "", "game"),
}
_OF_VERB = {"pay": (_PAY, "row"), "night": (_NIGHT, "game")}
_NO_LABELS = {
    "pay": ("stage", "my_cards"),
    "night": ("stage", "my_cards", "cards", "pattern", "prizes"),  # each game has its own
}


def build_table_dataset(
    plan: Plan,
    figures: Sequence[Mapping[str, Any]],
    unused: Collection[str],
    attrs: Mapping[str, str],
) -> xr.Dataset:
    """`figures` are those of each point. `unused` keys are left out, unless they were swept."""
    variables, own = _OF_VERB[plan.verb]
    axes = {name: labels for name, labels in plan.axes.items() if len(labels) > 1}
    left_out = {"stage", *unused} - axes.keys()
    labels = [
        {name: label for name, label in point.labels.items() if name not in left_out}
        for point in plan.points
    ]
    rows = max(len(each.get(f"{own}_pattern", "")) for each in figures)
    skeleton = Skeleton(labels, axes, plan.followers, {own: tuple(range(1, max(rows, 1) + 1))})
    run = run_attrs(plan.config, plan.choices, attrs["kernel"], attrs["command"])
    dataset = skeleton.dataset_of(figures, variables, run | {"verb": plan.verb, **attrs})
    return with_every_label(dataset, plan.verb, but=_NO_LABELS[plan.verb])
