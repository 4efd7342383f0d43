"""How long it takes to play on until several cards have won."""

import xarray as xr

from ...support.terminal import counted
from ..figures import about
from ..plots.compare import compare, mean_calls_at
from ..plots.panels import Frame
from ..plots.selection import NothingToPlot, to_plot
from ..points import Points
from ..sentences import Finding, a_few, groups_with, itemise
from ..topic import Part, Plot, Topic
from ..wording import listed


def _finding(points: Points) -> Finding | None:
    games = points.whole_games.having("median_calls")  # prizes apply to the last stage alone
    others = games.varying(but=["prizes"])
    games = groups_with(games, others, games.prizes() > 1)
    text = f"The call by which so many {games.words.card}s have won in a typical game."
    return itemise(Finding("Playing on", text), games, others, _prizes_of_a_game)


def _prizes_of_a_game(game: Points) -> str:
    game = a_few(game, "prizes")
    parts = []
    for point, count in enumerate(game["prizes"].tolist()):
        is_everyone = count == game.get("cards")[point] > 1
        who = f"all {count:,}" if is_everyone else counted(count, "winner")
        parts.append(f"{who} by {about(game, point, 'median_calls', before='call ')}")
    return f"{listed(parts)}."


def prizes(dataset: xr.Dataset, frame: Frame) -> None:
    if "prizes" not in dataset.coords or (dataset["prizes"] == 1).all():
        raise NothingToPlot("this plot needs `prizes`: run with, say, prizes=1,5,all")
    points = to_plot(dataset, "mean_calls", "exact_mean_calls").last_stages()
    title = "How long it takes until so many cards have won"
    compare(frame, points, mean_calls_at, title, "mean calls", along="prizes")


_PLOT = Plot(
    prizes,
    Part.OVERVIEW,
    "The average number of calls until so many different cards have won.",
    lambda points: "prizes" in points.having("mean_calls").varying(),
)
TOPIC = Topic([_finding], plots=[_PLOT])
