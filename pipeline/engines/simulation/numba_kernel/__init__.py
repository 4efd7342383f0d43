"""The fast kernel: the NumPy kernel's steps, on a round of LANES games held in vectors."""

from .loops import play

__all__ = ["play"]
