"""The stream is pinned, the same on any processor, and independent from game to game."""

import json
import platform
from dataclasses import replace
from hashlib import sha256

import numpy as np
import pytest
from helpers import ALPHA, each_kernel, fit, in_turn, random_cards, scenario, with_rules
from scipy import stats
from third_kernel import STEP, Reader, mix, part_of_deck

from pipeline.engines.simulation import STREAM_VERSION, Stream, simulate, simulate_together
from pipeline.engines.simulation.numba_kernel import sampling as numba_sampling
from pipeline.engines.simulation.numba_kernel.jit import entry
from pipeline.engines.simulation.numpy_kernel import Generators, call, choose, deal
from pipeline.engines.simulation.program import compile_game
from pipeline.engines.stopping import Withdrawn, stopping_when
from pipeline.rules import Deck


def test_the_generator_is_splitmix64():
    """These are the published first outputs for the seed 1234567."""
    outputs = [mix(1234567 + n * STEP) for n in (1, 2)]
    assert outputs == [6457827717110365317, 3203168211198807973]


def pinned_cases():
    line = scenario(cards=650)
    deck = Deck(line.game.variant, random_cards(line.game.variant, 700, 0).tobytes())
    yield from (replace(line, game=replace(line.game, deck=each)) for each in (None, deck))
    yield with_rules("line+x", cards=40, calling=in_turn("BBINGO"), prizes=2, my_cards=1)
    for keys in ("deck=strips calling=cyclic", "calling=wild_digit", "nested=false"):
        yield scenario(*keys.split(), cards=40)
    yield from (scenario(variant="uk90", deck=deck, cards=250) for deck in ("random", "strips"))


@each_kernel
def test_the_stream_changes_only_with_its_version(kernel):
    """Stored checkpoints continue this very stream. If this fails, raise STREAM_VERSION."""
    tallies = [simulate(case, 1, 0, 300, kernel) for case in pinned_cases()]
    names = ("histogram", "winners_histogram", "card_wins")
    counts = np.concatenate([tally[name] for tally in tallies for name in names])
    assert (STREAM_VERSION, sha256(counts.tobytes()).hexdigest()[:12]) == (2, "262b9939d709")


COUNT = """
import sys
from pipeline.config.assemble import make_plan
from pipeline.engines.simulation import simulate

(point,) = make_plan(keys={"cards": 150}).points
print(simulate(point.scenario, 0, 0, 1000, "numba")["histogram"].tolist(), file=sys.stderr)
"""


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="the features are those of x86")
@pytest.mark.parametrize("features", ["", "+ssse3", "+avx2"])
def test_an_older_processor_gives_the_same_counts(processes, features):
    older = processes.python("-c", COUNT, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES=features)
    assert older.finish() == 0
    expected = simulate(scenario(cards=150), 0, 0, 1000, "numpy")
    assert json.loads(older.said) == expected["histogram"].tolist()


def is_uniform_in_pairs(one, other):
    """For two arrays of numbers below 15."""
    counts = np.bincount(one.ravel().astype(int) * 15 + other.ravel(), minlength=225)
    return stats.chisquare(counts).pvalue > ALPHA


def first_draws(case, seed):
    """The fifth of the calls that has ball 1, (game,), and the cards, (cell, card, game)."""
    stream, program = Stream.of(case, seed, 0, 80_000), compile_game(case.game)
    cards = np.concatenate(list(deal(program, stream, 3)[0]), axis=1)
    return call(program, stream)[0] // 5, cards % 15


def test_neighbouring_games_cards_and_seeds_are_independent():
    case = scenario()
    (calls, cards), (next_calls, next_cards) = first_draws(case, 7), first_draws(case, 8)
    for lag in (1, 2, 3, 4, 128):  # within a quartet, across two, and across blocks
        for each in (calls, cards[0], cards[-1]):
            runs = each[..., : 80_000 // 768 * 768].reshape(-1, 2, lag)
            assert is_uniform_in_pairs(runs[:, 0], runs[:, 1])
    for cell in (0, 12, -1):
        assert is_uniform_in_pairs(cards[cell, 0], cards[0, 1])
        assert is_uniform_in_pairs(cards[cell, 0], calls)
        assert is_uniform_in_pairs(cards[cell], next_cards[cell])
    assert is_uniform_in_pairs(calls, next_calls)
    assert not is_uniform_in_pairs(cards[0, 0], cards[1, 0])  # a column never repeats a ball


def test_separate_card_counts_have_other_games_and_nested_ones_the_same():
    for nested in (True, False):
        few, many = (first_draws(scenario(cards=cards, nested=nested), 0)[0] for cards in (3, 4))
        assert np.array_equal(few, many) if nested else is_uniform_in_pairs(few, many)


def test_large_picks_that_are_refused_are_drawn_again_without_bias():
    population = 3 * 2**30  # a quarter of the words are refused
    (picks,) = Generators(Stream("name", 0, 30_000)).below([population])
    assert fit(np.bincount(picks % 3), [1 / 3] * 3) > ALPHA
    assert picks[:40].tolist() == [Reader("name", n).below(population, 32) for n in range(40)]


@entry
def numba_choose(state, urn, digits, out):
    numba_sampling.choose(state[0], urn, digits, out)


@pytest.mark.slow
def test_both_kernels_draw_the_same_part_of_a_deck_so_large_that_words_are_refused():
    size, cards, stream = 2**32 // 2000 + 1, 30_000, Stream("name", 0, 1)  # about 7 are refused
    urn, (digits, out) = np.arange(size, dtype=np.uint32), np.zeros((2, cards), np.uint32)
    numba_choose(stream.seeds() + np.uint64(STEP), urn, digits, out)
    expected = part_of_deck(Reader("name", 0), size, cards)
    assert out.tolist() == choose(stream, size, cards)[:, 0].tolist() == expected
    assert np.array_equal(urn, np.arange(size))


@pytest.mark.parametrize("kernel", ["numba", "numpy"])
def test_a_kernel_gives_up_when_its_work_is_withdrawn(kernel):
    answers = iter([False, False, True])
    with stopping_when(answers.__next__), pytest.raises(Withdrawn):
        simulate_together(scenario(cards=100), [5], 0, 0, 10**15, kernel)
