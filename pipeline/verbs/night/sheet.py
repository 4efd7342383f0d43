"""A night in a few sentences, and its games with their times."""

import json
from collections.abc import Iterator
from functools import partial
from math import ceil, isclose, isnan

import numpy as np

from ...results.chances import Chance, short_of_certain
from ...support.terminal import counted, printable
from ...views.figures import ABOUT, SIMULATED, chance_cells, marked
from ...views.money import money, written
from ...views.points import Points
from ...views.sentences import Finding
from ...views.sheet import Section, Sheet
from ...views.wording import duration, listed
from .season_sheet import cash_picture, how_sure_of_season, season_columns, season_findings

_ERRORS_OF_BREAK_EVEN = ("stderr_break_even_players", "stderr_loss_again_players")

NAME = "Bingo night"


def night_sheet(points: Points) -> Sheet:
    said = ["price", "costs", "cards_each", "nights"]
    if (
        "game_variant" in points
        and len({*points["game_variant"].ravel(), *points["variant"]} - {""}) > 1
    ):  # then each game says what it is played on
        said += ["variant", "free_space"] + ["deck"] * (set(points["deck"]) == {"strips"})
    title = json.loads(points.dataset.attrs["config"]).get("title") or NAME
    return Sheet(points, title, night_in_full, _in_brief, _range_of_nights, said)


def start_of(points: Points) -> str | None:
    start: str | None = json.loads(points.dataset.attrs["config"]).get("start")
    return start


def game_texts(point: Points, name: str) -> list[str]:
    """A text for each item of one night. Earlier releases did not store all of them."""
    count = np.count_nonzero(point["game_name"][0])
    if name == "game_goal" and name not in point:
        return [*map(point.pattern_name, game_texts(point, "game_pattern"))]
    return list(point[name][0, :count]) if name in point else [""] * count


def clock(points: Points, minutes: float, is_latest: bool = False) -> str:
    """The time of day so long after the start; with no start, hours and minutes since then."""
    if isnan(minutes):
        return ""
    start = start_of(points)
    whole = ceil(minutes - 1e-9) if is_latest else round(minutes)
    if not start:
        return f"{whole // 60}:{whole % 60:02}"
    whole += 60 * int(start[:2]) + int(start[3:])
    return f"{whole // 60 % 24:02}:{whole % 60:02}"


def night_in_full(point: Points) -> Section:
    count, currency = np.count_nonzero(point["game_name"][0]), point.dataset.attrs["currency"]

    def pairs(name: str) -> Iterator[tuple[float, float]]:
        return zip(point[name][0, :count], point[f"stderr_{name}"][0, :count], strict=True)

    mark = SIMULATED if point["stderr_minutes"][0] else ""
    payouts = [money(*each, currency) for each in pairs("game_payout")]
    columns = {
        "game": game_texts(point, "game_name"),
        "pattern": game_texts(point, "game_goal"),
        "played with": game_texts(point, "game_rules"),
        "prize": game_texts(point, "game_prize"),
        "usually starts": [mark + clock(point, each) for each in point["median_start"][0, :count]],
        "9 in 10 by": [
            mark + clock(point, each, is_latest=True) for each in point["p90_start"][0, :count]
        ],
        "minutes": [marked(*each, ".1f") for each in pairs("game_minutes")],
        "pays on average": [
            cell if prize else ""
            for cell, prize in zip(payouts, point["game_prize"][0], strict=False)
        ],
        "won in time": chance_cells([_uncertain(*each) for each in pairs("p_jackpot")]),
    }
    findings = [_how_long(point), *_money(point), *season_findings(point), *_gifts(point)]
    findings += [*_player(point), _how_sure(point)]
    shapes = game_texts(point, "game_shapes")
    return Section("", findings, columns, 4, shapes, partial(cash_picture, point))


def _how_long(point: Points) -> Finding:
    usual, late = point["median_minutes"][0], point["p90_minutes"][0]
    if not late:
        return Finding(
            "How long", "Nobody comes, at least 9 times in 10, and then nothing is played."
        )
    at_most = duration(ceil(late - 1e-9))
    text = f"The night usually takes {duration(usual)}, and 9 nights in 10 at most {at_most}."
    if start := start_of(point):
        text += (
            f" From {start}, that is until {clock(point, usual)} and {clock(point, late, True)}."
        )
    else:
        text += " It has no start time, so the games' times count from the beginning, as in 0:45."
    return Finding("How long", text)


