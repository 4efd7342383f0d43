"""What every report says: how long a game lasts, how often it is shared, and what changes it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...results.summary import ROUNDING, best_cdf, first_call
from ...support.terminal import counted
from ..summary_points import Cases
from ..wording import percent
from .finding import Finding, has_several_kinds, where, whole_games

_LEAST_CHANGE = 0.1  # calls; a smaller one does not show in a sentence
_LUCK = 4  # standard errors
_FEW_GAMES = 1000
# The keys whose label is a plural.
_COUNTS = (
    "cards",
    "prizes",
    "pattern_need",
    "variant_balls",
    "variant_balls_per_column",
    "variant_columns",
    "variant_rows",
)
_UNFINISHED = {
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
    p99 = np.nan
    if "call" in one.dataset.dims:
        cdf = best_cdf(one.dataset, one.indices)
        (p99,) = first_call(one.dataset["call"].values, cdf >= 0.99 - ROUNDING)
    usually = f"usually takes about {counted(median, 'call')}"
    if p99 == p90:
        return f"{usually}; 99 in 100 are over by call {p99:.0f}."
    nearly_all = f", and 99 in 100 by call {p99:.0f}" if np.isfinite(p99) else ""
    return f"{usually}; 9 in 10 are over by call {p90:.0f}{nearly_all}."


def sharing(games: Cases) -> Finding | None:
    keys = games.varying()
    cases = games.take(games.can_tie()).having("p_tie")
    if not len(cases):
        return None
    ties = cases.best("p_tie")
    least, most = int(ties.argmin()), int(ties.argmax())
    several = (cases.get("prizes", 1) > 1).any()
    together = f"Two or more {cases.words.card}s win together"
    text = "There are more winners than prizes" if several else together
    last_named = None
    if percent(ties[least]) == percent(ties[most]):
        named = where(cases, most, keys) if len(cases) == 1 else ""
        text += f" in {percent(ties[most])} of games{named}."
    else:
        last_named = most
        text += (
            f" in {percent(ties[least])} of games at the least{where(cases, least, keys)}, "
            f"and {percent(ties[most])} at the most{where(cases, most, keys)}."
        )
    if ties[most]:
        text += f" {_spare_prizes(cases, keys, last_named)}"
    return Finding("Shared wins", text)


def _spare_prizes(cases: Cases, keys: list[str], last_named: int | None) -> str:
    """For the case that needs the most spares."""
    needed, winners = cases.prizes_to_cover(), cases.best("mean_winners")
    spares = np.nan_to_num(needed - cases.get("prizes", 1), nan=-1)
    case = int(np.lexsort([winners, spares])[-1])
    if case == last_named:
        start = "In that case there are"
    else:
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
    text = f"The length depends most on {_subject(cases, first.key)}: {first.example}."
    if others:
        text += f" Next comes {_subject(cases, others[0].key)}: {others[0].example}."
    return Finding("What matters most", text)


def _subject(cases: Cases, key: str) -> str:
    label = cases.words.label(key)
    if key in _COUNTS:
        return f"the number of {label}"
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
    # The example has to bear the key's rank out, so it is the least change that is not below par.
    par = min(changes.mean(), changes[is_real].max())
    typical = np.where(is_real & (changes >= par), changes, np.inf).argmin()
    one, other = sorted([lows[typical], highs[typical]])
    moved = [each for each in cases.varying() if each not in others]
    example = (
        f"the average game{where(cases, one, others)} takes {means[one]:.1f} calls with "
        f"{cases.name(one, moved)} and {means[other]:.1f} with {cases.name(other, moved)}"
    )
    return _Effect(changes.mean(), key, example)


def unfinished(cases: Cases) -> Finding | None:
    """The cases that the other findings could not use, or only in part."""
    keys, sentences = cases.varying(), []
    for status, sentence in _UNFINISHED.items():
        (found,) = np.nonzero(cases["status"] == status)
        if not len(found):
            continue
        if len(found) == len(cases):
            every = "any of the" if status in ("never", "partial") else "all"
            which = f"{every} {len(cases):,} cases" if len(cases) > 1 else "this game"
        else:
            which = f"{len(found):,} of the {len(cases):,} cases"
            which += f" ({'such as ' if len(found) > 1 else ''}{cases.name(found[0], keys)})"
        reason = "" if status == "partial" else cases["reason"][found[0]]
        sentences.append(sentence.format(which) + (f": {reason}." if reason else "."))
    return Finding("Take note", " ".join(sentences)) if sentences else None


def source(games: Cases, everything: Cases) -> Finding | None:
    """How far to trust the other findings."""
    cases = games.having("mean_calls")
    if not len(cases):
        return None
    lacks_calls = np.isnan(cases["exact_mean_calls"])
    played = cases["games_played"][lacks_calls | _has_a_simulated_share(cases)]
    if not len(played):
        return Finding("How sure", "The figures above are calculated exactly.")
    fewest = int(played.min())
    amount = ("" if fewest == played.max() else "at least ") + counted(fewest, "simulated game")
    amount += " a case" if len(cases) > 1 else ""
    if lacks_calls.all():
        text = f"The figures come from {amount}."
    else:
        text = f"Some figures are exact; the others come from {amount}."
    if fewest < _FEW_GAMES:
        text += " That is few, so take them as rough."
    if {"seed", "games"} & {*everything.varying()} and len(games) < len(everything):
        text += " Where a game was simulated more than once, they are those of its longest run."
    return Finding("How sure", text)


def _has_a_simulated_share(cases: Cases) -> NDArray[np.bool_]:
    """Of those that the findings give. There is no exact answer to which kind of shape wins."""
    found = np.zeros(len(cases), bool)
    for name in ("p_tie", "p_my_win"):
        found |= np.isnan(cases.get(f"exact_{name}")) & np.isfinite(cases.get(name))
    return found | has_several_kinds(cases)
