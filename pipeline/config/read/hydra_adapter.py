"""Hydra's grammar and defaults lists, and OmegaConf's interpolation, without their global state.

Their public entry points go through one Hydra, one ConfigStore and one set of resolvers, which may
all belong to the caller's own app. The private names that avoid this stand here and nowhere else.
Importing them is slow, so other modules import this one only when they have work for it.
"""

from collections.abc import Callable, Sequence
from itertools import islice, pairwise
from typing import Any

import numpy as np
from antlr4 import CommonTokenStream, InputStream
from hydra._internal.config_repository import ConfigRepository
from hydra._internal.defaults_list import create_defaults_list
from hydra._internal.grammar.functions import FunctionCall
from hydra.core.override_parser import types
from hydra.core.override_parser.overrides_parser import OverridesParser, create_functions
from hydra.core.override_parser.overrides_visitor import HydraErrorListener, HydraOverrideVisitor
from hydra.errors import HydraException
from hydra.grammar.gen.OverrideLexer import OverrideLexer
from hydra.grammar.gen.OverrideParser import OverrideParser
from hydra.plugins.config_source import ConfigResult
from omegaconf import OmegaConf, grammar_parser
from omegaconf.errors import OmegaConfBaseException
from omegaconf.grammar_visitor import GrammarVisitor

from ...formats.values import canonical, spell
from ...plan.plan import MAX_POINTS
from ...rules import InputError
from .config_files import ConfigFiles

_MAX_LOADS = 400  # Hydra loads each file about twice

Matching = Callable[[list[str], list[str]], list[str]]  # a glob's include and exclude -> names


def parse_value(text: str, matching: Matching) -> Any:
    """A value in Hydra's grammar as plain Python; a sweep is a list or a range.

    Errors are worded to follow "key=text".
    """
    try:
        value = _parse_override(f"key={text}").value()
    except (HydraException, RecursionError, ValueError):
        fix = "write one value, a list such as 1,5,10, or range(1,11)"
        if "geomspace" in text:
            fix = f"geomspace needs two numbers above 0, and a count from 1 to {MAX_POINTS:,}"
        elif not text.isascii():
            fix = "put names with accents in quotes"
        raise InputError("cannot be read", fix) from None
    return _plain(value, matching)


def _parse_override(override: str) -> Any:
    """What Hydra's `OverridesParser` does, but with our visitor, which it has no way to take."""
    lexer = OverrideLexer(InputStream(override))
    parser: Any = OverrideParser(CommonTokenStream(lexer))
    for stage in (lexer, parser):
        stage.removeErrorListeners()
        stage.addErrorListener(HydraErrorListener())
    functions = create_functions()
    functions.register("geomspace", _geomspace)
    return _OverrideVisitor(functions).visit(parser.override())


class _OverrideVisitor(HydraOverrideVisitor):
    """Hydra's own two methods step over "(" and ":" in an `assert`, which `python -O` removes."""

    def visitDictKeyValuePair(self, ctx: Any) -> tuple[str, Any]:
        return self.visitDictKey(ctx.dictKey()), self.visitElement(ctx.element())

    def visitFunction(self, ctx: Any) -> Any:
        call = FunctionCall(name=ctx.ID().getText(), args=[], kwargs={})
        for before, child in pairwise(ctx.getChildren()):
            if isinstance(before, OverrideParser.ArgNameContext):
                call.kwargs[before.getChild(0).getText()] = self.visitElement(child)
            elif isinstance(child, OverrideParser.ElementContext):
                if call.kwargs:
                    raise HydraException("a positional argument follows a keyword argument")
                call.args.append(self.visitElement(child))
        try:
            return self.functions.eval(call)
        except Exception as error:
            raise HydraException(str(error)) from error


def _plain(value: Any, matching: Matching) -> Any:
    if isinstance(value, types.RangeSweep):
        return _range(value)
    if isinstance(value, types.Glob):
        include, exclude = ([*map(canonical, each)] for each in (value.include, value.exclude))
        if found := matching(include, exclude):
            return found
        raise InputError("matches no name", "--help lists them")
    if isinstance(value, types.IntervalSweep):
        raise InputError("is not a list of values", "use 1,5,10 or range(1,11)")
    if isinstance(value, types.ChoiceSweep):
        # A sweep within a list, as in range(1,5),10, adds each of its values to the list.
        values: list[Any] = []
        for each in value.list:
            is_sweep = isinstance(each, types.Sweep | types.Glob)
            values += (
                islice(_plain(each, matching), MAX_POINTS + 1)
                if is_sweep
                else [_plain(each, matching)]
            )
        return values
    if isinstance(value, list):
        return [_plain(each, matching) for each in value]
    if isinstance(value, dict):
        return {name: _plain(each, matching) for name, each in value.items()}
    return value.text if isinstance(value, types.QuotedString) else value


