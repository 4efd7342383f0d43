"""Names that copies of the first examples/missed_diagonal.py import from here."""

from .simulation.numpy_kernel import call, deal, mark

__all__ = ["call", "deal", "mark"]
