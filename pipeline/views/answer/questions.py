"""What a report says only if the run asked, as of stages, prizes, my cards or a jackpot."""

import numpy as np
from numpy.typing import NDArray

from ...results.summary import JACKPOT_ODDS
from ...support.terminal import counted
from ..summary_points import Cases, spread
from ..wording import listed, one_in, percent
from .finding import Finding, has_several_kinds, itemise, whole_games

# The dataset knows calls, not minutes. The sentence that rests on these two says so.
_SECONDS_A_CALL = 10
_GAMES_AN_EVENING = 10
_MOST_IN_A_SENTENCE = 4
_MOST_LISTS = 6


def word_lists(games: Cases) -> Finding | None:
    cases = whole_games(games).having("median_calls")
    # A sweep of prizes gives these very figures under its own topic.
    if "variant_balls" not in cases.varying() or "prizes" in cases.varying():
        return None
    others = cases.varying(but=["variant_balls"])
    topic = cases.words.label("variant_balls").capitalize()
    finding = Finding(topic, "How long a game usually takes.")
    return itemise(finding, _comparable(cases, others), others, _calls_by_list)


def _calls_by_list(game: Cases) -> str:
    game = _a_few(game, "variant_balls", _MOST_LISTS)
    calls, sizes = game.best("median_calls").astype(int).tolist(), game["variant_balls"].tolist()
    parts = [f"{median} with {size}" for median, size in zip(calls, sizes, strict=True)]
    parts[0] = f"{counted(calls[0], 'call')} with {game.name(0, ['variant_balls'])}"
    return f"{listed(parts)}."


def _comparable(cases: Cases, keys: list[str]) -> Cases:
    """The cases that agree in the keys with at least one other."""
    numbers = cases.group_numbers(keys)
    return cases.take(np.bincount(numbers)[numbers] > 1)


def _groups_with(cases: Cases, keys: list[str], wanted: NDArray[np.bool_]) -> Cases:
    """The `wanted` cases, and those that agree with one of them in the keys."""
    numbers = cases.group_numbers(keys)
    return cases.take(np.isin(numbers, numbers[wanted]))


def stages(games: Cases) -> Finding | None:
    others = games.varying(but=["stage"])
    staged = _comparable(games, others)
    staged = _groups_with(staged, others, np.isfinite(staged.best("mean_calls")))
    finding = Finding(
        "Stages",
        "The call on which each stage is usually won, and the average time for a whole game.",
        after=f"Times are for a call every {_SECONDS_A_CALL} seconds, with no breaks or checks.",
    )
    return itemise(finding, staged, others, _stages_of_a_game)


def _stages_of_a_game(game: Cases) -> str:
    game = game.take(game["stage"].argsort())
    ends = []
    for case, median in enumerate(game.best("median_calls")):
        labels = {key: game[key].item(case) for key in game.keys}
        name = game.words.stage(labels) or f"stage {labels['stage']}"
        ends.append(f"{name} has no answer" if np.isnan(median) else f"{name} on call {median:.0f}")
    calls = game.best("mean_calls")[-1]
    if np.isnan(calls):
        return f"{listed(ends)}."
    minutes = calls * _SECONDS_A_CALL / 60
    return (
        f"{listed(ends)}. One game takes {_duration(minutes)}, "
        f"and {_GAMES_AN_EVENING} take {_duration(_GAMES_AN_EVENING * minutes)}."
    )


def _duration(minutes: float) -> str:
    if minutes < 1:
        return counted(round(60 * minutes), "second")
    hours, rest = divmod(round(minutes), 60)
    parts = [counted(hours, "hour") if hours else "", counted(rest, "minute") if rest else ""]
    return " ".join(filter(None, parts))


def prizes(games: Cases) -> Finding | None:
    cases = whole_games(games).having("median_calls")  # prizes apply to the last stage alone
    others = cases.varying(but=["prizes"])
    cases = _groups_with(cases, others, cases.get("prizes", 1) > 1)
    text = f"The call by which so many {games.words.card}s have usually won."
    return itemise(Finding("Playing on", text), cases, others, _prizes_of_a_game)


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
        f"My {cases.words.card}s",
        "How often one of them wins or shares, and my part of the prize money in the long run.",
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
            f"{counted(cards, game.words.card)} {'wins' if cards == 1 else 'win'} "
            f"{percent(chance)} of games{odds}, for {percent(share)} of the money."
        )
    return " ".join(sentences)


def _a_few(cases: Cases, key: str, most: int = _MOST_IN_A_SENTENCE) -> Cases:
    """In order of a numeric key, and few enough for one sentence."""
    return cases.take(cases[key].argsort()[spread(len(cases), most)])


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
    finding = Finding(
        "Which shape wins",
        "The share of games that each kind of shape wins. Several can be complete at once.",
    )
    cases = games.take(has_several_kinds(games))
    return itemise(finding, cases, games.varying(), _shares_of_kinds, most=3)


def _shares_of_kinds(game: Cases) -> str:
    names, (shares,) = game.dataset["shape_kind"].values, game.values("won_by")
    known = np.flatnonzero(np.isfinite(shares))
    commonest = known[np.argsort(-shares[known], kind="stable")]
    parts = [f"{names[kind]} {percent(shares[kind])}" for kind in commonest[:_MOST_IN_A_SENTENCE]]
    if rest := len(commonest) - len(parts):
        parts.append(counted(rest, "rarer kind"))
    return f"{listed(parts)}."
