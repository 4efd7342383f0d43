"""What a form sent: kept as it was typed, and read into checked values one field at a time."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from ..formats.amounts import amount, as_plain_number, currency_in
from ..rules import InputError
from .plain_words import in_plain_words

MAX_UPLOAD_BYTES = 2 * 2**20
TOO_LARGE = f"That file is larger than the limit of {MAX_UPLOAD_BYTES // 2**20} MB."
WHOLE_FORM = ""  # the field of an error that belongs to no other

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

    def refuse(self, name: str, message: str) -> None:
        self.errors.setdefault(name, message)

    def check(self) -> None:
        if self.errors:
            raise Invalid

    @contextmanager
    def blaming(
        self, name: str, subject: str = "the file", labels: Mapping[str, str] | None = None
    ) -> Iterator[None]:
        """Put the library's complaint beside a field, as `in_plain_words` has it."""
        try:
            yield
        except InputError as error:
            self.refuse(name, in_plain_words(error, subject, labels))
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
