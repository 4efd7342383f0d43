"""One card against a pay table: exact where it can be, and otherwise simulated row by row."""

from .figures import price_table
from .simulated import Budget

__all__ = ["Budget", "price_table"]
