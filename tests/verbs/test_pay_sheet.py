"""The sentences of a pay table's sheet."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(("within", "said"), [(30, "14.35% of cards (1 in 7)."), (65, "of cards.")])
def test_a_hit_rate_has_odds_only_up_to_one_in_two(cli, within, said):
    Path("table.csv").write_text(f"pattern,within,pays\nline,{within},1\n")
    assert said in cli("pay", "table.csv", "report=false")[1]


def test_equal_returns_are_not_called_a_range(cli):
    Path("table.csv").write_text("pattern,within,pays\nline,30,1\n")
    assert "It is 14.35% in every case." in cli("pay", "table.csv", "seed=1,2", "report=false")[1]
