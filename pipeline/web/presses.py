"""What each button of the caller's screen does to a sitting."""

import secrets
from dataclasses import replace

from ..formats.calls import ball_named
from ..formats.word_columns import Columns
from ..formats.word_lists import read_word_list
from ..rules import InputError
from .board import stages_to_choose
from .form import WHOLE_FORM, Form, Invalid, Upload
from .sitting import Sitting

_LONGEST_SOLD = 10_000  # characters
_LONGEST_CARD = 200
_MOVED_ON = "The game had moved on, so nothing was changed. This is it now."
# The field beside which a button's error is shown.
_FIELDS = {"type": "typed", "correct": "wrong", "sell": "sold", "unsell": "sold", "name": "names"}


def pressed(sitting: Sitting, form: Form) -> Sitting:
    """The sitting after the press that sent this form. Raises `Invalid`."""
    action, _, value = form["do"].partition(" ")
    if action not in ("sell", "unsell") and form["seen"] != sitting.seen:
        form.refuse(WHOLE_FORM, _MOVED_ON)
        raise Invalid
    with form.blaming(_FIELDS.get(action, WHOLE_FORM)):
        changed = _changed(sitting, action, value, form)
        _ = changed.request  # so that nothing is saved that could not be shown
    return changed


def _changed(sitting: Sitting, action: str, value: str, form: Form) -> Sitting:
    play, request = sitting.play, sitting.request
    variant, has_cards = request.position.game.variant, request.cards is not None
    match action:
        case "draw" if balls := request.position.could_come_next:
            return sitting.playing(play.after(secrets.choice(balls), request))
        case "tap" | "type":
            return sitting.playing(play.after(ball_named(value or form["typed"], variant), request))
        case "undo" if play.called:
            return sitting.playing(play.corrected(len(play.called), None, sitting.judge))
        case "correct":
            if (wrong := ball_named(form["wrong"], variant)) not in play.called:
                raise InputError(f"{variant.name_of(wrong)} has not been called")
            right = ball_named(form["right"], variant) if form["right"] else None
            call = play.called.index(wrong) + 1
            return sitting.playing(play.corrected(call, right, sitting.judge))
        case "check":
            return replace(sitting, checking=form["card"][:_LONGEST_CARD])
        case "accept" if has_cards:
            return sitting.playing(play.accepting(value, request, sitting.books_sold))
        case "retract" if value in map(str, range(len(play.claims))):
            claims = tuple(each for at, each in enumerate(play.claims) if at != int(value))
            return sitting.playing(replace(play, claims=claims))
        case "stage" if (stage := value or form["stage"]) in stages_to_choose(sitting):
            return sitting.playing(play.in_stage(stage))
        case "game" if value in map(str, range(len(sitting.records) or len(sitting.games) + 1)):
            return sitting.going_to(int(value))
        case "sell" | "unsell" if has_cards:
            return sitting.selling(checked_sold(form), is_taken_back=action == "unsell")
        case "answers":
            return replace(sitting, shows_answers=value == "show")
        case "name":
            return replace(sitting, ball_names=_ball_names(form.upload("names")))
    raise InputError("that cannot be done now")


def checked_sold(form: Form) -> str:
    if len(form["sold"]) > _LONGEST_SOLD:
        raise InputError(f"that is past the limit of {_LONGEST_SOLD:,} characters", "use ranges")
    return form["sold"]


def _ball_names(upload: Upload | None) -> dict[str, str]:
    """From a column of numbers and one of names, in either order. With no file there are none."""
    if upload is None:
        return {}
    faults = []
    for columns in (Columns("1", "2"), Columns("2", "1")):
        try:
            numbers, names, _ = read_word_list(upload.content, upload.suffix, columns)
        except InputError as error:
            faults.append(error)
            continue
        if all(map(str.isdecimal, numbers)):
            return {ball.lstrip("0"): name for ball, (name, *_) in zip(numbers, names, strict=True)}
    if faults and faults[0].key:  # a row with an empty cell
        raise faults[0]
    raise InputError("the file should have two columns: each ball's number, and its name")
