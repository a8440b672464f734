"""Streams of stories that never repeat and hold each task's mix of questions in every stretch."""

import hashlib
import threading
from bisect import bisect
from functools import lru_cache
from itertools import accumulate

from hayrick.errors import HayrickError
from hayrick.files import canonical_json
from hayrick.text.randomness import Rng, spread
from hayrick.variants.babi.story import Story
from hayrick.variants.babi.worlds.tasks import TASKS

# Short scenes more often lack a fitting question. Keeping a length for a while stops stories growing longer.
_ATTEMPTS_PER_LENGTH = 8
# Finding the last unused stories takes about as many attempts as there are stories.
_BASE_ATTEMPTS = 2000
_ATTEMPTS_PER_STORY = 10


class _Stream:
    def __init__(self, qa: int, name: str, max_facts: int) -> None:
        self._task = TASKS[qa]
        if max_facts < self._task.smallest_cap:
            raise HayrickError(
                f"qa{qa} needs room for at least {self._task.smallest_cap} facts, "
                f"but the cap is {max_facts}; raise it"
            )
        self._qa = qa
        self._labels = ("babi", qa, name)
        self._max_facts = max_facts
        self._lengths = [length for length in self._task.lengths if length <= max_facts]
        self._groups = list(self._task.mix)
        self._group_ends = list(accumulate(self._task.mix.values()))
        self._attempts: list[int] = []
        """For each story so far, the attempt that gives it again."""
        self._digests: set[bytes] = set()
        self._ended = False
        self._lock = threading.Lock()

    def story_at(self, index: int) -> Story:
        story = None
        with self._lock:
            while len(self._attempts) <= index:
                story = self._extend()
        story = story or self._draw(index, self._attempts[index])
        assert story is not None
        return story

    def _extend(self) -> Story:
        index = len(self._attempts)
        for attempt in range(0 if self._ended else _BASE_ATTEMPTS + _ATTEMPTS_PER_STORY * index):
            story = self._draw(index, attempt)
            if story is None:
                continue
            digest = hashlib.sha256("\n".join((*story.facts, story.question)).encode()).digest()[:8]
            if digest not in self._digests:
                self._digests.add(digest)
                self._attempts.append(attempt)
                return story
        self._ended = True
        capped = len(self._lengths) < len(self._task.lengths)
        raise HayrickError(
            f"qa{self._qa} has only {index} distinct stories of at most {self._max_facts} facts that keep "
            f"its answers balanced; ask for no more than that{', or raise the cap' if capped else ''}"
        )

    def _draw(self, index: int, attempt: int) -> Story | None:
        """None if the scene has no question of the group that is due at `index`."""
        group = self._groups[bisect(self._group_ends, spread(index, *self._labels) * self._group_ends[-1])]
        place = spread(attempt // _ATTEMPTS_PER_LENGTH, *self._labels, "length", index)
        rng = Rng(*self._labels, index, attempt)
        scene = self._task.world(rng, self._lengths[int(place * len(self._lengths))])
        fitting = [question for question in scene.questions if question.group == group]
        if not fitting:
            return None
        question = rng.choice(fitting)
        return Story(tuple(scene.facts), question.text, question.answer, frozenset(question.support))


_stream = lru_cache(maxsize=256)(_Stream)  # A training split names thousands of short streams.


def story_at(qa: int, labels: tuple[object, ...], index: int, max_facts: int) -> Story:
    """Story `index` of the stream named by `labels`, whatever else has been asked for."""
    return _stream(qa, canonical_json(labels), max_facts).story_at(index)
