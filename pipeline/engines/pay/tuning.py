"""Round prizes that reach a target, in a table's own order and near to its proportions.

The order decides which row is paid, so the rows keep their chances, and the mean prize is a sum.
"""

from decimal import Decimal
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import Impossible
from ...rules.pay_table import PayTable, Target
from ..exact.binomial import Floats

_FEW_PRIZES = 7  # for so many, every choice within a step of each is tried
_LARGEST_PRIZE, _MOST_STEPS = 10**12, 10**14  # which a table can hold, and a float can count
_BEAM = 50_000  # tables that are kept while rounding, times the square of their prizes
_POLISHED = 10  # of the best of them
# Of the tolerance. A prize whose step and whole part are below these just keeps its proportion.
_SLIGHT_STEP, _SLIGHT_PART = 2e-6, 0.01
_RARE_STEP = 0.002  # and one whose step is below this is bent only if the target needs it
_BENT = 0.1  # of a prize's proportion


class Tuned(NamedTuple):
    pays: list[float]
    is_at_a_bound: bool  # whether the order keeps every prize from going nearer to the target


def tune(table: PayTable, chances: Floats, target: Target, step: float, tolerance: float) -> Tuned:
    """`chances` are that each row is paid. A mean within the `tolerance` has reached the target."""
    pays = np.array([row.pays for row in table.rows], float)
    levels, gaps, low, high = _levels(table, target, step)
    is_free = np.isin(np.arange(len(pays)), [place for level in levels for place in level])
    weights = np.array([step * chances[level].sum() for level in levels])
    if not weights.any():
        raise Impossible("cannot be reached, since no prize that may change is ever paid")
    goal = target.mean - pays[~is_free] @ chances[~is_free]
    draft = pays[[level[0] for level in levels]]
    ideal = draft * goal / (draft @ weights)
    is_slight = (weights < _SLIGHT_STEP * tolerance) & (weights * ideal < _SLIGHT_PART * tolerance)

    def nearest(is_held: NDArray[np.bool_]) -> Floats:
        """The table, if the prizes that are held only keep their proportions."""
        rest = goal - weights @ (ideal * is_held)
        search = _Search(ideal, weights * ~is_held, rest, gaps, tolerance)
        tables = np.array([search.polished(each, low, high) for each in search.rounded(low, high)])
        return np.asarray(tables[search.ranking(tables)[0]])

    steps, is_rare = nearest(is_slight), weights < _RARE_STEP * tolerance
    if (is_rare & is_bent(steps, ideal, 1)).any():
        unbent = nearest(is_rare)
        is_better = is_bent(unbent, ideal, 1).sum() < is_bent(steps, ideal, 1).sum()
        steps = unbent if is_better and abs(unbent @ weights - goal) <= tolerance else steps
    for level, count in zip(levels, steps, strict=True):
        pays[level] = float(int(count) * Decimal(str(step)))
    bound = low if steps @ weights > goal else high
    return Tuned(pays.tolist(), bool((steps == bound)[(weights > 0) & ~is_slight].all()))


def is_bent(pays: Floats, in_proportion: Floats, step: float) -> NDArray[np.bool_]:
    """Whether each prize is far from its proportion, and further than rounding it would go."""
    return np.asarray(np.abs(pays - in_proportion) > np.maximum(_BENT * in_proportion, step))


def _levels(
    table: PayTable, target: Target, step: float
) -> tuple[list[list[int]], Floats, Floats, Floats]:
    """The places of the prizes that may change, from the lowest, with equal ones together.

    Also, in steps: how far each level must be above the first, and the least and most it may be.
    """
    levels: list[list[int]] = []
    gaps, low, high = list[int](), list[int](), list[int]()
    least = 1
    for below, place in pairwise([-1, *reversed(table.from_highest)]):
        pays = table.rows[place].pays
        is_equal = below >= 0 and table.rows[below].pays == pays
        follows_a_level = bool(levels) and below in levels[-1]
        in_steps = Decimal(str(pays)) / Decimal(str(step))
        if place in target.fixed or not pays:
            if follows_a_level:
                high[-1] = int(in_steps) - (not is_equal and in_steps == int(in_steps))
            least = int(in_steps) + 1
        elif follows_a_level and is_equal:
            levels[-1].append(place)
        else:  # a prize that equals a fixed one may stay so, or go to its own side of it
            gaps.append(gaps[-1] + follows_a_level if gaps else 0)
            low.append(least - (is_equal and in_steps == int(in_steps)))
            high.append(min(int(_LARGEST_PRIZE / step), _MOST_STEPS))
            levels.append([place])
            least = low[-1] + 1
    above = np.array(gaps, float)
    most = np.minimum.accumulate((high - above)[::-1])[::-1] + above
    if (low > most).any():
        row = levels[np.argmax(low > most)][0] + 1
        raise Impossible(
            f"leaves no room for row {row}: no multiple of {step:g} keeps its place below a fixed "
            "prize",
            "round to a smaller amount, or fix that row too",
        )
    return levels, above, np.array(low, float), most


