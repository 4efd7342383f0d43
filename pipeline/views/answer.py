"""The answer in plain sentences: what each topic finds, and then how far to trust it."""

import numpy as np

from ..support.terminal import counted
from .points import REPEAT_KEYS, Points
from .sentences import MOST_PATTERNS, Finding
from .topics import TOPICS
from .topics.influences import effects
from .wording import listed

_FEW_GAMES = 1000
_UNFINISHED = {
    "never": "Nobody can win in {}",
    "skipped": "The rules do not go together in {}",
    "failed": "The simulation failed in {}",
    "partial": "The run was stopped before it had finished {}",
}


def findings(points: Points) -> list[Finding]:
    """What the points say, in the order in which to read it."""
    writers = [*(each for topic in TOPICS for each in topic.findings), unfinished, _source]
    return [*effects(points), *(finding for write in writers if (finding := write(points)))]


def unfinished(points: Points) -> Finding | None:
    """The points that the topics could not use, or could use only in part."""
    sentences = []
    for status, sentence in _UNFINISHED.items():
        (found,) = np.nonzero(points["status"] == status)
        if not len(found):
            continue
        if len(found) == len(points):
            every = "any of the" if status in ("never", "partial") else "all"
            which = f"{every} {len(points):,} cases" if len(points) > 1 else "this game"
        else:
            which = f"{len(found):,} of the {len(points):,} cases"
            which += f" ({_which(points, points.take(found))})"
        reason = "" if status == "partial" else points["reason"][found[0]]
        if reason and len(set(points["reason"][found])) > 1:
            reason = f"in the first, {reason}"
        sentences.append(sentence.format(which) + (f": {reason}." if reason else "."))
    return Finding("Take note", " ".join(sentences)) if sentences else None


def _which(points: Points, some: Points) -> str:
    """What sets some points apart from the others, or else the name of the first."""
    apart = [
        key for key in points.varying(but=["stage"]) if some.count([key]) < points.count([key])
    ]
    values = sorted((dict.fromkeys(some.names([key])) for key in apart), key=len)
    if len(some) > 1 and values and len(values[-1]) <= MOST_PATTERNS:
        return "all with " + listed(listed(each, "or") for each in values)
    return ("such as " if len(some) > 1 else "") + some.name(0, points.varying())


def _source(points: Points) -> Finding | None:
    """Whether the topics' figures are exact, or else how many games they come from."""
    games = points.games.having("mean_calls")
    if not len(games):
        return None
    simulated = [topic.is_simulated(games) for topic in TOPICS if topic.is_simulated]
    played = games["games_played"][np.any(simulated, axis=0)]
    if not len(played):
        return Finding("How sure", "The figures above are calculated exactly.")
    fewest = int(played.min())
    amount = ("" if fewest == played.max() else "at least ") + counted(fewest, "simulated game")
    amount += " a case" if len(games) > 1 else ""
    if games.is_simulated("mean_calls").all():
        text = f"The figures come from {amount}."
    else:
        text = f"Some figures are exact; the others come from {amount}."
    if fewest < _FEW_GAMES:
        but = ", apart from the rare chances" if (games.get("stderr_forced_cdf") > 0).any() else ""
        text += f" That is few, so take them as rough{but}."
    if {*REPEAT_KEYS} & {*points.varying()} and len(points.games) < len(points):
        text += " Where a game was simulated more than once, they are those of its longest run."
    return Finding("How sure", text)
