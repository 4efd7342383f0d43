"""One card against a pay table: exact where it can be, and otherwise simulated row by row."""

from .bands import bands
from .figures import price_table
from .simulated import Budget
from .tuning import is_bent, tune

__all__ = ["Budget", "bands", "is_bent", "price_table", "tune"]
