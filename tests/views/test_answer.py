"""The report's sentences. Their figures are read back from the text and checked in the dataset."""

import re
from math import comb
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import pipeline
from pipeline.views.answer import findings
from pipeline.views.points import Points
from pipeline.views.topics.fairness import lead_by_luck

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def run(client):
    return lambda **keys: pipeline.sweep(client=client, **{"games": 0, "kernel": "numpy"} | keys)


@pytest.fixture(scope="module")
def hall(run):
    return run(cards=[1, 10, 100], pattern=["line", "blackout"], games=300).squeeze()


def said(dataset):
    """The text on each topic, and each of its items under (topic, name)."""
    found = findings(Points.of(dataset))
    items = {(each.heading, name): text for each in found for name, text in each.items}
    return {each.heading: each.text for each in found} | items


def numbers(text):
    """Those outside the brackets that name a case."""
    found = re.findall(r"\d[\d,]*\.?\d*", re.sub(r"\(.*?\)", "", text))
    return [float(number.replace(",", "")) for number in found]


def names(text):
    return re.findall(r"\((.*?)\)", text)


def calls(cdf):
    """The figures of "usually takes …; 9 in 10 …, and 99 in 100 …"."""
    half, most, nearly_all = ((cdf >= p - 1e-9).idxmax("call").item() for p in (0.5, 0.9, 0.99))
    return [half, *([9, 10, most] if most < nearly_all else []), 99, 100, nearly_all]


def mean_of_ties(counts, prizes):
    """From the whole distribution of the winners, which the report does not use for this."""
    tied = counts.sel(winners=slice(prizes + 1, None))
    return ((tied * tied.winners).sum() / tied.sum()).item()


def without_exact(dataset):
    return dataset.assign({name: dataset[name] * np.nan for name in dataset if "exact" in name})


@pytest.mark.parametrize("kind", ["exact_", ""])
def test_how_long(hall, kind):
    text = said(hall if kind else without_exact(hall))
    cdf = hall[f"{kind}cdf"]
    quickest, slowest = cdf.sel(pattern="line", cards=100), cdf.sel(pattern="blackout", cards=1)
    assert names(text["How long"]) == ["line, 100 cards", "blackout, 1 card"]
    assert numbers(text["How long"]) == calls(quickest) + calls(slowest)
    assert ("exactly" if kind else "300 simulated games a case. That is few") in text["How sure"]


def test_simulated_ties_are_not_called_exact(hall):
    text = said(hall.assign(exact_p_tie=hall.exact_p_tie * np.nan))["How sure"]
    assert text.startswith("Some figures are exact; the others come from 300 simulated games")


def test_simulated_shares_are_not_called_exact(run):
    kinds, mine = run(cards=3, won_by=True, games=200), run(cards=3, my_cards=1, games=200)
    assert "exactly" in said(mine)["How sure"]
    for found in (kinds, mine.assign(exact_p_my_win=mine.exact_p_my_win * np.nan)):
        assert "the others come from 200 simulated games." in said(found)["How sure"]


def test_a_slice_of_the_calls_gives_no_wrong_figure(hall):
    point = hall.sel(pattern="line", cards=10)
    assert numbers(said(point)["How long"]) == calls(point.exact_cdf)
    for part in (slice(1, 30), slice(50, 75)):
        assert numbers(said(point.sel(call=part))["How long"]) == calls(point.exact_cdf)[:4]


def test_shared_wins(hall):
    text = said(hall)["Shared wins"]
    least, most = hall.sel(pattern="line", cards=10), hall.sel(pattern="blackout", cards=100)
    assert names(text) == ["line, 10 cards", "blackout, 100 cards"]
    assert "In that case, a tied game has" in text
    assert numbers(text) == [
        round(100 * least.exact_p_tie.item(), 1),
        round(100 * most.exact_p_tie.item(), 1),
        round(mean_of_ties(most.exact_winners_pmf, prizes=1), 1),
        most.exact_p99_winners.item(),
        99,
        100,
    ]
    assert text.startswith("Leaving aside games with only one card, two or more")
    assert "Shared wins" not in said(hall.sel(cards=1))


@pytest.mark.parametrize(
    ("keys", "stage", "prizes"),
    [({}, {}, 1), ({"prizes": 3}, {}, 3), ({"prizes": 3, "pattern": "line+x"}, {"stage": 1}, 1)],
)
def test_the_winners_of_a_tied_game(run, keys, stage, prizes):
    found = run(cards=15, games=400, exact=False, **keys).squeeze().sel(stage)
    told = re.search(r"A tied game has about (\S+) winners", said(found)["Shared wins"])[1]
    assert told == f"{mean_of_ties(found.winners_histogram, prizes):.1f}"


