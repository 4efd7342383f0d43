"""One player's chance of a win with `my_cards` of the cards in play, and share of the money."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from ...results.chances import percent
from ...support.terminal import counted
from ..figures import cells, chance_of, share_of_games
from ..plots.compare import compare_shares
from ..plots.panels import Frame
from ..plots.selection import NothingToPlot, to_plot
from ..points import Mask, Points
from ..sentences import Finding, a_few, comparable, groups_with, itemise
from ..topic import Column, Part, Plot, Topic


def _finding(points: Points) -> Finding | None:
    points = points.without_repeats
    finding = Finding(
        f"My {points.words.card}s",
        "How often one of them wins or shares, and my part of the prize money in the long run.",
    )
    mine = points.take(points.get("my_cards", 0) > 0).having("p_my_win")
    if (has_rivals := mine.get("cards") > 1).any():  # a lone card would crowd out the real cases
        mine = mine.take(has_rivals)
    return itemise(finding, mine, points.varying(but=["my_cards"]), _my_chances)


def _my_chances(game: Points) -> str:
    game = a_few(game, "my_cards")
    sentences = []
    for point, cards in enumerate(game["my_cards"].tolist()):
        chance = chance_of(game, point, "p_my_win")
        odds = f" ({chance.as_odds()})" if 0 < chance.value <= 0.5 else ""
        part = chance_of(game, point, "my_share")
        is_rough = part.stderr and 0 < part.value < 1
        money = f"about {part.as_percent(places=1)}" if is_rough else percent(part.value)
        share = f", for {money} of the money" if chance.value else ""
        sentences.append(
            f"{counted(cards, game.words.card)} {'wins' if cards == 1 else 'win'} "
            f"{share_of_games(game, point, 'p_my_win')}{odds}{share}."
        )
    return " ".join(sentences)


def _any_prize(points: Points) -> Finding | None:
    points = points.without_repeats
    others = points.varying(but=["stage"])
    mine = comparable(points.take(points.get("my_cards", 0) > 0).having("p_my_win"), others)
    text = "How often I win or share at least one stage of the game."
    whole = groups_with(mine, others, mine.is_last_stage())
    return itemise(Finding("Any prize", text), whole, others, _chance_of_any_prize)


def _chance_of_any_prize(game: Points) -> str:
    last = int(game["stage"].argmax())
    if np.isfinite(game.get("p_my_prize")[last]):
        return f"{share_of_games(game, last, 'p_my_prize')}."
    # One card may win several stages, so the stages' own chances only set limits.
    chances = game.best("p_my_win")
    least = share_of_games(game, int(chances.argmax()), "p_my_win")
    is_whole = len(game) == game["stage"][last] and not game.is_simulated("p_my_win").any()
    most = f", and at most {percent(chances.sum())}" if is_whole and chances.sum() < 1 else ""
    return f"at least {least}{most}. It takes newly simulated games to tell more closely."


def _columns(points: Points) -> Iterator[Column]:
    meaning = "the games in which one of my cards is among the winners."
    yield Column("My cards", "I win", cells(points, "p_my_win", ".2%"), meaning)
    meaning = "the games in which one of my cards won this stage or an earlier one."
    yield Column("My cards", "any prize", cells(points, "p_my_prize", ".2%"), meaning)
    meaning = "my part of the prize money in the long run, if winners split it equally."
    yield Column("My cards", "my share", cells(points, "my_share", ".2%"), meaning)


def my_chance(dataset: xr.Dataset, frame: Frame) -> None:
    advice = "run with, say, cards=200 my_cards=1,6,12"
    if "my_cards" not in dataset.coords or not dataset["my_cards"].any():
        raise NothingToPlot(f"this plot needs `my_cards`: {advice}")
    points = to_plot(dataset, "p_my_win", "exact_p_my_win", advice=advice, ignoring=())
    title, label = "My chance of a win", "games that I win or share"
    compare_shares(frame, points, "p_my_win", title, label, along="my_cards")


_PLOT = Plot(
    my_chance,
    Part.OVERVIEW,
    "How often at least one of my cards is among the winners. The cards in play include mine.",
    lambda points: "my_cards" in points.having("p_my_win").varying(),
)


def _is_simulated(points: Points) -> Mask:
    return points.is_simulated("p_my_win") | points.is_simulated("p_my_prize")


TOPIC = Topic([_finding, _any_prize], _columns, [_PLOT], _is_simulated)
