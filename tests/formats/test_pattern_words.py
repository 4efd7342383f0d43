"""Patterns in a hall's words, against what those words mean cell by cell."""

from itertools import combinations, product
from pathlib import Path

import pytest
from files import write
from helpers import scenarios

import pipeline
from pipeline import InputError
from pipeline.config.assemble import make_plan

ROWS = [frozenset(range(5 * row, 5 * row + 5)) for row in range(5)]
COLUMNS = [frozenset(range(column, 25, 5)) for column in range(5)]
DIAGONALS = [frozenset(range(0, 25, 6)), frozenset(range(4, 21, 4))]
LINES = [*ROWS, *COLUMNS, *DIAGONALS]
HARDWAYS = [line for line in LINES if 12 not in line]
CORNERS, POSTS = frozenset({0, 4, 20, 24}), frozenset({1, 3, 21, 23})
X, PLUS, ALL = DIAGONALS[0] | DIAGONALS[1], ROWS[2] | COLUMNS[2], frozenset(range(25))
BLOCKS = [frozenset({at, at + 1, at + 5, at + 6}) for at in range(19) if at % 5 < 4]
FOURS = [row - {cell} for row in ROWS for cell in row]
STAMPS = [block for block in BLOCKS if block & CORNERS]


def several(shapes, count):
    return [frozenset().union(*some) for some in combinations(shapes, count)]


def both(*parts):
    return [frozenset().union(*way) for way in product(*parts)]


def ways(words):
    """For each stage, the sets of cells that win it. It is given as the command line gives it."""
    write("my_and_posts.txt", ".X.X.\n.....\n.....\n.....\n.X.X.\n")
    game = scenarios(f"pattern={words}")[-1].game
    return [set(several(map(frozenset, goal.shapes), goal.need)) for goal in game.goals]


MEANINGS = {
    "Any Line and Four Corners": [both(LINES, [CORNERS])],
    "line & 4 corners.": [both(LINES, [CORNERS])],
    "x or plus": [[X, PLUS]],
    "double hardway": [several(HARDWAYS, 2)],
    "any 2 hardways": [several(HARDWAYS, 2)],
    "4 lines": [several(LINES, 4)],
    "one line": [LINES],
    "two postage stamps": [several(STAMPS, 2)],
    "two 4 packs": [[cells for cells in several(BLOCKS, 2) if len(cells) == 8]],
    "2 quaterna": [[cells for cells in several(FOURS, 2) if len(cells) == 8]],
    "two lines or the corners": [[*several(LINES, 2), CORNERS]],
    "top and bottom and x": [[ROWS[0] | ROWS[4] | X]],
    "top and bottom or x": [[ROWS[0] | ROWS[4], X]],
    "line and x, or plus": [[*both(LINES, [X]), PLUS]],
    "line, then blackout": [LINES, [ALL]],
    "1 line then x or plus and then full-house": [LINES, [X, PLUS], [ALL]],
    "my_and_posts.txt+letter x": [[POSTS], [X]],
    "my_and_posts.txt or two diagonals": [[POSTS, X]],
}


@pytest.mark.parametrize("words", MEANINGS)
def test_the_words_mean_what_a_hall_means(words):
    assert ways(words) == [set(stage) for stage in MEANINGS[words]]


@pytest.mark.parametrize("words", [words for words in MEANINGS if ".txt" not in words])
def test_a_label_is_read_as_the_same_pattern(words):
    assert ways(make_plan([f"pattern={words}"]).points[0].labels["pattern"]) == ways(words)


def test_a_pattern_that_has_a_name_gets_that_name():
    plan = make_plan(["pattern=6 pack,two six packs,block of 8,2 lines,lucky 7"])
    names = ("six_pack", "double_six_pack", "eight_pack", "double_line", "lucky_seven")
    assert plan.axes["pattern"] == names


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("line and x or plus", "could be read two ways"),
        ("line and any line", "one part within another"),
        ("1 line and 2 lines", "one part within another"),
        ("line and full house", "write stages as 'line, then full house'"),
        ("double double line", "which needs several"),
        ("two corners", "it needs 2 of its shapes, but has 1"),
        ("lines", "did you mean 'line'"),
        ("line+", "a stage is missing"),
        ("double hardwya and cornres", "did you mean 'hardway'.*did you mean 'corners'"),
        ("line or " * 300 + "x", "past the limit of 200 words"),
    ],
)
def test_what_is_unclear_is_refused(words, message):
    with pytest.raises(InputError, match=message):
        ways(words)


def test_all_the_unknown_patterns_of_a_table_are_named_at_once():
    write("night.csv", 'pattern,prize\nlien,1\nx,2\n"line, two lines",3\nblackuot,4\n')
    with pytest.raises(InputError) as raised:
        pipeline.night("night.csv")
    first, second, third = str(raised.value).split("); ")
    assert first.endswith("line 2: pattern 'lien' not found (did you mean 'line'?")
    assert second.startswith("line 4: pattern 'line, two lines' has a comma")
    assert third == "line 5: pattern 'blackuot' not found (did you mean 'blackout'?)"
    assert (raised.value.key, raised.value.row) == ("pattern", 1)


def test_a_run_of_such_patterns_repeats_without_its_file(cli):
    write("posts.txt", ".X.X.\n.....\n.....\n.....\n.X.X.\n")
    keys = ["games=0", "report=false"]
    status, first, _ = cli("pattern=posts.txt or corners,x and plus", "output=run", *keys)
    Path("posts.txt").unlink()
    assert (status, first) == cli("--config-dir", "run", "output=again")[:2]
    assert "posts_or_four_corners" in first
