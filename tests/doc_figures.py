"""The figures that the manual quotes, and where the true value of each comes from.

Each page has a function in CLAIMS. It yields a passage of the page with {} in place of each figure,
and then the true values. A float must round to the figure, an int must equal it, and
`pytest.approx` allows for sampling error. In a passage, * skips a part of a table's cell.

A figure that cannot be checked goes in EXEMPT, with the reason. test_docs.py does the comparing.
"""

import re
import runpy
from contextlib import suppress
from functools import cache
from math import comb, perm

import numpy as np
import pytest
from helpers import ROOT

import pipeline
from pipeline.config.points.maker import MAX_SIMULATED_CARDS
from pipeline.engines.exact import reach
from pipeline.engines.exact.full_house import count_ticket_states
from pipeline.engines.pay.forcing import MOST_WAYS
from pipeline.engines.pay.simulated import MOST_UNSEEN_ROWS
from pipeline.engines.pay.tuning import _FEW_PRIZES
from pipeline.engines.rest_of_game import _FEWEST_DEALT, _FEWEST_KEPT, MAX_RANDOM_CARDS
from pipeline.engines.simulation.kernels import MAX_CARD_STAGES
from pipeline.engines.simulation.numba_kernel.lanes import GROUP
from pipeline.engines.simulation.stream import BLOCK
from pipeline.engines.simulation.ticket_tables import FRACTION_BITS, strip_choices
from pipeline.engines.standing import MAX_WAYS
from pipeline.engines.tally import PARTS
from pipeline.engines.ticket_counts import list_layouts, tickets_by_split
from pipeline.engines.tuning.tune import _ROUNDS, _TRIES, MAX_SHAPE_CELLS
from pipeline.engines.tuning.tune import MAX_CARDS as MAX_TUNED
from pipeline.engines.within.estimates import RELATIVE_ERROR
from pipeline.formats import documents, table, workbook
from pipeline.formats.cards import limits
from pipeline.formats.cards.hints import USUAL_VARIANTS
from pipeline.formats.cell_text import number_text
from pipeline.formats.programmes import MAX_JACKPOTS, MAX_LIMITS, MAX_PLAYERS
from pipeline.formats.table_columns import COLUMNS
from pipeline.formats.words import MAX_WORD_LENGTH
from pipeline.plan.axes import MAX_PLACES
from pipeline.plan.keys import KEYS, MAX_CARDS, MAX_GAMES
from pipeline.plan.pace import SECONDS_A_CALL
from pipeline.plan.plan import MAX_POINTS
from pipeline.results import differences
from pipeline.results.agreement import FALSE_ALARMS
from pipeline.rules import ticket
from pipeline.rules.game import MAX_STAGES
from pipeline.rules.pattern import MAX_SHAPES
from pipeline.rules.variant import MAX_BALLS, MAX_SIDE, MAX_TICKETS_IN_A_STRIP
from pipeline.verbs import VERBS
from pipeline.verbs.common.keys import LONGEST_TITLE
from pipeline.verbs.night import MAX_NIGHTS
from pipeline.verbs.night.work import _FEWEST_GAMES, _MOST_CARDS_TO_BREAK_EVEN, _MOST_NIGHTS_IN_ALL
from pipeline.verbs.pay.target import TOLERANCE
from pipeline.verbs.pay.work import AIM, AIM_AMONG_OTHERS, MOST_BANDS
from pipeline.verbs.sample import work as sample
from pipeline.verbs.solve import work as solve_work
from pipeline.verbs.solve.search import _EVERY_VALUE
from pipeline.views.topics.jackpot import _RAREST
from pipeline.web import queries, table_editor
from pipeline.web.form import MAX_UPLOAD_BYTES
from pipeline.web.screens import cards as card_screen
from pipeline.web.screens import night as night_screen
from pipeline.web.screens import odds as odds_screen

