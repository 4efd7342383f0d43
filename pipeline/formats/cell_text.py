"""The text of a workbook's number, date or time. Only what bears on its meaning is kept."""

import re
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

# In a format, text is in quotes or escaped, and brackets hold a currency or a colour.
_LITERAL = r'"[^"]*"|[\\_*].|\[[^\]]*\]'
_AROUND = rf'(?:{_LITERAL}|[^#0?.;"\\_*\[])*?'
_DECIMAL = re.compile(
    rf"(?P<before>{_AROUND})(?P<whole>[#0,]*[#0]|(?=\.))(?:\.(?P<part>[#0]+))?"
    rf"(?P<after>(?!,){_AROUND})(;.*)?"
)


def is_percentage(code: str) -> bool:
    """Whether the format shows 0.4 as 40%. A % that is only text scales nothing."""
    return "%" in re.sub(_LITERAL, "", code)


def number_text(number: float, code: str) -> str:
    """With its signs, zeros and decimals, or as a fraction. Other formats give the plain number."""
    if fraction := re.search(r"[?#]/([?#]+|\d+)", code):
        return _fraction(number, fraction[1], has_whole_part=" " in code)
    form = _DECIMAL.fullmatch(code.replace("General", "0." + "#" * 15))
    if form is None or code == "General":
        return f"{number:.15g}"
    size = Decimal(f"{abs(number):.15g}") * (100 if is_percentage(code) else 1)
    places = form["part"] or ""
    with localcontext(rounding=ROUND_HALF_UP):
        digits = format(size, f"{',' * (',' in form['whole'])}.{len(places)}f")
    whole, _, part = digits.partition(".")
    part = part.rstrip("0").ljust(places.count("0"), "0")
    digits = whole.zfill(form["whole"].count("0")) + (f".{part}" if part else "")
    return "-" * (number < 0) + f"{_words(form['before'])}{digits}{_words(form['after'])}".strip()


def time_text(moment: datetime | time | timedelta) -> str:
    """As in 1969-07-20, 3:30 or 26:05:10, whatever the format."""
    if isinstance(moment, datetime):
        clock = "" if moment.time() == time() else f" {time_text(moment.time())}"
        return f"{moment.date()}{clock}"
    if isinstance(moment, time):
        moment = timedelta(hours=moment.hour, minutes=moment.minute, seconds=moment.second)
    minutes, seconds = divmod(round(moment.total_seconds()), 60)
    return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")


def _words(code: str) -> str:
    """What a part of a format shows: € for [$€-407], and nothing for a colour or padding."""
    return re.sub(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].', r"\1\2\3", code)


def _fraction(number: float, below: str, has_whole_part: bool) -> str:
    if below.isdecimal():
        denominator = int(below) or 1
    else:
        denominator = Fraction(number).limit_denominator(10 ** len(below) - 1).denominator
    whole, above = 0, round(abs(number) * denominator)
    if has_whole_part:
        whole, above = divmod(above, denominator)
    text = f"{whole or ''} {above}/{denominator}".strip() if above else str(whole)
    return "-" * (number < 0) + text
