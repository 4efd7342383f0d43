"""The stream as docs/method.md states it, one game at a time, in Python's own integers.

It shares no code with the kernels, apart from the tables of tickets. The referee plays its games.
"""

import hashlib
from fractions import Fraction
from math import prod

from helpers import referee

from pipeline.engines.simulation.ticket_tables import ticket_tables
from pipeline.engines.tally import PARTS, Tally

STEP = 0x9E3779B97F4A7C15


def mix(z):
    z %= 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


class Reader:
    """One game's view of its quartet's generator."""

    def __init__(self, name, number):
        digest = hashlib.sha256(name.encode()).digest()
        a, b = (int.from_bytes(digest[at : at + 8], "little") for at in (0, 8))
        quartet, self.seat = divmod(number, 4)
        self.state = mix(a + (quartet + 1) * STEP) ^ b

    def output(self):
        self.state += STEP
        return mix(self.state)

    def long_word(self):
        return [self.output() for _ in range(4)][self.seat]

    def below(self, bound, bits):
        output = self.output() if bits == 16 else self.long_word()
        while True:
            word = output >> 16 * self.seat & 0xFFFF if bits == 16 else output >> 32
            number, rest = divmod(word * bound, 2**bits)
            if rest >= 2**bits % bound:
                return number
            output = mix(output + STEP)

    def samples(self, wanted):
        """An ordered sample for each (things, size)."""
        bounds = [len(things) - taken for things, size in wanted for taken in range(size)]
        digits = []
        while bounds:
            products = {n: prod(bounds[:n]) for n in range(2, len(bounds) + 1)}
            run = max((n for n, p in products.items() if p < 2**16 and 2**16 % p <= 64), default=1)
            number = self.below(prod(bounds[:run]), 16)
            digits += [number // prod(bounds[n + 1 : run]) % bounds[n] for n in range(run)]
            del bounds[:run]
        urns = [(list(things), size) for things, size in wanted]
        return [[urn.pop(digits.pop(0)) for _ in range(size)] for urn, size in urns]


def shuffled_balls(game, reader):
    """As the referee takes them. Balls that have no turn of their own fill the gaps."""
    variant, calling, pools = game.variant, game.calling, list(game.cells_by_pool)
    idle = [pool for pool in dict.fromkeys(calling.pools) if pool not in pools]
    if calling.wild:
        pools, idle = pools + idle, []
    others = [ball for pool in idle for ball in variant.balls_of(pool)]
    if calling.in_turn:
        turns = reader.samples([(range(variant.pool_size), variant.pool_size)] * len(pools))
        by_pool = zip(turns, map(variant.balls_of, pools), strict=True)
        return [ball for pair in by_pool for _, ball in sorted(zip(*pair, strict=True))] + others
    balls = [ball for pool in pools for ball in variant.balls_of(pool)]
    (turns,) = reader.samples([(range(game.calls), len(balls))])
    ball_at = dict(zip(turns, balls, strict=True))
    return [ball_at.get(turn) or others.pop() for turn in range(game.calls)]


def strip_of_cards(game, reader):
    """A cell that no shape needs is left as 0."""
    variant, size = game.variant, game.strip_size
    wanted = [(variant.balls_of(pool), cells * size) for pool, cells in game.cells_by_pool.items()]
    drawn = dict(zip(game.cells_by_pool, reader.samples(wanted), strict=True))
    cards = [[0] * variant.cells for _ in range(size)]
    for card in cards:
        for cell in game.live_cells:
            card[cell] = drawn[variant.pool_of(cell)].pop(0)
    return cards


def strip_of_tickets(game, reader):
    ticket, size = game.variant.ticket, game.strip_size
    tables, stock, tickets = ticket_tables(ticket, size), 0, []
    drawn = reader.samples(
        [(each, len(each) if size > 1 else ticket.rows) for each in ticket.ranges]
    )
    for _ in range(size):
        fraction, slot = divmod(reader.long_word(), 2**14)
        slot %= tables.slots.shape[1]
        keep_below, alias = divmod(int(tables.slots[stock, slot]), 2**14)
        split = slot if fraction < keep_below else alias
        first, stop = tables.layout_edges[split : split + 2].tolist()
        layout = int(tables.layouts[first + ((reader.long_word() >> 14) * (stop - first) >> 50)])
        stock, rows = tables.next_stock[stock, split], [[] for _ in range(ticket.rows)]
        for place, balls in enumerate(sorted(drawn, key=len)):
            filled = [row for n, row in enumerate(rows) if layout >> 3 * place + n & 1]
            for row, ball in zip(filled, sorted(balls.pop(0) for _ in filled), strict=True):
                row.append(ball)
        tickets.append([ball for row in rows for ball in sorted(row)])
    return tickets


def part_of_deck(reader, deck_size, cards):
    urn, places = list(range(deck_size)), []
    for _ in range(cards):
        digit = reader.below(len(urn), 32)
        places.append(urn[digit])
        urn[digit] = urn[-1]
        urn.pop()
    return places


def one_game(case, seed, number):
    """The shuffled balls, the cards, and their places in the deck if there is one."""
    game, count = case.game, case.cards
    name = f"{game.for_one_prize.digest} {seed}" + ("" if game.nested else f" {count}")
    reader, cards = Reader(name, number), []
    order = shuffled_balls(game, reader)
    if game.deck is not None:
        size = len(game.deck)
        places = part_of_deck(reader, size, count) if count < size else list(range(size))
        return order, game.deck.cards[places].tolist(), places
    while len(cards) < count:
        cards += (strip_of_tickets if game.variant.ticket else strip_of_cards)(game, reader)
    return order, cards[:count], None


def refereed(case, seed, start, stop):
    """The tally of these games."""
    game, question = case.game, case.question
    tally = Tally.empty(game, question)
    for order, cards, places in (one_game(case, seed, number) for number in range(start, stop)):
        verdicts = referee(game, cards, order)
        for number, (stage, counts) in enumerate(zip(game.stages, tally.stages, strict=True)):
            calls, winners, kinds = verdicts[number]
            counts["histogram"][calls - 1] += 1
            counts["winners_histogram"][min(len(winners), question.max_winners) - 1] += 1
            counts["winners"][0] += len(winners)
            if question.won_by:
                counts["won_by"][[kind in kinds for kind in stage.kinds]] += 1
            if places:
                counts["card_wins"][[places[card] for card in winners]] += 1
            if question.draws_my_cards:
                counts["deck_winners"][len(winners) - 1] += 1
            if stage.prizes != 1:
                counts["ties"][0] += stage.prizes != "all" and len(winners) > stage.prizes
            if number:
                earlier = {card for verdict in verdicts[:number] for card in verdict.winners}
                counts["gap_histogram"][calls - verdicts[number - 1].calls] += 1
                counts["repeat_winner"][0] += not earlier.isdisjoint(winners)
                if question.draws_my_cards and question.my_cards:
                    counts["winners_so_far"][len(earlier.union(winners))] += 1
                elif question.my_cards:
                    counts["winners_so_far"][
                        int(min(earlier.union(winners)) < question.my_cards)
                    ] += 1
            if mine := question.first_are_mine:
                share = Fraction(sum(card < mine for card in winners), len(winners))
                counts["my_wins"][0] += share > 0
                counts["my_share"][:] += divmod(int(share * PARTS**2), PARTS)
    return tally
