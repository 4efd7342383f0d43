"""Read the YAML file of a pattern, variant, calling scheme or cluster."""

import re
from collections.abc import Collection, Hashable
from typing import Any

import yaml

from ..rules import InputError
from .values import canonical, not_found

Document = dict[str, Any]
_ROWS = re.compile(r"[-Xx#1._0,\s]*")
_COMMENT_OF_MARKS = re.compile(r" *(?:\n( *))?#[-Xx#1._0, ]*(?:$|\0)", re.MULTILINE)


class _Loader(yaml.BaseLoader):
    """Leaves every value as text: YAML's own guesses would turn the row 00100 into 64."""

    def construct_scalar(self, node: Any) -> str:
        """Rows drawn one below the other stay rows, where YAML would fold them into one."""
        value = super().construct_scalar(node)
        start, end = node.start_mark, node.end_mark
        source, style = str(start.buffer), node.style
        if style is None and _ROWS.fullmatch(value):
            comment = _COMMENT_OF_MARKS.match(source, end.pointer)
            if comment and (comment[1] is None or len(comment[1]) >= start.column):
                raise InputError(
                    f"near line {end.line + 1}, YAML takes # for the start of a comment; "
                    "mark cells with X, or put the row in quotes"
                )
        folded = style in (None, ">") or (style != "|" and "\n" not in value)
        if folded and end.line > start.line and _ROWS.fullmatch(value):
            return source[start.pointer : end.pointer].removeprefix(">").strip("\"'")
        return value

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        mapping: dict[Hashable, Any] = {}
        for key_node, value_node in node.value:
            key = canonical(self.construct_scalar(key_node))
            if key in mapping:
                raise InputError(f"line {key_node.start_mark.line + 1}: {key!r} is given twice")
            mapping[key] = self.construct_object(value_node, deep=deep)
        return mapping


def parse_document(text: str) -> Document:
    try:
        document = yaml.load(text.expandtabs(2).replace("\N{NO-BREAK SPACE}", " "), _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"line {line} is not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, RecursionError):
        raise InputError("is not valid YAML") from None
    if not isinstance(document, dict):
        raise InputError("should hold lines of the form key: value")
    return document


def check_keys(document: Document, known: Collection[str]) -> None:
    for key in document:
        if key not in known and key != "description":
            raise not_found("key", key, known)
