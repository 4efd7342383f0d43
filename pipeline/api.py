"""The functions for Python users. Heavy libraries are imported when one is called."""

import os
import shlex
import signal
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import SweepInterrupted
from .runner.monitor import Monitor

if TYPE_CHECKING:
    from distributed import Client
    from pandas import DataFrame
    from xarray import DataArray, Dataset

    from .config.read.resolve import Resolver
    from .verbs.verb import Verb

_Config = str | os.PathLike[str] | None
_DEFAULTS = {"checkpoints": None}  # a function writes no file unless it is asked to


def sweep(
    *,
    client: "Client | None" = None,
    monitor: Monitor | None = None,
    overrides: Sequence[str] = (),
    config: str | os.PathLike[str] | None = None,
    **keys: Any,
) -> "Dataset":
    """Run a sweep and return its labelled results.

    >>> sweep(cards=[1, 5, 10], pattern=["line", "x"], games=10**6)  # doctest: +SKIP

    Parameters
    ----------
    client
        A Dask client to run on, which is left open. Without one, `cluster` decides.
    monitor
        A `Monitor`, through which any thread can watch the run and stop it. It takes the place of
        the progress bar.
    overrides
        Anything else in command-line form, such as ``["calling.order=ONGIB"]``.
    config
        A config file, or the folder of a run, to start from.
    **keys
        The command's keys, which ``python -m pipeline help sweep`` lists. Those that sweep take
        one value or many. A pattern, calling or variant may also be a mapping with the keys of its
        YAML file and a ``name``; a pattern also drawn text or a 2-D boolean array; and a deck an
        array, (card, row, column). No file is written unless `output` or `checkpoints` is set.

    Raises
    ------
    InputError
        For bad input, before any work starts.
    SweepError
        If a point, the cluster or the disk failed. Its `dataset` holds the results so far.
    SweepInterrupted
        On Ctrl-C or `monitor.stop()`, likewise with a `dataset`.
    """
    return _run("sweep", overrides, keys, config, client, monitor)


def pay(
    table: Any = None,
    rule: str | Sequence[str] | None = None,
    price: float | Sequence[float] | None = None,
    *,
    target: float | str | Sequence[float | str] | None = None,
    client: "Client | None" = None,
    monitor: Monitor | None = None,
    overrides: Sequence[str] = (),
    config: str | os.PathLike[str] | None = None,
    **keys: Any,
) -> "Dataset":
    """What one card returns against a pay table, or the prizes that give a return.

    >>> rows = [{"pattern": "line", "within": 20, "pays": 40}]
    >>> round(float(pay(rows).return_to_player), 4)
    0.915

    Parameters
    ----------
    table
        A file, a list of mappings or a DataFrame, with the columns ``pattern``, ``within`` and
        ``pays``, and if need be ``name``, ``group`` and ``fixed``. A list of tables, or a mapping
        from names to tables, makes a sweep.
    rule
        ``"highest"``, the default, pays the highest row of each group; ``"all"`` each that is met.
    price
        Of a card; 1 unless it is given.
    target
        A return, as ``0.94`` or ``"94%"``. The prizes that are not fixed are tuned to it, in
        multiples of ``round``, and ``row_pays`` has them.
    client, monitor, overrides, config, **keys
        As for `sweep`. `pattern` and `cards` are those of the game that ends a row ``within=end``.

    Returns
    -------
    xarray.Dataset
        ``p_paid(row)``, ``return_to_player``, ``std_return`` and ``hit_rate``, each with a standard
        error that is 0 only if it is exact. ``return_low`` and ``return_high`` are the bands for
        ``plays`` and ``confidence``. Each key that has several values is a dimension.
    """
    keys |= _given(table=table, rule=rule, price=price, target=target)
    return _run("pay", overrides, keys, config, client, monitor)


