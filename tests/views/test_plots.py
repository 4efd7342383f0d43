import matplotlib
import numpy as np
import pytest
import xarray as xr
from helpers import ROOT
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

import pipeline
from pipeline import plot
from pipeline.results.chances import share_interval
from pipeline.rules import Goal
from pipeline.views.topics import PLOTS

DECK = ROOT / "examples" / "cards.csv"
ODD_NAMES = ["<script>", "=1+1", "_x", r"$\frac{$"]
OF_RULES = ["stages", "prizes", "my_chance"]
WITHOUT_A_DECK = [name for name in PLOTS if name not in ("card_wins", *OF_RULES)]

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


@pytest.fixture(scope="module")
def run(client):
    return lambda **keys: pipeline.sweep(client=client, **{"games": 500, "kernel": "numpy"} | keys)


@pytest.fixture(scope="module")
def main(run):
    return run(cards=[1, 5, 10], pattern=["line", "plus", "x"], won_by=True).squeeze()


@pytest.fixture(scope="module")
def deck(run):
    return run(deck=str(DECK), cards="all", won_by=True).squeeze()


@pytest.fixture(scope="module")
def rules(run):
    return run(cards=8, pattern="line+blackout", prizes=[1, 3], my_cards=[1, 4]).squeeze()


def draw(name, dataset):
    ax = Figure().add_subplot()
    assert getattr(plot, name)(dataset, ax) is ax
    return ax


def curves(ax):
    return [line for line in ax.lines if line.get_linestyle() != "None"]


def markers(ax):
    return [line for line in ax.lines if line.get_marker() not in ("None", ".", "|")]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def rows(ax):
    return [text.get_text() for text in ax.get_yticklabels()]


def notes(ax):
    return " ".join(ax.texts[0].get_text().split())


def stretched(dataset, dim, labels):
    return dataset.isel({dim: [0] * len(labels)}).assign_coords({dim: labels})


def test_the_public_plots_are_those_of_the_report():
    assert sorted(plot.__all__) == sorted(PLOTS)


@pytest.mark.parametrize(("name", "variable"), [("mean_calls", "mean_calls"), ("ties", "p_tie")])
def test_simulated_markers_lie_on_exact_lines(main, name, variable):
    ax = draw(name, main)
    assert legend(ax) == ["line", "plus", "x"]
    for pattern, curve, marks in zip(legend(ax), curves(ax), markers(ax), strict=True):
        expected = main.sel(pattern=pattern)
        assert list(curve.get_xdata()) == [1, 5, 10]
        assert list(curve.get_ydata()) == list(expected[f"exact_{variable}"])
        assert list(marks.get_ydata()) == list(expected[variable])


def test_intervals_hold_95_percent(main):
    line = main.sel(pattern="line")
    ends = np.array(draw("mean_calls", line).collections[0].get_segments())[..., 1]
    assert ends.mean(axis=1) == pytest.approx(line.mean_calls.values)
    assert np.ptp(ends, axis=1) == pytest.approx(3.92 * line.stderr_calls.values, rel=1e-4)


def test_a_share_has_wilsons_interval():
    low, high = share_interval(np.array([0, 0.5]), np.array([10, 100]))
    assert [*low, *high] == pytest.approx([0, 0.4038, 0.2775, 0.5962], abs=1e-4)


def test_the_independence_error_is_formula_minus_exact(main):
    line = main.sel(pattern="line")
    (curve,) = curves(draw("independence_error", line))
    error = line.independent_mean_calls - line.exact_mean_calls
    assert curve.get_ydata() == pytest.approx(error.values, abs=1e-9)


@pytest.mark.parametrize("name", ["distribution", "chance_by_call", "jackpot"])
def test_curves_against_the_call(main, name):
    point = main.sel(pattern="line", cards=5)
    exact, simulated = point.exact_cdf, point.cdf
    if name == "distribution":
        exact, simulated = point.exact_pmf, point.histogram / 500
    if name == "jackpot":  # on its scale, the share of a few games would be noise
        simulated = simulated.where(simulated >= 10 / 500)
    ax = draw(name, point)
    for artist, expected in zip(ax.lines, (exact, simulated), strict=True):
        assert len(artist.get_xdata()) > 15
        np.testing.assert_array_equal(artist.get_ydata(), expected.sel(call=artist.get_xdata()))
    assert ax.get_yscale() == ("log" if name == "jackpot" else "linear")