# For each page, the text whose figures need no check, as a regular expression, and why.
EXEMPT = {
    "README.md": {r"Python 3\.\d+( to 3\.\d+)?": "versions of Python", "94%": "a target"},
    "architecture.md": {r"127\.0\.0\.1": "an address"},
    "card-files.md": {r"about [\d.]+ s as CSV": "a measured time"},
    "clusters.md": {
        r"Slurm [\d.]+": "a version of Slurm",
        r"`1\.5G`|127\.0\.0\.1": "how to write an amount of memory, and an address",
    },
    "method.md": {
        r"\| [\d.]+ ± [\d.]+ \|": "the means of runs of 1e9 games and more",
        r"\| [−+][\d.]+ \| [\d.]+ \| [\d.]+ /": "the z, p-value and ties of those runs",
        r"p-values of [\d., andto]+": "more results of those runs",
        r"about 1e-(300|13)": "the accuracy of floats, which test_exact.py tests",
    },
    "page.md": {r"127\.0\.0\.1": "an address"},
    "night.md": {
        r"`\d+%[\w /%]*`|`7\.30pm`": "how to write a prize, and a time",
        r"9 times in 10": "what best fit means",
    },
    "pay.md": {r"`1\.000(,50 €)?`": "ways to write an amount"},
    "performance.md": {r".+": "measured times and memory, and their ratios"},
    "plots.md": {
        r"under 1% and none is over 50%|95% interval|±1\.96": "conventions, not answers",
        r"9 times in 10": "what best fit means",
    },
    "puzzle.md": {r"Why [\d., and]+ circulate|(centre|calling) \| \d\d\.\d\d \|": "posted figures"},
}
MB = 2**20
US75, UK90 = USUAL_VARIANTS["us75"], USUAL_VARIANTS["uk90"].ticket


def exact(**keys):
    return pipeline.sweep(games=0, **keys).squeeze()


def largest(key):
    """The largest value that a key accepts, for a key with a small limit."""
    value = 2
    with suppress(pipeline.InputError):
        while key.parse(key.name, value + 1):
            value += 1
    return value


def table_row(page, start):
    """The numbers in the row of a page's table that has this first cell."""
    row = re.search(rf"(?m)^\| {start} \|(.*)", (ROOT / "docs" / page).read_text())[1]
    return [float(number) for number in re.findall(r"\d+\.\d+", row)]


@cache
def tuned(pattern, cards):
    """As `python -m benchmarks dealing` measures a tuned set."""
    deck = pipeline.deal(cards, seed=0, tune=True, pattern=pattern, games=1e4)
    return pipeline.sweep(deck=deck, cards="all", pattern=pattern, games=4e6, seed=99).squeeze()


def readme():
    crowd = exact(cards=1000)
    means = crowd.independent_mean_calls, crowd.exact_mean_calls
    yield "1,000 cards it gives {} calls for a line, and the truth is {}.", *means
    dealt = pipeline.deal(30, tune=True, seed=0).attrs
    ties = dealt["p_tie"], dealt["p_tie_before"]
    yield "ties in {} of games, where the same deal without tuning ties in {}.", *ties
    rates = (table_row("performance.md", cards)[0] for cards in ("1", "1,000"))
    yield "One core plays {} to {} million", *rates
    yield "grids of up to {}×{}, with up to {} balls", MAX_SIDE, MAX_SIDE, MAX_BALLS
    yield "tickets of up to {}×{}", ticket.MAX_ROWS, ticket.MAX_COLUMNS
    yield "(up to {} of them) and patterns that span at most {} cells", MAX_CARDS, reach.MAX_CELLS
    yield "at most {} points, each with up to {} games", MAX_POINTS, MAX_GAMES
    yield "up to {} simulated cards", MAX_SIMULATED_CARDS


def ninety_ball():
    yield "up to {} rows and {} columns", ticket.MAX_ROWS, ticket.MAX_COLUMNS
    yield "up to {} balls in a column's range", ticket.MAX_COLUMN_SIZE
    yield "A strip has up to {} tickets", MAX_TICKETS_IN_A_STRIP