class _Search(NamedTuple):
    """Tables are (table, level), in steps."""

    ideal: Floats  # the draft, scaled to the goal
    weights: Floats  # what one step adds to the mean
    goal: float
    gaps: Floats
    tolerance: float

    def rounded(self, low: Floats, high: Floats) -> Floats:
        """Round the prize whose step counts most, and let the others make up for it; and so on."""
        low, high, width = low[None], high[None], np.clip(_BEAM // len(low) ** 2, 1, 200)
        tables = self._filled(low, high)
        for level in np.argsort(-self.weights):
            near = np.floor(tables[:, level, None]) + np.arange(-1, 3)
            near = near.clip(low[:, level, None], high[:, level, None])
            table, choice = np.nonzero(np.diff(near, prepend=0))
            chain = near[table, choice, None] + self.gaps - self.gaps[level]
            low, high = low[table], high[table]
            low[:, level:] = np.maximum(low, chain)[:, level:]
            high[:, : level + 1] = np.minimum(high, chain)[:, : level + 1]
            tables = self._filled(low, high)
            kept = self.ranking(tables)[:width]
            low, high, tables = low[kept], high[kept], tables[kept]
        return tables[:_POLISHED]

    def polished(self, table: Floats, low: Floats, high: Floats) -> Floats:
        """Move a few prizes by a step at once, while that comes nearer to the goal.

        Among many prizes some move always would, by luck. So there it stops at the tolerance.
        """
        movable = np.flatnonzero((self.weights > 0) & (low < high))
        finest = movable[np.argsort(self.weights[movable])][:_FEW_PRIZES]
        finest = np.arange(len(table)) if len(table) <= _FEW_PRIZES else finest
        moves = np.zeros((3 ** len(finest), len(table)))
        moves[:, finest] = sorted(product((0, -1, 1), repeat=len(finest)), key=np.count_nonzero)
        enough = 0 if len(table) <= _FEW_PRIZES else self.tolerance

        def nearest(near: Floats) -> Floats:
            """The first is the table itself, which stays unless another is nearer."""
            in_order = (np.diff(near - self.gaps) >= 0).all(axis=1)
            near = near[in_order & ((low <= near) & (near <= high)).all(axis=1)]
            misses = np.abs(near @ self.weights - self.goal)
            stays = misses[0] <= max(enough, misses.min() + 1e-14 * self.goal)
            return np.asarray(near[0 if stays else misses.argmin()])

        while (move := nearest(table + moves) - table).any():  # and on, as far as it helps
            table = nearest(table + np.outer([0, *2.0 ** np.arange(40)], move))
        return table

    def _filled(self, low: Floats, high: Floats) -> Floats:
        """Within each pair of bounds, the draft at the scale that is nearest to the goal."""
        power = np.zeros((len(low), 1))
        for half in 64 / 2.0 ** np.arange(52):  # a binary search
            tables = (self.ideal * 2**power).clip(low, high)
            power += np.where(tables @ self.weights < self.goal, half, -half)[:, None]
        return np.asarray(np.where(self.weights > 0, tables, self.ideal.clip(low, high)))

    def ranking(self, tables: Floats) -> NDArray[np.intp]:
        """By how far they miss the goal, and of those that reach it, by their proportions."""
        misses = np.abs(tables @ self.weights - self.goal).clip(self.tolerance)
        distortions = (np.log(tables / self.ideal) ** 2).sum(axis=1)
        return np.lexsort((distortions, np.round(misses / self.tolerance, 6)))