def test_an_effect_marks_its_simulated_side_and_uses_the_players_words(run):
    found = run(variant=["us75", "uk90"], pattern=["line", "blackout"], cards=[1, 30], games=200)
    text = said(found)["What changes the length", "Winning pattern"]
    assert re.search(r"takes about 3\d calls with line and 71.4 with full house", text)


def test_my_chance_leaves_out_a_game_of_one_card(run):
    found = run(cards=[1, 10, 100], my_cards=1)
    named = [each[1] for each in said(found) if each[0] == "My cards"]
    assert named == ["10 cards", "100 cards"]
    assert "100%" in said(found.sel(cards=1))["My cards", ""]


def test_a_prize_for_every_card_is_set_aside(run):
    found = run(variant="classroom", cards=26, prizes=[1, 5, "all"])
    assert said(found)["Shared wins"].startswith("Leaving aside games with a prize for every card")


def test_the_most_spare_prizes_need_not_go_with_the_most_ties(hall):
    needed = hall.exact_p99_winners.copy()
    needed.loc[{"pattern": "line", "cards": 10}] = 9
    text = said(hall.assign(exact_p99_winners=needed))["Shared wins"]
    assert "At worst (line, 10 cards)" in text
    assert "Have 9 prizes ready" in text


def test_no_spare_prize_where_nobody_shares(run):
    text = said(run(variant="uk90", deck="strips", cards=6))["Shared wins"]
    assert text == "Two or more tickets win together in 0% of games."


def test_more_winners_than_were_counted(run):
    text = said(run(cards=1000, max_winners=3))["Shared wins"]
    assert "3 prizes or more" in text
    assert "more were not counted" in text


def effects(dataset):
    """What each key does, by its name, in the report's order."""
    found = said(dataset).items()
    return {key[1]: text for key, text in found if key[0] == "What changes the length"}


def reversals(dataset):
    found = findings(Points.of(dataset))
    return [text for each in found if "sign" in each.heading for _, text in each.items]


def test_what_each_key_does_comes_first_in_order_of_size(hall, run):
    assert next(iter(said(hall))) == "What changes the length"
    assert list(effects(hall)) == ["Winning pattern", "Cards in play"]
    first, second = effects(hall).values()
    means = hall.exact_mean_calls.round(1)
    assert numbers(first) == [*means.sel(cards=int(names(first)[0].split()[0])).values]
    one, hundred = means.sel(pattern=names(second)[0], cards=[1, 100]).values
    assert numbers(second) == [one, 1, hundred, 100]
    assert next(iter(effects(run(cards=[1, 100], pattern=["plus", "x"])))) == "Cards in play"
    assert not reversals(hall)


def test_an_example_bears_out_the_rank_of_its_key(run):
    """The calling matters greatly for a line, and hardly at all for the other patterns."""
    found = run(pattern=["line", "plus", "x"], calling=["random", "cyclic", "column_b"], cards=5)
    example = effects(found)["Calling scheme"]
    assert names(example)[0] == "line"
    assert "column B calling" in example


def test_an_effect_that_changes_sign_is_told_for_the_plainest_game(run):
    keys = {"pattern": ["four_corners", "line"], "calling": ["random", "cyclic"]}
    found = run(cards=[2000, 1, 30, 100], **keys)
    assert reversals(found)[0] == (
        "Compared with random calling, cyclic calling lengthens a game (line) by 1.01 calls with "
        "1 card, and shortens it by 1.55 calls with 2,000 cards. It turns between 30 cards and "
        "100 cards. The sign also changes in 1 other comparison."
    )
    (across_patterns,) = reversals(run(**keys | {"pattern": ["row", "column"]}))
    assert re.search("shortens a game by .* with row, and lengthens it", across_patterns)


def test_luck_is_not_called_an_effect(run):
    """Plus and X are one game for one card, so only the free centre matters."""
    keys = {"pattern": ["plus", "x"], "free_space": [True, False]}
    found = run(**keys, games=3000, exact=False)
    assert abs(found.mean_calls.diff("pattern")).max() > 0.1
    assert effects(found)["Winning pattern"] == "no difference from plus that these games can show."
    assert effects(run(**keys))["Winning pattern"] == "no difference to speak of."
    assert not reversals(found)


def test_whole_games_are_compared_and_every_swept_key_is_named(run):
    found = run(cards=5, pattern=["line+blackout", "x"], my_cards=[1, 2]).squeeze()
    means = found.exact_mean_calls.sel(my_cards=1).max("stage").round(1)
    assert numbers(effects(found)["Winning pattern"]) == list(means.values)
    assert findings(Points.of(found))[0].after.endswith("the calls of a game: my cards.")


