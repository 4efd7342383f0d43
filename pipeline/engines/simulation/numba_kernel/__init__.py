"""The fast kernel. It takes the NumPy kernel's steps on a round of LANES games at once."""

from .loops import play

__all__ = ["play"]
