"""Find the choices of a group by name or path: the user's first, then the built-in ones."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property, partial
from pathlib import Path

from ...formats.cards import MAX_BYTES as MAX_DECK_BYTES
from ...formats.cards import CardSet, read_cards
from ...formats.documents import MAX_BYTES, Document, as_yaml, parse_document
from ...formats.pattern_names import unknown_pattern
from ...formats.pattern_words import PatternReader, Understood
from ...formats.python_values import as_file, is_written_out
from ...formats.set_record import BOOKS_PAGE, CARDS_CSV, CARDS_PAGE, GAME_CSV, RECORD
from ...formats.text import decode, read_bytes, to_unicode
from ...formats.values import blaming, canonical, is_null, not_found, shown, text
from ...formats.variants import listed_words
from ...formats.word_columns import Columns
from ...formats.word_lists import read_word_list
from ...formats.workbook import is_workbook
from ...plan.keys import KEYS, TABLE_KEYS
from ...rules import InputError, Variant
from ...support.files import content_of
from .references import written_out
from .rows import Rows, read_table

_PACKAGE = Path(__file__).parents[2]
BUILT_IN = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"
YAML_SUFFIXES = (".yaml", ".yml")
_RELEASED_ENCODING = "cp1252"  # in which releases read text that is not Unicode
_MAX_CHAIN = 50  # the most files that may refer to one another in a chain


@dataclass(frozen=True, eq=False)
class Choice:
    """A variant, pattern, calling scheme, deck, list of words or cluster."""

    group: str
    label: str
    document: Document
    path: Path
    copy: bytes | None  # the content of a self-contained file that defines it; None if built in
    spelling: str  # the label, or the path as it was given
    is_stored: bool = False  # whether the file is a copy in the folder of the run being repeated
    encoding_doubt: InputError | None = None  # a deck's, which matters only if its letters do
    suffix: str = ""  # that of `copy`, if it is another kind of file than the original
    rows: Rows = field(default_factory=Rows)  # if it is a table
    record: str | None = None  # what an array of cards says of its set; None for a file

    def __str__(self) -> str:
        """How to name it in a message."""
        return f"{self.group} {self.label if self.copy is None else self.path}"

    @property
    def sub_keys(self) -> list[str]:
        """The keys that can be set for this choice, such as "order" for calling.order."""
        if self.group == "pattern":
            return [key.partition(".")[2] for key in KEYS if key.startswith("pattern.")]
        if self.group == "variant":  # a ticket's ranges are set only in its file
            return [name for name in self.document if f"variant.{name}" in KEYS]
        return [name for name in self.document if name != "description"]

    @property
    def stored_as(self) -> str:
        """What a run's own config.yaml calls it."""
        if self.copy is None:
            return self.label
        return f"inputs/{self.group}/{self.label}{self.suffix or self.path.suffix}"

    def written_out(self, rows: Rows) -> "Choice":
        """A table with these rows, whose copy needs no other file."""
        return replace(self, rows=rows, copy=rows.standing_alone(), suffix=".yaml")

    @cached_property
    def parts(self) -> list["Choice"]:
        """Itself; or a table for each limit, if it has a column of prizes for each."""
        tables = self.rows.by_limit().items()
        parts = [replace(self, label=f"{self.label}_{at}").written_out(own) for at, own in tables]
        return parts or [self]

    def cards(self, variant: Variant) -> CardSet:
        """A deck's cards on this grid."""
        assert self.copy is not None
        found = read_cards(self.copy, str(self.path), variant, self.is_stored)
        if self.encoding_doubt and not "".join((*found.ids, *found.deck.variant.words)).isascii():
            raise self.encoding_doubt
        return found


