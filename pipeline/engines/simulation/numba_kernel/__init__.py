"""The fast kernel. It takes the NumPy kernel's steps on a round of LANES games at once."""

from .loops import form_to_compile, play

__all__ = ["form_to_compile", "play"]
