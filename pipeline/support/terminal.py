"""Write to the terminal, and keep users' text from acting on it."""

import os
import sys
from contextlib import suppress


def printable(text: str) -> str:
    """`text` with escape sequences and other control characters spelled out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def say(text: str) -> None:
    """Print lines to stdout, whatever its encoding, and whether or not anyone still reads it."""
    text = "\n".join(map(printable, text.split("\n")))
    encoding = sys.stdout.encoding or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        text = text.replace(" ± ", "+/-").replace("×", "x")
        text = text.encode(encoding, "backslashreplace").decode(encoding)
    try:
        print(text, flush=True)
    except OSError as error:  # the run's files are still to be written
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # as after `| head`
            complain(f"warning: cannot write to stdout ({error.strerror})")


def complain(text: str) -> None:
    with suppress(OSError):  # the exit status still tells
        print(printable(text), file=sys.stderr)
