"""The answer in plain sentences, each worked out from the dataset or else left out."""

from ..summary_points import Cases
from . import fairness, overview, questions
from .finding import Finding, distinct

__all__ = ["Finding", "findings"]


def findings(cases: Cases) -> list[Finding]:
    """What the cases say, in the order in which to read it."""
    games = distinct(cases)
    found = [
        overview.length(games),
        overview.sharing(games),
        overview.what_matters(games),
        questions.word_lists(games),
        questions.stages(games),
        questions.prizes(games),
        questions.my_cards(distinct(cases, keep="my_cards")),
        questions.jackpot(games),
        questions.kinds(games),
        fairness.verdict(games),
        overview.unfinished(cases),
        overview.source(games, cases),
    ]
    return [finding for finding in found if finding]