def test_many_distributions_get_a_row_each(main):
    ax = draw("distribution", main)
    assert rows(ax)[:4] == ["line, 1 card", "line, 5 cards", "line, 10 cards", "plus, 1 card"]
    peak = ax.lines[1].get_xdata()[ax.lines[1].get_ydata().argmin()]  # y runs downwards
    assert peak == main.exact_pmf.sel(pattern="line", cards=5).idxmax()


@pytest.mark.parametrize("name", ["mean_calls", "chance_by_call"])
def test_plus_and_x_differ_in_more_than_colour(main, name):
    ax = draw(name, main.sel(pattern=["plus", "x"]))
    assert len({line.get_marker() for line in markers(ax)}) == len(markers(ax))
    assert curves(ax)[0].get_linestyle() != curves(ax)[len(curves(ax)) // 2].get_linestyle()


def test_won_by_has_a_line_for_each_kind(main):
    ax = draw("won_by", main)
    assert legend(ax) == ["row", "column", "diagonal"]
    expected = main.won_by.sel(pattern="line", shape_kind="column")
    assert list(markers(ax)[1].get_ydata()) == list(expected)


def test_a_few_cards_are_named_and_many_are_ranked(deck):
    ax = draw("card_wins", deck)
    assert rows(ax) == list(deck.card_id.values)
    assert list(markers(ax)[0].get_xdata()) == list(deck.card_wins / deck.card_wins.sum())

    many = stretched(deck, "card_id", [f"c{number}" for number in range(100_000)])
    many["card_wins"] = ("card_id", np.arange(100_000))
    ax = draw("card_wins", many)
    assert (np.diff(ax.lines[0].get_ydata()) < 0).all()
    assert "c99999 won the most. Cards with no win are left out." in notes(ax)


def test_a_pattern_is_drawn_cell_by_cell(main):
    ax = draw("patterns", main.sel(pattern="plus"))
    centres = ax.patches[1].get_path().vertices.reshape(-1, 5, 2)[:, :4].mean(axis=1)
    places = {(column, row) for column, row in (centres * 5 / 0.8).round().astype(int).tolist()}
    assert places == {(0, n) for n in range(-2, 3)} | {(n, 0) for n in range(-2, 3)}
    assert rows(ax) == ["plus\n1 shape"]


def test_a_ticket_is_drawn_with_its_blanks(run):
    found = run(variant=["uk90", "speed30"], pattern="row", games=0)
    ax = draw("patterns", found.sel(variant="uk90"))
    unmarked, marked, outlines = (each.get_path().vertices.reshape(-1, 5, 2) for each in ax.patches)
    assert (len(unmarked), len(marked), len(outlines)) == (3 * 10, 3 * 5, 3)
    x, y = np.concatenate([marked[:5], unmarked[:10]])[:, 0].T  # the first ticket
    assert len(set(x)) == 9
    assert list(y) == sorted(y)
    assert np.unique(y, return_counts=True)[1].tolist() == [5, 5, 5]
    assert len(draw("patterns", found).patches[2].get_path().vertices) == 3 * 5
    assert len(draw("patterns", found.sel(variant="speed30")).patches) == 2


def test_a_huge_pattern_shows_some_of_its_shapes(main):
    goal = Goal(5, 5, tuple((n % 25,) for n in range(2000)), ("",) * 2000, need=100)
    ax = draw("patterns", main.sel(pattern="x").assign(pattern_definition=goal.to_text()))
    assert rows(ax) == ["x\nany 100 of 2000 shapes (16 shown)"]


def test_a_sweep_of_need_draws_its_shapes_once(run):
    found = run(overrides=["pattern.need=1,2,3"], variant="speed30", games=0)
    assert rows(draw("patterns", found)) == ["line\nany 1 of 8 shapes to any 3 of 8 shapes"]


def test_each_stage_is_drawn_though_it_has_the_same_shapes(run):
    found = run(variant="uk90", pattern="line+double_line", games=0)
    assert rows(draw("patterns", found)) == [
        "line + two lines, stage 1\nany 1 of 3 shapes",
        "line + two lines, stage 2\nany 2 of 3 shapes",
    ]


def test_a_pattern_is_drawn_once_for_each_grid(run):
    swept = ["variant.size=3,4", "variant.balls=20,30"]
    ax = draw("patterns", run(variant="classroom", games=0, overrides=swept))
    assert rows(ax) == ["line, 3×3\nany 1 of 8 shapes", "line, 4×4\nany 1 of 10 shapes"]


@pytest.mark.parametrize("drop", [False, True])
@pytest.mark.parametrize("name", PLOTS)
def test_one_point_with_no_dimension_left(main, deck, rules, name, drop):
    point = deck if name == "card_wins" else main.sel(pattern="line", cards=5)
    needed = ["stage", "prizes", "my_cards"] if name in OF_RULES else []
    if needed:
        point = rules.sel(stage=2, prizes=3, my_cards=4)
    scalars = [key for key in point.coords if key not in (*point.dims, *needed)]
    ax = draw(name, point.drop_vars(scalars) if drop else point)
    assert ax.patches or np.isfinite(ax.lines[0].get_xydata()).all()


def test_a_join_with_holes(main, run):
    more = run(cards=[3], pattern=["line", "blackout"], games=0).squeeze(["free_space", "calling"])
    joined = xr.concat([main, more], "cards", join="outer", data_vars="all")
    drawn = {name: draw(name, joined) for name in WITHOUT_A_DECK}
    ax = drawn["mean_calls"]
    cards = {name: c.get_xdata() for name, c in zip(legend(ax), curves(ax), strict=True)}
    broken = [1, np.nan, 5, 10]
    expected = {"line": [1, 3, 5, 10], "plus": broken, "x": broken, "blackout": [3]}
    np.testing.assert_equal(cards, expected)
    assert len(rows(drawn["patterns"])) == 4


def test_chosen_points_have_no_line_across_a_hole(run):
    found = run(cards=[1, 2, 3, 4], pattern=["line", "x"], exclude=[{"cards": 3, "pattern": "x"}])
    whole, broken = curves(draw("ties", found))
    np.testing.assert_equal(whole.get_xdata(), [1, 2, 3, 4])
    np.testing.assert_equal(broken.get_xdata(), [1, 2, np.nan, 4])


def test_a_line_goes_on_where_the_exact_answers_end(run):
    found = run(variant="uk90", deck="strips", cards=[6, 12], games=50).squeeze()
    ax = draw("mean_calls", found)
    assert list(curves(ax)[0].get_ydata()) == [found.exact_mean_calls[0], found.mean_calls[1]]
    assert "lines are exact where they can be" in notes(ax)


def test_several_prizes_are_not_called_the_first_win(rules):
    assert "stage is over" in draw("chance_by_call", rules).get_title("left")
    rules = rules.sel(stage=2, drop=True)
    assert "someone has won" in draw("chance_by_call", rules.sel(prizes=1)).get_title("left")
    assert "every prize is won" in draw("chance_by_call", rules).get_title("left")


def test_a_key_that_follows_the_axis_does_not_split_the_line(run):
    ax = draw("mean_calls", run(cards=[1, 2, 3], games=[300, 200, 100], zip="cards,games"))
    (curve,) = curves(ax)
    assert list(curve.get_xdata()) == [1, 2, 3]
    assert "games changes too" in notes(ax)


def test_stages_lie_on_one_time_line(rules):
    ax = draw("stages", rules)
    assert (rows(ax), legend(ax)) == (["1 prize", "3 prizes"], ["line", "blackout"])
    for stage, marks, bars in zip((1, 2), markers(ax), ax.collections, strict=True):
        expected = rules.sel(stage=stage, my_cards=1)
        assert list(marks.get_xdata()) == list(expected.exact_median_calls)
        starts, ends = np.array(bars.get_segments())[..., 0].T
        assert list(starts) == list((expected.exact_cdf >= 0.1).idxmax("call"))
        assert list(ends) == list(expected.exact_p90_calls)


def test_calls_against_prizes(rules):
    (curve,) = curves(draw("prizes", rules))  # my cards and the first stage change nothing
    assert list(curve.get_xdata()) == [1, 3]
    assert list(curve.get_ydata()) == list(rules.exact_mean_calls.sel(stage=2, my_cards=1))


def test_my_chance_against_my_cards(rules):
    game = rules.sel(stage=1, prizes=1)
    ax = draw("my_chance", game)
    assert list(curves(ax)[0].get_xdata()) == [1, 4]
    assert list(curves(ax)[0].get_ydata()) == list(game.exact_p_my_win)
    assert list(markers(ax)[0].get_ydata()) == list(game.p_my_win)


def test_a_long_axis_other_than_cards(main):
    seeds = stretched(main.sel(cards=5).expand_dims("seed"), "seed", np.arange(50))
    ax = draw("mean_calls", seeds)
    assert ax.get_xlabel() == "random seed"
    assert len(markers(ax)[0].get_xdata()) == 50


def test_too_many_lines_become_rows(main):
    names = [f"p{number}" for number in range(41)]
    ax = draw("mean_calls", stretched(main, "pattern", names))
    assert (rows(ax), legend(ax)) == (names, ["1 card", "5 cards", "10 cards"])
    assert list(markers(ax)[2].get_xdata()) == [main.mean_calls.sel(cards=10, pattern="line")] * 41
    assert "selection" not in notes(ax)


def titles(ax):
    """The title of each panel, row by row from the top."""
    boxes = {panel: panel.get_axes_locator()(panel, None) for panel in ax.child_axes}
    panels = sorted(boxes, key=lambda panel: (-boxes[panel].y0, boxes[panel].x0))
    return {panel.get_title("left").replace("\n", "; "): panel for panel in panels}


def own_figure(name, dataset, **keys):
    from matplotlib import pyplot

    matplotlib.use("agg")
    ax = getattr(plot, name)(dataset, **keys)
    pyplot.close(ax.figure)
    return ax


@pytest.fixture(scope="module")
def study(run):
    patterns = ["line", "four_corners", "plus", "x"]
    keys = {"calling": ["random", "cyclic"], "free_space": [True, False], "games": 0}
    return run(cards=[1, 2, 5, 10, 50, 200, 2000], pattern=patterns, **keys)


def test_too_many_lines_go_into_panels_with_shared_axes_and_one_legend(study):
    ax = own_figure("mean_calls", study)
    panels = titles(ax)
    assert legend(ax) == ["line", "four corners", "plus", "x"]
    assert len(panels) == 4
    assert "drawn" not in notes(ax)
    assert len({(panel.get_xlim(), panel.get_ylim()) for panel in panels.values()}) == 1
    assert not any(panel.get_legend() for panel in panels.values())
    expected = study.exact_mean_calls.sel(calling="cyclic", free_space=False).T
    drawn = [curve.get_ydata() for curve in curves(panels["no free centre; cyclic calling"])]
    np.testing.assert_array_equal(drawn, expected)


@pytest.mark.parametrize("name", ["mean_calls", "ties", "distribution", "jackpot"])
def test_row_and_col_choose_the_panels(study, name):
    some = study.sel(pattern="line", cards=[2, 5])
    ax = getattr(plot, name)(some, Figure().add_subplot(), row="calling", col="cards")
    assert list(titles(ax)) == [
        f"{cards} cards; {calling} calling" for calling in ("random", "cyclic") for cards in (2, 5)
    ]


def test_panels_follow_only_a_key_of_the_plot(study):
    with pytest.raises(ValueError, match="'patern'; its keys are pattern, "):
        own_figure("ties", study, col="patern")
    with pytest.raises(ValueError, match="both 'cards'"):
        own_figure("ties", study, row="cards", col="cards")


def test_values_that_have_no_room_are_named(main):
    ax = own_figure("chance_by_call", stretched(main, "cards", np.arange(1, 101)))
    assert list(titles(ax)) == ["line", "plus", "x"]
    drawn = [name.split()[0] for name in legend(ax)]
    assert f"only 12 of 100 drawn: {', '.join(drawn[:-1])} and 100." in notes(ax)
    many = stretched(main.sel(cards=1), "pattern", [f"p{number}" for number in range(14)])
    ax = own_figure("chance_by_call", many)
    absent = [name for name in many.pattern.values if name not in legend(ax)]
    assert f"Not drawn: {absent[0]} and {absent[1]}." in notes(ax)


def test_lines_that_coincide_are_said_to(main):
    """Plus and X are one game for one card. With ten, they tie differently."""
    assert "or nearly: “plus” and “x”." in notes(draw("chance_by_call", main.sel(cards=1)))
    assert "coincide" not in notes(draw("ties", main))


@pytest.mark.parametrize("name", ["mean_calls", "chance_by_call"])
def test_stages_and_single_patterns_have_their_own_panels(run, name):
    found = run(cards=[1, 5], pattern=["line+blackout", "x", "plus"], games=0).squeeze()
    ax = own_figure(name, found if name == "mean_calls" else found.sel(cards=5))
    panels = titles(ax)
    assert list(panels) == ["line + blackout", "single patterns"]
    assert legend(ax) == ["line", "blackout", "x", "plus"]
    at = {"pattern": "line+blackout", "stage": 2}
    x, y = curves(panels["line + blackout"])[1].get_data()
    expected = found.exact_cdf.sel(cards=5, call=x) if len(x) > 2 else found.exact_mean_calls
    assert list(y) == list(expected.sel(at))
    ax = draw("stages", found)
    assert rows(ax) == ["1 card", "5 cards"]
    assert "Not drawn: x and plus." in notes(ax)


@pytest.mark.parametrize(
    ("size", "layout", "is_study"),
    [((7, 3.2), None, False), ((7, 3.2), "constrained", True), ((4.5, 5), None, False)],
)
def test_on_given_axes_nothing_is_covered_or_cut_off(main, study, size, layout, is_study):
    figure = Figure(size, layout=layout)
    ax = plot.chance_by_call(study if is_study else main, figure.add_subplot())
    FigureCanvasAgg(figure).draw()
    key = ax.get_legend().get_window_extent()
    for panel in ax.child_axes or [ax]:
        assert not key.overlaps(panel.bbox)
        assert panel.bbox.height > 1.2 * figure.dpi
    for box in (key, ax.get_tightbbox(), ax.texts[0].get_window_extent()):
        assert all(figure.bbox.padded(1).contains(*corner) for corner in box.corners())


def test_the_curve_of_an_earlier_stage_is_named_as_one(run):
    found = run(pattern=["line+blackout", "x"], games=0).sel(stage=1)
    assert legend(draw("chance_by_call", found)) == ["line + blackout, stage 1", "x"]


def test_unfinished_points_are_counted(main):
    status = main.status.copy()
    status.loc[{"pattern": "x"}] = "never"
    status.loc[{"pattern": "plus", "cards": [1, 5]}] = ["failed", "partial"]
    ax = draw("mean_calls", main.assign(status=status))
    assert legend(ax) == ["line", "plus"]
    assert "3 points where nobody can win. 1 point failed. 1 point stopped early." in notes(ax)


def test_exact_answers_for_a_trillion_cards(run):
    ax = draw("mean_calls", run(cards=[1, 10, 10**12], games=0))
    assert ax.get_xscale() == "log"
    assert ax.xaxis.get_major_formatter()(1e12, 0) == "10¹²"
    assert notes(ax).endswith("Exact.")


def test_absent_data_is_refused_with_advice(main, deck, run):
    never = run(pattern="x", calling="column_b")
    for name, dataset, advice in [
        ("card_wins", main, "deck=FILE"),
        ("stages", main, "pattern=line"),
        ("prizes", main, "prizes=1,5,all"),
        ("my_chance", main, "my_cards=1,6,12"),
        ("won_by", main.drop_dims("shape_kind"), "won_by=true"),
        ("won_by", main.sel(pattern="x"), "names its kinds"),
        ("independence_error", deck, "exact=true"),
        ("jackpot", main.sel(call=50), "slice"),
        ("mean_calls", main[["mean_calls"]], "keep every variable"),
        ("mean_calls", main.drop_vars("stderr_calls"), "keep every variable"),
        ("chance_by_call", never, "nobody can win"),
    ]:
        with pytest.raises(ValueError, match=advice):
            draw(name, dataset)


@pytest.mark.parametrize(
    ("name", "dim"),
    [
        ("chance_by_call", "pattern"),
        ("patterns", "pattern"),
        ("won_by", "shape_kind"),
        ("card_wins", "card_id"),
    ],
)
def test_names_stay_text(deck, name, dim):
    dataset = deck.expand_dims("pattern")
    ax = draw(name, stretched(dataset, dim, ODD_NAMES))
    FigureCanvasAgg(ax.figure).draw()  # mathtext would raise
    texts = {text.get_text().split("\n")[0].replace(r"\$", "$") for text in ax.findobj(Text)}
    assert set(ODD_NAMES) <= texts


def test_without_axes_a_pyplot_figure_holds_the_whole_plot(main):
    from matplotlib import pyplot

    matplotlib.use("agg")
    with pytest.raises(ValueError, match="deck"):
        plot.card_wins(main)
    assert not pyplot.get_fignums()
    ax = plot.jackpot(main)
    assert ax is pyplot.gca()
    assert all(ax.figure.bbox.contains(*corner) for corner in ax.get_tightbbox().corners())
    pyplot.close(ax.figure)
