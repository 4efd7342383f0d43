"""Every ticket, and every strip, is equally likely. The Numba kernel deals the very same ones."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from helpers import ALPHA, THREE_ROWS, every_ticket, fit, random_cards, scenario
from scipy import stats

from pipeline.engines.simulation import Stream
from pipeline.engines.simulation.numpy_kernel import whole_cards
from pipeline.engines.simulation.ticket_tables import FRACTION_BITS, alias_table, strip_choices
from pipeline.engines.ticket_counts import list_layouts, tickets_by_split
from pipeline.rules import Ticket, Variant

UK90 = Ticket(3, 5, (9, 10, 10, 10, 10, 10, 10, 10, 11))
THREE_TO_A_STRIP = Ticket(2, 2, (4, 5, 3))
SHARES_OF_FULL_COLUMNS = {
    False: [0.3201, 0.5334, 0.1429, 0.0035],
    True: [0.3883, 0.5044, 0.1053, 0.0020],
}


def dealt(ticket, strips, count):
    """So many tickets or strips, (strip, ticket, row, place in the row)."""
    variant = Variant.of_ticket(ticket)
    size = variant.strip_size() if strips else 1
    numbers = whole_cards(variant, strips, Stream("name", 0, count), size).T + 1
    return numbers.reshape(count, size, ticket.rows, ticket.per_row)


@cache
def every_strip(ticket):
    tickets = every_ticket(ticket)

    @cache
    def endings(left):
        if not left:
            return [b""]
        fitting = [each for each in tickets if left.issuperset(each)]
        return [each + rest for each in fitting for rest in endings(left.difference(each))]

    return endings(frozenset(range(1, ticket.balls + 1)))


def p_value_if_uniform(numbers, possible):
    data, size = numbers.tobytes(), numbers[0].size
    counts = Counter(data[at : at + size] for at in range(0, len(data), size))
    assert counts.keys() <= set(possible)
    return stats.chisquare([counts[each] for each in possible]).pvalue


def test_the_published_counts():
    layouts = list_layouts(UK90)
    assert len(layouts.bits) == len(np.unique(layouts.bits)) == 735_210
    assert sum(tickets_by_split(UK90)) == 3_669_688_706_217_187_500
    assert len(layouts.splits) == 1554
    full_columns = (layouts.splits == 3).sum(axis=1).tolist()
    assert set(zip(full_columns, layouts.per_split, strict=True)) == set(
        enumerate([1710, 639, 240, 90])
    )


@pytest.mark.parametrize("ticket", [THREE_ROWS, THREE_TO_A_STRIP])
def test_the_counts_equal_enumeration(ticket):
    assert sum(tickets_by_split(ticket)) == len(every_ticket(ticket))
    first, *_ = strip_choices(ticket).values()
    assert sum(first.ways) == len(every_strip(ticket))


def test_an_alias_table_gives_each_weight_its_share():
    weights = [0, 7, 10**30, 3 * 10**29, 0, 10**28]
    keep_below, aliases = alias_table(weights)
    kept = np.array(keep_below) / 2**FRACTION_BITS
    shares = (kept + np.bincount(aliases, 1 - kept, len(kept))) / len(kept)
    assert shares[:6] == pytest.approx([each / sum(weights) for each in weights], abs=1e-15)
    assert not shares[[0, 4, 6, 7]].any()


@pytest.mark.parametrize("strips", [False, True])
@pytest.mark.parametrize("ticket", [THREE_ROWS, THREE_TO_A_STRIP])
def test_all_are_equally_likely(ticket, strips):
    possible = every_strip(ticket) if strips else every_ticket(ticket)
    numbers = dealt(ticket, strips, max(6 * len(possible), 60_000))
    assert p_value_if_uniform(numbers, possible) > ALPHA


def test_picking_a_layout_uniformly_fails_that_test():
    possible = every_ticket(THREE_ROWS)
    numbers = np.frombuffer(b"".join(possible), np.uint8).reshape(len(possible), -1)
    _, layout, tickets_with_it = np.unique(
        THREE_ROWS.column_of(numbers), axis=0, return_inverse=True, return_counts=True
    )
    chances = 1 / (tickets_with_it[layout.ravel()] * len(tickets_with_it))
    drawn = np.random.default_rng(0).choice(numbers, 60_000, p=chances)
    assert p_value_if_uniform(drawn, possible) < ALPHA


@pytest.mark.parametrize("strips", [False, True])
def test_real_tickets_are_valid_and_have_their_share_of_full_columns(strips):
    ways = next(iter(strip_choices(UK90).values())).ways if strips else tickets_by_split(UK90)
    full_columns = (list_layouts(UK90).splits == 3).sum(axis=1)
    shares = np.bincount(full_columns, [each / sum(ways) for each in ways])
    assert shares == pytest.approx(SHARES_OF_FULL_COLUMNS[strips], abs=5e-5)

    numbers = dealt(UK90, strips, 20_000)
    printed = UK90.lay_out(numbers)
    assert np.array_equal(printed[printed > 0], numbers.ravel())
    assert printed.any(axis=2).all()
    highest_above = np.maximum.accumulate(printed, axis=2)[:, :, :-1]
    assert ((printed[:, :, 1:] == 0) | (printed[:, :, 1:] > highest_above)).all()
    if strips:
        assert (np.sort(numbers.reshape(-1, 90)) == np.arange(1, 91)).all()
    other_shares = np.array(SHARES_OF_FULL_COLUMNS[not strips])
    for place_in_strip in printed.all(axis=2).sum(axis=2).T:
        counts = np.bincount(place_in_strip, minlength=4)
        assert fit(counts, shares) > ALPHA
        assert fit(counts, other_shares / other_shares.sum()) < ALPHA


@pytest.mark.parametrize(("name", "size"), [("us75", 3), ("uk80", 5)])
def test_strips_of_full_cards_hold_every_ball_once(name, size):
    variant = scenario(variant=name).game.variant
    cards = random_cards(variant, 3000 * size + 1, 0, strips=True)
    assert ((cards - 1) // variant.pool_size == np.arange(variant.columns)).all()
    strips = cards[:-1].reshape(3000, -1)
    assert (np.sort(strips) == np.arange(1, variant.balls + 1)).all()
    assert stats.chisquare(np.bincount((strips[:, -1] - 1) % variant.pool_size)).pvalue > ALPHA
