"""The run's folder. A run removes or replaces only what it can tell that a run wrote."""

import hashlib
import json
import os
import re
import threading
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from errno import EEXIST
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from ..plan.plan import config_text
from ..support.files import (
    check_writable,
    content_of,
    refuse_to_overwrite,
    remove_leftovers,
    temporary_beside,
    write_atomically,
)
from ..support.logs import RunLogger
from .seal import has_seal
from .upgrade import is_summary_without_receipt

if TYPE_CHECKING:
    from xarray import Dataset

log = RunLogger(__name__)
OUTPUTS = Path("outputs")
Stamp = tuple[int, int]
_writing = threading.Lock()  # runs in several threads may be given one folder
_CONFIG_HEADER = b"# To repeat this run: python -m pipeline "
_FROM_THE_FOLDER = "--config-dir THIS_FOLDER --config-name config\n"
_RECEIPT = b"# The run wrote a file that has the digest "
_LOG_LINE = re.compile(rb"\d{4}-\d\d-\d\d [\d:.]+ (DEBUG|INFO|WARNING) ")
_NOT_OURS = "which is not as any run left it"
_REPORT_SIGNATURE = b"Made by bingo-sweep"


def check_folder(folder: Path, inputs: Mapping[str, bytes]) -> None:
    """Refuse a folder that cannot take a run, or only by overwriting a file of the user's."""
    check_writable("output", folder)
    files = dict.fromkeys(["config.yaml", "results.nc", "summary.csv", "run.log"]) | dict(inputs)
    refuse_to_overwrite(folder, files, _files_of_the_run(folder), _NOT_OURS)


def check_report_place(folder: Path) -> None:
    refuse_to_overwrite(folder, {"report.html": None}, _files_of_the_report(folder), _NOT_OURS)


def _files_of_the_run(folder: Path) -> list[Path]:
    """The files that an earlier run wrote, in the order in which to remove them."""
    config, log, summary, results = (
        content_of(folder / name)
        for name in ("config.yaml", "run.log", "summary.csv", "results.nc")
    )
    if not config.replace(b"\r", b"").startswith(_CONFIG_HEADER):
        # A run that was killed while it replaced another has left just its results.
        return [folder / "results.nc"] if has_seal(results) else []
    is_ours = {
        "run.log": bool(_LOG_LINE.match(log)),
        "summary.csv": _receipt("summary.csv", summary) in config
        if _RECEIPT in config
        else is_summary_without_receipt(summary),
    }
    for path in [*folder.glob("inputs/*/*"), *folder.glob("tuned*.csv")]:
        name = path.relative_to(folder).as_posix()
        is_ours[name] = _receipt(name, content_of(path)) in config
    # A config that lies by itself is one that the user has copied, to work on.
    is_ours["config.yaml"] = bool(results) or any(is_ours.values())
    is_ours["results.nc"] = has_seal(results) or _RECEIPT not in config
    return [folder / name for name in is_ours if is_ours[name]]


def _receipt(name: str, content: bytes) -> bytes:
    """A line of config.yaml, by which a later run knows that a file is a run's, unedited."""
    digest = hashlib.sha256(os.fsencode(name) + content).hexdigest()[:16]
    return _RECEIPT + digest.encode()


def _files_of_the_report(folder: Path) -> list[Path]:
    """An earlier report's plots, each of which its page also holds, and then that page."""
    page = content_of(folder / "report.html")
    if _REPORT_SIGNATURE not in page:
        return []
    plots = folder.glob("plots/*.png")
    ours = [plot for plot in plots if b',%b"' % b64encode(content_of(plot)) in page]
    return [*ours, folder / "report.html"]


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
    if os.path.exists(latest) and not latest.is_symlink():
        raise OSError(EEXIST, "it is not a link")
    link = temporary_beside(latest)
    try:
        link.symlink_to(folder.relative_to(OUTPUTS), target_is_directory=True)
        try:
            link.replace(latest)
        except PermissionError:  # Windows renames nothing over a link to a folder
            latest.unlink()
            link.replace(latest)
    finally:
        link.unlink(missing_ok=True)


def clear_leftovers(folder: Path) -> None:
    """Remove what a run that was killed while writing left in a run's folder."""
    for each in (folder, folder / "plots", *folder.glob("inputs/*")):
        remove_leftovers(each)


def write_results(
    folder: Path, dataset: "Dataset", summary: bytes, inputs: Mapping[str, bytes], log: str
) -> Stamp:
    """Replace an earlier run's files, and return the stamp of the new results.nc.

    Its other files go before its results.nc is replaced, and ours come after. So wherever a kill
    falls, the folder has a results.nc, and nothing of another run.
    """
    # A run checks its folder before it starts, and imports xarray only afterwards.
    from .netcdf import to_netcdf

    results = to_netcdf(dataset)
    arguments = f"{dataset.attrs.get('verb', '')} {_FROM_THE_FOLDER}".lstrip()
    config = (arguments + config_text(json.loads(dataset.attrs["config"]))).encode()
    with _writing:
        earlier = [*_files_of_the_report(folder), *_files_of_the_run(folder)]
        # The user's own file may lie just where its copy would go. It then stays the user's.
        copies = {
            name: content
            for name, content in inputs.items()
            if folder / name in earlier or not content_of(folder / name)
        }
        vouched_for = copies | {"summary.csv": summary}
        receipts = b"".join(_receipt(*file) + b"\n" for file in vouched_for.items())
        contents = {
            "results.nc": results,
            "config.yaml": _CONFIG_HEADER + config + receipts,
            **copies,
            "summary.csv": summary,
            "run.log": log.encode(),
        }
        files = {folder / name: content for name, content in contents.items()}
        # A copy that stays the same is never away, since the original may be gone.
        staying = [folder / name for name in copies if content_of(folder / name) == copies[name]]
        outdated = [path for path in earlier if path not in (*staying, folder / "results.nc")]
        write_atomically({path: files[path] for path in files if path not in staying}, outdated)
        return results_stamp(folder)


def results_stamp(folder: Path) -> Stamp:
    """Changes when another run replaces the folder's results."""
    status = (folder / "results.nc").stat()
    return status.st_ino, status.st_mtime_ns


def replace_report(folder: Path, report: Mapping[str, bytes]) -> None:
    """Write the report's files in place of an earlier report's, which would mislead."""
    earlier, files = _files_of_the_report(folder), {}
    for name, content in report.items():
        if folder / name in earlier or content_of(folder / name) in (b"", content):
            files[folder / name] = content
        else:
            log.warning(f"{folder / name} is no part of an earlier report, so it is left as it is")
    write_atomically(files, earlier)
