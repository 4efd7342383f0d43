"""What every report says: how long a game lasts, how often it is shared, and what changes it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...keys import BY_COORDINATE
from ...results.summary import ROUNDING, best_cdf, first_call
from ...support.terminal import counted
from ..cases import Cases
from ..table import prizes_to_cover
from ..wording import percent
from .finding import Finding, where, whole_games

_LEAST_CHANGE = 0.1  # calls; a smaller one does not show in a sentence
_LUCK = 4  # standard errors
_FEW_GAMES = 1000
_GAPS = {
    "never": "Nobody can win in {}",
    "skipped": "The rules do not go together in {}",
    "failed": "The simulation failed in {}",
    "partial": "The run was stopped before it had finished {}",
}


def length(games: Cases) -> Finding | None:
    whole = whole_games(games)
    keys, whole = whole.varying(), whole.having("mean_calls")
    if not len(whole):
        return None
    means = whole.best("mean_calls")
    quickest, slowest = int(means.argmin()), int(means.argmax())
    if quickest == slowest:
        named = where(whole, 0, keys) if len(whole) == 1 else ""
        return Finding("How long", f"A game{named} {_lasts(whole, 0)}")
    return Finding(
        "How long",
        f"At its quickest{where(whole, quickest, keys)}, a game {_lasts(whole, quickest)} "
        f"At its slowest{where(whole, slowest, keys)}, it {_lasts(whole, slowest)}",
    )


def _lasts(cases: Cases, case: int) -> str:
    one = cases.take([case])
    median, p90 = int(one.best("median_calls")[0]), one.best("p90_calls")[0]
    text = f"usually takes about {counted(median, 'call')}; 9 in 10 are over by call {p90:.0f}"
    if "call" in one.dataset.dims:
        cdf = best_cdf(one.dataset, one.indices)
        (p99,) = first_call(one.dataset["call"].values, cdf >= 0.99 - ROUNDING)
        if np.isfinite(p99):
            text += f", and 99 in 100 by call {p99:.0f}"
    return f"{text}."


def sharing(games: Cases) -> Finding | None:
    keys = games.varying()
    can_tie = games.get("cards", np.inf) > games.get("prizes", 1)
    cases = games.take(can_tie).having("p_tie")
    if not len(cases):
        return None
    ties = cases.best("p_tie")
    least, most = int(ties.argmin()), int(ties.argmax())
    several = (cases.get("prizes", 1) > 1).any()
    text = "There are more winners than prizes" if several else "Two or more cards win together"
    if percent(ties[least]) == percent(ties[most]):
        named = where(cases, most, keys) if len(cases) == 1 else ""
        text += f" in {percent(ties[most])} of games{named}."
    else:
        text += (
            f" in {percent(ties[least])} of games at the least{where(cases, least, keys)}, "
            f"and {percent(ties[most])} at the most{where(cases, most, keys)}."
        )
    return Finding("Shared wins", f"{text} {_spare_prizes(cases, keys)}".strip())


def _spare_prizes(cases: Cases, keys: list[str]) -> str:
    """For the case that needs the most spares."""
    needed, winners = prizes_to_cover(cases), cases.best("mean_winners")
    spares = np.nan_to_num(needed - cases.get("prizes", 1), nan=-1)
    case = int(np.lexsort([winners, spares])[-1])
    start = f"At worst{where(cases, case, keys)}, there are" if len(cases) > 1 else "There are"
    text = f"{start} {winners[case]:,.2f} winners on average"
    if np.isnan(needed[case]):
        return f"{text}."
    if np.isinf(needed[case]):
        return (
            f"{text}, and it takes {cases.dataset.sizes['winners']} prizes or more to cover "
            "99 games in 100; a larger max_winners tells how many."
        )
    return f"{text}: have {counted(int(needed[case]), 'prize')} ready to cover 99 games in 100."


class _Effect(NamedTuple):
    """Of changing one key, and nothing else."""

    calls: float  # the range of the mean calls, averaged over the settings of the other keys
    key: str
    example: str


def what_matters(games: Cases) -> Finding | None:
    cases = whole_games(games).having("mean_calls")
    swept = [key for key in cases.varying() if key in cases.indices]
    effects = sorted(filter(None, (_effect(cases, key) for key in swept)), reverse=True)
    if len(swept) < 2 or not effects:
        return None
    first, *others = effects
    text = f"The length depends most on {_subject(first.key)}: {first.example}."
    if others:
        text += f" Next comes {_subject(others[0].key)}: {others[0].example}."
    return Finding("What matters most", text)


def _subject(key: str) -> str:
    label = BY_COORDINATE[key].label if key in BY_COORDINATE else key
    return label if label.startswith(("whether", "how", "what")) else f"the {label}"


def _effect(cases: Cases, key: str) -> _Effect | None:
    """None if no two cases differ in this key alone, or only by as much as luck would."""
    others = cases.varying(but=cases.moving_with(key))
    means = cases.best("mean_calls")
    groups = pd.Series(means).groupby(cases.group_numbers(others))
    compared = groups.size().to_numpy() > 1
    if not compared.any():
        return None
    lows, highs = groups.idxmin().to_numpy()[compared], groups.idxmax().to_numpy()[compared]
    changes = means[highs] - means[lows]
    errors = np.where(np.isnan(cases["exact_mean_calls"]), cases["stderr_calls"], 0)
    is_real = changes > np.maximum(_LUCK * np.hypot(errors[lows], errors[highs]), _LEAST_CHANGE)
    if not is_real.any():
        return None
    typical = np.where(is_real, abs(changes - changes.mean()), np.inf).argmin()
    one, other = sorted([lows[typical], highs[typical]])
    moved = [each for each in cases.varying() if each not in others]
    example = (
        f"the average game{where(cases, one, others)} takes {means[one]:.1f} calls with "
        f"{cases.name(one, moved)} and {means[other]:.1f} with {cases.name(other, moved)}"
    )
    return _Effect(changes.mean(), key, example)


def gaps(cases: Cases) -> Finding | None:
    """The cases that the other findings could not use, or only in part."""
    keys, sentences = cases.varying(), []
    for status, sentence in _GAPS.items():
        (found,) = np.nonzero(cases["status"] == status)
        if not len(found):
            continue
        which = f"{len(found):,} of the {len(cases):,} cases" if len(cases) > 1 else "this game"
        if keys:
            which += f" ({'such as ' if len(found) > 1 else ''}{cases.name(found[0], keys)})"
        reason = "" if status == "partial" else cases["reason"][found[0]]
        sentences.append(sentence.format(which) + (f": {reason}." if reason else "."))
    return Finding("Take note", " ".join(sentences)) if sentences else None


def source(games: Cases, everything: Cases) -> Finding | None:
    """How far to trust the other findings."""
    cases = games.having("mean_calls")
    if not len(cases):
        return None
    lacks_calls, lacks_ties = np.isnan(cases["exact_mean_calls"]), np.isnan(cases["exact_p_tie"])
    played = cases["games_played"][lacks_calls | (lacks_ties & np.isfinite(cases["p_tie"]))]
    if not len(played):
        return Finding("How sure", "The calls and ties above are calculated exactly.")
    fewest = int(played.min())
    amount = ("" if fewest == played.max() else "at least ") + counted(fewest, "simulated game")
    if not lacks_calls.all():
        text = f"Some figures are exact; the others come from {amount} a case."
    else:
        text = f"The figures come from {amount}{' a case' if len(cases) > 1 else ''}."
    if fewest < _FEW_GAMES:
        text += " That is few, so take them as rough."
    if {"seed", "games"} & {*everything.varying()} and len(games) < len(everything):
        text += " Where a game was simulated more than once, they are those of its longest run."
    return Finding("How sure", text)