def _money(point: Points) -> Iterator[Finding]:
    currency, error = point.dataset.attrs["currency"], point["stderr_profit"][0]
    costs, profit = point["costs"][0], point["mean_profit"][0]
    prizes = money(point["mean_payout"][0], error, currency, ABOUT)
    players = f"{point['mean_players'][0]:,.1f}".removesuffix(".0")
    spent = f"the prizes come to {prizes}" + (
        f" and the costs to {written(costs, currency)}" if costs else ""
    )
    size = money(abs(profit), error, currency, ABOUT)
    if not (_price(point) or point["mean_takings"][0]):
        if costs or point["mean_payout"][0]:
            text = f"With a price of 0 there are no takings. On average {spent}, so there is "
            text += f"a loss of {size}."
            yield Finding("Money", text)
        return
    result = f"a profit of {size}" if profit >= 0 else f"a loss of {size}"
    loss = Chance(point["p_loss"][0], point["stderr_p_loss"][0])
    if loss.stderr or 0 < loss.value < 1 - 1e-12:
        risk = f"The chance of a loss is {loss.in_words(places=1)}."
    else:
        risk = "Every such night makes a loss." if loss.value else "No such night makes a loss."
    takings = money(point["mean_takings"][0], 0, currency)
    if _has_past_takings(point):
        risk += " The takings are those of the past nights, in place of a price"
        risk += ", with the games' own prices on top." if np.nansum(point["game_price"]) else "."
    yield Finding(
        "Money" if "season_profit" not in point else "The first night",
        f"On average {players} {'player pays' if players == '1' else 'players pay'} {takings}, "
        f"{spent}, and there is {result}. {risk}",
    )
    yield Finding("Break-even", _break_even(point))


def _price(point: Points) -> float:
    """All that a player pays: for the night, and for any games that have their own price."""
    return float(point["price"][0] + np.nansum(point.get("game_price")[0]))


def _has_past_takings(point: Points) -> bool:
    return not isclose(point["mean_takings"][0], point["mean_players"][0] * _price(point))


def _gifts(point: Points) -> Iterator[Finding]:
    games = zip(game_texts(point, "game_gifts"), game_texts(point, "game_name"), strict=True)
    if gifts := [printable(f"{words} ({name})") for words, name in games if words]:
        yield Finding("Other prizes", f"Not counted in the money: {listed(gifts)}.")


def _break_even(point: Points) -> str:
    def players(name: str) -> str:
        about = ABOUT if point[f"stderr_{name}"][0] else ""
        return about + counted(int(point[name][0]), "player")

    if isnan(point["break_even_players"][0]):
        most = point.get("largest_crowd")[0]  # earlier releases did not store it
        limit = "that was tried" if isnan(most) else f"of up to {counted(int(most), 'player')}"
        if point["deck"][0] not in ("random", "strips"):
            limit = "that the deck has cards for"
        return f"No crowd {limit} would cover the prizes and the costs on average."
    text = f"It takes {players('break_even_players')} to break even on average"
    if any(game_texts(point, "game_rollover")):
        text += " while no jackpot has grown"
    if isnan(point.get("loss_again_players")[0]):
        return f"{text}."
    return (
        f"{text}, but not every larger crowd does. The loss comes back at "
        f"{players('loss_again_players')}, as more cards win a jackpot more often."
    )


def _uncertain(chance: float, error: float) -> Chance:
    """A chance that may only round to 1, as that of a line within 55 calls does in a full hall."""
    return Chance(chance if error else float(short_of_certain(chance, False)), error)