def card_files():
    yield "| cards | {} |", limits.MAX_CARDS_IN_FILE
    yield "| file size | {} MB", limits.MAX_BYTES // MB
    unpacked = workbook.MAX_UNPACKED_BYTES // MB, workbook.MAX_ODS_BYTES // MB
    yield "may unpack to {} MB, and an ods to {} MB", *unpacked
    yield "| {} lines of {} characters", table.MAX_LINES, table.MAX_LINE_LENGTH
    yield "{} lines in a quoted note", table.MAX_NOTE_LINES
    yield "| sheet | {} rows; {} cells", workbook.MAX_ROWS, workbook.MAX_SHEET_CELLS
    yield "| titles | {} lines", limits.MAX_TITLES
    yield "| id | {} printable", limits.MAX_ID_LENGTH
    yield "| words | {}, of {} characters", MAX_BALLS, MAX_WORD_LENGTH
    half = number_text(0.5, "0%")
    yield "in a CSV: `{}`", float(half.removesuffix("%")) / 100


def check():
    yield "up to {} ways to choose", MAX_WAYS
    yield "at most {} random cards", MAX_RANDOM_CARDS
    yield "fewer than 1 in {} random cards", _FEWEST_DEALT // _FEWEST_KEPT


def configuration():
    for key in ("cards", "seed", "prizes", "my_cards", "max_winners", "seconds", "pause"):
        yield f"| `{key}` | {{}} |", KEYS[key].default
    yield "cards in play, up to {}, or {} with `games=0`", MAX_SIMULATED_CARDS, MAX_CARDS
    yield "games at each point, up to {};", MAX_GAMES
    yield "`auto` is {},", pipeline.sweep(exact=False).games_played.item()
    yield "at most {} points", MAX_POINTS
    yield "`winners` axis, up to {} |", largest(KEYS["max_winners"])
    yield "`columns` (up to {})", MAX_SIDE
    yield "({} in all at most)", MAX_BALLS
    yield "at most {} MB and be nested {} levels", documents.MAX_BYTES // MB, documents._MAX_DEPTH
    yield "may add {} characters", documents._MAX_COPIED


def dataset():
    yield "1 to `max_winners` ({})", KEYS["max_winners"].default


def dealing():
    yield "how many cards, up to {}.", limits.MAX_CARDS_IN_FILE
    yield "| 1 to {} cards", largest(VERBS["deal"].table()["per_page"])
    yield "up to {} characters above", LONGEST_TITLE
    yield "tries {} changes", _ROUNDS * _TRIES
    yield "up to {} cards, or fewer if their shapes have more than {}", MAX_TUNED, MAX_SHAPE_CELLS
    sets = [("line", 30), ("line", 100), ("double_line", 100), ("x", 100), ("blackout", 100)]
    for pattern, cards in sets:
        before, after = exact(pattern=pattern, cards=cards), tuned(pattern, cards)
        figures = before.exact_p_tie, after.p_tie, after.card_wins.max() / after.card_wins.min()
        yield f"| `{pattern}` | {cards} | {{}} | {{}} | {{}} |", *figures


def game():
    yield "lists up to {} patterns", MAX_STAGES
    yield "up to `max_winners` ({})", KEYS["max_winners"].default
    yield "cards × stages must be at most {}.", MAX_CARD_STAGES
    yield "go up to {} prizes", reach.MAX_PRIZES
    yield "at most {} shapes", MAX_SHAPES
    yield "about 1 in {} games", round(comb(90, 15) / comb(30, 15) / 600 / 1000) * 1000


