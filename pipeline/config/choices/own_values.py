"""Find the value that a key has when it is not set, to label the points that do not set it."""

from ...formats.documents import Document
from ...formats.patterns import MODIFIERS, shape_entries, stages_of
from ...formats.values import is_null
from ...formats.variants import parse_variant, usual_free_space
from ...plan.key import Key
from ...plan.plan import Label
from ...rules import InputError


def own_value(unset: Key, document: Document, variant_document: Document) -> Label:
    """The value of a key when it is not set. For a sub-key, `document` is that of its choice."""
    key, parse = unset.name, unset.parse
    group, _, name = key.partition(".")
    if key == "minutes":  # a sweep that does not set it has no limit
        return 0
    if group == "variant":
        return _of_variant(name, document)
    if group == "pattern" and name in MODIFIERS:
        values = {
            parse(key, shape.get(name, False))
            for stage in stages_of(document)
            for shape in shape_entries(stage)
        }
        if len(values) > 1:
            raise InputError(
                f"only some of its shapes have {name}, so it has no one label for {key}",
                "set that for every point or for none",
            )
        return bool(values.pop())
    if key == "calling.order" and document.get("draw") == "in_turn":
        order = document.get("order") or document.get("columns")
        value = parse_variant(variant_document).letters if is_null(order) else order
    else:
        value = stages_of(document)[-1].get(name, unset.default)
    label: Label = parse(key, "".join(value) if isinstance(value, list) else value)
    return label


def _of_variant(name: str, document: Document) -> Label:
    """`size` is 0 for an oblong card, and `balls_per_column` is 0 if the columns share a pool."""
    variant = parse_variant(document)
    values: dict[str, Label] = {
        "size": variant.rows if variant.rows == variant.columns else 0,
        "rows": variant.rows,
        "columns": variant.columns,
        "balls": variant.balls,
        "balls_per_column": variant.pool_size if "balls_per_column" in document else 0,
        "words": "own" if variant.words else "null",
        "letters": variant.letters,
        "free_space": usual_free_space(document),
    }
    return values[name]
