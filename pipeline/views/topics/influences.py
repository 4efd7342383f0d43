"""What changes a game's length: each swept key, where its effect changes sign, and word lists."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from ...results.differences import FALSE_ALARMS, differences
from ...results.points import at_points
from ...support.terminal import counted
from ..figures import ABOUT, about, marked
from ..points import Points, is_numeric
from ..sentences import Finding, a_few, comparable, itemise, where
from ..topic import Topic
from ..wording import capitalised, listed

_MOST_LISTS = 6  # in a sentence
_LEAST_CHANGE = 0.005  # calls; a smaller change would not show in a sentence


class _Effect(NamedTuple):
    """The effect of changing one key, and nothing else."""

    calls: float  # the range of the mean calls, averaged over the settings of the other keys
    key: str
    size: str
    reversals: int = 0  # the comparisons in which it changes sign
    reversal: str = ""  # the plainest of them


def effects(points: Points) -> list[Finding]:
    """Where an effect changes sign, which is the most surprising, and what each swept key does."""
    games = points.whole_games.having("mean_calls")
    keys = [key for key in games.varying() if key in games.indices]
    found = [_effect(games, key, FALSE_ALARMS / len(keys)) for key in keys]
    ranked = sorted(filter(None, found), key=lambda effect: -effect.calls)
    if not ranked:
        return []
    label = points.words.label
    idle = [label(key) for key in points.varying(but=[*games.keys, "stage"])]
    tied = [label(key) for key, effect in zip(keys, found, strict=True) if not effect]
    notes = [
        f"Never varied alone: {listed(tied)}." if tied else "",
        f"Also varied, with no say in the calls of a game: {listed(idle)}." if idle else "",
    ]
    sizes = Finding(
        "What changes the length",
        "From the largest effect to the smallest." if len(ranked) > 1 else "",
        [(capitalised(label(each.key)), each.size) for each in ranked],
        " ".join(filter(None, notes)),
    )
    commonest = sorted(ranked, key=lambda effect: -effect.reversals)
    items = [("", each.reversal) for each in commonest if each.reversals]
    return [Finding("Where an effect changes sign", "", items), sizes] if items else [sizes]


def _compared(games: Points, key: str, false_alarms: float) -> tuple[Points, str]:
    """The games that have a `change` from a baseline, which is 0 if luck could explain it.

    The baseline is the key's first value among those with the most games. Its name is returned too.
    """
    dataset, baseline = games.dataset, int(np.bincount(games.indices[key]).argmax())
    if "stage" in dataset.dims and "stage" not in games.keys:  # only whole games are compared
        last = xr.Variable((), games.indices["stage"][0])
        if "pattern" in dataset.dims:
            last = xr.Variable("pattern", np.zeros(dataset.sizes["pattern"], int))
            last[games.indices["pattern"]] = games.indices["stage"]
        dataset = dataset.isel(stage=last)
    figure = "mean_calls"
    if not games.is_simulated(figure).any():  # then no label matters, and xarray is quicker without
        figure = "exact_mean_calls"
        dataset = xr.Dataset({name: dataset[name].variable for name in (figure, "reason")})
    found = differences(dataset, key, baseline, figure, false_alarms)
    change, error, is_real = (
        at_points(found, name, games.indices)
        for name in ("difference", "stderr_difference", "is_real")
    )
    name = games.name(int(np.argmax(games.indices[key] == baseline)), [key])
    games = games.with_figure("change", change * (is_real & (abs(change) > _LEAST_CHANGE)))
    return games.with_figure("stderr_change", error).having("change"), name


def _effect(games: Points, key: str, false_alarms: float) -> _Effect | None:
    """None if no two games differ in this key alone."""
    # A key that this one settles moves with it, as the centre does with the variant.
    others = [each for each in games.varying() if games.count([key, each]) > games.count([key])]
    games, baseline = _compared(games, key, false_alarms)
    games = comparable(games, others)
    if not len(games):
        return None
    groups = pd.Series(games["change"]).groupby(games.group_numbers(others))
    lows, highs = groups.idxmin().to_numpy(), groups.idxmax().to_numpy()
    ranges = games["change"][highs] - games["change"][lows]
    if not ranges.any():
        is_exact = not games["stderr_change"].any()
        size = "to speak of." if is_exact else f"from {baseline} that these games can show."
        return _Effect(0, key, f"no difference {size}")
    # Keys are ranked by their mean range, and a small example would seem to contradict the rank.
    mean = np.average(ranges, weights=groups.size())
    typical = np.where(ranges >= min(mean, ranges.max()), ranges, np.inf).argmin()
    one, other = sorted([lows[typical], highs[typical]])
    moved, form = games.varying(but=others), ".1f" if ranges[typical] > 0.5 else ".2f"
    first, second = (about(games, point, "mean_calls", form) for point in (one, other))
    size = (
        f"the average game{where(games, one, others)} takes {first} calls with "
        f"{_value(games, one, moved)} and {second} with {_value(games, other, moved)}."
    )
    return _Effect(mean, key, size, *_reversal(games, key, others, baseline))


def _value(games: Points, point: int, keys: list[str]) -> str:
    """A point's values of the keys. A pattern has the name that this game's players give it."""
    if keys != ["pattern"] or "variant" not in games:
        return games.name(point, keys)
    labels = {key: games[key].item(point) for key in ("pattern", "variant")}
    return games.words.phrase("pattern", labels)


def _reversal(games: Points, key: str, others: list[str], baseline: str) -> tuple[int, str]:
    """Where one value of the key both lengthens and shortens a game, as another key changes."""
    real = games.take(games["change"] != 0)
    swept = [each for each in others if each in games.indices]
    for along in sorted(swept, key=lambda each: not is_numeric(games[each])):
        held = [each for each in others if each not in (along, *games.followers(along))]
        numbers, rises = real.group_numbers([key, *held]), real["change"] > 0
        turning = real.take(np.isin(numbers, np.intersect1d(numbers[rises], numbers[~rises])))
        if not len(turning):
            continue
        # The example is the game that is nearest to the usual one.
        defaults = {each: turning.words.keys[each].default for each in [key, *held]}
        usual = sum(turning[each] == default for each, default in defaults.items())
        plainest, numbers = np.argmax(usual), turning.group_numbers([key, *held])
        line = turning.take(numbers == numbers[plainest])
        if is_numeric(line[along]):
            line = line.take(line[along].argsort())
        text = f"Compared with {baseline}, {line.name(0, [key])} {_turn(line, along, held)}"
        if more := int(numbers.max()):
            text += f" The sign also changes in {counted(more, 'other comparison')}."
        return more + 1, text
    return 0, ""


def _turn(line: Points, along: str, held: list[str]) -> str:
    """For real changes of both signs, in the order of the key `along`."""
    opposite = np.flatnonzero((line["change"] > 0) != (line["change"][0] > 0))

    def does(point: int, what: str) -> str:
        change, error = line["change"][point], line["stderr_change"][point]
        verb = "lengthens" if change > 0 else "shortens"
        calls = marked(abs(change), error, ".2f", ABOUT)
        return f"{verb} {what} by {calls} calls with {line.name(point, [along])}"

    text = f"{does(0, f'a game{where(line, 0, held)}')}, and {does(opposite[-1], 'it')}."
    if not is_numeric(line[along]) or len(line) == 2:
        return text
    before, after = (line.name(opposite[0] - step, [along]) for step in (1, 0))
    return f"{text} It turns between {before} and {after}."


def _word_lists(points: Points) -> Finding | None:
    games = points.whole_games.having("median_calls")
    # A sweep of prizes gives these very figures under its own topic.
    if "variant_balls" not in games.varying() or "prizes" in games.varying():
        return None
    others = games.varying(but=["variant_balls"])
    heading = games.words.label("variant_balls").capitalize()
    finding = Finding(heading, "How long a game usually takes.")
    return itemise(finding, comparable(games, others), others, _calls_by_list)


def _calls_by_list(game: Points) -> str:
    game = a_few(game, "variant_balls", _MOST_LISTS)
    calls, sizes = game.best("median_calls").astype(int).tolist(), game["variant_balls"].tolist()
    parts = [f"{median} with {size}" for median, size in zip(calls, sizes, strict=True)]
    parts[0] = f"{counted(calls[0], 'call')} with {game.name(0, ['variant_balls'])}"
    return f"{listed(parts)}."


TOPIC = Topic([_word_lists])
