"""What RULER's tasks promise beyond the contract of every variant."""

import json
from collections import Counter

import pytest
import yaml
from huggingface_hub import hf_hub_download

from damage import appended
from hayrick import HayrickError, score
from hayrick.recipe import shipped_recipes
from hayrick.text.words import single_words
from hayrick.variants import Unsolvable, find_variant
from hayrick.variants.cwe import usable_ids, word_pool
from support import checked_rows, context_of, counter, make_recipe, make_rows, needles_of


def solve(row, **parameters):
    return find_variant(row["variant"])(**parameters).solve(row["input"])


def with_context(row, context):
    return row | {"input": row["input"].replace(context_of(row), context)}


def numbered(words):
    return " ".join(f"{place}. {word}" for place, word in enumerate(words, 1))


@pytest.mark.parametrize("variant", ["ruler_niah", "vt", "cwe", "fwe"])
def test_rows_have_their_own_answers_in_their_own_places(variant):
    rows = make_rows({"variant": variant}, samples=6)
    assert len({row["answer"] for row in rows}) == 6
    assert len({tuple(needle["depth"] for needle in row["needles"]) for row in rows}) == 6
    assert {score(row, row["answer"].swapcase(), "ruler_original") for row in rows} == {1}


def test_every_key_has_as_many_values():
    (row,) = make_rows({"variant": "ruler_niah", "keys": 2, "values": 3, "distractors": 2}, samples=1)
    assert list(Counter(needle.split()[-3] for needle in needles_of(row)).values()) == [3] * 4


@pytest.mark.parametrize("variant", ["vt", "cwe"])
def test_the_worked_example_is_the_same_task_and_is_right(variant):
    (row,) = make_rows({"variant": variant}, samples=1, answer_line=False)
    example, answer = row["input"][: row["context_start"]].split("\nAnswer: ")
    shown = [word for word in answer.split("\n")[0].partition(":")[2].split() if word.isalpha()]
    assert sorted(solve(row | {"input": example}, example="").target) == sorted(shown)
    assert not set(shown) & set(row["target"])


def test_the_prompt_does_not_tell_which_rows_lack_the_needle():
    rows = make_rows({"variant": "ruler_niah", "haystack": "needle", "absent": 0.5}, samples=8)
    assert 3 <= sum(row["scorer"] == "absent" for row in rows) <= 5
    for row in rows:
        assert "reply UNANSWERABLE." in row["input"][row["context_end"] :]
        assert score(row, "UNANSWERABLE") == (not row["needles"])


@pytest.mark.parametrize(
    "task",
    [
        *(
            {"variant": "ruler_niah", "haystack": "needle", "value_kind": kind}
            for kind in ("words", "numbers", "uuids")
        ),
        {"variant": "vt", "chains": 2},
        {"variant": "cwe"},
        {"variant": "fwe"},
    ],
    ids=lambda task: "-".join(map(str, task.values())),
)
def test_a_dump_earns_nothing_except_under_the_original_rule(task):
    (row,) = make_rows(task, samples=1)
    words = dict.fromkeys(word.strip(".") for word in context_of(row).split())
    for dump in (context_of(row), ", ".join(words), " ".join(words), "\n".join(words)):
        assert (score(row, dump), score(row, dump, "ruler_original")) == (0, 1)


def test_values_given_to_the_wrong_keys_earn_nothing():
    (row,) = make_rows({"variant": "ruler_niah", "keys": 2, "asked": 2}, samples=1)
    keys, values = json.loads(row["details"])["keys"], row["target"]
    assert score(row, f"{keys[0]}: {values[1]}, {keys[1]}: {values[0]}") == 0


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Sure! The 3 most common words are:\n1. **Otter** (30 times)\n2. lamp\n3. fig\n\nHope it helps!", 1),
        ("otter lamp fig", 1),
        ("I believe the winners include otter, lamp and fig.", 1),
        ("otter, lamp, walrus", 2 / 3),
        ("otters, lamp-post, fig", 1 / 3),
        ("otter, lamp, fig, walrus", 0),
        ("otter lamp fig walrus", 0),
        ("<think>otter, lamp, fig, walrus</think>otter", 1 / 3),
        ('```json\n["otter", "lamp", "fig"]\n```', 1),
        ("Result:\n1. otter (30 mentions)\n2. lamp (30 mentions)\n3. fig (30 mentions)", 1),
        ("Otter:\n30\nLamp:\n30\nFig:\n30", 1),
        ("otter, lamp, fig\nHowever, the counts are approximate.", 1),
        ("otter, lamp, fig\nAll other words appear only 3 times or fewer.", 1),
        ("otter, lamp, fig\nExplanation: I counted each word.", 1),
        ("otter, lamp, fig\nOther likely words would be: walrus, hen, cup", 0),
        ("otter, lamp, fig (walrus)", 0),
    ],
)
def test_listed_tells_a_list_from_the_prose_around_it(reply, expected):
    assert score({"scorer": "listed", "target": ["otter", "lamp", "fig"]}, reply) == expected