def method():
    yield "up to {} cells, with up to {} million states", reach.MAX_CELLS, reach.MAX_STATES / 1e6
    classes = (US75.rows + 1) ** US75.columns
    yield "and {} values of m (a US card has {})", reach.MAX_CLASSES, classes
    yield "for up to {} prizes", reach.MAX_PRIZES
    yield "units of 1/{}², which", PARTS
    yield "short by less than {}.", 1 / PARTS**2
    yield "plays {} games at once", BLOCK
    yield "cards up it deals {} at a time", GROUP
    yield "round them to {} bits", FRACTION_BITS
    yield "standard error is {}, or", RELATIVE_ERROR
    yield "more than {} ways", MOST_WAYS
    yield "With up to {} different prizes", _FEW_PRIZES
    yield "less than one time in {}.", 1 / FALSE_ALARMS
    yield "leaves {} million states", count_ticket_states(UK90) / 1e6

    layouts, tickets = list_layouts(UK90), tickets_by_split(UK90)
    counts = len(layouts.splits), len(layouts.bits), sum(tickets)
    yield "has {} splits, {} layouts and {} tickets", *counts
    full_columns = (layouts.splits == UK90.rows).sum(axis=1)
    first_of_a_strip = next(iter(strip_choices(UK90).values())).ways  # all six tickets are alike
    for name, ways in (("independent", tickets), ("in strips", first_of_a_strip)):
        shares = np.bincount(full_columns, [each / sum(ways) for each in ways])
        yield f"| {name} | {{}} | {{}} | {{}} | {{}} |", *shares

    lines = exact(cards=[1, 5, 100])
    for run in ("1 | 1e9", "5 | 1e9", "100 | 1e8", "1, seeds 1 to 5 | 5e9"):
        line = lines.sel(cards=int(run.split()[0].rstrip(",")))
        yield (
            f"| {run} | * | {{}} | * | * | * / {{}} |",
            line.exact_mean_calls,
            line.exact_p_tie,
        )


def night():
    keys = {"players": 70, "cards_each": 3, "price": 10, "costs": 80}
    found = pipeline.night(ROOT / "examples/programme.csv", **keys)
    figures = found.mean_minutes, found.mean_profit, found.break_even_players
    yield "takes {} minutes and makes ${} on average, and {} players", *figures
    yield "has up to {} rows", COLUMNS["programme"].most_rows
    yield "Up to {} games may", MAX_JACKPOTS
    yield "there may be {} in all", MAX_LIMITS
    yield "(#a-season), up to {} |", MAX_NIGHTS
    yield "may have {} nights in all", _MOST_NIGHTS_IN_ALL
    yield "stops at {} players or {} cards", MAX_PLAYERS, _MOST_CARDS_TO_BREAK_EVEN
    yield "a simulation of more than {} cards", MAX_SIMULATED_CARDS
    yield "each gets at least {},", _FEWEST_GAMES
    usual = VERBS["night"].table().defaults
    for key in ("players", "cards_each", "seconds", "pause", "games"):
        yield f"| `{key}` | {{}} |", usual[key]


def pay():
    found = pipeline.pay(ROOT / "examples/pay_table.csv")
    yield "something in {} of games, and returns {} of", found.hit_rate, found.return_to_player
    yield "at most {} rows", COLUMNS["table"].most_rows
    yield "up to {} values of each", MOST_BANDS
    yield "comes within {} of the target", TOLERANCE
    yield "its own error is {} of", RELATIVE_ERROR
    yield "more than {} rows are like this, they divide {} times", *[MOST_UNSEEN_ROWS] * 2
    yield "error is {} of the price, or {} among", AIM, AIM_AMONG_OTHERS


def page():
    yield "each is simulated {} times", odds_screen.GAMES
    yield "a file | {} MB", MAX_UPLOAD_BYTES / MB
    yield "odds | {} cards, {} patterns", odds_screen.MAX_CARDS, odds_screen.MAX_PATTERNS
    yield "a table | {} rows", table_editor.MAX_ROWS
    yield "{} players with {} cards", night_screen.MAX_PLAYERS, night_screen.MAX_CARDS_EACH
    yield "{} cards in its books", night_screen.MAX_PRINTED
    yield "a set | {} cards", card_screen.MAX_CARDS
    yield "{} minutes for a question; {} questions", queries.MAX_MINUTES, queries.MAX_QUERIES


def patterns():
    yield "at most {} MB, and a pattern at most {} shapes", documents.MAX_BYTES // MB, MAX_SHAPES
    shapes = exact(pattern=["line", "hardway"]).pattern_definition
    lines, hardways = (text.count("\n\n") for text in shapes.values)
    yield "2 or 3 of the {} lines", lines
    yield "any of the {} lines that miss", hardways


def plots():
    yield "down to 1 in {};", 1 / _RAREST


