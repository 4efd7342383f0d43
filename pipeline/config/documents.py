"""Read the YAML file of a pattern, variant, calling scheme or cluster."""

from collections.abc import Collection, Hashable
from typing import Any

import yaml

from ..rules import InputError
from .values import canonical, not_found

Document = dict[str, Any]


class _Loader(yaml.BaseLoader):
    """Leaves every value as text: YAML's own guesses would turn the row 00100 into 64."""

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
        document = yaml.load(text.expandtabs(2), _Loader)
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