def _player(point: Points) -> Iterator[Finding]:
    wins = Chance(point["p_any_win"][0], point["stderr_p_any_win"][0])
    if point["mean_players"][0] > 1:
        wins = _uncertain(wins.value, wins.stderr)
    if not wins.value > 0:
        return
    currency, price = point.dataset.attrs["currency"], _price(point)
    cards = f"{counted(int(point['cards_each'][0]), point.words.card)} a game"
    if any(" each" in rules for rules in game_texts(point, "game_rules")):
        cards += ", except where the table says otherwise"
    share = wins.as_share(places=1)
    odds = f" ({wins.as_odds()})" if wins.value <= 0.5 else ""
    text = f"With {cards}, a player wins or shares something on {share} of nights{odds}."
    back = money(point["mean_winnings"][0], point["stderr_mean_winnings"][0], currency, ABOUT)
    if _has_past_takings(point):
        text += f" That player wins {back} on average."
    elif price:
        text += f" The price of {written(price, currency)} buys back {back} on average."
    yield Finding("A player", text)


def _how_sure(point: Points) -> Finding:
    games = point["game_name"][0][point["stderr_game_minutes"][0] > 0]
    of_season = how_sure_of_season(point)
    if len(games):
        every = len(games) == np.count_nonzero(point["game_pattern"][0])
        which = (
            "Every game was" if every else f"{listed(games)} {'was' if len(games) == 1 else 'were'}"
        )
        error = 60 * point["stderr_minutes"][0]
        text = (
            f"{which} simulated. The standard error of the night's length is {error:.1f} seconds."
        )
    elif point["mean_takings"][0] and any(point.get(name)[0] > 0 for name in _ERRORS_OF_BREAK_EVEN):
        text = "This night's times and money are exact. Those of other crowds were simulated."
    elif point["stderr_p_any_win"][0] > 0:
        text = f"The times and the money are exact. {'A' if of_season else 'Only a'} player's "
        text += "chance of a win is simulated."
    else:
        text = ("The night's" if of_season else "These") + " figures are calculated exactly."
    return Finding("How sure", text + of_season)


def _in_brief(points: Points) -> dict[str, list[str]]:
    currency = points.dataset.attrs["currency"]

    def pairs(name: str, error: str = "") -> Iterator[tuple[float, float]]:
        return zip(points[name], points[error or f"stderr_{name}"], strict=True)

    columns = {
        "minutes": [marked(*each, ".1f") for each in pairs("mean_minutes", "stderr_minutes")],
        "9 in 10": [marked(*each, ".1f") for each in pairs("p90_minutes", "stderr_minutes")],
        "prizes": [money(*each, currency) for each in pairs("mean_payout", "stderr_profit")],
    }
    has_takings = np.nan_to_num(points["mean_takings"]).any()
    if has_takings or np.nan_to_num(points["mean_profit"]).any():
        columns["profit"] = [
            money(*each, currency) for each in pairs("mean_profit", "stderr_profit")
        ]
    if has_takings:
        columns["loss"] = chance_cells([Chance(*each) for each in pairs("p_loss")])
        columns["break-even"] = [marked(*each, ",.0f") for each in pairs("break_even_players")]
        if "loss_again_players" in points:  # earlier releases did not store it
            columns["loss again at"] = [
                marked(*each, ",.0f") for each in pairs("loss_again_players")
            ]
    columns["a player wins"] = chance_cells([Chance(*each) for each in pairs("p_any_win")])
    return columns | season_columns(points)


def _range_of_nights(points: Points) -> list[Finding]:
    keys, currency = points.varying(), points.dataset.attrs["currency"]

    def ends(name: str) -> list[tuple[int, str]]:
        places = int(points[name].argmin()), int(points[name].argmax())
        return [(at, f" ({points.name(at, keys)})") for at in places]

    minutes = {duration(points["mean_minutes"][at]): name for at, name in ends("mean_minutes")}
    text = (
        "from " + " to ".join(map("".join, minutes.items()))
        if len(minutes) > 1
        else "".join(minutes)
    )
    findings = [Finding("How long", f"On average the night takes {text}.")]
    heading, figure, error = "Money", "mean_profit", "stderr_profit"
    if "season_profit" in points:
        heading, figure, error = "The season", "season_profit", "stderr_season_profit"
    if np.ptp(points[figure]):
        low, high = (
            money(points[figure][at], points[error][at], currency, ABOUT) + name
            for at, name in ends(figure)
        )
        findings.append(Finding(heading, f"The average profit runs from {low} to {high}."))
    return findings
