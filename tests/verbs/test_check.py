"""`check`, as a command and as a function."""

from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT

import pipeline

DECK = ROOT / "examples" / "cards.csv"
TOP_ROW = "12,27,37,46,63"  # of card A01
WORDS = {"name": "farm", "size": 2, "words": ["cat", "Hen, red", "${oc.env:HOME}", "7", "猫", "ox"]}


@pytest.fixture
def check(cli):
    def call(*keys):
        status, out, err = cli("check", f"deck={DECK}", "games=0", *keys)
        return status, " ".join((out or err).split())

    return call


def test_the_reference_figures():
    rest = pipeline.check("3,7,12,16,22,29,31,44,46,50,53,58,61,68,75", cards=50)
    assert rest.mean_calls.item() == pytest.approx(20.3485284, abs=1e-7)
    assert rest.cdf.sel(call=16).item() == pytest.approx(0.096416933, abs=1e-9)
    assert rest.stderr_calls == rest.stderr_one_away == rest.games_played == 0


@pytest.mark.parametrize(
    "keys",
    [
        {"pattern": "x"},
        {"pattern": "four_corners", "prizes": 3},
        {"pattern": "line", "calling": "cyclic"},
        {"pattern": "four_corners", "calling": "wild_digit"},
        {"pattern": "line+blackout", "variant": "speed30"},
        {"variant": "uk90", "deck": "strips"},
    ],
)
def test_from_no_balls_it_is_a_sweep(keys):
    swept = pipeline.sweep(cards=6, games=0, **keys).squeeze()
    rest = pipeline.check([], cards=6, **keys)
    assert rest.mean_calls.values == pytest.approx(swept.exact_mean_calls.values, rel=1e-12)
    assert rest.cdf.values == pytest.approx(swept.exact_cdf.values, abs=1e-12)


@pytest.mark.slow
def test_a_deck_from_no_balls_is_a_sweep_within_its_errors(sweep):
    swept = sweep(deck=DECK, cards="all", games=20_000, kernel="numpy").squeeze()
    rest = pipeline.check([], DECK, games=20_000)
    error = np.hypot(rest.stderr_calls, swept.stderr_calls)
    assert abs(rest.mean_calls - swept.mean_calls) < 5 * error
    assert rest.stderr_calls.item() == pytest.approx(swept.stderr_calls.item(), rel=0.05)


def test_a_good_claim_is_drawn(cli):
    status, out, _ = cli("check", f"deck={DECK}", f"called=9,{TOP_ROW}", "card=A01")
    assert status == 0
    assert out.splitlines()[:4] == [
        "  B    I     N     G    O",
        "[12] [27]  [37]  [46] [63]",
        " (9)  30    41    48   74",
        " 13   19  (FREE)  60   61",
    ]
    assert "Good claim. Card A01 completed the pattern (line) on call 6 (O63), the latest" in out
    assert "Still to come" not in out


def test_a_false_claim_exits_3_and_says_what_is_needed(check):
    status, out = check("called=12,27,37,46", "card=a1")
    assert status == 3
    assert "No win. Card A01 does not have the pattern (line). At its nearest it needs O63." in out
    assert "1 is one away (A01)" in out


def test_a_late_claim_names_the_earlier_winner(check):
    status, out = check(f"called={TOP_ROW},2,23,35,53,73,70", "card=A02")
    assert status == 0
    assert "Good claim, but late. Card A02" in out
    assert "1 call ago. Another card could have claimed the prize sooner, on call 5." in out
    assert "on call 5 (O63), card A01; on call 10 (O73), card A02" in out


@pytest.mark.parametrize(("prizes", "is_beaten"), [(1, True), (2, False)])
def test_a_prompt_claim_says_if_another_card_was_first(check, prizes, is_beaten):
    _, out = check(f"called={TOP_ROW},2,23,35,53,73", "card=A02", f"prizes={prizes}")
    assert "Good claim. Card A02" in out
    assert ("Another card could have claimed the prize sooner, on call 5." in out) == is_beaten


def test_a_claim_after_its_stage_has_ended_gets_both_verdicts(check):
    status, out = check(f"called={TOP_ROW},1", "card=A01", "pattern=line+blackout")
    assert status == 3
    assert "No win. Card A01 does not have the pattern (blackout)." in out
    assert "earlier stage (line) would be good but late, as it completed that on call 5" in out


def test_a_card_that_was_not_sold_does_not_win():
    result = pipeline.check(f"{TOP_ROW},2,23,35,53,73", DECK, "A02", sold="A2-A5, a9")
    assert result.card_id.values.tolist() == ["A02", "A03", "A04", "A05", "A09"]
    assert result.claim_is_good
    assert result.ended_at == result.mean_calls == 10
    assert result.p_win.values.tolist() == [1, 0, 0, 0, 0]