def night(
    programme: Any = None,
    players: int | Sequence[int] | None = None,
    cards_each: int | Sequence[int] | None = None,
    price: float | Sequence[float] | None = None,
    costs: float | Sequence[float] | None = None,
    *,
    client: "Client | None" = None,
    monitor: Monitor | None = None,
    overrides: Sequence[str] = (),
    config: str | os.PathLike[str] | None = None,
    **keys: Any,
) -> "Dataset":
    """How long an evening's games take, and what they pay and earn.

    >>> games = [{"pattern": "line", "prize": 20}, {"minutes": 10}, {"pattern": "x", "prize": 50}]
    >>> int(night(games, price=2).break_even_players)
    35

    Parameters
    ----------
    programme
        A file, a list of mappings or a DataFrame, with the columns ``name``, ``pattern``,
        ``prize``, ``within``, ``consolation`` and ``minutes``, and any of a game's own rules.
        Several make a sweep, as for `pay`.
    players, cards_each, price, costs
        How many come (80), the cards that each has in a game (1), what each pays for the night
        (0), and what the night costs besides its prizes (0). ``attendance=``, a file or a list
        of past nights' head counts, takes the place of `players`. ``nights=`` adds the figures of
        a season.
    client, monitor, overrides, config, **keys
        As for `sweep`, with `seconds`, `pause` and `start`. With `output`, ``books=`` also
        writes the programme, that many books and the caller's sheets.

    Returns
    -------
    xarray.Dataset
        ``mean_minutes``, ``p90_minutes``, ``mean_payout``, ``mean_profit``, ``p_loss``,
        ``break_even_players``, ``p_any_win``, and each game's figures along ``game``.
    """
    keys |= _given(programme=programme, players=players, cards_each=cards_each)
    keys |= _given(price=price, costs=costs)
    return _run("night", overrides, keys, config, client, monitor)


def solve(
    key: str | None = None,
    *,
    client: "Client | None" = None,
    monitor: Monitor | None = None,
    overrides: Sequence[str] = (),
    config: str | os.PathLike[str] | None = None,
    **keys: Any,
) -> "Dataset":
    """The value of one key at which a figure meets a target.

    >>> int(solve("cards", median_calls=20).least)
    32

    Parameters
    ----------
    key
        ``"cards"``, ``"within"``, ``"prizes"`` or ``"my_cards"``; or, with ``programme=``,
        ``"price"`` or ``"players"``.
    client, monitor, overrides, config, **keys
        As for `sweep`, or for `night`. One more names a figure and its target, as in
        ``p_tie=0.1``, ``p_tie="10%"`` or ``p_tie="1/10"``. `up_to` is the largest value to try.

    Returns
    -------
    xarray.Dataset
        ``least``, the smallest value at which the figure has reached the target, and ``most``,
        the largest at which it has not passed it; the figure at each, with its standard error;
        and ``nearest`` if the target is out of reach. Each key with several values is a dimension.
    """
    return _run("solve", overrides, keys | _given(key=key), config, client, monitor)


def _given(**arguments: Any) -> dict[str, Any]:
    return {key: value for key, value in arguments.items() if value is not None}


def _read(
    verb: "Verb", overrides: Sequence[str], keys: Mapping[str, Any], config: _Config
) -> "Resolver":
    from .verbs import VERBS

    overrides = [overrides] if isinstance(overrides, str) else overrides  # and not its letters
    return verb.read(VERBS.values(), overrides, keys, *_folder_and_name(config), _DEFAULTS)


def _run(
    name: str,
    overrides: Sequence[str],
    keys: Mapping[str, Any],
    config: _Config,
    client: "Client | None",
    monitor: Monitor | None,
) -> "Dataset":
    from .verbs import VERBS
    from .verbs.common.running import run_and_save

    resolver, (folder, file) = _read(VERBS[name], overrides, keys, config), _folder_and_name(config)
    start = [] if name == "sweep" else [name]
    start += [] if folder is None else ["--config-dir", str(folder), "--config-name", file]
    command = shlex.join(["python", "-m", "pipeline", *start, *resolver.as_typed])
    try:
        return run_and_save(VERBS[name], resolver, command, client=client, monitor=monitor)
    except SweepInterrupted as stopped:
        if stopped.signal == signal.SIGINT:
            raise
        # The work is saved; now let the signal do what it would have done.
        signal.raise_signal(stopped.signal)
        raise


