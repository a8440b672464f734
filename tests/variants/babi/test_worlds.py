import os
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from statistics import median

import pytest

from hayrick.errors import HayrickError
from hayrick.variants.babi.solver import NAMES
from hayrick.variants.babi.story import Story
from hayrick.variants.babi.worlds.stream import story_at

TASKS = range(1, 21)
LABELS = (0, "test")
CAP = 60
COUNT = 400
# The published stories' shortest, median and longest. qa3's median is that of those under the cap.
LENGTHS = dict.fromkeys((1, 9, 10, 11, 12, 13), (2, 6, 10)) | {
    2: (2, 14, 68),
    3: (4, 34, 228),
    4: (2, 2, 2),
    5: (2, 16, 126),
    6: (2, 6, 26),
    7: (2, 8, 52),
    8: (2, 8, 50),
    14: (2, 8, 14),
    15: (8, 8, 8),
    16: (9, 9, 9),
    17: (2, 2, 2),
    18: (5, 5, 20),
    19: (5, 5, 5),
    20: (1, 6, 12),
}


@cache
def stories(qa: int) -> list[Story]:
    return [story_at(qa, LABELS, index, CAP) for index in range(COUNT)]


def words(*sentences: str) -> list[str]:
    return re.findall(r"\w+", " ".join(sentences))


def shortcut_scores(sample: list[Story]) -> list[float]:
    candidates = {item for story in sample for item in story.answer}
    commonest = Counter(story.answer for story in sample).most_common(1)[0][1]
    last = last_unnamed = 0
    for story in sample:
        mentioned = [word for word in words(*story.facts) if word in candidates]
        named = words(story.question)
        last += tuple(mentioned[-1:]) == story.answer
        last_unnamed += tuple([word for word in mentioned if word not in named][-1:]) == story.answer
    return [right / len(sample) for right in (commonest, last, last_unnamed)]


@pytest.mark.parametrize("qa", TASKS)
def test_shortcuts_do_not_pay_in_any_hundred_stories(qa: int) -> None:
    for start in range(0, COUNT, 100):
        assert max(shortcut_scores(stories(qa)[start : start + 100])) <= 0.53


@pytest.mark.parametrize("qa", TASKS)
def test_stories_are_distinct_and_well_formed(qa: int) -> None:
    assert len({(story.facts, story.question) for story in stories(qa)}) == COUNT
    for story in stories(qa):
        assert story.support
        assert story.support <= set(range(len(story.facts)))
        assert re.fullmatch(r"[A-Z][A-Za-z ]+\w\?", story.question)
        assert all(re.fullmatch(r"[A-Z][A-Za-z ]+\w\.", fact) for fact in story.facts)


@pytest.mark.parametrize("qa", TASKS)
def test_lengths_are_near_the_published_ones(qa: int) -> None:
    shortest, middle, longest = LENGTHS[qa]
    lengths = [len(story.facts) for story in stories(qa)]
    assert shortest <= min(lengths) <= shortest + 4
    assert median(lengths) == pytest.approx(middle, abs=2, rel=0.15)
    assert 0.7 * min(longest, CAP) <= max(lengths) <= min(longest, CAP)


@pytest.mark.parametrize("qa", TASKS)
def test_the_prose_is_screened_for_every_name_in_the_stories(qa: int) -> None:
    openers = {"The", "Then", "After", "Afterwards", "Following", "This", "Yesterday"}
    species = {"Cats", "Mice", "Sheep", "Wolves"}
    capitalised = {word for story in stories(qa)[:50] for word in words(*story.facts) if word.istitle()}
    assert capitalised - openers - species <= set(NAMES[qa])


@pytest.mark.parametrize("qa", TASKS)
def test_the_smallest_cap_is_named_and_works(qa: int) -> None:
    with pytest.raises(HayrickError, match=r"at least \d+ facts") as refusal:
        story_at(qa, LABELS, 0, 0)
    smallest = int(re.findall(r"at least (\d+)", str(refusal.value))[0])
    assert all(len(story_at(qa, LABELS, index, smallest).facts) <= smallest for index in range(20))


def test_a_story_depends_on_neither_the_process_nor_what_was_asked_before() -> None:
    script = (
        "from hayrick.variants.babi.worlds.stream import story_at\n"
        f"for qa in range(1, 21):\n for index in (9, 3): print(story_at(qa, {LABELS}, index, {CAP}))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": "1"})
    assert output.decode().splitlines() == [str(stories(qa)[index]) for qa in TASKS for index in (9, 3)]


@pytest.mark.parametrize("qa", range(1, 21))
def test_the_question_alone_does_not_give_the_answer(qa: int) -> None:
    told = [story_at(qa, ("questions",), index, 60) for index in range(600)]
    answers: dict[str, Counter] = {}
    for story in told[:400]:
        answers.setdefault(story.question, Counter())[story.answer] += 1
    guesses = {question: counts.most_common(1)[0][0] for question, counts in answers.items()}
    assert sum(guesses.get(story.question) == story.answer for story in told[400:]) / 200 <= 0.6


def test_labels_name_different_streams() -> None:
    assert story_at(2, (1, "test"), 0, CAP) != story_at(2, LABELS, 0, CAP)


def test_running_out_says_how_many_stories_there_are() -> None:
    with pytest.raises(HayrickError, match=r"only \d+ distinct stories") as refusal:
        story_at(20, LABELS, 10**9, 2)
    count = int(re.findall(r"only (\d+)", str(refusal.value))[0])
    assert len({story_at(20, LABELS, index, 2) for index in range(count)}) == count
    with pytest.raises(HayrickError, match=f"only {count} "):
        story_at(20, LABELS, count, 2)
