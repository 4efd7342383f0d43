import re
from pathlib import Path
from string import ascii_lowercase

import pytest
from helpers import DATA, ROOT, scenario
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline import InputError
from pipeline.config.assemble import make_plan
from pipeline.config.choices.catalog import Catalog
from pipeline.formats.documents import parse_document
from pipeline.formats.patterns import parse_pattern
from pipeline.rules import Goal
from pipeline.verbs import VERBS
from pipeline.verbs.help.usage import overview

TWO_SHAPES = (DATA / "two_shapes.txt").read_text()


def goal(*overrides, **keys):
    return scenario(*overrides, **keys).game.goal


def from_file(name, content, *overrides):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return goal(*overrides, pattern=name)


def pictures(goal):
    return {"/".join(goal.draw(shape)) for shape in goal.shapes}


def test_the_named_patterns_have_the_shapes_that_halls_expect():
    plan = make_plan(["pattern=glob(*)", "free_space=false"])  # early_five has no free centre
    goals = {point.labels["pattern"]: point.scenario.game.goal for point in plan.points}
    assert len(goals) >= 80
    expected = {  # shapes, cells in the largest, how many are needed
        "row": (5, 5, 1),
        "column": (5, 5, 1),
        "diagonal": (2, 5, 1),
        "line_or_corners": (13, 5, 1),
        "double_line": (12, 5, 2),
        "triple_line": (12, 5, 3),
        "hardway": (8, 5, 1),
        "postage_stamp": (4, 4, 1),
        "six_pack": (24, 6, 1),
        "nine_pack": (9, 9, 1),
        "frame": (1, 16, 1),
        "crazy_t": (4, 9, 1),
        "crazy_z": (2, 13, 1),
        "layer_cake": (1, 15, 1),
        "railroad_tracks": (2, 10, 1),
        "checkerboard": (1, 13, 1),
        "arrow": (4, 9, 1),
        "crazy_pyramid": (4, 9, 1),
        "lucky_seven": (1, 9, 1),
        "triple_postage_stamp": (4, 4, 3),
    }
    for name, figures in expected.items():
        found = goals[name]
        assert (len(found.shapes), max(map(len, found.shapes)), found.need) == figures, name
    games = {(frozenset(each.shapes), each.need) for each in goals.values()}
    assert len(games) == len(goals) - 2  # turned any way, a C is a U and an N is a Z
    assert set(goals["crazy_bow_tie"].shapes) == {
        *goals["bow_tie"].shapes,
        *goals["hourglass"].shapes,
    }


@pytest.mark.parametrize(
    ("names", "label"),
    [
        ("coverall,Blackout,full_house", "blackout"),
        ("large_frame,picture_frame,letter_o", "frame"),
        ("small_frame", "inner_frame"),
        ("crazy_kite", "kite"),
        ("plus-sign", "plus"),
    ],
)
def test_other_names_are_the_same_pattern(names, label):
    assert make_plan([f"pattern={names}"]).axes["pattern"] == (label,)


def test_every_letter_is_a_pattern():
    assert (
        len(make_plan(keys={"pattern": [f"letter_{each}" for each in ascii_lowercase]}).points)
        == 26
    )


def test_the_manual_has_every_name_and_the_help_only_a_few():
    manual = (ROOT / "docs" / "patterns.md").read_text()
    names = [
        name for name in Catalog().files("pattern") if not re.fullmatch(r"(letter|crazy)_.", name)
    ]
    assert [name for name in names if f"`{name}`" not in manual] == []
    Path("mine/pattern").mkdir(parents=True)
    Path("mine/pattern/house_rule.txt").write_text(TWO_SHAPES)
    listed = re.search(r"\n  pattern .*?\n  calling", overview(VERBS, Path("mine")), re.DOTALL)[0]
    assert "house_rule" in listed
    assert listed.count("\n") <= 3


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("lnie", "line"),
        ("pictur_frame", "picture_frame"),
        ("bowtie", "bow_tie"),
        ("four cornres", "four_corners"),
        ("checkerbord", "checkerboard"),
        ("K", "letter_k"),
        ("outer_frame", None),
        ("broken_frame", None),
        ("crazy_f", None),
        ("ten_pack", None),
        ("nine", None),
    ],
)
def test_a_near_miss_is_never_pointed_to_another_game(name, meant):
    fix = f"did you mean '{meant}'" if meant else "not found; --show-patterns draws them all"
    with pytest.raises(InputError, match=fix):
        goal(pattern=name)