def test_a_key_that_comes_with_the_variant_is_not_said_to_act_alone(run):
    found = run(variant=["us75", "uk80"])
    assert list(effects(found)) == ["Card geometry"]
    assert findings(Points.of(found))[0].after == "Never varied alone: whether the centre is free."


def test_a_first_value_that_nobody_can_win_hides_no_effect(run):
    found = run(pattern="x", calling=["column_b", "random", "cyclic"], cards=100)
    assert "with random calling and" in effects(found)["Calling scheme"]


def test_a_chance_that_only_rounds_to_one_is_not_certain(run):
    found = run(cards=2000, within=[45, 75], minutes=[8, 13])
    assert found.exact_cdf.sel(call=45).min() == 1
    text = said(found)
    assert text["Within the limit", ""] == ">99.9% by call 45 and 100% by call 75."
    assert [text[key].split(" in ")[-1] for key in text if key[0] == "Best fit"] == [
        ">99% of games.",
        "100% of games.",
    ]
    assert list(pipeline.to_frame(found)["within_45_odds"]) == [">99.99%"] * 2
    assert "in >99.9% of games" in said(run(cards=10**12))["Shared wins"]
    mine = said(run(cards=10**9, my_cards=[10**9 - 1, 10**9]))["My cards", ""]
    assert re.findall(r"win (\S+) of games", mine) == [">99.9%", "100%"]


def test_the_best_fit_is_not_a_game_that_seldom_ends_in_time(run):
    found = run(cards=28, pattern=["line", "x", "blackout"], minutes=10.6)
    assert found.p_in_time.sel(pattern="blackout") < 0.3  # though its mean is the nearest
    assert names(said(found)["Best fit"]) == ["x"]


def test_seeds_are_one_game(run):
    found = run(cards=5, seed=[1, 2], games=[50, 200], exact=False)
    text = said(found)
    assert numbers(text["How long"]) == calls(found.cdf.sel(seed=1, games=200).squeeze())
    assert "200 simulated games" in text["How sure"]
    assert "longest run" in text["How sure"]


def test_never_and_skipped_points(run):
    found = run(pattern=["line", "x"], calling="column_b", cards=[2, 5], prizes=[1, 3])
    text = said(found)
    assert all(name.startswith("line") for name in names(text["How long"]))
    never, skipped = text["Take note"].split(" The rules do not go together")
    assert numbers(never)[:2] == [(found.status == "never").sum(), 8]
    assert numbers(skipped)[:2] == [(found.status == "skipped").sum(), 8]
    assert names(never) == ["all with x"]
    assert names(skipped)[0] == "all with 2 cards and 3 prizes"
    assert [*said(found.sel(pattern="x", cards=5, prizes=1))] == ["Take note"]
    assert "in any of the 2 cases: " in said(found.sel(pattern="x", prizes=1))["Take note"]


def test_partial_points_speak_only_if_they_have_figures(hall):
    stopped = without_exact(hall).copy(deep=True)
    stopped.status.loc[{"pattern": "blackout"}] = "partial"
    unreached = {"pattern": "blackout", "cards": 1}
    stopped.games_played.loc[unreached] = 0
    for name in ("mean_calls", "median_calls", "p90_calls", "cdf", "p_tie"):
        stopped[name].loc[unreached] = np.nan
    text = said(stopped)
    assert numbers(text["How long"])[7:] == calls(hall.cdf.sel(pattern="blackout", cards=10))
    assert "stopped before it had finished 3 of the 6 cases" in text["Take note"]


def test_an_evening_of_stages(run):
    found = run(sweep="evening").squeeze()
    text, game = said(found), found.sel(cards=100)
    mean = game.exact_mean_calls.sel(stage=3).item()
    hours, minutes = divmod(round(10 * mean / 6), 60)
    times = [round(mean / 6), 10, hours, minutes]
    assert numbers(text["Stages", "100 cards"]) == [*game.exact_median_calls.values, *times]
    assert "double line on call" in text["Stages", "100 cards"]
    assert numbers(text["How long"])[:7] == calls(found.exact_cdf.sel(cards=300, stage=3))


def test_a_class_plays_on(run):
    found = run(sweep="class_winners").squeeze()
    one, five, everyone = found.exact_median_calls.sel(variant_balls=40).values
    assert said(found)["Playing on", "40 words"] == (
        f"1 winner by call {one:.0f}, 5 winners by call {five:.0f} "
        f"and all 30 by call {everyone:.0f}."
    )


