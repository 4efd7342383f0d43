"""The run's folder."""

import os
import secrets
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import xarray as xr

from ..plan import config_text
from ..rules import InputError
from ..support.files import check_writable, write_atomically
from .netcdf import to_netcdf
from .summary import to_csv

OUTPUTS = Path("outputs")
PLOT_NAMES = (
    "mean_calls",
    "distribution",
    "chance_by_call",
    "jackpot",
    "ties",
    "independence_error",
    "won_by",
    "card_wins",
    "patterns",
)
_CONFIG_HEADER = (
    "# To repeat this run: python -m pipeline --config-dir THIS_FOLDER --config-name config\n"
)


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot take a run, or only by overwriting something that is not ours."""
    check_writable("output", folder)
    for name in ("results.nc", "summary.csv", "config.yaml", "run.log"):
        if (folder / name).is_dir():
            raise InputError(f"output={folder}: its {name} is a folder; choose another place")
    config = folder / "config.yaml"
    if config.is_file() and b"format_version" not in config.read_bytes():
        raise InputError(
            f"output={folder} would overwrite {config}, which no run wrote; choose another place"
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
    link = OUTPUTS / f".{secrets.token_hex(8)}.tmp"
    with suppress(OSError):  # not every file system has links
        link.symlink_to(folder.relative_to(OUTPUTS), target_is_directory=True)
        link.replace(OUTPUTS / "latest")
    if os.path.lexists(link):
        link.unlink()


def write_results(
    folder: Path, dataset: xr.Dataset, config: Mapping[str, Any], inputs: Mapping[str, bytes]
) -> None:
    files = {
        **inputs,
        "config.yaml": (_CONFIG_HEADER + config_text(config)).encode(),
        "summary.csv": to_csv(dataset),
        "results.nc": to_netcdf(dataset),
    }
    write_atomically({folder / name: content for name, content in files.items()})


def replace_report(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the report's files, and remove those of an earlier report, which would mislead."""
    write_atomically({folder / name: content for name, content in files.items()})
    for name in {"report.html", *(f"plots/{plot}.png" for plot in PLOT_NAMES)} - files.keys():
        if (folder / name).is_file():
            (folder / name).unlink()