def _range(sweep: types.RangeSweep) -> range:
    ends = (sweep.start or 0, sweep.stop or 0, sweep.step)
    if not all(abs(end) < 1e100 and end == int(end) for end in ends) or not sweep.step:
        raise InputError("needs whole numbers, and a step other than 0")
    if numbers := range(*map(int, ends)):
        return numbers
    raise InputError("is empty", "a range stops before its second number")


def _geomspace(start: Any, stop: Any, num: Any = 50) -> types.ChoiceSweep:
    """`np.geomspace` for Hydra's grammar. The values are rounded, and repeats are dropped."""
    if not (0 < start < 1e100 and 0 < stop < 1e100 and 0 < num <= MAX_POINTS):
        raise ValueError("out of range")
    numbers = np.geomspace(float(start), float(stop), num)
    return types.ChoiceSweep(list=list(dict.fromkeys(map(round, numbers))))


def defaults_list(files: ConfigFiles, name: str, overrides: Sequence[str]) -> list[tuple[str, str]]:
    """The configs that `name` is made of, in merging order, each with the package that it fills."""
    try:
        parsed = OverridesParser.create().parse_overrides(list(overrides))
        found = create_defaults_list(
            _Repository(files), name, parsed, prepend_hydra=False, skip_missing=False
        )
    except InputError:
        raise
    except RecursionError:
        raise _endless() from None
    except (HydraException, OmegaConfBaseException, ValueError) as error:
        raise _one_line(error) from None
    return [(str(each.config_path), each.package or "") for each in found.defaults]


class _Repository(ConfigRepository):
    """Shows Hydra the defaults lists of our files."""

    def __init__(self, files: ConfigFiles) -> None:
        self._files, self._loads = files, 0
        self.sources = []

    def load_config(self, config_path: str) -> ConfigResult | None:
        self._loads += 1
        if self._loads > _MAX_LOADS:
            raise _endless()
        if not self.config_exists(config_path):
            return None
        file = self._files.load(config_path)
        entries = self._create_defaults_list(config_path, OmegaConf.create(file.defaults))
        header = {"package": file.package}
        return ConfigResult("main", config_path, OmegaConf.create(), header, entries)

    def config_exists(self, config_path: str) -> bool:
        return self._files.find(config_path) is not None

    def group_exists(self, config_path: str) -> bool:
        return bool(self._files.names(config_path))

    def get_group_options(self, group_name: str, results_filter: Any = None) -> list[str]:
        return self._files.names(group_name)


def _endless() -> InputError:
    return InputError("its defaults list never ends", "does a file name itself?")


def interpolate(text: str, look_up: Callable[[str], Any], call: Callable[..., Any]) -> Any:
    """`text` with `look_up(key)` for each ${key}, and `call(name, *args)` for each ${name:args}."""
    visitor = _Visitor(
        lambda key, _memo: look_up(key), lambda name, args, args_str: call(name, *args), None
    )
    try:
        return visitor.visit(grammar_parser.parse(text))
    except InputError:
        raise
    except (OmegaConfBaseException, ValueError) as error:
        raise _one_line(error) from None


class _Visitor(GrammarVisitor):
    def visitConfigKey(self, ctx: Any) -> str:
        """Part of a key may be a number, as in ${games_for.${cards}}."""
        inner = ctx.interpolation()
        return spell(self.visitInterpolation(inner)) if inner else super().visitConfigKey(ctx)


def call_resolver(name: str, *arguments: Any) -> Any:
    """Call a resolver that OmegaConf has: oc.env and its kin, or one of the caller's."""
    values = {f"argument{number}": each for number, each in enumerate(arguments)}
    references = ",".join(f"${{{argument}}}" for argument in values)
    config = OmegaConf.create(values | {"result": f"${{{name}:{references}}}"})
    resolved: Any = OmegaConf.to_container(config, resolve=True)
    return resolved["result"]


def _one_line(error: Exception) -> InputError:
    """The error without the search path that Hydra appends, or the details that OmegaConf does."""
    first_part = str(error).split("\n\nConfig search path")[0].split("\n    full_key")[0]
    return InputError(" ".join(first_part.split()))
