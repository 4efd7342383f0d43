"""The records of sets that version 0.1 printed. Its deal.json named no calling, and books had none.

Those sets are on paper, so their calls are read from the caller's sheets as they were printed.
"""

import html
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...formats.amounts import AmountReader, currency_in
from ...formats.documents import Document, parse_config
from ...formats.patterns import stages_of
from ...formats.prizes import parse_prizes
from ...formats.programmes import amounts_in
from ...formats.set_record import (
    BOOKS_PAGE,
    CARDS_CSV,
    CARDS_PAGE,
    GAME_CSV,
    PAGE_SIGNATURE,
    GameOfANight,
    SetRecord,
)
from ...formats.values import flag
from ...formats.variants import parse_variant, usual_free_space, variant_document
from ...formats.word_columns import Columns
from ...plan.keys import FILE_KEYS, KEYS
from ...rules import Calling, InputError, Variant
from ...support.files import content_of
from .catalog import Catalog
from .option import Option

_SHEET = re.compile(r'class="caller">.*?<small>Set (\w+)<.*?<ol[^>]*>(.*?)</ol>', re.DOTALL)
_CALL = re.compile(r"<li>(?:<b>.*?→ <bdi>)?(.*?)(?:</bdi>)?</li>")  # without its questions


def upgraded_record(document: Mapping[str, Any], folder: Path) -> SetRecord:
    """The set of a deal.json that has no `format`."""
    keys = document["keys"]
    record = SetRecord(
        file=CARDS_CSV,
        code=str(document["code"]),
        ids=(),
        rules={"variant": dict(keys["variant"]), "free_space": keys["free_space"]},
        seed=int(keys["seed"]),
        calls=(),
        strip_size=max(int(document["strip_size"]), 1),
        layout={key: keys[key] for key in ("title", "free_text", "per_page") if keys[key]},
    )
    for code, calls in _printed_calls(folder / CARDS_PAGE, record.variant):
        if code == record.code:
            rules = {**record.rules, "calling": _calling_of(calls, record.variant)}
            return replace(record, rules=rules, calls=calls)
    return record


def records_of_books(folder: Path) -> list[SetRecord]:
    """The sets of books that have no deal.json, with the rules of the run beside them."""
    if has_books(folder):
        with suppress(InputError, KeyError, ValueError):  # a later run may have taken its place
            return _games_of_run(parse_config(content_of(folder / "config.yaml").decode()), folder)
    return []


def has_books(folder: Path) -> bool:
    return PAGE_SIGNATURE.encode() in content_of(folder / BOOKS_PAGE)


def _games_of_run(config: Document, folder: Path) -> list[SetRecord]:
    if not config.get("books"):
        return []
    show, say = config.get("variant.show"), config.get("variant.say")
    catalog = Catalog(folder, config.get("encoding"), Columns(show, say) if show or say else None)
    values = {
        key: catalog.choose(key, value, folder) if key in FILE_KEYS else KEYS[key].parse(key, value)
        for key, value in config.items()
        if key.partition(".")[0] in ("variant", "calling", "programme")
        and key not in ("variant.show", "variant.say")
    }
    grid = Option.of("variant", values).document
    variant, free_space = parse_variant(grid), config["free_space"]
    rules = {
        "variant": {"name": values["variant"].label, **variant_document(variant)},
        "free_space": flag("free_space", free_space) if free_space else usual_free_space(grid),
        "calling": Option.of("calling", values).standing_alone,
    }
    strip_size = variant.strip_size() if config["deck"] == "strips" else 1
    rows = values["programme"].rows
    games = [(r.cells, each) for r, each in zip(rows.records, rows.patterns, strict=True) if each]
    sheets = _printed_calls(folder / BOOKS_PAGE, variant)
    amounts = amounts_in(rows.records)
    reader = AmountReader(amounts, rows.may_have_decimal_commas)
    sign, price = currency_in(amounts), float(config.get("price") or 0)
    return [
        SetRecord(
            file=GAME_CSV.format(number),
            code=code,
            ids=(),
            rules=rules | {"pattern": Option(pattern, ()).standing_alone},
            seed=int(config["seed"]),
            calls=calls,
            strip_size=strip_size,
            book_size=int(config["cards_each"]),
            first_books=int(config["books"]),
            game=GameOfANight(
                number,
                cells.get("name", ""),
                parse_prizes(cells, len(stages_of(pattern.document)), reader),
                sign,
                price,
            ),
        )
        for number, ((cells, pattern), (code, calls)) in enumerate(
            zip(games, sheets, strict=True), 1
        )
    ]


def _printed_calls(page: Path, variant: Variant) -> list[tuple[str, tuple[str, ...]]]:
    """The code of the set and the names of the calls, on each caller's sheet of a page."""
    sheets = []
    for code, listed in _SHEET.findall(content_of(page).decode(errors="replace")):
        names = map(html.unescape, _CALL.findall(listed))
        sheets.append((code, tuple(name if variant.words else name.split()[-1] for name in names)))
    return sheets


def _calling_of(calls: Sequence[str], variant: Variant) -> str | Document:
    """The calling scheme that a whole order of calls keeps to."""
    if variant.words:
        return "random"
    pools = [(int(name) - 1) // variant.pool_size for name in calls]
    called = sorted(set(pools))
    wild = {ball for pool in called for ball in variant.balls_of(pool)} - set(map(int, calls))
    document: Document = {}
    if wild:
        document["wild"] = "digit" if len({ball % 10 for ball in wild}) == 1 else "parity"
    if len(called) < variant.pools:
        document["columns"] = "".join(variant.letters[pool] for pool in called)
    # A turn that is taken three times over is no accident.
    for length in range(2, len(pools) // 3 + 1) if len(called) > 1 and not wild else ():
        if Calling(tuple(pools[:length]), True).pool_of_each_call(variant.pool_size) == pools:
            letters = "".join(variant.letters[pool] for pool in pools[:length])
            usual = letters == variant.letters
            document = {"draw": "in_turn"} | ({} if usual else {"columns": letters})
            break
    names = {"": "random", "digit": "wild_digit", "parity": "odd_even", "in_turn": "cyclic"}
    said = " ".join(document.values())
    return names.get(said, document | {"name": said.replace("_", " ")})