def test_a_range_of_numbers_goes_by_number_and_not_by_the_files_order():
    deck = pipeline.deal(4, seed=0).assign_coords(card_id=["10", "2", "11", "9"])
    assert pipeline.check([], deck, sold="2-10", games=0).card_id.values.tolist() == [
        "10",
        "2",
        "9",
    ]
    assert pipeline.check([], deck, sold=range(9, 11), games=0).card_id.size == 2


def test_stages_and_tickets_are_named_as_their_players_do(cli):
    pipeline.deal(6, seed=0, variant="uk90", deck="strips", output="set")
    top, *_ = pipeline.deal(variant="uk90", deck="set/cards.csv")[0].values
    keys = ["deck=set/cards.csv", "variant=uk90", "pattern=line+blackout", "games=1000", "card=1"]
    status, out, _ = cli("check", *keys, f"called={' '.join(map(str, top[top > 0]))}")
    assert status == 0
    assert "Good claim. Ticket 1 completed the pattern (line) on call 5" in out
    assert "Still to come (full house)" in out
    assert "from 1,000 simulated games" in " ".join(out.split())


@pytest.mark.parametrize(
    "called",
    ["B12,i27,N-37", "B 12 I 27  N 37", "12; 27\n37", "[12, 27, 37]", np.array([12, 27, 37]), "f"],
)
def test_balls_as_people_note_them(called):
    Path("f").write_bytes("B12\r\nI27\r\n37\r\n".encode("utf-16"))
    assert pipeline.check(called, DECK, games=0).ball[:4].values.tolist() == [12, 27, 37, 0]


@pytest.mark.parametrize(
    "called",
    [
        'CAT, "hen, red",${oc.env:HOME},7,猫',
        "cat\nHen, red\n${oc.env:HOME}\n7\n猫",
        WORDS["words"][:5],
    ],
)
def test_words_are_called_as_words(called):
    deck = pipeline.deal(5, seed=0, variant=WORDS)
    result = pipeline.check(called, deck, variant=WORDS, pattern="blackout", games=0)
    assert result.to_go.values.tolist() == (deck == "ox").sum(["row", "column"]).values.tolist()


def test_a_dealt_set_keeps_its_grid_its_words_and_its_numbered_centre():
    pipeline.deal(1, seed=0, variant=WORDS, output="words")
    assert pipeline.check(WORDS["words"], "words/cards.csv", 1).claim_is_good
    (card,) = pipeline.deal(1, seed=0, free_space=False, output="numbers").values
    assert pipeline.check(card[2, [0, 1, 3, 4]], "numbers/cards.csv", games=0).to_go == 1


def test_a_wild_ball_marks_its_group(check):
    _, out = check("calling=wild_digit", "called=7,12,46,63", "card=A01")
    assert "[12] [27] [37] [46] [63]" in out


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("called=5,6,B5", "call 3: 5 was already called, on call 1"),
        ("called=76", "call 1: there is no ball 76; the balls are 1 to 75"),
        ("called=0", "there is no ball 0"),
        ("called=1,B40", "call 2: there is no ball B40, as 40 is in column N; did you mean N40?"),
        ("called=seven", "'seven' is not a ball"),
        ("called=${oc.env:HOME}", "'${oc.env:HOME}' is not a ball"),
        ("called=calls.txt", "called=calls.txt: cannot be read"),
        ("called=2,12 calling=wild_digit", "12 is wild, so the first call marked it"),
        ("called=1,2 calling=cyclic", "2 is out of turn, as column I was next"),
        ("called=20 calling=column_b", "20 is in column I, which is not called"),
        ("card=A61", "there is no card 'A61' in the set; its first card is A01"),
        ("card=A09 sold=A01-A08", "card A09 was not sold"),
        ("sold=A01-A99", "sold: there is no card 'A99'"),
        ("sold=A09-A01", "runs backwards"),
        ("sold=", "no card is named as sold"),
        ("sold=A01 prizes=2", "more than the 1 sold"),
        ("cards=5", "name them with sold="),
        ("deck=random card=3", "card names cards of a file, and there is none"),
        ("my_cards=2", "my_cards does not apply"),
        ("pattern=x calling=column_b", "no card can win"),
        ("pattern=x,line", "check takes one point"),
        ("games=1e9", "past the limit"),
    ],
)
def test_bad_input_names_its_cause(check, keys, message):
    status, error = check(*keys.split())
    assert status == 2
    assert message in error


def test_the_numbers_of_the_calls_are_not_taken_for_balls():
    with pytest.raises(pipeline.InputError, match="leave out the numbers of the calls"):
        pipeline.check("1,62\n2,16\n3,6")


def test_an_unknown_word_is_refused_with_a_guess():
    with pytest.raises(pipeline.InputError, match="call 2: 'cats' is not one of the 6 words; did"):
        pipeline.check("ox,cats", variant=WORDS)


def test_a_sweep_points_to_check(cli):
    assert "use python -m pipeline check" in cli("called=1,2")[2]
    assert "the balls so far" in cli("check", "--help")[1]