def puzzle():
    means = exact(sweep="puzzle").exact_mean_calls
    for pattern in ("line", "plus", "x"):
        for calling in ["random", "cyclic"] + ["column_b", "column_n"] * (pattern == "line"):
            row = means.sel(pattern=pattern, calling=calling)
            cells = (row.sel(cards=n, free_space=free) for n in (1, 5) for free in (True, False))
            yield f"| {pattern} | {calling} | {{}} | {{}} | {{}} | {{}} |", *cells
    line = means.sel(pattern="line")
    yield "the textbook {} is", line.sel(cards=1, free_space=True, calling="random")

    with_the_slip = runpy.run_path(str(ROOT / "examples/missed_diagonal.py"))["with_the_slip"]
    misses, errors = [], []
    for name, cards, free, calling in [
        ("1 card, no free centre", 1, False, "random"),
        ("1 card, free centre", 1, True, "random"),
        ("5 cards, no free centre", 5, False, "random"),
        ("5 cards, free centre", 5, True, "random"),
        ("1 card, free centre, cyclic calling", 1, True, "cyclic"),
    ]:
        mean, error = with_the_slip(cards, free, calling, 500_000)
        correct = line.sel(cards=cards, free_space=free, calling=calling)
        yield f"| {name} | * | {{}} | {{}} |", pytest.approx(mean, abs=0.07), correct  # 5 errors
        posted, slipped, _ = table_row("puzzle.md", name)
        misses.append(abs(posted - slipped))
        errors.append(error * (500_000 / 2e7) ** 0.5)
    yield "its figures to within {}.", max(misses)
    yield "(2e7 games, ±{})", max(errors)

    by_20 = exact(cards=[1, 50]).exact_cdf.sel(call=20).values
    yield "by call 20 a chance of {}, and the truth is {}.", 1 - (1 - by_20[0]) ** 50, by_20[1]
    crowds = exact(cards=[5, 10, 100, 1000, 10**6])
    for cards in crowds.cards.values:
        crowd = crowds.sel(cards=cards)
        true, formula = crowd.exact_mean_calls, crowd.independent_mean_calls
        yield f"| {cards:,} | {{}} | {{}} | {{}} |", true, formula, formula - true

    both = exact(cards=range(1, 101), pattern=["line", "x"], calling=["random", "cyclic"])
    longer = both.exact_mean_calls.diff("calling").squeeze()
    counts = [1, 5, 49, 50, 100]
    table = " ".join(f"| {cards} | {{}} | {{}} |" for cards in counts)
    yield table, *longer.sel(cards=counts).values.flat
    last = int(longer.cards.where(longer.sel(pattern="line") > 0).max())
    yield "longer with up to {} cards, and ends it sooner from {}.", last, last + 1

    all_cards, all_sets = perm(15, 5) ** 4 * perm(15, 4), comb(15, 5) ** 4 * comb(15, 4)
    yield "N = {} cards", float(all_cards)
    pairs = [comb(cards, 2) for cards in (5, 1000, 10**6)]
    chances = (each / ways for each in pairs for ways in (all_cards, all_sets))
    yield "| 5 | {} | {} | | 1,000 | {} | {} | | 1,000,000 | {} | {} |", *chances


