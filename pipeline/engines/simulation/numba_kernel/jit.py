"""Numba's decorators as the kernel uses them, with a disk cache that cannot break a run."""

import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar, cast

import numba

from ..source import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

# The caller allocates every array, so the kernel can do without reference counts.
_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "error_model": "numpy"}
_INLINE: dict[str, Any] = {
    "forceinline": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


def inline(function: Function) -> Function:
    """Compile a helper that only jitted code calls."""
    return cast(Function, numba.njit(**_OPTIONS, **_INLINE)(function))


def entry(function: Function) -> Function:
    """Compile a function that Python calls, always with the same types, and cache it on disk."""
    # Numba's cache notices edits only to the function's own file, but goes by its name.
    cast(FunctionType, function).__qualname__ += f"_{source_digest()}"
    lock = threading.Lock()
    compiled = None

    def call(*arguments: Any) -> Any:
        nonlocal compiled
        with lock:
            compiled = compiled or _compile(function, tuple(map(numba.typeof, arguments)))
        return compiled(*arguments)

    return cast(Function, call)


def _compile(function: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    try:
        dispatcher = numba.njit(cache=True, **_OPTIONS)(function)
        try:
            return dispatcher.compile(signature)
        except Exception:  # a damaged cache can fail in any way; recompile() empties it
            dispatcher.recompile()
            return dispatcher.compile(signature)
    except (OSError, RuntimeError):  # there is nowhere to keep a cache
        return numba.njit(**_OPTIONS)(function).compile(signature)
