"""Tune a priced table to a target, say why if it misses, and write it as a file."""

import csv
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from io import StringIO
from pathlib import Path

import numpy as np

from ...config.choices.catalog import Choice
from ...engines.exact.binomial import Floats
from ...engines.pay import tune
from ...formats.amounts import as_plain_number
from ...formats.pay_tables import PayRow
from ...formats.words import guarded
from ...rules import Impossible
from ...rules.pay_table import PayTable, Target

TOLERANCE = 0.0005  # a return this near to its target has reached it


def tuned_prizes(
    table: PayTable, chances: Floats, target: Target, step: float, price: float
) -> tuple[list[float], str]:
    """The new prizes, and why they would miss the target, if they turn out to."""
    pays = np.array([row.pays for row in table.rows])
    fixed = pays[list(target.fixed)] @ chances[list(target.fixed)]
    try:
        if np.isnan(chances).any():
            raise Impossible("needs every row's chance, and not all are exact", "drop games=0")
        if fixed >= target.mean:
            raise Impossible(
                f"is already passed by the fixed rows, which return {fixed / price:.2%}",
                "raise the target, or fix fewer rows",
            )
        tuned = tune(table, chances, target, step, TOLERANCE * price)
    except Impossible as error:
        aimed = f"{100 * target.mean / price:g}% "
        raise replace(
            error, fault=aimed + error.fault, where="a target of ", key="target"
        ) from None
    miss = (tuned.pays @ chances - target.mean) / price
    if abs(miss) <= TOLERANCE:
        return tuned.pays, "the target is missed, as the simulated chances were a little off"
    why = f"multiples of {step:g} are too coarse for these prizes; smaller ones help"
    if tuned.is_at_a_bound and miss < 0:
        why = "no prize can rise without reaching a fixed one above it"
    elif tuned.is_at_a_bound:
        why = f"in multiples of {step:g}, no prize can fall and keep its place"
    return tuned.pays, f"this is the nearest table to the target: {why}"


def tuned_files(
    name: str, table: Choice, rows: Sequence[PayRow], currency: str
) -> dict[str, bytes]:
    """The table as CSV, and a copy of each pattern of the user's own, which it names."""
    files, lines = {}, []
    for row, pattern in zip(rows, table.rows.patterns, strict=True):
        spelling = pattern.spelling
        if pattern.copy is not None:
            digest = hashlib.sha256(pattern.copy).hexdigest()[:8]
            spelling = f"inputs/pattern_{digest}/{Path(pattern.stored_as).name}"
            files[spelling] = pattern.copy
        cells = {
            "name": guarded(row.name),
            "group": guarded(row.group),
            "pattern": spelling,
            "within": row.limit,
            "pays": currency.format(as_plain_number(row.pays)),
            "fixed": "yes" * row.is_fixed,
        }
        lines.append(cells)
    columns, text = [key for key in lines[0] if any(line[key] for line in lines)], StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    content = text.getvalue()  # Excel reads other letters rightly only after a byte order mark
    return files | {name: content.encode("ascii" if content.isascii() else "utf-8-sig")}
