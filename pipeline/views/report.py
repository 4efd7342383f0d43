"""Any run's dataset as text for the terminal, and as the files of its report."""

import xarray as xr

from ..verbs.night.sheet import night_sheet
from ..verbs.pay.sheet import pay_sheet
from .table import render, tabulate

SHEETS = {"pay": pay_sheet, "night": night_sheet}  # by the dataset's attribute `verb`


def terminal_text(dataset: xr.Dataset) -> str:
    if "verb" in dataset.attrs:
        return SHEETS[dataset.attrs["verb"]](dataset).as_text()
    return render(tabulate(dataset))


def report_files(dataset: xr.Dataset) -> dict[str, bytes]:
    if "verb" in dataset.attrs:
        return {"report.html": SHEETS[dataset.attrs["verb"]](dataset).as_html().encode()}
    from ..verbs.sweep.report import report_files as of_a_sweep  # matplotlib is slow to import

    return of_a_sweep(dataset)
