"""How long a game takes with a longer or a shorter list of words."""

from ...support.terminal import counted
from ..points import Points
from ..sentences import Finding, a_few, comparable, itemise
from ..topic import Topic
from ..wording import listed

_MOST_LISTS = 6


def _finding(points: Points) -> Finding | None:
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


TOPIC = Topic(_finding)
