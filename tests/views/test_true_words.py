"""Words that would be false of a game that is not the usual one."""

import pytest
from reports import terminal_text

import pipeline
from pipeline.views.plots.selection import small_print, to_plot
from pipeline.views.points import Points


@pytest.mark.parametrize(
    ("keys", "name"), [({}, "75-ball"), ({"variant.balls_per_column": 10}, "based on 75-ball")]
)
def test_a_variant_with_other_balls_is_not_called_by_its_usual_number(keys, name):
    assert Points.of(pipeline.sweep(games=0, **keys)).name(0, ["variant"]) == name


def test_a_plot_says_when_a_stage_has_no_figure():
    found = pipeline.sweep(pattern=["four_corners+line", "line+blackout"], games=0)
    points = to_plot(found, "exact_mean_calls")
    assert "Left out: 1 point with no exact answer and no games." in small_print(points, points)


def test_a_jackpot_that_only_rounds_to_certain_is_not_called_so():
    night = pipeline.night([{"pattern": "line", "prize": 5, "within": 55}], players=150)
    assert night.p_jackpot.item() == 1
    assert ">99.99%" in terminal_text(night)


def test_nor_is_the_next_ball_among_very_many_cards(cli):
    called = "1,2,3,4,5,16,17,18,19,20,31,32,33,34,35,46,47,48,49,50,61,62,63,64,65"
    _, out, _ = cli("check", "cards=1e5", f"called={called}")
    assert "next ball ends it is >99.9%" in " ".join(out.split())
