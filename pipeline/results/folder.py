"""The run's folder."""

import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from ..plan.plan import config_text
from ..rules import InputError
from ..support.files import check_writable, remove_leftovers, temporary_beside, write_atomically

if TYPE_CHECKING:
    from xarray import Dataset

OUTPUTS = Path("outputs")
PLOT_NAMES = (
    "mean_calls",
    "stages",
    "prizes",
    "my_chance",
    "distribution",
    "chance_by_call",
    "jackpot",
    "ties",
    "independence_error",
    "won_by",
    "card_wins",
    "patterns",
)
Stamp = tuple[int, int]
_REPORT_FILES = ("report.html", *(f"plots/{plot}.png" for plot in PLOT_NAMES))
_writing = threading.Lock()  # runs in several threads may be given one folder
_CONFIG_HEADER = (
    "# To repeat this run: python -m pipeline --config-dir THIS_FOLDER --config-name config\n"
)


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot take a run, or only by overwriting something that is not ours."""
    check_writable("output", folder)
    for name in ("results.nc", "summary.csv", "config.yaml", "run.log"):
        if (folder / name).is_dir():
            raise InputError(f"output={folder}: its {name} is a folder", "choose another place")
    config = folder / "config.yaml"
    if config.is_file() and b"format_version" not in config.read_bytes():
        raise InputError(
            f"output={folder} would overwrite {config}, which no run wrote", "choose another place"
        )


def new_folder(started: datetime) -> Path:
    """Claim outputs/<date>/<time>, with a suffix if another run has it."""
    day, time = OUTPUTS / f"{started:%Y-%m-%d}", f"{started:%H-%M-%S}"
    day.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        folder = day / (time if number == 1 else f"{time}-{number}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def point_latest_at(folder: Path) -> None:
    """Raises OSError if it cannot, as where the file system has no links."""
    latest = OUTPUTS / "latest"
    link = temporary_beside(latest)
    try:
        link.symlink_to(folder.relative_to(OUTPUTS), target_is_directory=True)
        link.replace(latest)
    finally:
        if os.path.lexists(link):
            link.unlink()


def clear_leftovers(folder: Path) -> None:
    """Remove what a run that was killed while writing left in a run's folder."""
    for each in (folder, folder / "plots", *folder.glob("inputs/*")):
        remove_leftovers(each)


def write_results(
    folder: Path,
    dataset: "Dataset",
    config: Mapping[str, Any],
    inputs: Mapping[str, bytes],
    log: str,
) -> Stamp:
    """Replace an earlier run's files, and return the stamp of the new results.nc.

    Its other files go before its results.nc is replaced, and ours come after. So wherever a kill
    falls, the folder has a results.nc, and nothing of another run.
    """
    # A run checks its folder before it starts, and imports xarray only afterwards.
    from .netcdf import to_netcdf
    from .summary import to_csv

    contents = {
        "results.nc": to_netcdf(dataset),
        "config.yaml": (_CONFIG_HEADER + config_text(config)).encode(),
        **inputs,
        "summary.csv": to_csv(dataset),
        "run.log": log.encode(),
    }
    files = {folder / name: content for name, content in contents.items()}
    with _writing:
        earlier = [*_REPORT_FILES, "run.log", "summary.csv", *_stored_inputs(folder), "config.yaml"]
        outdated = [
            path
            for path in (folder / name for name in earlier)
            # What stays the same is never away: it may be the only copy of a run's inputs.
            if path.is_file() and (path not in files or path.read_bytes() != files[path])
        ]
        write_atomically(files, outdated)
        return results_stamp(folder)


def results_stamp(folder: Path) -> Stamp:
    """Changes when another run replaces the folder's results."""
    status = (folder / "results.nc").stat()
    return status.st_ino, status.st_mtime_ns


def _stored_inputs(folder: Path) -> list[str]:
    """The files under inputs/ that the folder's config.yaml names. Any others are the user's."""
    try:
        events = list(yaml.parse((folder / "config.yaml").read_bytes()))
    except (OSError, yaml.YAMLError):
        return []
    texts = {
        event.value.replace("\\${", "${") for event in events if isinstance(event, yaml.ScalarEvent)
    }
    present = (path.relative_to(folder).as_posix() for path in folder.glob("inputs/*/*"))
    return [name for name in present if name in texts]


def replace_report(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the report's files in place of an earlier report's, which would mislead."""
    outdated = [folder / name for name in _REPORT_FILES if name not in files]
    write_atomically(
        {folder / name: content for name, content in files.items()},
        [path for path in outdated if path.is_file()],
    )
