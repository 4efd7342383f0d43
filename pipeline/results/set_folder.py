"""The folder of a set of cards, or of a night's books. Other cards in it are never lost."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ..formats.set_record import (
    BOOKS_PAGE,
    CARDS_CSV,
    CARDS_PAGE,
    GAME_CSV,
    PAGE_SIGNATURE,
    RECORD,
    SetRecord,
    records_as_json,
)
from ..rules import InputError
from ..support.files import content_of, refuse_to_overwrite, write_atomically

_IN_USE = "whose cards may be in use"


@dataclass(frozen=True)
class SetFolder:
    path: Path
    earlier: Sequence[SetRecord] = ()  # the sets that it held when the work began

    def check(self, tables: Mapping[str, bytes | None], code: str | None = None) -> list[Path]:
        """Refuse cards other than those in the folder. Returns the files of games that are dropped.

        `tables` are the files of cards, and `code` is that of the first. None is cards that are
        not known yet.
        """
        first = next(iter(tables))
        page = _page_for(first)
        ours = [self.path / name for name in tables if self._gains_books(name, tables[name])]
        is_reprint = self.path / first in ours or content_of(self.path / first) == tables[first]
        if is_reprint and PAGE_SIGNATURE.encode() in content_of(self.path / page):
            ours.append(self.path / page)
        codes = [each.code for each in self.earlier if each.file == first]
        if self.earlier and (is_reprint or codes in ([], [code])):
            ours.append(self.path / RECORD)
        games = self.path.glob(GAME_CSV.format("[0-9]*")) if page == BOOKS_PAGE else ()
        dropped = [path for path in games if path.name not in tables]
        ours += filter(self._is_as_dealt, dropped)
        files = {**tables, **dict.fromkeys([page, RECORD, *(path.name for path in dropped)])}
        refuse_to_overwrite(self.path, files, ours, _IN_USE)
        return dropped

    def _gains_books(self, name: str, table: bytes | None) -> bool:
        path = self.path / name
        is_longer = name != CARDS_CSV and table and table.startswith(content_of(path))
        return bool(is_longer) and self._is_as_dealt(path)

    def _is_as_dealt(self, path: Path) -> bool:
        """Then its seed gives it again, so nothing is lost with it."""
        records = (each for each in self.earlier if each.file == path.name)
        return any(record.is_of(record.cards_in(content_of(path))) for record in records)

    def seed_of(self, file: str) -> int | None:
        """The seed of the set that the folder already has in this file."""
        return next((each.seed for each in self.earlier if each.file == file), None)

    def save(self, tables: Mapping[str, bytes], page: bytes, records: Sequence[SetRecord]) -> None:
        """It may raise OSError, and then the folder is as it was."""
        dropped = self.check(tables, records[0].code)
        gone = {*tables, *(path.name for path in dropped)}
        records = [*records, *(each for each in self.earlier if each.file not in gone)]
        contents = {**tables, _page_for(records[0].file): page, RECORD: records_as_json(records)}
        files = {self.path / name: content for name, content in contents.items()}
        # Of two runs that both found the folder free, only one can create these.
        new = [self.path / records[0].file] if self.seed_of(records[0].file) is None else []
        new = [path for path in new if content_of(path) != files[path]]
        new += [] if self.earlier else [self.path / RECORD]
        with ExitStack() as undo:
            for path in new:
                _create(path)
                undo.callback(path.unlink, missing_ok=True)
            write_atomically(files, dropped)
            undo.pop_all()

    def keep_records(self) -> None:
        """Books whose rules are known only from their run need a record before that is replaced."""
        if self.earlier and not os.path.lexists(self.path / RECORD):
            write_atomically({self.path / RECORD: records_as_json(self.earlier)})


def _page_for(file: str) -> str:
    return CARDS_PAGE if file == CARDS_CSV else BOOKS_PAGE


def _create(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise InputError(
            f"another run is writing {path}, or was killed while it did",
            "choose another output, or move that file away",
        ) from None
