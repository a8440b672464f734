"""The order and the pace in which worker threads take rows."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from hayrick.running.asking.budget import FIRST_ROWS

Group = Sequence[Mapping[str, Any]]
"""Rows that share a context, or a single row."""


class Schedule:
    """Hands out groups of rows, which come shortest first, and holds them back while there is more to learn.

    Only a few are under way until the first replies are in, and a length is begun only when a row of the
    length before it has come back.
    """

    def __init__(self, groups: Iterator[Group]) -> None:
        self.stopped = False
        self._groups = groups
        self._next: Group | None = None
        self._under_way = 0
        self._replies = 0
        self._length: int | None = None
        self._length_tried = True
        self._changed = threading.Condition()

    def work(self, ask: Callable[[Group], None], workers: int, on_interrupt: Callable[[], None]) -> bool:
        """Have threads ask every group. Returns False if Ctrl-C stopped them.

        At Ctrl-C it waits for the requests under way, which are paid for; at a second it does not. Only the
        main thread gets an interrupt, so none can fall between a worker's reply and its saving.
        """
        faults: list[Exception] = []
        # Events, as Thread.join may take an interrupt for the thread's end.
        endings: list[threading.Event] = []
        finished = True
        try:
            with self._changed:  # No request is sent before every worker is on the list.
                try:
                    for _ in range(workers):
                        ended = threading.Event()
                        threading.Thread(target=self._serve, args=(ask, faults, ended), daemon=True).start()
                        endings.append(ended)
                except BaseException:
                    self.stopped = True
                    raise
            _wait(endings)
        except KeyboardInterrupt:
            self.stop()
            finished = False
            on_interrupt()
            _wait(endings)
        if faults:
            raise faults[0]
        return finished

    def came_back(self, length: int, replied: bool) -> None:
        """Note that a row has been dealt with."""
        with self._changed:
            if replied:
                self._replies += 1
            if length == self._length:
                self._length_tried = True
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self.stopped = True
            self._changed.notify_all()

    def _serve(self, ask: Callable[[Group], None], faults: list[Exception], ended: threading.Event) -> None:
        try:
            while group := self._take():
                ask(group)
                with self._changed:
                    self._under_way -= 1
                    self._changed.notify_all()
        except Exception as fault:  # Raised again in the main thread.
            faults.append(fault)
            self.stop()
        finally:
            ended.set()

    def _take(self) -> Group | None:
        with self._changed:
            while not self.stopped:
                group = self._next = self._next or next(self._groups, None)
                if group is None:
                    break
                if self._may_begin(group[0]["length"]):
                    self._next = None
                    self._under_way += 1
                    if group[0]["length"] != self._length:
                        self._length = group[0]["length"]
                        self._length_tried = False
                    return group
                self._changed.wait()
        return None

    def _may_begin(self, length: int) -> bool:
        if not self._under_way:
            return True
        if self._replies < FIRST_ROWS:
            return length == self._length and self._replies + self._under_way < FIRST_ROWS
        return length == self._length or self._length_tried


def _wait(endings: Sequence[threading.Event]) -> None:
    for ended in endings:
        while not ended.wait(0.2):  # On Windows, Ctrl-C does not end a wait that has no timeout.
            pass
