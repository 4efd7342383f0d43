"""`pay`: what one card returns against a pay table."""

from ...formats.values import among
from ...plan.key import Key
from ...plan.keys import GAME_KEYS, POINT_KEYS, RUN_KEYS
from ..common.keys import changed, price_key
from ..verb import Verb, lazy

VERB = Verb(
    "pay",
    "what one card returns against a pay table",
    about="""\
The table is a CSV file, a workbook or YAML. within is a call, or end for the game's last call:

  pattern,within,pays
  blackout,50,10000
  line,30,3

pattern, cards and prizes are those of the game that ends a row with within=end.
A key with several values, or several tables, makes a sweep.""",
    shared=(*GAME_KEYS, *POINT_KEYS, *RUN_KEYS),
    keys=(
        Key(
            "table",
            "swept",
            help="the file of prizes; table= may be left out",
            label="pay table",
            phrase=str,
        ),
        Key(
            "rule",
            "swept",
            among(("highest", "all")),
            default="highest",
            help="pay only the highest row that a card meets, or all",
            label="which prizes are paid",
            phrase=lambda rule: "every row paid" if rule == "all" else "highest row paid",
            words=("highest", "all"),
        ),
        price_key(1, "what a card costs"),
        changed("games", help="the most to simulate for a row, usually 1e6; 0 for exact answers"),
        changed("precision", help="the standard error to aim for in a simulated return"),
    ),
    files="table",
    prepare=lazy(f"{__name__}.work:prepare"),
    report=lazy(f"{__name__}.sheet:pay_sheet"),
    csv_rows=lazy(f"{__name__}.summary:by_row"),
)