def sample(
    games: int | float,
    chunks: int | float | str | Mapping[str, int | str] | None = None,
    *,
    overrides: Sequence[str] = (),
    config: str | os.PathLike[str] | None = None,
    **keys: Any,
) -> "Dataset":
    """Play single games of one point, and return each with its cards and calls.

    >>> sample(1000, cards=5, pattern="x").won_at.shape
    (1000, 5)

    Parameters
    ----------
    games
        How many. A seed's first games are the same whatever `games` and `chunks` are.
    chunks
        The games in a chunk, or ``"auto"``, for lazy Dask arrays. Needed past 1 GB.
    overrides, config, **keys
        As for `sweep`, with one value for each key that defines the game, and for `seed`.

    Returns
    -------
    xarray.Dataset
        ``calls(game)``, ``winners(game)``, ``won_at(game, card)``, ``ball(game, call)``, and
        ``numbers`` and ``marked_at``, both ``(game, card, row, column)``. Calls count from 1,
        and 0 is "none". The calling goes on to the last ball, whenever the game ended. With
        stages, the first three also have a ``stage``. With a deck, ``deck_index(game, card)``
        gives the place along ``card_id`` of each card in play. With words, ``word(number)``
        names the balls.

    Raises
    ------
    InputError
        For bad input, or more games than fit in memory.
    """
    from .rules import InputError
    from .verbs.sample import VERB
    from .verbs.sample.work import plan_point, sample_point

    if "client" in keys:
        raise InputError("drop client: with chunks=, sample runs on whichever Dask client is open")
    return sample_point(plan_point(_read(VERB, overrides, keys, config)), games, chunks)


def deal(
    cards: int | float | str | None = None,
    tune: bool = False,
    *,
    overrides: Sequence[str] = (),
    config: str | os.PathLike[str] | None = None,
    **keys: Any,
) -> "DataArray":
    """Deal a set of cards, all different, which ``deck=`` takes.

    >>> deal(30, seed=7).shape
    (30, 5, 5)

    Parameters
    ----------
    cards
        How many. With a `deck`, all of its cards unless this is given.
    tune
        Design the set to have fewer ties and equal chances, for `pattern` and this many cards.
    overrides, config, **keys
        As for `sweep`, with one value for each key that defines the game, and for `seed`.
        `output` is a folder for cards.csv and cards.html, which `per_page` and `title` shape;
        without it no file is written. `games` is how many fresh games measure the tuning.
        `strips` deals so many whole strips, and `free_text` is the centre's text. Each set has
        a new `seed` unless one is given.

    Returns
    -------
    xarray.DataArray
        (card_id, row, column): numbers, with 0 where there is none; or words, with "". Its
        attributes give its ``seed`` and the ``code`` that is printed on each card, and its
        ``record`` holds the rules of its game, which ``deck=`` takes too. A tuned set also has
        ``p_tie`` and ``best_over_worst``, each also with ``_before``.

    Raises
    ------
    InputError
        For bad input, more cards than exist, or an `output` that holds other cards.
    SweepError
        If the disk failed.
    """
    from .verbs.deal import VERB
    from .verbs.deal.request import read_request
    from .verbs.deal.work import deal_cards, save_cards

    keys |= {"tune": tune} if cards is None else {"tune": tune, "cards": cards}
    request = read_request(_read(VERB, overrides, keys, config))
    dealt = deal_cards(request, will_write=request.folder is not None)
    if request.folder is not None:
        save_cards(dealt, request)
    return dealt.to_array()


def check(
    called: "str | os.PathLike[str] | Iterable[int | str]" = (),
    deck: Any = None,
    card: str | int | None = None,
    *,
    overrides: Sequence[str] = (),
    config: str | os.PathLike[str] | None = None,
    **keys: Any,
) -> "Dataset":
    """Where a game in progress stands, and how it will go on.

    >>> round(float(check("B3,I16,N31,G46,O61", cards=50).mean_calls), 1)
    18.5

    Parameters
    ----------
    called
        The balls so far, in order: a list, a text such as ``"B7,22"``, or a file. Words name the
        balls of a game of words.
    deck
        The cards, as a file or an array. Without it there are `cards` random ones, none of which
        has won.
    card
        The id of a card that claims to have won.
    overrides, config, **keys
        As for `sweep`, with one value for each key that defines the game, and for `seed`. `sold`
        names the cards in play, as ``"1-240,301"`` or a list of ids. `games` is how many times
        the rest of the game is simulated, where it has no exact answer.

    Returns
    -------
    xarray.Dataset
        ``mean_calls`` and ``cdf(call)``, with calls counted from the start of the game. With a deck
        also ``won_at``, ``to_go`` and ``p_win`` along ``card_id``, and with a card
        ``claim_is_good``; without one, ``mean_one_away``. With stages, most have a ``stage``.

    Raises
    ------
    InputError
        For bad input, such as a ball that is called twice or a card that was not sold.
    """
    from .verbs.check import VERB
    from .verbs.check.work import read_request

    keys |= _given(called=called, deck=deck, card=card)
    request = read_request(_read(VERB, overrides, keys, config))
    return request.to_dataset(request.rest())


