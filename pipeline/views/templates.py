"""The templates of the HTML pages, in which every value is escaped."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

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
