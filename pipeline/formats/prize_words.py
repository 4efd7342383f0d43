"""Tell a prize in words, which costs nothing, from money that is mistyped or spelled out."""

import re

_WORDS = re.compile(r"[^\W\d_](?:[^\W\d_]|[ ,.!&()/'\u2019-])+")  # no figure, sign or error's #
_ZEROS_AS_LETTERS = re.compile(r"[lIS]?[Oo]+")
# Any one of these makes a prize money.
_MONEY = re.compile(
    r"cash|money|dollars?|pounds|euros?|quid|bucks|pence|cents|percent(age)?|takings|sales|jackpot"
    r"|proceeds|attendance|mutuel|same"
)
# These are no prize unless another word is with them: "half the pot", but not "pot plant".
_NAMES_NO_THING = re.compile(
    r"one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|grand|fiver|tenner|pound"
    r"|half|third|quarter|share|split|rest|pot|pool|door|gate|prize|rollover|progressive|snowball"
    r"|tb[acd]|to|be|announced|confirmed|decided|varies|variable|unknown|ditto|as|see|above"
    r"|below|notes?|true|false|yes|nan|inf|infinity|error|err|ref|value|usd|eur|gbp"
    r"|kitty|accumulator|rolling|bonanza|bonus|double|remainder|fund|wealth|house|admission|entry"
    r"|fees?|winner|takes|all|an|the|of|and|per|cent|\w"
)


def is_in_words(text: str) -> bool:
    words = re.findall(r"\w+", text.lower())
    return (
        _WORDS.fullmatch(text) is not None
        and not _ZEROS_AS_LETTERS.fullmatch(text)
        and not any(map(_MONEY.fullmatch, words))
        and not all(map(_NAMES_NO_THING.fullmatch, words))
    )
