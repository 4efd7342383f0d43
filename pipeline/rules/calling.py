"""The order in which balls come out."""

from dataclasses import dataclass

from .bad_input import InputError


@dataclass(frozen=True)
class Calling:
    """Which pools are called: all shuffled together, or `in_turn`, a random ball from each."""

    pools: tuple[int, ...]
    in_turn: bool = False

    def __post_init__(self) -> None:
        if not self.pools or len(set(self.pools)) != len(self.pools):
            raise InputError("a calling scheme needs at least one column, and none twice")
        # One spelling for one scheme, so that equal games share their random streams.
        if len(self.pools) == 1 or not self.in_turn:
            object.__setattr__(self, "pools", tuple(sorted(self.pools)))
            object.__setattr__(self, "in_turn", False)
