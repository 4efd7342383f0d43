"""The games of one scenario and seed: which are played, and which to play next."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from ..engines.simulation import BLOCK
from ..engines.tally import Tally
from ..engines.tasks import Play
from .precision import FIRST_GAMES, games_needed

_TARGETS_BELOW_POWER_OF_2 = 32  # so a job plays at most a sixteenth more than its precision needs
_LANDMARKS = 32


@dataclass(frozen=True)
class Span:
    """The counts of consecutive games, from game number `start` on."""

    start: int
    tally: Tally

    @property
    def stop(self) -> int:
        return self.start + self.tally.games


@dataclass(frozen=True)
class Saved:
    """A span of games to keep. A `landmark` ends where a run stopped, so a repeat can use it."""

    span: Span
    landmark: bool = False


class Job:
    """Spans of games finish in any order. The result is the unbroken run of them from game 0."""

    def __init__(
        self,
        all_games: Play,
        precision: float | None,
        saved: Iterable[Saved] = (),
        earlier: Tally | None = None,
    ) -> None:
        """With a `precision`, which every stage must reach, `all_games` is the most to play.

        The `earlier` games are of stream 1. They count first, and leave so many fewer to play.
        """
        self.all_games, self.precision = all_games, precision
        self.cards = all_games.scenario.cards
        self.reused = self.earlier_games = earlier.games if earlier else 0
        self.error = ""
        self.finished = self.precise = False
        self._earlier, self._saved = earlier, list(saved)
        self._most = all_games.stop - self.earlier_games  # of today's stream
        self._head = Span(0, all_games.empty_tally())  # the games played from game 0 on
        self._ahead: dict[int, Span] = {}  # by start: spans after a gap
        self._gaps: deque[tuple[int, int]] = deque()
        self._target = self.games_left = 0
        self._aim(self._most if precision is None else self._target_for(FIRST_GAMES))
        self._advance()

    @property
    def tally(self) -> Tally:
        """The games played so far. `tally.stages` has a tally for each stage."""
        return self._earlier + self._head.tally if self._earlier else self._head.tally

    @property
    def ready(self) -> bool:
        """Whether there are games to hand out."""
        return bool(self._gaps) and not self.error

    @property
    def next_gap(self) -> tuple[int, int]:
        """The start and stop of the first games that are still to be handed out."""
        return self._gaps[0]

    def take_up_to(self, stop: int) -> None:
        """Hand out the start of `next_gap` to a task."""
        _, end = self._gaps.popleft()
        if stop < end:
            self._gaps.appendleft((stop, end))

    def give_back(self, start: int, stop: int) -> None:
        """Take back games that were handed out, and will not be played after all."""
        self._gaps = deque(sorted([*self._gaps, (start, stop)]))

    def add(self, span: Span) -> None:
        self._ahead[span.start] = span
        self.games_left -= span.tally.games
        self._advance()

    def to_save(self) -> list[Saved]:
        """The spans that a later run can use. Apart from those after a gap, they are few."""
        current = [Saved(span) for span in (self._head, *self._ahead.values()) if span.tally.games]
        self._saved = _thin([*self._saved, *current])
        return self._saved

    def _target_for(self, total: int) -> int:
        """A shared task ends wherever one of its jobs does, so they aim at a few round numbers."""
        games = max(total - self.earlier_games, 0)
        step = max(BLOCK, 2 ** games.bit_length() // _TARGETS_BELOW_POWER_OF_2)
        return min(-(-games // step) * step, self._most)

    def _aim(self, target: int) -> None:
        """Take the saved spans that lie within the new target, and note the gaps between them."""
        usable = [saved.span for saved in self._saved if saved.span.stop <= target]
        heads = [span for span in usable if span.start == 0]
        before, self._target = self._head.stop, target
        self._head = max([self._head, *heads], key=lambda span: span.stop)
        position = self._head.stop
        for span in sorted(usable, key=lambda span: (span.start, -span.stop)):
            if span.start >= position:
                self._gaps.append((position, span.start))
                self._ahead[span.start], position = span, span.stop
        self._gaps = deque(gap for gap in (*self._gaps, (position, target)) if gap[0] < gap[1])
        self.games_left = sum(stop - start for start, stop in self._gaps)
        self.reused += target - before - self.games_left

    def _advance(self) -> None:
        self._join()
        while not self.games_left and not self.finished:
            if self._target:
                self._saved.append(Saved(self._head, landmark=True))
            needed = played = self.tally.games
            if self.precision is not None and played > 1:
                needed = max(games_needed(stage, self.precision) for stage in self.tally.stages)
                self.precise = needed == played
            if self.precise or self._target == self._most:
                self.finished = True
            else:
                self._aim(self._target_for(needed))
                self._join()

    def _join(self) -> None:
        """Add up neighbours, so that one slow task does not leave thousands of spans waiting."""
        spans = [self._head]
        for _, span in sorted(self._ahead.items()):
            if span.start == spans[-1].stop:
                spans[-1] = Span(spans[-1].start, spans[-1].tally + span.tally)
            else:
                spans.append(span)
        self._head, self._ahead = spans[0], {span.start: span for span in spans[1:]}


def _thin(saved: list[Saved]) -> list[Saved]:
    """Keep recent landmarks, the longest span from 0 under each power of 2, and uncovered spans."""
    landmarks = {(each.span.start, each.span.stop): each for each in saved if each.landmark}
    kept = dict(list(landmarks.items())[-_LANDMARKS:])
    heads: dict[int, Span] = {}
    beyond, covered = [], 0
    for span in sorted((each.span for each in saved), key=lambda span: (span.start, -span.stop)):
        if span.start == 0:
            heads.setdefault(span.stop.bit_length(), span)
        elif span.stop > covered:
            beyond.append(span)
        covered = max(covered, span.stop)
    others = {(span.start, span.stop): Saved(span) for span in (*heads.values(), *beyond)}
    return [*(each for key, each in others.items() if key not in kept), *kept.values()]
