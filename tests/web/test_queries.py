"""How a query ends, when it does not end with an answer."""

import errno
from contextlib import closing
from pathlib import Path

import pytest
from processes import PATIENCE, wait_until

from pipeline.errors import SweepError
from pipeline.rules import InputError
from pipeline.web import queries
from pipeline.web.form import WHOLE_FORM, Form, Invalid


def finished(calculation):
    with closing(queries.Queue(first=dict)) as queue:
        query = queue.start(Path("query"), Form({}), calculation)
        query.finished.result(PATIENCE)
    assert not Path("query/answer.json").exists()
    return query


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (
            InputError("it is too small", "add cards=3", where="variant us75: ", plain_fix=""),
            "It is too small.",
        ),
        (InputError("it is too small", "make it larger"), "It is too small. Make it larger."),
        (SweepError("cannot write to outputs/page", fix="add output=FOLDER"), queries.WENT_WRONG),
        (OSError(errno.ENOSPC, "No space left on device"), "(No space left on device)."),
    ],
)
def test_a_problem_goes_in_the_form_without_any_key(error, said):
    def fail(_monitor):
        raise error

    assert finished(fail).form.errors[WHOLE_FORM].endswith(said)


def test_a_bug_is_passed_on_and_is_not_taken_for_the_users_mistake():
    query = finished(lambda _monitor: 1 / 0)
    assert isinstance(query.answered.exception(), ZeroDivisionError)
    assert not query.form.errors


def test_work_is_stopped_at_the_time_limit(monkeypatch):
    def endless(monitor):
        wait_until(lambda: monitor.signal)
        raise Invalid

    monkeypatch.setattr(queries, "MAX_MINUTES", 0)
    assert "stopped at the limit" in finished(endless).form.errors[WHOLE_FORM]
