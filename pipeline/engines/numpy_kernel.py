"""Names that copies of the first examples/missed_diagonal.py import from here."""

from .simulation.numpy_kernel.call import call
from .simulation.numpy_kernel.deal import deal, mark

__all__ = ["call", "deal", "mark"]
