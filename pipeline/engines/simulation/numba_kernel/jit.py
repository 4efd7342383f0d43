"""Numba's decorators as the kernel uses them, with a disk cache that cannot break a run."""

import hashlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
from numba.core.registry import cpu_target

from ...source import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# `kernel=auto` takes this error as the sign to play with NumPy.
if numba.config.DISABLE_JIT or numba.version_info.short < (0, 61):  # type: ignore[attr-defined]
    raise ImportError("the Numba kernel needs numba>=0.61, without NUMBA_DISABLE_JIT")

# The caller allocates every array, so the kernel can do without reference counts. Numba has only
# the private option `_nrt` for that, which stands here alone.
_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "error_model": "numpy"}
_INLINE: dict[str, Any] = {
    "forceinline": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


def inline(function: Function) -> Function:
    """Compile a helper that only jitted code calls."""
    return cast(Function, numba.njit(**_OPTIONS, **_INLINE)(function))


def glue(function: Function) -> Function:
    """The same for a function that mostly calls large helpers.

    It is pasted into its caller before it is compiled. Otherwise each layer of such functions
    would optimise all the code below it once more, and a first run would wait for that.
    """
    return cast(Function, numba.njit(**_OPTIONS, inline="always")(function))


class Entry(Generic[Arguments, Result]):
    """Compile a function that Python calls, and cache it on disk.

    Its arguments must always have the same types, but for fields of a named tuple that may be None.
    Each choice of those is a form, which is compiled apart when first used. Numba then leaves out
    whatever a helper does only `if argument is not None`, so a game pays nothing for the rules that
    it does not have.
    """

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self._function, self._name = function, function.__qualname__
        self._lock = threading.Lock()
        self._compiled: dict[tuple[bool, ...], Callable[Arguments, Result]] = {}

    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        form = _form(arguments)
        with self._lock:
            if form not in self._compiled:
                signature = tuple(map(numba.typeof, arguments))
                self._function.__qualname__ = f"{self._name}_{_cache_entry(signature)}"
                self._compiled[form] = _compile(self._function, signature)
        return self._compiled[form](*arguments, **keywords)

    def form_to_compile(self, *arguments: Any) -> str:
        """A name for what a call would have to compile, or "" if that is in memory or on disk."""
        if _form(arguments) in self._compiled:
            return ""
        name = f"{self._name}_{_cache_entry(tuple(map(numba.typeof, arguments)))}"
        try:
            folder = numba.njit(cache=True)(self._function).stats.cache_path
        except (OSError, RuntimeError):  # there is nowhere to keep a cache
            return name
        return "" if folder and any(Path(folder).glob(f"*.{name}-*.nbc")) else name


entry = Entry  # as a decorator


def _form(arguments: tuple[Any, ...]) -> tuple[bool, ...]:
    """Asking Numba for the types on every call would take longer than a small task does."""
    tuples = [argument for argument in arguments if isinstance(argument, tuple)]
    return tuple(field is None for fields in tuples for field in fields)


def _cache_entry(signature: tuple[Any, ...]) -> str:
    """A name for all that decides the machine code. Numba names its files after the function.

    It keeps all the forms of one name in one index, which it writes without a lock, so processes
    that save different forms at once could each be given the other's. It also notices edits only
    to the function's own file.
    """
    processor = cpu_target.target_context.codegen().magic_tuple()
    content = [source_digest(), numba.__version__, processor, *map(str, signature)]
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]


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
