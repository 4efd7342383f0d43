"""The games of one scenario and seed: which are played, and which to play next."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..engines.simulation import block_size
from ..engines.tally import Tally
from ..engines.tasks import Play, Span
from .effort import game_effort
from .precision import FIRST_GAMES, games_needed

_TARGETS_BELOW_POWER_OF_2 = 32  # so a nested job plays at most a sixteenth more than it needs


@dataclass(frozen=True)
class Saved:
    """A span of games to keep. A `landmark` ends where a run stopped, so a repeat can use it."""

    span: Span
    landmark: bool = False


class Job:
    """Spans of games finish in any order. The result is the unbroken run of them from game 0."""

    def __init__(
        self, all_games: Play, precision: float | None, saved: Iterable[Saved] = ()
    ) -> None:
        """With a `precision`, which every stage must reach, `all_games` is the most to play."""
        self.all_games, self.precision = all_games, precision
        self.cards = all_games.scenario.cards
        self.effort = game_effort(all_games.scenario, all_games.kernel)
        self.reused = 0
        self.error = ""
        self.finished = self.precise = False
        self._block = block_size(all_games.scenario)
        self._saved = list(saved)
        self._head = Span(0, all_games.empty_tally())  # the whole blocks played from game 0 on
        self._ahead: dict[int, Span] = {}  # by start: spans after a gap, or a last partial block
        self._gaps: deque[tuple[int, int]] = deque()
        self._target = self.games_left = 0
        self._aim(all_games.stop if precision is None else self._whole_blocks(FIRST_GAMES))
        self._advance()

    @property
    def tally(self) -> Tally:
        """The games played so far. `tally.stages` has a tally for each stage."""
        last = self._ahead.get(self._head.stop)
        return self._head.tally if last is None else self._head.tally + last.tally

    @property
    def ready(self) -> bool:
        """Whether there are games to hand out."""
        return bool(self._gaps) and not self.error

    @property
    def next_gap(self) -> tuple[int, int]:
        """The start and stop of the first games that are still to be handed out."""
        return self._gaps[0]

    def take(self, games: float) -> Play:
        """Hand out a task of about this many games, which starts at the start of a block."""
        start, end = self._gaps.popleft()
        stop = start + max(round(games / self._block), 1) * self._block
        if end - stop >= self._block:
            self._gaps.appendleft((stop, end))
            end = stop
        return replace(self.all_games, start=start, stop=end)

    def take_up_to(self, stop: int) -> None:
        """Hand out the start of `next_gap`, to a task that other jobs share."""
        _, end = self._gaps.popleft()
        if stop < end:
            self._gaps.appendleft((stop, end))

    def add(self, spans: Iterable[Span]) -> None:
        for span in spans:
            self._ahead[span.start] = span
            self.games_left -= span.tally.games
        self._advance()

    def to_save(self) -> list[Saved]:
        """The spans that a later run can use. Apart from those after a gap, they are few."""
        current = [Saved(span) for span in (self._head, *self._ahead.values()) if span.tally.games]
        self._saved = _thin([*self._saved, *current], self._block)
        return self._saved

    def _whole_blocks(self, games: int) -> int:
        step = self._block
        if self.all_games.scenario.game.nested:
            # A shared task ends wherever one of its jobs does, so they aim at a few round numbers.
            step = max(step, 2 ** games.bit_length() // _TARGETS_BELOW_POWER_OF_2)
        return min(-(-games // step) * step, self.all_games.stop)

    def _aim(self, target: int) -> None:
        """Take the saved spans that lie within the new target, and note the gaps between them."""
        usable = [
            span
            for span in (saved.span for saved in self._saved)
            if span.stop == target or (span.stop < target and span.stop % self._block == 0)
        ]
        heads = [span for span in usable if span.start == 0 and span.stop % self._block == 0]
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
            reached = [span for span in (self._head, *self._ahead.values()) if span.tally.games]
            self._saved += [Saved(span, landmark=True) for span in reached]
            needed = self._target
            if self.precision is not None and self._target > 1:
                needed = max(games_needed(stage, self.precision) for stage in self.tally.stages)
                self.precise = needed == self._target
            if self.precise or self._target == self.all_games.stop:
                self.finished = True
            else:
                self._aim(self._whole_blocks(needed))
                self._join()

    def _join(self) -> None:
        """Add up neighbours, so that one slow task does not leave thousands of spans waiting."""
        spans = [self._head]
        for _, span in sorted(self._ahead.items()):
            if span.start == spans[-1].stop and span.stop % self._block == 0:
                spans[-1] = Span(spans[-1].start, spans[-1].tally + span.tally)
            else:
                spans.append(span)
        self._head, self._ahead = spans[0], {span.start: span for span in spans[1:]}


_LANDMARKS = 32


def _thin(saved: list[Saved], block: int) -> list[Saved]:
    """Keep recent landmarks, the longest span from 0 under each power of 2, and uncovered spans."""
    landmarks = {(each.span.start, each.span.stop): each for each in saved if each.landmark}
    kept = dict(list(landmarks.items())[-_LANDMARKS:])
    heads: dict[int, Span] = {}
    beyond, covered = [], 0
    for span in sorted((each.span for each in saved), key=lambda span: (span.start, -span.stop)):
        whole_blocks = span.stop % block == 0
        if span.start == 0 and whole_blocks:
            heads.setdefault(span.stop.bit_length(), span)
        elif span.stop > covered and whole_blocks:
            beyond.append(span)
        covered = max(covered, span.stop if whole_blocks else 0)
    others = {(span.start, span.stop): Saved(span) for span in (*heads.values(), *beyond)}
    return [*(each for key, each in others.items() if key not in kept), *kept.values()]
