"""Show a number as a spreadsheet does, given the cell's format, such as 0% or h:mm."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

# The formats that a workbook names by number alone. 14 and 22 follow the reader's own country.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    12: "# ?/?",
    13: "# ??/??",
    14: "yyyy-mm-dd",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "yyyy-mm-dd h:mm",
    45: "mm:ss",
    46: "[h]:mm:ss",
}

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|y+|m+|d+|h+|s+'
    r"|(?:[#0?]+\\? )?[#0?]+/(?:[#?]+|\d+)|[#0?][#0?,]*(?:\.[#0?]+)?|.",
    re.IGNORECASE,
)
_TIME_PART = re.compile(r"y+|m+|d+|h+|s+|\[(h+|m+|s+)\]|am/pm")
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}


def formatted(number: Decimal, code: str, day_zero: datetime) -> str | None:
    """The text of a cell, or None if the format is too rare to be known here.

    Dates and times are counted in days from `day_zero`.
    """
    if re.search(r"\[[<>=]", code):  # a condition
        return None
    tokens = _TOKEN.findall(code)
    tokens = tokens[: tokens.index(";")] if ";" in tokens else tokens  # that of positive numbers
    if any(_TIME_PART.match(token.lower()) for token in tokens):
        return _time(number, tokens, day_zero)
    digits = [token for token in tokens if token[0] in "#0?" or token.lower() == "general"]
    if len(digits) != 1 or digits[0].endswith(","):  # as for 1.2E+03, or a telephone number
        return None
    size = abs(number) * 100 ** tokens.count("%")
    written = _fraction(size, digits[0]) if "/" in digits[0] else _decimal(size, digits[0])
    text = "".join(written if token == digits[0] else _literal(token) for token in tokens).strip()
    return f"-{text}" if number < 0 else text


def _literal(token: str) -> str:
    """What a token adds that is not the number. Colours and padding add nothing."""
    if token.startswith("[$"):  # a currency and its country, as in [$€-407]
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*" else token.removeprefix("\\").strip('"')


def _decimal(size: Decimal, digits: str) -> str:
    if digits.lower() == "general":
        return f"{float(size):.15g}"
    before, _, after = digits.partition(".")
    rounded = size.quantize(Decimal(10) ** -len(after), ROUND_HALF_UP)
    whole, _, decimals = format(rounded, ",f" if "," in before else "f").partition(".")
    decimals = decimals.rstrip("0").ljust(after.count("0"), "0")
    return whole.zfill(before.count("0")) + (f".{decimals}" if decimals else "")


def _fraction(size: Decimal, digits: str) -> str:
    above, _, below = digits.partition("/")
    if below.isdecimal():
        numerator, denominator = round(size * int(below)), int(below) or 1
    else:
        nearest = Fraction(size).limit_denominator(10 ** len(below) - 1)
        numerator, denominator = nearest.numerator, nearest.denominator
    if " " not in above:
        return f"{numerator}/{denominator}"
    whole, rest = divmod(numerator, denominator)
    return f"{whole or ''} {rest}/{denominator}".strip() if rest else str(whole)


def _time(days: Decimal, tokens: list[str], day_zero: datetime) -> str:
    seconds = round(days * 86400)
    moment = day_zero + timedelta(seconds=seconds)
    parts = {at: part for at, part in enumerate(map(str.lower, tokens)) if _TIME_PART.match(part)}
    units = " " + "".join(part.strip("[")[0] for part in parts.values()) + " "
    values = {
        "d": moment.day,
        "h": (moment.hour % 12 or 12) if "a" in units else moment.hour,
        "m": moment.month,
        "s": moment.second,
    }
    names = {"ddd": "%a", "dddd": "%A", "mmm": "%b", "mmmm": "%B", "yy": "%y", "yyyy": "%Y"}
    texts = list(map(_literal, tokens))
    for order, (at, part) in enumerate(parts.items(), 1):
        if part == "am/pm":
            texts[at] = "AM" if moment.hour < 12 else "PM"
        elif part.startswith("["):  # a duration, which may pass 24 hours
            texts[at] = str(seconds // _SECONDS_IN[part[1]]).zfill(len(part) - 2)
        elif part in names or part[0] == "y":
            texts[at] = moment.strftime(names.get(part, "%Y"))
        elif part[0] == "m" and (units[order - 1] == "h" or units[order + 1] == "s"):
            texts[at] = str(moment.minute).zfill(len(part))
        else:
            texts[at] = str(values[part[0]]).zfill(len(part))
    return "".join(texts)