def _folder_and_name(config: _Config) -> tuple[Path | None, str]:
    from .formats.values import user_path
    from .rules import InputError

    if config is None:
        return None, "config"
    path = user_path("config", config)
    path = path.parent if path.name == "results.nc" else path
    file = path / "config.yaml" if os.path.isdir(path) else path
    if not os.path.isfile(file):
        raise InputError(
            f"config={path}: there is no file {file}", "give a config or a run's folder"
        )
    return file.parent, file.name


def combine(
    runs: "Iterable[str | os.PathLike[str] | Dataset]", pool_seeds: bool = False
) -> "Dataset":
    """Join runs into one dataset.

    >>> combine(["outputs/monday", "tuesday/results.nc", sweep(cards=20)])  # doctest: +SKIP

    Parameters
    ----------
    runs
        Run folders, results files or datasets. Where several have the same point and seed, the one
        with more games is kept, since it contains the others.
    pool_seeds
        Add up the counts of different seeds, and work the figures out again from the sums.

    Raises
    ------
    InputError
        If a run cannot be read, or one label means different things in two runs.
    """
    from .verbs.combine.work import combine_runs

    is_one = isinstance(runs, str | os.PathLike) or hasattr(runs, "data_vars")
    command = f"pipeline.combine(pool_seeds={pool_seeds})"
    return combine_runs([runs] if is_one else runs, pool_seeds, None, command)


def compare(
    results: "Dataset | str | os.PathLike[str]",
    by: str,
    baseline: object = None,
    figure: str = "mean_calls",
) -> "Dataset":
    """How a figure differs from a baseline's, at the same values of the other keys.

    >>> compare(sweep(calling=["random", "cyclic"], games=0), by="calling")  # doctest: +SKIP

    It plays nothing. The result has the run's dimensions, and the variables `difference`,
    `stderr_difference`, `margin`, `is_real`, `rank`, `value` and `stderr_value`.

    Parameters
    ----------
    results
        A sweep, a pay table or a night: its dataset, its folder or its results file.
    by
        The swept key whose values are compared.
    baseline
        The value of that key to compare the others with. It is the first unless given.
    figure
        A variable that has a standard error or is exact. Its exact form is used where there is one.
    """
    from .verbs.compare.dataset import compare_run

    command = f"pipeline.compare(by={by!r}, baseline={baseline!r}, figure={figure!r})"
    return compare_run(results, by, baseline, figure, command)


def to_frame(dataset: "Dataset | str | os.PathLike[str]") -> "DataFrame":
    """A row for each point of a dataset, or of a run's folder, with the columns of summary.csv."""
    from .formats.values import user_path
    from .results.netcdf import as_results, load_results, results_file
    from .results.summary import summarise

    if isinstance(dataset, str | os.PathLike):
        return summarise(load_results(results_file(user_path("run", dataset))))
    return summarise(as_results(dataset, "the dataset"))


def exact_fraction(
    pattern: str = "line", free_space: bool | None = None, variant: str = "us75"
) -> Fraction:
    """The mean number of calls for one card under random calling, as a fraction.

    >>> exact_fraction(pattern="line", free_space=True)
    Fraction(8491934, 205275)
    """
    from .config.assemble import make_plan
    from .engines.exact import one_card_mean
    from .rules import InputError

    plan = make_plan(keys={"pattern": pattern, "free_space": free_space, "variant": variant})
    point, *others = plan.points
    if others or point.scenario is None:
        raise InputError("exact_fraction takes one value for each argument", "sweep() takes many")
    return one_card_mean(point.scenario.game)