def recipes():
    hall = exact(cards=[1, 100, 200, 1000], pattern=["line", "blackout"])
    line, blackout = hall.sel(pattern="line"), hall.sel(pattern="blackout")
    means = line.exact_mean_calls.sel(cards=[1, 100, 1000])
    yield "takes {} calls with one card, {} with 100 and {} with 1,000", *means
    yield "from {} calls to {}.", *blackout.exact_mean_calls.sel(cards=[1, 1000])

    snowball = {"pattern": "blackout", "prize": 1000, "within": 50, "rises": 1, "adds": 100}
    season = pipeline.night([snowball], players=200, nights=52, games=0).squeeze()
    yield "a {} chance in the first week", season.p_jackpot
    yield "falls {} times on average, and pays ${} when", season.mean_drops, season.mean_pot

    ties = line.sel(cards=100)
    yield "100 cards, {} of line games are shared", ties.exact_p_tie
    yield "need {} prizes a game, and {} prizes", ties.exact_mean_winners, ties.exact_p99_winners
    first, second, last = exact(sweep="evening", cards=100).exact_mean_calls
    yield "on call {} on average, two lines {} calls later", first, second - first
    yield "the full house on call {}.", last
    yield "At {} seconds a call", SECONDS_A_CALL
    yield "that is {} minutes", last * SECONDS_A_CALL / 60 + 3
    mine = exact(sweep="my_cards", pattern="line")
    yield "in {}, {} or {} of line games", *mine.exact_p_my_win
    yield "to the cards: {}, {} or {} of it", *mine.exact_my_share

    pupils = exact(sweep="class_winners").sel(variant_balls=40)
    yield "after {} calls, five after {}, and all after {}.", *pupils.exact_mean_calls
    yield "have {} prizes ready", pupils.exact_p99_winners.sel(prizes=5)
    words = exact(sweep="classroom").sel(free_space=True)
    large, small = words.sel(variant_size=5, variant_balls=[40, 75]), words.sel(variant_size=3)
    yield "takes {} calls with 40 words and {} with 75", *large.exact_mean_calls
    yield "more ties: {} of games against {}.", *large.exact_p_tie
    yield "lasts only {} calls", small.exact_mean_calls.sel(variant_balls=40)
    won_by = pipeline.sweep(sweep="paradox", cards=1000).won_by.squeeze()
    shares = won_by.sel(shape_kind=["row", "column"])
    yield "rows win {} of the simulated games and columns {}.", *shares
    yield "ends after about {} calls", line.exact_mean_calls.sel(cards=1000)


def single_games():
    sizes = [pipeline.sample(1000, cards=cards).nbytes / 1000 for cards in (1, 100)]
    of_one, of_100 = (sample.MAX_BYTES / size for size in sizes)
    yield "A sample may take up to {} GB", sample.MAX_BYTES / 1e9
    yield (
        "about {} million games of one card, or {} of",
        of_one / 1e6,
        pytest.approx(of_100, abs=5000),
    )
    yield "up to {} chunks", sample.MAX_CHUNKS


def solve():
    medians = exact(cards=range(1, 60)).exact_median_calls
    yield "20 calls? | {} to {} |", *map(int, medians.cards[medians == 20][[0, -1]])
    odds = exact(cards=150, pattern="blackout").exact_cdf
    limit = int(odds.call.where(odds < 1 / 8).max())
    passage = "{} calls give {}, and {} give {}"
    yield passage, limit, odds.sel(call=limit), limit + 1, odds.sel(call=limit + 1)
    mine = pipeline.solve("my_cards", p_my_win=0.1, cards=200)
    yield "{}, which win or share {} of games", int(mine.least), mine.at_least
    programme = ROOT / "examples/programme.csv"
    yield (
        "players? | ${} |",
        pipeline.solve("price", p_loss=0.05, programme=programme, players=60).least,
    )
    usual = solve_work._USUALLY_UP_TO
    yield "| {}; or {} if they are simulated", usual["cards"], solve_work._USUALLY_SIMULATED
    yield "| {}, in hundredths", usual["price"]
    yield "the night's minutes | {} |", usual["players"]
    yield "at most {} answers", solve_work.MAX_ANSWERS
    yield "with {} games or a", VERBS["solve"].table()["games"].default
    yield "one game in {} shows", solve_work._SCOUTING
    yield "the first {} values are all tried", _EVERY_VALUE


def studies():
    yield "at once, {} times in {} or more", 20 * (1 - differences.FALSE_ALARMS), 20
    yield "at most {} places, and a sweep has at most {} points", MAX_PLACES, MAX_POINTS


CLAIMS = {
    "README.md": readme,
    "90-ball.md": ninety_ball,
    "card-files.md": card_files,
    "check.md": check,
    "configuration.md": configuration,
    "dataset.md": dataset,
    "dealing.md": dealing,
    "game.md": game,
    "method.md": method,
    "page.md": page,
    "night.md": night,
    "patterns.md": patterns,
    "pay.md": pay,
    "plots.md": plots,
    "puzzle.md": puzzle,
    "recipes.md": recipes,
    "single-games.md": single_games,
    "solve.md": solve,
    "studies.md": studies,
}