def test_a_simulated_call_does_not_pass_for_an_exact_one(run):
    keys = {"cards": 5, "pattern": "line+blackout", "prizes": [1, 2], "games": 2000}
    simulated, exact = (said(run(**keys, exact=exact)) for exact in (False, True))
    for heading in ("How long", "Stages", "Playing on"):
        words = " ".join(text for key, text in simulated.items() if heading in key)
        assert "about call" in words
        assert not re.search(r"(on|by) call", words)
    assert "over by call" in exact["How long"]


def test_one_prize_is_not_playing_on(run):
    text = said(run(cards=[1, 5], prizes=[1, 2]))
    assert [key[1] for key in text if key[0] == "Playing on"] == ["5 cards"]


def test_how_many_words_for_a_class(run):
    found = run(sweep="classroom")
    medians = found.exact_median_calls.sel(variant_size=5, free_space=True).squeeze()
    text = said(found)["Words in the list", "free centre, 5×5"]
    assert text.startswith("8 calls with 25 words, ")
    calls, words = np.reshape(numbers(text), (-1, 2)).T
    assert dict(zip(words, calls, strict=True)) == medians.to_series().to_dict()


def test_what_my_cards_buy(run):
    found = run(sweep="my_cards").squeeze()
    cards, chances, shares = np.reshape(numbers(said(found)["My cards", "line"]), (3, 3)).T
    assert list(cards) == [1, 6, 12]
    assert chances == pytest.approx(100 * found.exact_p_my_win.sel(pattern="line").values, rel=0.02)
    assert list(shares) == [0.5, 3, 6]


def test_jackpot_limits(run):
    found = run(sweep="jackpot")
    frame, cdf = pipeline.to_frame(found).set_index("cards"), found.exact_cdf.squeeze()
    for cards in (100, 1000):
        limits = np.reshape(numbers(said(found)["Jackpot", f"{cards:,} cards"]), (3, 3))
        for limit, _, games in limits:
            assert cdf.sel(cards=cards, call=limit) <= 1 / games
            assert cdf.sel(cards=cards, call=limit + 1) > 1 / games
            assert frame.loc[cards, f"limit_1_in_{games:.0f}"] == limit


def test_the_chance_within_each_limit_is_said(run):
    found = run(cards=[150, 240], pattern="coverall", within=[20, 50, 55, 65]).squeeze()
    rare, uncommon, likely = found.exact_cdf.sel(cards=240, call=[50, 55, 65]).values
    assert said(found)["Within the limit", "240 cards"] == (
        f"no chance by call 20, 1 in {1 / rare:,.0f} by call 50, "
        f"{uncommon:.1%} (1 in {1 / uncommon:.0f}) by call 55 and {likely:.1%} by call 65."
    )
    sliced = said(found.sel(call=slice(21, 52)))["Within the limit", "240 cards"]
    assert sliced == f"1 in {1 / rare:,.0f} by call 50."


def test_a_simulated_chance_within_a_limit_says_so(run):
    text = said(run(pattern="coverall", within=30, games=50, exact=False))
    forced = r"about 1 in (\S+) \(1 in (\S+) to 1 in (\S+)\) by call 30 \(simulated\)\."
    odds, longest, shortest = map(
        float, re.fullmatch(forced, text["Within the limit", ""]).groups()
    )
    assert shortest <= comb(75, 24) / comb(30, 24) <= longest
    assert shortest <= odds <= longest
    assert text["Jackpot", ""].endswith("(simulated).")
    text = said(run(pattern="coverall", within=30, games=50, calling="cyclic", exact=False))
    assert text["Within the limit", ""] == "0 of 50 (under 6%) by call 30 (simulated)."


@pytest.mark.parametrize("heading", ["Jackpot", "Within the limit"])
@pytest.mark.parametrize(("patterns", "shown"), [(4, 4), (10, 10), (15, 12)])
def test_a_list_leaves_no_pattern_out_in_silence(run, heading, patterns, shown):
    own = {f"own{letter}" for letter in "abcdefghijklmno"[:patterns]}
    found = run(cards=[1, 2, 3], within=20).isel(pattern=[0] * patterns)
    found = found.assign_coords(pattern=sorted(own))
    (finding,) = (each for each in findings(Points.of(found)) if each.heading == heading)
    listed = {name.split(",")[0] for name, _ in finding.items}
    assert len(listed) == shown
    assert set(re.findall(r"own\w", finding.after)) == own - listed


