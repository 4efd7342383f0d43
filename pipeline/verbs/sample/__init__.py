"""`sample`: single games of one point, with every card and call. It has no command."""

from ...plan.keys import GAME_KEYS, POINT_KEYS
from ..verb import Verb

VERB = Verb("sample", "single games of one point", shared=(*GAME_KEYS, *POINT_KEYS, "my_cards"))
