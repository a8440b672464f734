import json
import re

import pytest

from hayrick import AuditError, HayrickError
from hayrick.building import build_dataset
from hayrick.engine.audit import audit
from hayrick.engine.depths import depth_of
from hayrick.engine.rows import make_row
from hayrick.engine.tolerances import Gauges
from hayrick.variants import Prose
from support import context_of, hay_of, make_recipe, make_rows, specs_of

ARIZE = {"variant": "arize"}
KINDS = ["arize", "lwm", "longchat", "lrt", "kamradt"]


@pytest.mark.parametrize("variant", KINDS)
def test_two_seeds_share_no_row(variant, short_sotu):
    one, two = (make_rows({"variant": variant}, haystack=short_sotu, seed=seed) for seed in (1, 2))
    assert not {row["input"] for row in one} & {row["input"] for row in two}


@pytest.mark.parametrize("variant", KINDS)
def test_another_length_task_or_sample_changes_no_row(variant, short_sotu):
    task = {"variant": variant}
    few = make_rows(task, haystack=short_sotu, samples=2)
    more = make_rows(None, haystack=short_sotu, samples=3, lengths=[900, "1k"], tasks={"a": ARIZE, "t": task})
    assert [row for row in more if row["id"] in ("t-1k/0", "t-1k/1")] == few


@pytest.mark.parametrize("variant", ["arize", "lwm", "longchat"])
def test_every_length_asks_the_same_question(variant, short_sotu):
    rows = make_rows({"variant": variant}, haystack=short_sotu, samples=1, lengths=[0, "1k", "2k"])
    assert len({(row["question"], row["answer"]) for row in rows}) == 1


@pytest.mark.parametrize("variant", ["arize", "lwm", "longchat", "lrt"])
def test_samples_of_one_cell_differ(variant, short_sotu):
    rows = make_rows({"variant": variant}, haystack=short_sotu, samples=5, depths=[50])
    assert len({row["answer"] for row in rows}) == 5
    assert len({hay_of(row)[0][:200] for row in rows}) == 5


def test_the_asked_needles_are_not_always_in_the_same_places(short_sotu):
    task = {"variant": "lwm", "needles": 8, "retrieve": 3}
    rows = make_rows(task, haystack=short_sotu, samples=5, depths=[50])
    assert len({tuple(needle["asked"] for needle in row["needles"]) for row in rows}) > 2


def test_depths_take_turns(short_sotu):
    rows = make_rows(ARIZE, haystack=short_sotu, samples=5, depths=[0, 50, 100])
    assert [row["depth"] for row in rows] == [50, 100, 0, 50, 100]


@pytest.mark.parametrize("count", [2, 3, 5, 10, 11, 35])
def test_depths_rotate_with_length_and_any_first_rows_spread(count):
    depths = [100 * step / (count - 1) for step in range(count)]
    table = [[depth_of(depths, index, 2**bits) for index in range(count)] for bits in range(12, 18)]
    for at_length in table:
        assert sorted(at_length) == depths
        assert count < 5 or max(at_length[:3]) - min(at_length[:3]) >= 50
    for of_question in zip(*table, strict=True):
        assert len(set(of_question)) == min(count, len(table))


def test_the_answer_budget_holds_the_answer_and_fits_the_reserve(short_sotu):
    (row,) = make_rows(ARIZE, haystack=short_sotu, samples=1, reserve=12)
    assert 3 <= row["max_new_tokens"] <= 12
    with pytest.raises(HayrickError, match=r"t-1k/0.*`reserve` leaves only 2") as error:
        make_rows(ARIZE, haystack=short_sotu, reserve=2)
    advised = int(re.search(r"about (\d+)", str(error.value))[1])
    assert make_rows(ARIZE, haystack=short_sotu, samples=1, reserve=advised)


def test_a_build_with_a_leak_fails_and_leaves_no_dataset(tmp_path, short_sotu):
    task = {"variant": "kamradt", "question": "Is Dolores Park the best of San Francisco?"}
    with pytest.raises(HayrickError, match=r"Row t-1k/0 fails the audit.*Dolores Park") as error:
        build_dataset(make_recipe(task, haystack=short_sotu), tmp_path)
    assert "{context}" not in str(error.value)
    assert not (tmp_path / "test/1.0.0/manifest.json").exists()


@pytest.mark.parametrize(
    ("variant", "touching"),
    [("overwrites", "Stream{context}"), ("graphwalks", "Edges{context}"), ("vt", "{context}End")],
)
def test_a_failed_audit_names_a_prompt_that_runs_into_the_haystack(variant, touching):
    prompt = make_recipe({"variant": variant}).tasks["t"].variant.prompt
    with pytest.raises(AuditError, match=r"`prompt` has text right against \{context\}.*line break"):
        make_rows({"variant": variant, "prompt": prompt.replace("{context}", touching)}, lengths=["4k"])
    parted = touching.replace("{context}", "\n{context}\n")
    assert make_rows({"variant": variant, "prompt": prompt.replace("{context}", parted)}, lengths=["4k"])


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"question": "Why?"}, "question is not in its input"),
        ({"prompt_tokens": 825}, "do not fit in 1024"),
        ({"max_new_tokens": 201}, "answer budget"),
        ({"context_end": 3}, "outside the haystack"),
    ],
)
def test_the_audit_checks_the_other_columns(change, fault, short_sotu):
    (spec,) = specs_of(make_recipe(ARIZE, haystack=short_sotu))
    with pytest.raises(HayrickError, match=fault):
        audit(make_row(spec, 0) | change, spec.config.task)


def relabelled(row, depth):
    return row | {"depth": depth, "needles": [needle | {"depth": depth} for needle in row["needles"]]}


@pytest.mark.parametrize("variant", ["arize", "longchat"])
@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda row: row | {"depth": 100.0}, "its nearest needle is"),
        (lambda row: relabelled(row, 100.0), "said to be at depth 100"),
        (lambda row: row | {"depth": 0.5}, "none of the task's"),
        (lambda row: row | {"length": 2**17}, "of its window unused"),
        (lambda row: row | {"length": 2**17, "prompt_tokens": 2**17 - 1000}, "characters cannot be"),
    ],
)
def test_the_audit_checks_depth_and_fill(variant, change, fault, short_sotu):
    (spec,) = specs_of(
        make_recipe({"variant": variant}, haystack=short_sotu, depths=[0, 100], lengths=["8k"])
    )
    row = next(row for row in (make_row(spec, index) for index in (0, 1)) if row["depth"] == 0)
    with pytest.raises(AuditError, match=fault):
        audit(change(row), spec.config.task)


def test_with_its_gauges_the_audit_sees_smaller_misses(short_sotu):
    (spec,) = specs_of(make_recipe(ARIZE, haystack=short_sotu, depths=[30, 45]))
    row = next(row for row in (make_row(spec, index) for index in (0, 1)) if row["depth"] == 30)
    gauges = Gauges(Prose, spec.tokenizers[0].count)
    for wrong in (relabelled(row, 45.0), row | {"length": 1024 + 17}):
        with pytest.raises(AuditError):
            audit(wrong, spec.config.task, gauges)


def test_details_name_every_city(short_sotu):
    (row,) = make_rows({"variant": "lwm"}, haystack=short_sotu, samples=1)
    stated = dict(re.findall(r"magic (.{3,20}) number is: (\d+)", context_of(row)))
    assert json.loads(row["details"])["numbers"] == stated