RANDOM_DECK = Choice("deck", "random", {}, Path(), None, "random")
STRIPS = Choice("deck", "strips", {}, Path(), None, "strips")
NO_WORDS = Choice("variant.words", "null", {"words": None}, Path(), None, "null")
_ALWAYS_FILES = ("deck", "variant.words", *TABLE_KEYS)  # these have no built-in choices
_LABELS_OF_NO_WORD_FILE = ("null", "own")


def file_label(group: str, path: Path) -> str:
    """The file's stem. A word list called "null" or "own" gains "_file": those labels are taken."""
    stem = path.stem.encode(errors="replace").decode()  # a name need not be valid Unicode
    is_taken = group == "variant.words" and canonical(stem) in _LABELS_OF_NO_WORD_FILE
    return f"{stem}_file" if is_taken else stem


def is_file(path: Path) -> bool:
    """A broken link counts, so that reading it says what is wrong."""
    return os.path.lexists(path) and not os.path.isdir(path)


def _cards_of_folder(folder: Path) -> Path:
    """The file of cards in the folder of a deal, or in that of books for one game."""
    first, second = (folder / GAME_CSV.format(number) for number in (1, 2))
    if is_file(folder / CARDS_CSV) or not is_file(first):
        return folder / CARDS_CSV
    if is_file(second):
        raise InputError(
            f"deck={folder} holds the cards of several games", f"name one, as in deck={first}"
        )
    return first


def _refuse_other_file_of_a_set(path: Path) -> None:
    for cards in (path.with_name(CARDS_CSV), path.with_name(GAME_CSV.format(1))):
        if is_file(cards):
            raise InputError(f"deck={path} is not the set's file of cards", f"use deck={cards}")


def files_in(folder: Path, suffixes: tuple[str, ...]) -> dict[str, Path]:
    paths = sorted(folder.glob("[!.]*")) if os.path.isdir(folder) else []
    return {canonical(path.stem): path for path in paths if path.suffix.lower() in suffixes}


