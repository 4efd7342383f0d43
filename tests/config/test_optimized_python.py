"""Hydra's grammar means the same under `python -O`, which removes every `assert`."""

import subprocess
import sys

import pytest

from pipeline.config.read.hydra_adapter import parse_value
from pipeline.rules import InputError

MEANINGS = {
    "range(1,4)": range(1, 4),
    "range(1, stop=8, step=3)": range(1, 8, 3),
    "range(1,3),10": [1, 2, 10],
    "sort(3,1,2,reverse=true)": [3, 2, 1],
    "int(choice(1.5,2.5))": [1, 2],
    "geomspace(1,100,3)": [1, 10, 100],
    "glob(a*,exclude=ab)": ["a*", "ab"],
    "[{cards:5,pattern:[line,x]}]": [{"cards": 5, "pattern": ["line", "x"]}],
}
SCRIPT = """
import sys
from pipeline.config.read.hydra_adapter import parse_value
print([parse_value(text, list.__add__) for text in sys.argv[1:]])
"""


@pytest.mark.slow
def test_functions_and_mappings_are_read_without_asserts():
    command = [sys.executable, "-O", "-c", SCRIPT, *MEANINGS]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", f"{[*MEANINGS.values()]}\n")


@pytest.mark.parametrize("text", ["range(start=1,4)", "range()", "unknown(1)", "range(1,4"])
def test_a_bad_call_is_refused(text):
    with pytest.raises(InputError, match="cannot be read"):
        parse_value(text, list.__add__)
