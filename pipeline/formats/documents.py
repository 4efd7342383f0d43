"""Read YAML: a config, or the document of a pattern, variant, calling scheme or cluster.

The two checks that every reader of JSON makes are here too.
"""

import re
from collections import Counter
from collections.abc import Collection, Hashable
from json import JSONDecodeError
from typing import Any

import yaml

from ..rules import BadFile, InputError
from .values import canonical, not_found, quote

Document = dict[str, Any]

MAX_BYTES = 2 * 2**20
_MAX_COPIED = 500_000  # characters that aliases may add
_MAX_DEPTH = 50
_ROWS = re.compile(r"[-Xx#1._0,\s]*")
_COMMENT_OF_MARKS = re.compile(r" *(?:\n( *))?#[-Xx#1._0, ]*(?:$|\0)", re.MULTILINE)
# Where YAML needs a plain space, and text copied from a page may have another kind.
_SPACING = re.compile("^[ \N{NO-BREAK SPACE}-]+|[:,]\N{NO-BREAK SPACE}|\N{NO-BREAK SPACE}#", re.M)


class _TextLoader(yaml.BaseLoader):
    """Leaves values as text: YAML's guesses would turn 12:00:00 into 43200, and 00100 into 64."""

    def construct_document(self, node: yaml.Node) -> Any:
        if _expanded_size(node, {}, []) > node.end_mark.index + _MAX_COPIED:
            raise InputError(
                f"its aliases expand past the limit of {_MAX_COPIED:,} characters", "use fewer"
            )
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        merged: dict[Hashable, Any] = {}
        own: dict[Hashable, Any] = {}
        for key_node, value_node in node.value:
            line = key_node.start_mark.line + 1
            key = canonical(super().construct_scalar(key_node))
            value = self.construct_object(value_node, deep=deep)
            if key in own:
                raise InputError(f"line {line}: {key!r} is given twice")
            if key != "<<":
                own[key] = value
                continue
            for mapping in value if isinstance(value, list) else [value]:
                if not isinstance(mapping, dict):
                    raise InputError(f"line {line}: << takes the alias of a mapping, as in *base")
                merged = mapping | merged
        return merged | own


class _ConfigLoader(_TextLoader):
    def construct_scalar(self, node: Any) -> Any:
        value = super().construct_scalar(node)
        return None if node.style is None and value in ("", "~", "null") else value


class _DrawingLoader(_TextLoader):
    def construct_scalar(self, node: Any) -> str:
        """Rows drawn one below the other stay rows, where YAML would fold them into one."""
        value = super().construct_scalar(node)
        start, end = node.start_mark, node.end_mark
        source, style = str(start.buffer), node.style
        if style is None and _ROWS.fullmatch(value):
            comment = _COMMENT_OF_MARKS.match(source, end.pointer)
            if comment and (comment[1] is None or len(comment[1]) >= start.column):
                raise InputError(
                    f"near line {end.line + 1}, YAML takes # for the start of a comment",
                    "mark cells with X, or put the row in quotes",
                )
        folded = style in (None, ">") or (style != "|" and "\n" not in value)
        if folded and end.line > start.line and _ROWS.fullmatch(value):
            return source[start.pointer : end.pointer].removeprefix(">").strip("\"'")
        return value


def parse_config(text: str) -> Document:
    """Values are text, None, or lists and mappings of them."""
    return _load(text, _ConfigLoader)


def parse_document(text: str, has_drawings: bool = True) -> Document:
    """Values are text, or lists and mappings of it."""
    return _load(text, _DrawingLoader if has_drawings else _TextLoader)


def as_yaml(document: Document) -> bytes:
    return yaml.safe_dump(document, allow_unicode=True).encode()


def parse_rows(text: str) -> object:
    """A table in YAML, which is a list by itself or under the key `rows`."""
    document = _load(text, _DrawingLoader, list_key="rows")
    check_keys(document, ["rows"])
    return document.get("rows")


def _load(text: str, loader: type[_TextLoader], list_key: str = "") -> Document:
    text = _SPACING.sub(lambda found: found[0].replace("\N{NO-BREAK SPACE}", " "), text)
    try:
        document = yaml.load(text.expandtabs(2), loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"line {line} is not valid YAML: {error.problem}") from None
    except yaml.YAMLError:
        raise BadFile("is not valid YAML") from None
    except RecursionError:
        raise _too_deep() from None
    if document is None and loader is _ConfigLoader:
        return {}
    if list_key and isinstance(document, list):
        return {list_key: document}
    if not isinstance(document, dict):
        raise BadFile("should hold lines of the form key: value")
    return document


def _expanded_size(node: yaml.Node, sizes: dict[yaml.Node, int], around: list[yaml.Node]) -> int:
    """The characters in a node with its aliases written out. `around` are the nodes it is in."""
    if isinstance(node, yaml.ScalarNode):
        return len(node.value) + 1
    if node in around:
        raise InputError(f"the anchor at line {node.start_mark.line + 1} contains its own alias")
    if len(around) > _MAX_DEPTH:
        raise _too_deep()
    if node not in sizes:
        is_mapping = isinstance(node, yaml.MappingNode)
        parts = [part for pair in node.value for part in pair] if is_mapping else node.value
        sizes[node] = 1 + sum(_expanded_size(part, sizes, [*around, node]) for part in parts)
    return sizes[node]


def _too_deep() -> InputError:
    return BadFile(f"is nested more deeply than the limit of {_MAX_DEPTH} levels")


def json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse a repeated key, since json would keep only the last and so lose a card or a word."""
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise BadFile(f"has the key {quote(key)} twice in one object", "rename one of them")
    return found


def invalid_json(error: JSONDecodeError) -> InputError:
    return BadFile(
        f"is not valid JSON at line {error.lineno}, column {error.colno} ({error.msg})",
        "look there for a comment, a stray comma or a missing bracket",
    )


def check_keys(document: Document, known: Collection[str]) -> None:
    for key in document:
        if key not in known and key != "description":
            raise not_found("key", key, known)
