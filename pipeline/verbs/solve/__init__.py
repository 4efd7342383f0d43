"""`solve`: the value of one key at which a figure of a sweep, or of a night, meets a target."""

from dataclasses import replace

from ...formats.values import among, optional, positive
from ...plan.key import Key
from ...plan.keys import GAME_KEYS, POINT_KEYS, RUN_KEYS
from ...support.terminal import counted
from .. import night
from ..common.keys import changed
from ..verb import Verb, lazy
from .figures import FIGURES, OF_A_GAME, OF_A_NIGHT, target

_SOLVED = (*OF_A_GAME, *OF_A_NIGHT)
GAME_ONLY = (*POINT_KEYS, "my_cards", "within", "nested", "max_winners", "minutes")
_SHARED = (*GAME_KEYS, *GAME_ONLY, "seconds", "pause", *RUN_KEYS)
_NIGHT_KEYS = [key for key in night.VERB.keys if key.role == "swept" and key.name not in _SHARED]
NIGHT_ONLY = tuple(key.name for key in _NIGHT_KEYS)

VERB = Verb(
    "solve",
    "the cards, call limit, price or crowd at which a figure meets a target",
    about=f"""\
  solve cards median_calls=20 pattern=line,x
  solve within p_within=1/8 pattern=blackout cards=150
  solve my_cards p_my_win=10% cards=200
  solve price p_loss=5% programme=night.csv players=60
  solve price p_season_loss=1% programme=night.csv nights=40

Give one figure, with a target such as 20, 5% or 1/8. It sweeps, as the other keys do.
For a night, the keys are {", ".join(NIGHT_ONLY)}.""",
    shared=_SHARED,
    keys=(
        Key("key", "setting", among(_SOLVED), help=f"KEY: {', '.join(_SOLVED)}", words=_SOLVED),
        Key(
            "up_to",
            "setting",
            optional(positive),
            help="the largest value to try; unless set, 1e6 cards, or 1e4 if they are simulated",
        ),
        changed(
            "prizes", phrase=lambda n: "until all have won" if n == "all" else counted(n, "prize")
        ),
        changed("games", default=10**5, help="games to simulate, where there is no exact answer"),
        *(Key(name, "swept", target, help=each.words) for name, each in FIGURES.items()),
        *(replace(key, default=None, help="") for key in _NIGHT_KEYS),
    ),
    files="key",
    prepare=lazy(f"{__name__}.work:prepare"),
    report=lazy(f"{__name__}.sheet:Solution"),
)
