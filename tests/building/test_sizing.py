"""A loose list is fitted from the size of its config's first row."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import WhitespaceSplit

from hayrick.engine import sizing
from hayrick.engine.rows import make_row
from hayrick.engine.text_store import TextStore
from support import checked_rows, make_recipe, make_rows, specs_of

LOOSE = ["aggregation", "graphwalks", "kinship", "overwrites"]


@pytest.mark.parametrize("variant", LOOSE)
def test_a_row_does_not_depend_on_the_rows_made_before_it(variant):
    task = {"variant": variant}
    in_order = make_rows(task, lengths=["8k"], samples=4)
    (spec,) = specs_of(make_recipe(task, lengths=["8k"], samples=40))
    assert [make_row(spec, index) for index in (3, 1)] == [in_order[3], in_order[1]]


@pytest.mark.parametrize("variant", LOOSE)
def test_most_rows_take_a_try_or_two(variant, monkeypatch):
    tries = []
    list_layout = sizing.list_layout

    def counted(growing, size, *arguments, **options):
        tries.append(size)
        return list_layout(growing, size, *arguments, **options)

    monkeypatch.setattr(sizing, "list_layout", counted)
    rows = make_rows({"variant": variant}, lengths=["32k"], samples=20)
    assert len(rows) <= len(tries) <= 2.5 * len(rows)


@pytest.mark.parametrize("size", [0, 10**9, 40])
def test_a_bad_hint_still_gives_full_rows(size, monkeypatch):
    monkeypatch.setattr("hayrick.engine.fitting.Fitter._hint", sizing.Hint(size, np.array([100])))
    assert len(checked_rows({"variant": "kinship"}, lengths=["4k"], samples=3)) == 3


@pytest.mark.parametrize("task", [{"variant": "aggregation"}, {"variant": "graphwalks", "degree": 1}])
def test_a_list_does_not_run_out_under_one_token_to_a_word(task, tmp_path):
    tokenizer = Tokenizer(WordLevel({"?": 0}, unk_token="?"))
    tokenizer.pre_tokenizer = WhitespaceSplit()
    tokenizer.save(str(tmp_path / "words.json"))
    (row,) = make_rows(task, tokenizer=str(tmp_path / "words.json"), lengths=[60_000], samples=1)
    assert len(row["input"].split()) == row["prompt_tokens"] > 59_000


def pairs_of(task, changes, **keys):
    rows = make_rows(None, tasks={"a": task, "b": task | changes | {"same_as": "a"}}, **keys)
    return list(zip(*([row for row in rows if row["task"] == name] for name in "ab"), strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_tasks_that_are_alike_in_only_some_rows_have_the_same_text_in_those(seed):
    task = {"variant": "graphwalks", "operation": "parents", "empty": 0.6}
    pairs = pairs_of(task, {"empty": 0.001}, lengths=["16k", "32k"], samples=10, seed=seed)
    alike = [(a, b) for a, b in pairs if a["target"]]
    assert alike and all(a["input"] == b["input"] for a, b in alike)


def test_tasks_that_differ_only_in_a_long_list_are_each_fitted_on_their_own():
    task = {"variant": "graphwalks", "operation": "parents", "most_nodes": 9, "reserve": 500}
    pairs = pairs_of(task, {"most_nodes": 3}, lengths=["16k"], samples=12, seed=1)
    assert max(len(a["target"]) for a, _ in pairs) > 3 == max(len(b["target"]) for _, b in pairs)


@given(st.lists(st.lists(st.text(max_size=9), min_size=1), min_size=1), st.data())
def test_stored_texts_join_as_python_joins_them(batches, data):
    store = TextStore()
    texts = {}
    for batch in batches:
        texts.update(zip(store.add(batch).tolist(), batch, strict=True))
        numbers = data.draw(st.lists(st.sampled_from(list(texts))))
        cut = data.draw(st.integers(0, len(numbers)))
        runs = ["".join(texts[each] for each in run) for run in (numbers[:cut], numbers[cut:])]
        assert store.join(np.array(numbers, dtype=np.int32), [0, cut, len(numbers)]) == runs
