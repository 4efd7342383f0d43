"""Which points of a sweep are played on the same games, as docs/studies.md lists them."""

import numpy as np
import pytest

GAMES = 2000


@pytest.fixture
def play(sweep):
    return lambda **keys: sweep(**{"cards": 10, "games": GAMES, "exact": False} | keys).squeeze()


def calls_in_all(histogram, dimension):
    return (histogram * histogram[dimension]).sum().item()


def test_the_stages_of_a_game_share_their_games(play):
    results = play(pattern="line+blackout")
    line, blackout = (calls_in_all(results.histogram.sel(stage=n), "call") for n in (1, 2))
    assert blackout - line == calls_in_all(results.gap_histogram.sel(stage=2), "gap") > 0

    twice = play(pattern="line+line").histogram
    assert np.array_equal(twice.sel(stage=1), twice.sel(stage=2))


def test_points_that_differ_in_my_cards_share_their_games(play):
    results = play(my_cards=[0, 1, 6])
    for counts in (results.histogram, results.winners_histogram):
        assert (counts == counts.sel(my_cards=0, drop=True)).all()
        assert counts.sum() == 3 * GAMES


def test_a_longer_run_begins_with_the_games_of_a_shorter(play):
    shorter, longer = (play(games=GAMES + more).histogram for more in (0, 1))
    assert abs(longer - shorter).sum() == 1


def farm(name, words):
    return {"name": name, "size": 2, "words": words.split()}


@pytest.mark.parametrize(
    "labels",
    [
        {"calling": ["column_b", "single_column"]},
        {"variant": [farm("en", "cat dog hen pig cow"), farm("it", "ape oca bue gru topo")]},
    ],
    ids=["callings", "words"],
)
def test_two_labels_for_one_scenario_share_their_games(play, labels):
    one, other = play(cards=1, **labels).histogram.transpose(*labels, "call")
    assert np.array_equal(one, other)
    assert one.sum() == GAMES


@pytest.mark.parametrize(
    "keys",
    [{"seed": 1}, {"pattern": "line+blackout"}, {"pattern": "line+line"}],
    ids=["another seed", "a first stage", "a first stage with the same cells"],
)
def test_the_same_line_in_another_scenario_or_seed_has_other_games(play, keys):
    """Each of these has the distribution of a plain line, so only its stream can differ."""
    counts = play(**keys).histogram
    counts = counts.sel(stage=1) if "stage" in counts.dims else counts
    assert counts.sum() == GAMES
    assert not np.array_equal(counts, play().histogram)


@pytest.mark.parametrize(
    "keys",
    [{"cards": [10, 11]}, {"pattern": ["line", "line_or_corners"]}],
    ids=["cards", "pattern"],
)
def test_different_scenarios_are_uncorrelated(play, keys):
    """On shared games these would be strongly correlated from seed to seed.

    Over 60 seeds, independent means have a correlation past ±0.5 less than one time in 10,000.
    """
    means = play(seed=range(60), games=20, nested=False, **keys).mean_calls.transpose(*keys, "seed")
    assert abs(np.corrcoef(means)[0, 1]) < 0.5
