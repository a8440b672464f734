"""How many requests a server gets at a time, and when it gets no more."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_FAILURES_AT_START = 5
_FAILURES_LATER = 12
_REPLIES_FOR_A_SEAT = 50


@dataclass(frozen=True)
class Company:
    """How things stood when a request was sent."""

    seated: int
    arrivals: int


class Throttle:
    """A number of seats, which falls when the server is crowded. A thread needs one to send a request."""

    def __init__(self, seats: int) -> None:
        self.seats = seats
        self.replies = 0
        self._most_seats = seats
        self._seated: set[int] = set()
        self._arrivals = 0
        self._changed = threading.Condition()
        self._turn = threading.Lock()

    @contextmanager
    def seat(self) -> Iterator[None]:
        """Wait for a seat and hold it. A thread that has one keeps it, so it can span several requests."""
        if threading.get_ident() in self._seated:
            yield
            return
        self._sit_down()
        try:
            yield
        finally:
            self._stand_up()

    @contextmanager
    def standing(self) -> Iterator[None]:
        """Give up this thread's seat while it waits for another thread, which may need one."""
        was_seated = threading.get_ident() in self._seated
        self._stand_up()
        yield
        if was_seated:
            self._sit_down()

    @contextmanager
    def in_turn(self) -> Iterator[None]:
        """Let one thread through at a time, so that one probe can spare the others theirs."""
        if not self._turn.acquire(blocking=False):
            with self.standing():
                self._turn.acquire()
        try:
            yield
        finally:
            self._turn.release()

    def company(self) -> Company:
        with self._changed:
            return Company(len(self._seated), self._arrivals)

    def count_reply(self) -> None:
        """Note that a request got through. Seats that were given up for a while come back slowly."""
        with self._changed:
            self.replies += 1
            if self.replies % _REPLIES_FOR_A_SEAT == 0:
                self.seats = min(self.seats + 1, self._most_seats)
                self._changed.notify_all()

    def make_room(self, before: Company, for_good: bool) -> bool:
        """Halve the seats in use, and queue again. Returns False if the request had the server to itself."""
        with self._changed:
            if before.seated == 1 and before.arrivals == self._arrivals:
                return False
            crowd = max(before.seated, len(self._seated), 2)
            self.seats = min(self.seats, crowd // 2)
            if for_good:
                self._most_seats = self.seats
        self._stand_up()
        self._sit_down()
        return True

    def _sit_down(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: len(self._seated) < self.seats)
            self._seated.add(threading.get_ident())
            self._arrivals += 1

    def _stand_up(self) -> None:
        with self._changed:
            self._seated.discard(threading.get_ident())
            self._changed.notify_all()


@dataclass
class FailureStreak:
    """Tells a server on which everything fails from one on which some requests do."""

    length: int = 0
    any_success: bool = False

    def record(self, failed: bool) -> None:
        if failed:
            self.length += 1
        else:
            self.length = 0
            self.any_success = True

    @property
    def hopeless(self) -> bool:
        return self.length >= (_FAILURES_LATER if self.any_success else _FAILURES_AT_START)
