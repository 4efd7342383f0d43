"""What a form sent: kept as it was typed, and read into checked values one field at a time."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from ..formats.amounts import amount, as_plain_number, currency_in
from ..rules import InputError
from .plain_words import in_plain_words

MAX_UPLOAD_BYTES = 2 * 2**20
TOO_LARGE = f"That file is larger than the limit of {MAX_UPLOAD_BYTES // 2**20} MB."
WHOLE_FORM = ""  # the field of an error that belongs to no other

T = TypeVar("T")
_NO_ENTRIES = ("edit", "undo", "press", "corrects", "as_new")  # the page's own fields and buttons
_MOST_TO_UNDO = 5
_WHOLE_NUMBER = re.compile(r"[0-9]{1,12}|[0-9]{1,3}([,. ][0-9]{3}){1,3}")


class Upload(NamedTuple):
    suffix: str  # of its name, which is otherwise not used
    content: bytes


class Invalid(Exception):
    """The form has errors, which it holds itself."""


@dataclass
class Form:
    """A reader that finds an error notes it and gives a stand-in, so all are shown at once."""

    values: dict[str, list[str]]
    uploads: Mapping[str, Upload] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)  # what to check, though it is no error

    @classmethod
    def of(cls, values: Mapping[str, str | Sequence[str]]) -> "Form":
        return cls({name: [v] if isinstance(v, str) else list(v) for name, v in values.items()})

    def __getitem__(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def __setitem__(self, name: str, value: str) -> None:
        self.values[name] = [value]

    def all(self, name: str) -> list[str]:
        return self.values.get(name, [])

    @property
    def entries(self) -> dict[str, list[str]]:
        """What the user has filled in."""
        filled = {name: values for name, values in self.values.items() if any(values)}
        return {name: values for name, values in filled.items() if name not in _NO_ENTRIES}

    def keep_for_undo(self, what: str, names: Iterable[str], row: int | None = None) -> None:
        """Call this before fields are replaced, or one `row` of them is removed."""
        part = slice(None) if row is None else slice(row, row + 1)
        step = json.dumps([what, row, {name: self.all(name)[part] for name in names}])
        self.values["undo"] = [*self.all("undo"), step][-_MOST_TO_UNDO:]

    @property
    def last_step(self) -> str:
        """What `undo` would take back, as a sentence."""
        with suppress(LookupError, TypeError, ValueError):
            return str(json.loads(self.all("undo")[-1])[0])
        return ""

    def undo(self) -> None:
        """What has been typed in other fields and rows since then stays."""
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            _, row, kept = json.loads(self.all("undo").pop())
            part = slice(None) if row is None else slice(row, row)
            for name, values in kept.items():
                self.values.setdefault(name, [])[part] = map(str, values)

    def replace_all(self, other: "Form", what: str) -> None:
        self.keep_for_undo(what, self.entries | other.entries)
        self.values = other.entries | {"undo": self.all("undo"), "edit": self.all("edit")}

    def refuse(self, name: str, message: str) -> None:
        self.errors.setdefault(name, message)

    def check(self) -> None:
        if self.errors:
            raise Invalid

    @contextmanager
    def blaming(
        self,
        name: str,
        subject: str = "the file",
        labels: Mapping[str, str] | None = None,
        with_place: bool = False,
    ) -> Iterator[None]:
        """Put the library's complaint beside a field, as `in_plain_words` has it."""
        try:
            yield
        except InputError as error:
            place = f"See {error.where.partition(':')[0]}. " if with_place and error.row else ""
            self.refuse(name, place + in_plain_words(error, subject, labels))
            raise Invalid from None

    def choice(self, name: str, offered: Collection[str]) -> str:
        if self[name] in offered:
            return self[name]
        self.refuse(name, "Choose one of these.")
        return next(iter(offered))

    def number(self, name: str, least: int, most: int) -> int:
        if _WHOLE_NUMBER.fullmatch(self[name]):
            number = int(re.sub(r"\D", "", self[name]))
            if least <= number <= most:
                return number
        self.refuse(name, f"Give a whole number from {least:,} to {most:,}.")
        return least

    def number_if_given(self, name: str, least: int, most: int) -> int | None:
        return self.number(name, least, most) if self[name] else None

    def parsed(self, name: str, parse: Callable[[str, str], T], advice: str) -> T | None:
        """None if the field is empty."""
        try:
            return parse(name, self[name]) if self[name] else None
        except ValueError:
            self.refuse(name, advice)
            return None

    def amount(self, name: str, may_be_zero: bool = True) -> str:
        """Money, written again so that it has its currency sign but no comma."""
        try:
            number = amount(name, self[name] or "0")
        except InputError:
            number = -1
        if number < 0 or not (number or may_be_zero):
            self.refuse(name, f"Give an amount{'' if may_be_zero else ' above 0'}, such as 2.50.")
        return currency_in([self[name]]).format(as_plain_number(number))

    def upload(self, name: str) -> Upload | None:
        upload = self.uploads.get(name)
        if upload and len(upload.content) > MAX_UPLOAD_BYTES:
            self.refuse(name, TOO_LARGE)
            raise Invalid
        return upload
