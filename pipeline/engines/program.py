"""Names that copies of the first examples/missed_diagonal.py import from here."""

from .simulation.program import NEVER, compile_game

__all__ = ["NEVER", "compile_game"]