def test_patterns_follow_the_grid():
    assert len(goal(variant="uk80").shapes) == 10
    assert pictures(goal(variant="uk80", pattern="x")) == {"X..X/.XX./.XX./X..X"}
    assert pictures(goal(variant="speed30", pattern="four_corners")) == {"X.X/.../X.X"}
    assert pictures(goal(variant="speed30", pattern="blackout")) == {"XXX/XXX/XXX"}
    assert len(goal("variant.size=6", variant="classroom").shapes) == 14
    Path("wide.yaml").write_text("rows: 3\ncolumns: 4\nballs_per_column: 9\n")
    assert goal(variant="wide.yaml").kinds == ("row",) * 3 + ("column",) * 4
    with pytest.raises(InputError, match="a 4×4 card has no middle row"):
        goal(variant="uk80", pattern="plus")


@pytest.mark.parametrize(
    ("modifier", "expected"),
    [
        ("", {"XX./.../..."}),
        ("rotations: true", {"XX./.../...", "..X/..X/...", ".../.../.XX", ".../X../X.."}),
        ("mirrors: yes", {"XX./.../...", ".XX/.../...", ".../.../XX.", ".../.../.XX"}),
        ("any_corner: true", {"XX./.../...", ".XX/.../...", ".../.../XX.", ".../.../.XX"}),
        (
            "any_position: true\navoid_centre: true",
            {"XX./.../...", ".XX/.../...", ".../.../XX.", ".../.../.XX"},
        ),
    ],
)
def test_modifiers(modifier, expected):
    text = f"{modifier}\nshapes:\n  - [110, 000, 000]\n"
    assert pictures(from_file("mine.yaml", text, "variant=speed30")) == expected


@pytest.mark.parametrize("opening", ["|", ">", ""])
def test_rows_stay_rows_in_any_style_of_yaml(opening):
    text = f"any_position: true\nneed: 1\n#####\nshapes:\n  - grid: {opening}\n      XX\n      XX\n"
    assert from_file("mine.yaml", text) == goal(pattern="four_pack")


def test_a_patterns_keys_sweep():
    plan = make_plan(["pattern.need=2,1"])
    assert plan.axes["pattern_need"] == (1, 2)
    assert plan.points[0].scenario == scenario(pattern="double_line")


