import pytest

from hayrick import score
from support import checked_rows, hay_of, make_rows, needles_of


def test_the_default_is_the_san_francisco_needle():
    (row,) = make_rows({"variant": "kamradt"}, lengths=[0], samples=1)
    assert needles_of(row) == [
        "The best thing to do in San Francisco is eat a sandwich and sit in Dolores Park on a sunny day."
    ]
    assert score(row, "Eat a sandwich in Dolores Park.") == 1


def test_several_needles_share_what_follows_the_depth(short_sotu):
    task = {"variant": "kamradt", "preset": "pizza"}
    (row,) = checked_rows(task, haystack=short_sotu, lengths=["8k"], depths=[40], samples=1)
    assert [needle["depth"] for needle in row["needles"]] == pytest.approx([40, 60, 80], abs=1.5)
    assert score(row, "Figs and prosciutto.") == pytest.approx(2 / 3)


def test_the_first_of_several_needles_can_open_a_short_haystack(short_sotu):
    task = {"variant": "kamradt", "preset": "pizza"}
    rows = checked_rows(task, haystack=short_sotu, lengths=[450], depths=[0], samples=20)
    assert {row["needles"][0]["depth"] for row in rows} == {0}


def test_own_needles_with_aliases_a_distractor_and_words_to_avoid(short_sotu):
    task = {
        "variant": "kamradt",
        "needles": [{"text": "The {code} is with Congress.", "keywords": "Congress"}, {"text": "Ann left."}],
        "question": "Who has the {code}?",
        "aliases": {"Congress": ["the legislature"]},
        "avoid": ["treaty"],
        "answer": "Congress has it.",
    }
    for row in checked_rows(task, haystack=short_sotu, samples=4):
        asked = dict(zip(needles_of(row), (needle["asked"] for needle in row["needles"]), strict=True))
        assert asked == {"The {code} is with Congress.": True, "Ann left.": False}
        assert score(row, "The legislature.") == 1
        hay = "".join(hay_of(row)).lower()
        assert not any(word in hay for word in ("congress", "the legislature", "treaty"))


def test_one_needle_may_be_written_as_plain_texts():
    task = {"variant": "kamradt", "needle": "The code is 007.", "keywords": "007", "question": "Which code?"}
    (row,) = make_rows(task, lengths=[0], samples=1)
    assert (row["target"], row["answer"]) == (["007"], "The code is 007.")