def test_a_long_list_of_staged_games_gives_the_limits_of_their_last_stages(run):
    found = run(cards=range(100, 107), pattern="line+blackout", within=55).squeeze()
    limit = numbers(said(found)["Jackpot", "100 cards"])[0]
    assert limit == (found.exact_cdf.sel(cards=100, stage=2) <= 0.1).sum()


def test_an_earlier_stage_does_not_pass_for_the_whole_game(run):
    text = said(run(pattern="line+double_line+blackout").sel(stage=[1, 2]))
    assert names(text["How long"]) == ["line", "double line"]
    assert "One game takes" not in text["Stages", ""]


def test_no_limit_where_the_earliest_win_is_too_likely(run):
    text = said(run(variant="classroom", cards=10**6, within=5))["Jackpot", ""]
    assert text.count("no limit found") == 3


def test_which_shape_wins(run):
    found = run(cards=30, won_by=True, games=500).squeeze()
    told = dict(re.findall(r"(\w+) about ([\d.]+)%", said(found)["Which shape wins", ""]))
    assert told == {kind: f"{100 * share:.0f}" for kind, share in found.won_by.to_series().items()}


def write_deck(name, firsts):
    """Cards whose columns each hold five numbers in a row, from that place in their range."""
    cards = [[15 * (cell % 5) + first + cell // 5 for cell in range(25)] for first in firsts]
    lines = [",".join(map(str, [f"{name}{n}", *card])) for n, card in enumerate(cards, 1)]
    Path(f"{name}.csv").write_text("\n".join(lines))
    return f"{name}.csv"


def test_a_rigged_deck_is_unfair_and_a_symmetric_one_is_not(run):
    # Cards with no number in common are alike. Two that overlap take wins from each other.
    decks = [write_deck("even", [1, 6, 11]), write_deck("rigged", [1, 2, 11])]
    found = run(deck=decks, cards="all", pattern="column", games=20_000).squeeze()
    text = said(found)
    assert text["Are the cards fair?", "deck “even”"].startswith("No sign of unfairness.")
    verdict = text["Are the cards fair?", "deck “rigged”"]
    wins = found.card_wins.sel(deck="rigged").to_series().filter(like="rigged")
    assert verdict.startswith(
        f"Unfair. The best, card rigged3, won {wins.max() / 20_000:.2%} of games, "
        f"and the worst, card {wins.idxmin()}, won {wins.min() / 20_000:.2%}"
    )
    assert said(found.sel(deck="even"))["Are the cards fair?", ""].startswith("No sign")


@pytest.mark.parametrize(("others", "worst"), [([], "card a2"), ([[1, 6, 11]], "another card")])
def test_a_card_that_never_wins_is_noticed(run, others, worst):
    decks = [write_deck("a", [1, 6, 11]), *(write_deck("b", each) for each in others)]
    found = run(deck=decks, cards="all", games=600)
    found = (found.sel(deck="a") if others else found).squeeze()
    wins = xr.where(found.card_id == "a2", 0, found.card_wins)
    found = found.assign(card_wins=wins, mean_winners=wins.sum() / 600)
    verdict = said(found)["Are the cards fair?", ""]
    assert verdict.startswith("Unfair.")
    assert f"the worst, {worst}, won none" in verdict


@pytest.mark.parametrize(("lead", "verdict"), [(596, "No sign of unfairness."), (616, "Unfair.")])
def test_a_deck_is_unfair_from_the_lead_that_the_docs_give(run, lead, verdict):
    """For 3 cards, 2 points and 19,500 wins between two cards, the docs' formula gives 605."""
    found = run(deck=write_deck("a", [1, 6, 11]), cards="all", pattern=["row", "x"], games=20)
    wins = xr.DataArray([9750 + lead // 2, 9750, 9750 - lead // 2], dims="card_id")
    found = found.assign(
        card_wins=0 * found.card_wins + wins, games_played=0 * found.games_played + wins.sum()
    )
    assert said(found)["Are the cards fair?", "row"].startswith(verdict)


def test_a_few_games_give_no_verdict(run):
    found = run(deck=write_deck("a", [1, 2, 11]), cards="all", games=20)
    assert said(found)["Are the cards fair?", ""].startswith("Too few games to tell.")


@pytest.mark.parametrize(("cards", "games"), [(2, 1000), (60, 100), (60, 10**6)])
def test_fair_cards_are_seldom_called_unfair(cards, games):
    wins = np.random.default_rng(0).multinomial(games, [1 / cards] * cards, size=2000)
    extremes = zip(wins.max(axis=1), wins.min(axis=1), strict=True)
    alarms = [most - least > lead_by_luck(most, least, cards, 0.05) for most, least in extremes]
    assert np.mean(alarms) <= 0.05
