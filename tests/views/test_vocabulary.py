"""The sentences, the table and the plots call things what the game's players call them."""

from pathlib import Path

import pytest
from matplotlib.figure import Figure

import pipeline
from pipeline import plot
from pipeline.views.answer import findings
from pipeline.views.points import Points
from pipeline.views.table import tabulate


@pytest.fixture(scope="module")
def run(client):
    return lambda **keys: pipeline.sweep(client=client, **{"games": 0, "kernel": "numpy"} | keys)


def names(dataset):
    points = Points.of(dataset)
    return [points.name(point, points.varying()) for point in range(len(points))]


def draw(name, dataset):
    return getattr(plot, name)(dataset, Figure().add_subplot())


def test_a_90_ball_game_has_tickets_and_a_full_house(run):
    found = run(sweep="uk_hall", cards=[1, 6])
    stages = ["line", "two lines", "full house"]
    assert names(found)[3:] == [f"6 tickets, {stage}" for stage in stages]

    table = tabulate(found)
    assert table.title.startswith("pattern=line+two_lines+full_house ")
    assert table.columns["stage"][:3] == ["1: line", "2: two lines", "3: full house"]
    for name in ("mean_calls", "stages"):
        assert [text.get_text() for text in draw(name, found).get_legend().get_texts()] == stages
    assert draw("mean_calls", found).get_xlabel() == "tickets in play"

    answer = " ".join(f"{each.text} {each.items}" for each in findings(Points.of(found)))
    assert "full house on call 79" in answer
    assert "blackout" not in answer
    assert "card" not in answer


def test_the_table_names_a_pattern_as_it_can_be_typed(run):
    found = run(variant="uk90", pattern=["double_line", "blackout"])
    typed = tabulate(found).columns["pattern"]
    assert typed == ["two_lines", "full_house"]
    assert run(variant="uk90", pattern=typed).exact_cdf.equals(found.exact_cdf)


def test_each_variant_keeps_its_own_words(run):
    found = run(variant=["us75", "uk90"], pattern=["four_corners", "blackout"])
    assert set(names(found)) == {
        "four corners, free centre, 75-ball",
        "blackout, free centre, 75-ball",
        "four corners, 90-ball",
        "full house, 90-ball",
    }


def test_the_name_of_a_users_pattern_is_left_alone(run):
    Path("full_house.txt").write_text("XXXXX\n.....\n.....\n")
    found = run(variant="uk90", pattern=["blackout", "full_house.txt"])
    assert names(found) == ["full house", "full_house"]


def test_stages_keep_their_names_in_a_selection_and_their_numbers_if_alike(run):
    assert names(run(pattern="line+x+blackout").sel(stage=[1, 2])) == ["line", "x"]
    assert names(run(pattern="line+line", games=10)) == ["stage 1", "stage 2"]


@pytest.mark.parametrize(
    ("variant", "heading", "noun"),
    [
        ("classroom", "words in the list", "words"),
        ({"name": "drum", "size": 5, "balls": 75}, "balls", "balls"),
    ],
)
def test_balls_are_words_only_in_a_word_game(run, variant, heading, noun):
    found = run(variant=variant, overrides=["variant.balls=30,40"])
    assert names(found) == [f"30 {noun}", f"40 {noun}"]
    assert tabulate(found).key_columns == [heading]
    assert draw("mean_calls", found).get_xlabel() == heading
    assert "variant.balls=30" in tabulate(found.sel(variant_balls=30)).title


def test_words_beside_balls(run):
    found = run(points=[{"variant": "us75"}, {"variant": "classroom", "variant.balls": 30}])
    assert names(found) == ["75-ball, 75 balls", "classroom, 30 words"]
    assert "balls or words" in tabulate(found).key_columns


def test_a_key_with_no_meaning_at_a_point_is_left_out_of_its_name(run):
    staged = {"pattern": "line+blackout", "calling": "cyclic", "calling.order": "ONGIB"}
    found = run(cards=5, points=[{"pattern": "x"}, staged | {"my_cards": 2}])
    assert names(found) == [
        "x, random calling",
        "line + blackout, cyclic calling, order ONGIB, 2 mine, stage 1",
        "line + blackout, cyclic calling, order ONGIB, 2 mine, stage 2",
    ]
    assert tabulate(found).columns["order of the columns"] == ["", "ONGIB", "ONGIB"]
