"""A dataset's report, as its verb gives it."""

from pipeline.results.points import verb_of
from pipeline.verbs import VERBS


def terminal_text(dataset):
    return VERBS[verb_of(dataset)].report_of(dataset).as_text()


def report_files(dataset):
    return VERBS[verb_of(dataset)].report_of(dataset).files()
