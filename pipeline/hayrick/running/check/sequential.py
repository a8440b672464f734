"""When enough rows have been seen: a sequential test at each length, and the climb over the lengths.

The test foretells what all the rows of a length would say. Its lead is the points scored, less the points
that the threshold asks for. It stops when the lead is so many standard errors from 0 that the rows left are
unlikely to overturn it. With no rows left, the error is 0 and the verdict is the full grid's.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from hayrick.results.effective import rows_needed

Decision = Literal["passed", "failed", "no_verdict"]
Grid = Mapping[int, Mapping[str, int]]
"""For each length, how many rows each task has."""

# In standard errors. The section `check` of `make bench` shows what a change to these costs or gains.
_TO_PASS = 1.25
_MORE_TO_FAIL = 0.5  # A wrong failure ends the climb, so it can be wrong by many lengths.
_MORE_WITH_CARE = 0.6
_HALVINGS_TO_FULL_CARE = 3
_MORE_PER_DOUBLED_GRID = 0.15  # A larger grid gives a finer verdict to match.
_USUAL_ROWS = 110

_LEAST_VARIANCE = 0.04  # Or a threshold of 100% would be passed on the first rows.
_FAULTS_TO_GIVE_UP = 3
_TOLERATED_FAULTS = 0.2
_ROUNDING = 1e-9


@dataclass
class _Tally:
    """The rows of one task that were asked."""

    asked: int = 0
    scored: int = 0
    points: float = 0.0


class LengthTest:
    """Whether the mean over tasks at one length reaches the threshold.

    `rows` gives each task's rows at this length. `care`, from 0 to 1, buys certainty with more rows.
    """

    def __init__(self, length: int, rows: Mapping[str, int], threshold: float, care: float) -> None:
        self.length = length
        self.threshold = threshold
        self.rows = sum(rows.values())
        self._tasks = {task: _Tally() for task in rows}
        self._least_rows = max(rows_needed(self.rows), len(rows))
        self._stopped = False
        doublings = max(math.log2(self.rows / _USUAL_ROWS), 0)
        self._to_pass = _TO_PASS + _MORE_WITH_CARE * care + _MORE_PER_DOUBLED_GRID * doublings
        self._to_fail = self._to_pass + _MORE_TO_FAIL

    def add(self, task: str, score: float | None) -> None:
        """Take a row's score, or None if it has none."""
        tally = self._tasks[task]
        tally.asked += 1
        if score is not None:
            tally.scored += 1
            tally.points += score

    def stop(self) -> None:
        """Say that no more rows will come."""
        self._stopped = True

    @property
    def asked(self) -> int:
        return sum(tally.asked for tally in self._tasks.values())

    @property
    def scored(self) -> int:
        return sum(tally.scored for tally in self._tasks.values())

    @property
    def hopeless(self) -> bool:
        """Whether so many rows had no score that the others cannot stand for the length."""
        faults = self.asked - self.scored
        if faults >= _FAULTS_TO_GIVE_UP and faults > _TOLERATED_FAULTS * self.asked:
            return True
        return any(
            tally.asked - tally.scored >= max(_FAULTS_TO_GIVE_UP, tally.scored + 1)
            for tally in self._tasks.values()
        )

    @property
    def decision(self) -> Decision | None:
        """None while it takes more rows."""
        if self.hopeless:
            return "no_verdict"
        if self._is_representative():
            # The decision must hold whatever the rows with no score would have scored.
            if self._passes(*self._lead(unscored_as=0)):
                return "passed"
            if self._fails(*self._lead(unscored_as=1)):
                return "failed"
        return "no_verdict" if self._stopped or self.asked >= self.rows else None

    def rows_wanted(self) -> int:
        """The fewest further rows that could decide. They can be asked all at once, and none is wasted."""
        least, seen = self._lead(unscored_as=0)
        most, _ = self._lead(unscored_as=1)
        left = self.rows - self.asked
        for more in range(max(self._least_rows - self.scored, 1), left):
            if_right = least + more * (1 - self.threshold)
            if_wrong = most - more * self.threshold
            if self._passes(if_right, seen + more) or self._fails(if_wrong, seen + more):
                return more
        return left

    def _is_representative(self) -> bool:
        """Whether the scored rows can stand for the length."""
        has_every_task = all(tally.scored >= max(tally.asked / 2, 1) for tally in self._tasks.values())
        return has_every_task and self.scored >= self._least_rows

    def _lead(self, unscored_as: float) -> tuple[float, int]:
        """The lead, in which every task counts the same, and the rows that it rests on."""
        accuracies = [
            (tally.points + unscored_as * (tally.asked - tally.scored)) / tally.asked
            for tally in self._tasks.values()
            if tally.asked
        ]
        if not accuracies:
            return 0.0, 0
        return self.asked * (sum(accuracies) / len(accuracies) - self.threshold), self.asked

    def _passes(self, lead: float, seen: int) -> bool:
        return lead + _ROUNDING >= self._to_pass * self._error(seen)

    def _fails(self, lead: float, seen: int) -> bool:
        return lead + _ROUNDING < -self._to_fail * self._error(seen)

    def _error(self, seen: int) -> float:
        """The standard error of the lead, for a sample drawn without replacement."""
        variance = max(self.threshold * (1 - self.threshold), _LEAST_VARIANCE)
        return math.sqrt(variance * seen * max(1 - seen / self.rows, 0))


def climb(
    grid: Grid, threshold: float, ask: Callable[[LengthTest, int], None], required: int | None = None
) -> list[LengthTest]:
    """Test each length from the shortest, until one does not pass. Returns the tests that were begun.

    `ask(test, count)` adds that many more rows to the test, unless it stops the test or finds it hopeless.
    """
    tests = []
    for length in sorted(grid):
        test = LengthTest(length, grid[length], threshold, _care(length, max(grid), required))
        tests.append(test)
        while test.decision is None:
            ask(test, test.rows_wanted())
        if test.decision != "passed":
            break
    return tests


def _care(length: int, longest: int, required: int | None) -> float:
    """Full where a release hangs on the length, and else the higher the cheaper its rows are."""
    if required and length <= required:
        return 1
    return min(math.log2(longest / length) / _HALVINGS_TO_FULL_CARE, 1)


def longest_passed(tests: list[LengthTest]) -> int | None:
    """The effective length that a climb found."""
    return max((test.length for test in tests if test.decision == "passed"), default=None)