def test_vt_rejects_a_chain_that_grows_or_is_read_too_early():
    (row,) = make_rows({"variant": "vt"}, samples=1)
    with pytest.raises(Unsolvable, match="6 variables hold"):
        solve(appended(row, f"VAR EXTRA = VAR {row['target'][0]}"))
    with pytest.raises(Unsolvable, match="read before"):
        solve(with_context(row, "\n".join(reversed(needles_of(row)))))


def test_cwe_has_the_stated_frequencies():
    short, long = checked_rows({"variant": "cwe"}, lengths=["2k", "4k"], samples=1)
    for row, often, seldom in ((short, 6, 1), (long, 30, 3)):
        counts = Counter(context_of(row).split()[1::2])
        assert {counts.pop(word) for word in row["target"]} == {often}
        # The last word to be added may have had no room for all its uses.
        assert set(sorted(counts.values())[1:]) == {seldom}


def test_no_word_that_can_be_common_is_part_of_a_compound():
    pool = word_pool(2000)
    compounds = {pool.render(number) for number in range(len(single_words()), pool.size)}
    parts = " ".join({part for compound in compounds for part in compound.split("-")})
    assert len(compounds) == 2000
    assert [word for word in map(pool.render, usable_ids("")[1]) if word in parts] == []


@pytest.mark.slow
@pytest.mark.parametrize(("group", "name"), [("", "ruler"), ("online", "ruler13")])
def test_every_shipped_row_of_fwe_fits_under_llama_3s_vocabulary(group, name):
    shipped = yaml.safe_load(shipped_recipes(group)[name].read_text())
    keys = {key: shipped[key] for key in ("seed", "tokenizer", "headroom", "answer_line", "samples")}
    commit = "fcdab600285a1a9288ed2b08a38e2499bb9cca79"
    count = counter(hf_hub_download("HuggingFaceTB/SmolLM3-3B", "tokenizer.json", revision=commit))
    for row in make_rows(None, tasks={"fwe": shipped["tasks"]["fwe"]}, lengths=["16k"], **keys):
        assert count(row["input"]) + row["max_new_tokens"] < row["length"], row["id"]


def test_fwe_follows_zipfs_law():
    (row,) = make_rows({"variant": "fwe"}, lengths=["4k"], samples=1)
    words, counts = zip(*Counter(context_of(row).split()).most_common(8), strict=True)
    assert list(words[:4]) == ["...", *row["target"]]
    assert all(abs(count - counts[0] / rank**2) <= 1 for rank, count in enumerate(counts, 1))


@pytest.mark.parametrize(
    ("variant", "size", "write"), [("cwe", "common", numbered), ("fwe", "top", " ".join)]
)
@pytest.mark.parametrize(
    ("words", "fault"),
    [("badger badger ferret ferret", "tie"), ("badger badger", "only 1"), ("common common badger", "leaks")],
)
def test_a_tally_rejects_ties_and_leaks(variant, size, write, words, fault):
    parameters = {size: 1, "question": "Which {count} is most common?"}
    (row,) = make_rows({"variant": variant, **parameters}, samples=1)
    with pytest.raises(Unsolvable, match=fault):
        solve(with_context(row, write(words.split())), **parameters)


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"variant": "ruler_niah", "asked": 2}, "cannot ask for 2 of 1 keys"),
        ({"variant": "cwe", "repeats": [3, 3]}, "the larger one first"),
    ],
)
def test_impossible_parameters_are_refused(task, message):
    with pytest.raises(HayrickError, match=message):
        make_recipe(task)
