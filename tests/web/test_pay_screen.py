"""The page's pay table: names, groups, a target, and the game that a row waits for."""

from pathlib import Path

import pytest
from served import FORMS

import pipeline

pytestmark = pytest.mark.slow

FORM = FORMS["/pay"] | {"grid": "us75", "rule": "highest", "cards": "10", "target": "94,5"}
FORM |= {
    "round": "0.25",
    "row_pattern": ["blackout", "line", "four_corners"],
    "row_within": ["50", "20", "30"],
    "row_pays": ["$10,000", "$10", "$3"],
    "row_name": ["<b>Top", "Quick", ""],
    "row_group": ["", "", "bonus"],
    "row_fixed": ["yes", "", ""],
}


def test_a_table_is_tuned_and_the_tuned_one_can_be_uploaded(server):
    address, reply = server.ask("/pay", FORM)
    assert "was tuned for 94.5%" in reply.text
    assert b"&lt;b&gt;Top" in reply.body
    assert "99% confidence" in reply.text
    tuned = server.get(f"{address}/tuned.csv").body
    Path("tuned.csv").write_bytes(tuned)
    found = pipeline.pay("tuned.csv")
    assert f"a return of {found.return_to_player.item():.2%}" in reply.text
    assert (found.return_to_player, found.row_pays[0]) == (pytest.approx(0.945, abs=5e-4), 10_000)
    uploaded = server.upload("/pay", "rows_file", tuned.decode("utf-8-sig"))
    assert (uploaded.complaints.get("rows_file"), b'value="bonus"' in uploaded.body) == (None, True)


@pytest.mark.parametrize(
    ("target", "said"),
    [("3%", "3% is already passed by the fixed rows"), ("a lot", "Give a return")],
)
def test_a_bad_target_is_refused_beside_its_field(server, target, said):
    assert server.ask("/pay", FORM | {"target": target})[1].complaints["target"].startswith(said)


def test_the_game_that_a_row_waits_for_is_shown_and_named(server):
    _, reply = server.ask("/pay", FORMS["/pay"] | {"row_within": "20 or end"})
    assert "ends a game of line among 2 cards" in reply.text
    assert b'id="until-won" open' in reply.body
