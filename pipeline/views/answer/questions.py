"""What a report says if the run asked: of stages, prizes, my cards, jackpots and kinds of shape."""

import numpy as np

from ...results.summary import JACKPOT_ODDS
from ...support.terminal import counted
from ..cases import Cases, spread
from ..wording import listed, one_in, percent, stage_name
from .finding import Finding, itemise

# The dataset knows calls, not minutes. The sentence that rests on these two says so.
_SECONDS_A_CALL = 10
_GAMES_AN_EVENING = 10
_MOST_IN_A_SENTENCE = 4


def stages(games: Cases) -> Finding | None:
    others = games.varying(but=["stage"])
    numbers = games.group_numbers(others)
    is_staged = np.bincount(numbers)[numbers] > 1
    has_figures = np.bincount(numbers, np.isfinite(games.best("mean_calls")))[numbers] > 0
    finding = Finding(
        "Stages",
        "The call on which each stage is usually won, and the time that the whole game takes.",
        after=f"Times are for a call every {_SECONDS_A_CALL} seconds, with no breaks or checks.",
    )
    return itemise(finding, games.take(is_staged & has_figures), others, _stages_of_a_game)


def _stages_of_a_game(game: Cases) -> str:
    game = game.take(game["stage"].argsort())
    pattern = str(game.get("pattern")[0])
    ends = [
        stage_name(pattern, stage, game["stage"].max())
        + (" has no answer" if np.isnan(median) else f" on call {median:.0f}")
        for stage, median in zip(game["stage"].tolist(), game.best("median_calls"), strict=True)
    ]
    calls = game.best("mean_calls")[-1]
    if np.isnan(calls):
        return f"{listed(ends)}."
    minutes = calls * _SECONDS_A_CALL / 60
    return (
        f"{listed(ends)}. A game averages {calls:.1f} calls, or {_duration(minutes)}, so an "
        f"evening of {_GAMES_AN_EVENING} games takes {_duration(_GAMES_AN_EVENING * minutes)}."
    )


def _duration(minutes: float) -> str:
    if minutes < 1:
        return counted(round(60 * minutes), "second")
    hours, rest = divmod(round(minutes), 60)
    parts = [counted(hours, "hour") if hours else "", counted(rest, "minute") if rest else ""]
    return " ".join(filter(None, parts))


def prizes(games: Cases) -> Finding | None:
    if not (games.get("prizes", 1) > 1).any():
        return None
    # Prizes apply to the last stage alone.
    last = games.greatest([key for key in games.keys if key != "stage"], games.get("stage", 1))
    finding = Finding("Playing on", "The call by which so many cards have usually won.")
    others = last.varying(but=["prizes", "stage"])
    return itemise(finding, last.having("median_calls"), others, _prizes_of_a_game)


def _prizes_of_a_game(game: Cases) -> str:
    game = _a_few(game, "prizes")
    parts = []
    for prizes, cards, median in zip(
        game["prizes"].tolist(), game.get("cards"), game.best("median_calls"), strict=True
    ):
        who = f"all {prizes:,}" if prizes == cards > 1 else counted(prizes, "winner")
        parts.append(f"{who} by call {median:.0f}")
    return f"{listed(parts)}."


def my_cards(cases: Cases) -> Finding | None:
    others = cases.varying(but=["my_cards"])
    finding = Finding(
        "My cards",
        "How often one of my cards wins or shares, and my part of the prize money in the long run.",
    )
    mine = cases.take(cases.get("my_cards", 0) > 0).having("p_my_win")
    return itemise(finding, mine, others, _my_chances)


def _my_chances(game: Cases) -> str:
    game = _a_few(game, "my_cards")
    sentences = []
    for cards, chance, share in zip(
        game["my_cards"].tolist(), game.best("p_my_win"), game.best("my_share"), strict=True
    ):
        odds = f" ({one_in(chance)})" if 0 < chance <= 0.5 else ""
        sentences.append(
            f"{counted(cards, 'card')} {'wins' if cards == 1 else 'win'} {percent(chance)} of "
            f"games{odds}, for {percent(share)} of the money."
        )
    return " ".join(sentences)


def _a_few(cases: Cases, key: str) -> Cases:
    """In order of a numeric key, and few enough for one sentence."""
    return cases.take(cases[key].argsort()[spread(len(cases), _MOST_IN_A_SENTENCE)])


def jackpot(games: Cases) -> Finding | None:
    if f"limit_1_in_{JACKPOT_ODDS[0]}" not in games.columns:
        return None
    finding = Finding(
        "Jackpot",
        "The most calls that you can allow, if it is to be won in at most 1 game in "
        f"{', '.join(map(str, JACKPOT_ODDS[:-1]))} or {JACKPOT_ODDS[-1]}. "
        "With one jackpot game a night, read nights for games.",
    )
    return itemise(finding, games.having("mean_calls"), games.varying(), _limits)


def _limits(game: Cases) -> str:
    parts = []
    for odds in JACKPOT_ODDS:
        (limit,) = game[f"limit_1_in_{odds}"]
        calls = "no limit found" if np.isnan(limit) else counted(int(limit), "call")
        parts.append(f"{calls} for 1 in {odds}")
    return f"{listed(parts)}."


def kinds(games: Cases) -> Finding | None:
    if "shape_kind" not in games.dataset.dims:
        return None
    has_a_choice = np.isfinite(games.along("won_by")).sum(axis=1) > 1
    finding = Finding(
        "Which shape wins",
        "The share of games that each kind of shape wins. Several can be complete at once.",
    )
    return itemise(finding, games.take(has_a_choice), games.varying(), _shares_of_kinds, most=3)


def _shares_of_kinds(game: Cases) -> str:
    names, (shares,) = game.dataset["shape_kind"].values, game.along("won_by")
    known = np.flatnonzero(np.isfinite(shares))
    commonest = known[np.argsort(-shares[known], kind="stable")]
    parts = [f"{names[kind]} {percent(shares[kind])}" for kind in commonest[:_MOST_IN_A_SENTENCE]]
    if rest := len(commonest) - len(parts):
        parts.append(counted(rest, "rarer kind"))
    return f"{listed(parts)}."