@pytest.mark.parametrize(
    "saved",
    [
        TWO_SHAPES.replace("X", "x").replace(".", "-"),
        TWO_SHAPES.replace("X", "#").replace(".", "_"),
        TWO_SHAPES.replace("X", "1, ").replace(".", "0, "),
        TWO_SHAPES.replace("X", "X ").replace(".", ". "),
        TWO_SHAPES.replace("...", "…"),
        "\n".join(",".join(row).replace(".", "") for row in TWO_SHAPES.split("\n")),
        "\n".join(",".join(row or ".....").replace(".", "") for row in TWO_SHAPES.splitlines()),
        "House patterns\n\nB I N G O\n" + TWO_SHAPES.replace("\n\n", "\n \n\nthe ring\n"),
        TWO_SHAPES.replace("\n", "\r\n").encode("utf-16"),
        TWO_SHAPES.replace("\n", "\r").encode("utf-8-sig"),
    ],
)
def test_a_text_pattern_however_it_is_typed(saved):
    assert pictures(from_file("fête du village.txt", saved)) == {
        "X...X/...../...../...../X...X",
        "...../.XXX./.X.X./.XXX./.....",
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.txt", "XX\nXX", "drawn 2×2, which does not fit a 5×5 card"),
        ("p.txt", "X....\nX...\n", "line 2 has 4 cells"),
        ("p.txt", "X..?.", "line 1, 'X..?.', has '?'"),
        ("p.txt", ".....\n" * 5, "needs no call"),
        ("p.txt", ".....\n.....\n..X..\n.....\n.....", "only the free centre"),
        ("p.txt", "", "no shape"),
        ("p.txt", TWO_SHAPES + "\nBBBBB\nB...B\nB...B\nB...B\nBBBBB", "has 'B'"),
        ("p.yaml", "any_position: true\nshapes:\n- - ##.\n  - .##", "start of a comment"),
        ("p.yaml", "any_position: true\nshapes:\n- - X ##\n  - X #.", "start of a comment"),
        ("p.yaml", "any_position: true\nshapes:\n- X.\n  ##", "start of a comment"),
        ("p.txt", "X\n\n" * 20_001, "the limit is 20,000"),
        ("p.txt", "X" * 3_000_000, "larger than the limit"),
        ("p.yaml", "shapes: [X\n", "not valid YAML"),
        ("p.yaml", "shapes: X\nrotation: true", "did you mean 'rotations'"),
        ("p.yaml", "shapes: X\nshapes: XX", "given twice"),
        ("p.yaml", "include: line\nneed: 13", "needs 13 of its shapes, but has 12"),
        ("p.yaml", "include: p.yaml", "refers to itself"),
        ("p.yaml", "include: double_line", "cannot include"),
        ("p.yaml", "include: kite\nfollow_grid: true", "follow_grid needs"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_pattern_is_refused_by_name(name, content, message):
    with pytest.raises(InputError) as refusal:
        from_file(name, content)
    assert name in str(refusal.value)
    assert message in str(refusal.value)


@pytest.mark.parametrize("title", ["Box", "SIX", "Big X", "Hex 2", "2x2", "X:", "Letter X", "Go!"])
def test_a_short_title_or_one_with_an_x(title):
    assert from_file("p.txt", f"{title}\n{TWO_SHAPES}") == from_file("q.txt", TWO_SHAPES)


@pytest.mark.parametrize("row", ["XOXOX", "XOFOX", "oxxxo"])
def test_a_first_row_with_wrong_marks_is_no_title(row):
    with pytest.raises(InputError, match=f"line 1, '{row}'"):
        from_file("p.txt", f"{row}\nXXXXX", "pattern.any_position=true")


@pytest.mark.parametrize(
    ("pattern", "modifier", "shapes"),
    [
        ("mine.yaml", "rotations", [24, 12]),
        ("double_postage_stamp", "any_position", [16, 4]),
        ("double_postage_stamp", "any_corner", [4, None]),
        ("crazy_t", "rotations", [4, 1]),
        ("hardway", "avoid_centre", [8, 12]),
        ("line", "any_position", [12, 4]),
    ],
)
def test_an_outer_modifier_reaches_every_shape(pattern, modifier, shapes):
    Path("mine.yaml").write_text("include: six_pack")
    points = make_plan([f"pattern={pattern}", f"pattern.{modifier}=true,false"]).points
    assert [each.scenario and len(each.scenario.game.goal.shapes) for each in points] == shapes


def test_a_files_modifier_beats_an_included_one_but_not_its_own_shapes():
    text = "include: six_pack\nrotations: false\nany_position: true\n"
    text += "shapes: [{grid: XXXXX, rotations: true}]"
    assert len(from_file("mine.yaml", text).shapes) == 12 + 10


MARKS = st.lists(st.text("X.", min_size=3, max_size=3), min_size=2, max_size=3)
SCRAPS = st.sampled_from(["X", ".", "?", "#", "[", "]", "{", ",", ":", "&", "*", " ", "\n", "0"])


@settings(max_examples=300)
@given(MARKS.filter(lambda rows: "X" in "".join(rows)), SCRAPS, st.data())
def test_a_mangled_pattern_is_refused_or_keeps_its_cells(rows, scrap, data):
    """One stray character in a grid may add a cell, which makes it ragged; it never moves one."""
    row, column = data.draw(st.integers(0, len(rows) - 1)), data.draw(st.integers(0, 3))
    mangled = [*rows[:row], rows[row][:column] + scrap + rows[row][column:], *rows[row + 1 :]]
    text = "shapes: |2\n" + "".join(f"  {each}\n" for each in mangled)
    cells = {(r, c) for r, each in enumerate(rows) for c, mark in enumerate(each) if mark == "X"}
    try:
        found = [shape.drawing.cells for shape in parse_pattern(parse_document(text)).shapes]
    except InputError as error:
        found = str(error)
    if scrap == " ":
        assert found == [cells]
    elif scrap in "X.#0?[]{&*":
        assert re.search(r"line \d.* has", found)
    elif isinstance(found, list):  # a line end may part two shapes, but loses no mark
        assert sum(map(len, found)) == len(cells)


@pytest.mark.parametrize("pattern", ["x", "double_line", "line_or_corners", "six_pack"])
def test_a_definition_reads_back(pattern):
    assert Goal.from_text(goal(pattern=pattern).to_text()) == goal(pattern=pattern)


def test_other_names_neither_move_a_pattern_in_a_glob_nor_bring_it_back():
    def names(glob):
        plan = make_plan([f"pattern={glob}", "free_space=false"])
        return [point.labels["pattern"] for point in plan.points]

    assert names("glob([any*,line,kite])") == ["kite", "line"]
    assert names("glob([cover*,heart,blackout],exclude=blackout)") == ["heart"]
    assert names("glob(letter_x*)") == ["x"]