class Catalog:
    """Each file is read once, however many points name it."""

    def __init__(
        self,
        user_folder: Path | None = None,
        encoding: str | None = None,
        columns: Columns | None = None,
        key_names: Collection[str] = KEYS,
    ) -> None:
        if user_folder is not None and not os.path.isdir(user_folder):
            raise InputError(f"--config-dir {user_folder} is not a folder")
        self.user_folder, self.encoding = user_folder, encoding
        self.columns = columns  # those to take from each list of words
        self.key_names = key_names  # of every verb: no table may have a column so named unused
        self.has_read_words = False
        self.warnings: list[str] = []
        self.notes: list[str] = []  # the encodings that were detected
        # Files of unknown encoding. They are refused later, since a config may yet name it.
        self.doubts: dict[Path, InputError] = {}
        self.folders = [BUILT_IN] if user_folder is None else [user_folder, BUILT_IN]
        self._listed: dict[str, dict[str, Path]] = {}
        self._chosen: dict[tuple[str, str, Path | None], Choice] = {}

    def read_file(self, path: Path, limit: int = MAX_BYTES) -> bytes:
        """A file's content. Text becomes Unicode here, so a run's copy of it needs no guess."""
        content = read_bytes(path, limit)
        if path.is_relative_to(BUILT_IN) or is_workbook(content):
            return content
        if self._is_stored(path):  # only a release can have stored text that is not Unicode
            return to_unicode(content, self.encoding or _RELEASED_ENCODING, "replace").content
        content, note, doubt = to_unicode(content, self.encoding)
        if doubt:
            self.doubts[path] = doubt.after(f"{path}: ")
        elif note:
            self.notes.append(f"{path} {note}")
        return content

    def _is_stored(self, path: Path) -> bool:
        """Whether this is a copy in the inputs/ of a run that is being repeated."""
        run = self.user_folder
        if run is None or path.parent.parent.resolve() != (run / "inputs").resolve():
            return False
        return b"\nformat_version:" in content_of(run / "config.yaml")

    def as_text(self, path: Path, content: bytes) -> str:
        """Our own files are UTF-8, so a run that reads no others need not detect an encoding."""
        if path.is_relative_to(BUILT_IN):
            return content.decode().replace("\r\n", "\n")
        return decode(content)

    def files(self, group: str) -> dict[str, Path]:
        """The files in a group's folders, by name."""
        if group not in self._listed:
            suffixes = (*YAML_SUFFIXES, ".txt") if group == "pattern" else YAML_SUFFIXES
            found: dict[str, Path] = {}
            for folder in reversed(self.folders):
                found |= files_in(folder / group, suffixes)
            self._listed[group] = dict(sorted(found.items()))
        return self._listed[group]

    def matching(self, group: str, include: list[str], exclude: list[str]) -> list[str]:
        """The names that a glob picks, in alphabetical order.

        If a pattern's main name matches or is excluded, its other names are left out.
        """

        def fits(name: str, globs: list[str]) -> bool:
            return any(fnmatchcase(name, glob) for glob in globs)

        found = [
            name for name in self.files(group) if fits(name, include) and not fits(name, exclude)
        ]
        if group != "pattern":
            return found
        own = {name: self.choose(group, name).label for name in found}
        return [
            name
            for name in found
            if own[name] == name or not (own[name] in found or fits(own[name], exclude))
        ]

    def choose(
        self, group: str, value: object, beside: Path | None = None, chain: tuple[str, ...] = ()
    ) -> Choice:
        """The choice that a name, a path or a written-out value stands for.

        A path is looked for first in the folder `beside`. `chain` lists the files that led here.
        """
        if is_written_out(group, value):
            path, content = as_file(group, value)
            label = file_label(group, path)
            record = str(getattr(value, "attrs", {}).get("record", ""))
            with blaming(f"{group} {path.stem}"):
                unread = Choice(group, label, {}, path, content, label, record=record)
                return self._read(unread, chain)

        if group == "deck" and (is_null(value) or canonical(value) == "random"):
            return RANDOM_DECK
        if group == "deck" and canonical(value) == "strips" and not is_file(Path(str(value))):
            return STRIPS
        if (
            group == "deck"
            and canonical(value) == "strip"
            and not is_file(Path(beside or "", "strip"))
        ):
            raise not_found(group, "strip", [STRIPS.label])
        if group == "variant.words" and is_null(value):
            return NO_WORDS
        name = text(group, value)
        if group == "pattern" and canonical(name) not in self.files(group):
            return self._in_words(name, beside, chain)
        return self._named(group, name, beside, chain)

    def _named(self, group: str, name: str, beside: Path | None, chain: tuple[str, ...]) -> Choice:
        """The choice of one name or file."""
        label, spelling, path = self._locate(group, name, beside)
        real_path = os.path.realpath(path)
        if real_path in chain or len(chain) > _MAX_CHAIN:
            raise InputError(f"{group} {name!r} refers to itself")
        if (group, spelling, path) not in self._chosen:
            with blaming(f"{group} {path}"):
                is_deck = group == "deck"
                content = self.read_file(path, MAX_DECK_BYTES if is_deck else MAX_BYTES)
                doubt = self.doubts.pop(path, None) if is_deck else None
                unread = Choice(
                    group, label, {}, path, content, spelling, self._is_stored(path), doubt
                )
                self._chosen[group, spelling, path] = self._read(unread, (*chain, real_path))
        return self._chosen[group, spelling, path]

    def _in_words(self, words: str, beside: Path | None, chain: tuple[str, ...]) -> Choice:
        """A pattern that may be made of several, as in "line and corners, then posts.txt"."""
        parts: list[Choice] = []

        def names_a_file(name: str) -> bool:
            path = Path(os.path.expanduser(name))
            return is_file(path) or is_file(Path(beside or "", path))

        def look_up(name: str) -> Understood:
            parts.append(part := self._named("pattern", name, beside, chain))
            return Understood(part.label, part.spelling, part.document, part.copy is None)

        if ("pattern", words, beside) not in self._chosen:
            reader = PatternReader(self.files("pattern"), names_a_file, look_up)
            label, spelling, document, is_built_in = reader.read(words)
            copy = None if is_built_in else as_yaml(document)
            whole = Choice("pattern", label, document, Path(f"{label}.yaml"), copy, spelling)
            self._chosen["pattern", words, beside] = (
                parts[-1] if document is parts[-1].document else whole
            )
        return self._chosen["pattern", words, beside]

    def _locate(self, group: str, name: str, beside: Path | None) -> tuple[str, str, Path]:
        """Find the file that a name stands for. Returns the choice's label, spelling and path."""
        if group not in _ALWAYS_FILES and canonical(name) in self.files(group):
            return canonical(name), canonical(name), self.files(group)[canonical(name)]
        path = Path(os.path.expanduser(name))
        if group not in _ALWAYS_FILES and not path.suffix and os.sep not in name:
            here = [each.name for each in Path().glob("*.*") if each.stem == name]
            if group == "pattern" and not here:
                raise unknown_pattern(name, self.files(group))
            raise not_found(group, name, here or self.files(group))
        if beside is not None and (is_file(beside / path) or not is_file(path)):
            path = beside / path
        if path.parts[:1] == ("examples",) and not os.path.lexists("examples"):
            path = BUILT_IN.parent / path if is_file(BUILT_IN.parent / path) else path
        if group == "deck" and path.name in (RECORD, CARDS_PAGE, BOOKS_PAGE):
            _refuse_other_file_of_a_set(path)
        if group == "deck" and os.path.isdir(path):
            return file_label(group, Path(f"{path.resolve()}.csv")), name, _cards_of_folder(path)
        if group == "variant.words" and not path.suffix and not os.path.lexists(path):
            raise InputError(
                f"variant.words takes a file, and there is none named {shown(name)!r}",
                "write the words in one, a word on each line",
            )
        return file_label(group, path), name, path

    def _read(self, unread: Choice, chain: tuple[str, ...]) -> Choice:
        """Fill in the document, with the choices that it starts from or includes written out."""
        group, path = unread.group, unread.path
        if group == "deck":  # a deck is parsed later, once the variant is known
            return unread
        assert unread.copy is not None
        if group in TABLE_KEYS:
            choose = partial(self.choose, beside=path.parent)
            rows = read_table(unread.copy, path.suffix, group, self.key_names, choose)
            return unread.written_out(rows) if rows.names_a_file else replace(unread, rows=rows)
        if group == "variant.words":
            words, clues, warnings = read_word_list(
                unread.copy, path.suffix, self.columns, unread.is_stored
            )
            self.warnings += [f"{path}: {warning}" for warning in warnings]
            self.has_read_words = True
            return replace(unread, document={"words": listed_words(words, clues)})
        content = self.as_text(path, unread.copy)
        if group == "pattern" and path.suffix.lower() not in YAML_SUFFIXES:
            written: Document = {"shapes": content}
        else:
            written = parse_document(content, has_drawings=group == "pattern")

        if "same_as" in written:
            if len(written.keys() - {"description"}) > 1:
                raise InputError("same_as only gives another name", "use include to change it")
            return self.choose(group, written["same_as"], path.parent, chain)

        parts: list[Choice] = []

        def documents_of(group: str, names: object) -> list[tuple[str, Document]]:
            found = [
                self.choose(group, name, path.parent, chain)
                for name in (names if isinstance(names, list) else [names])
                if name != "_self_"
            ]
            parts.extend(found)
            return [(each.label, each.document) for each in found]

        document = written_out(group, written, documents_of)
        if path.is_relative_to(BUILT_IN) and all(part.copy is None for part in parts):
            copy = None
        else:
            copy = as_yaml(document) if parts else unread.copy
        return Choice(group, unread.label, document, path, copy, unread.spelling)
