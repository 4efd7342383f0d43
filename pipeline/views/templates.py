"""The templates of the HTML pages, in which every value is escaped."""

from base64 import b64encode

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from ..support.terminal import printable

TEMPLATES = Environment(
    loader=PackageLoader(__package__, ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    "base64": lambda content: b64encode(content).decode(),
    "mm": lambda length: f"{length:.2f}mm",
    "printable": printable,
}


def templates_of(package: str) -> Environment:
    """The templates in a verb's folder, which may use the shared ones."""
    shared = PackageLoader(__package__, "")
    return TEMPLATES.overlay(loader=ChoiceLoader([PackageLoader(package, ""), shared]))
