"""Splits beside `test`: what their rows are, what they share with it, and how they are versioned."""

import json
import re
from collections import Counter
from itertools import combinations, permutations
from pathlib import Path

import pytest

import hayrick
from hayrick.building import drawings, jobs, prose
from hayrick.dataset import Dataset
from hayrick.dataset.parting import DRAWING_ORDER
from hayrick.dataset.shards import read_rows
from hayrick.engine import split_rows
from hayrick.engine.shares import share_text
from hayrick.errors import HayrickError
from hayrick.recipe import load_recipe
from hayrick.recipe.splits import LengthRange
from hayrick.text.randomness import Rng
from support import hay_of, needles_of
from tiny_project import invoke, manifest_of, refusal, run, write_recipe

SPLITS = {
    "train": {"samples": 40, "lengths": {"min": 400, "max": "1k"}},
    "validation": {"samples": 5, "lengths": [512]},
}
SPLIT_NAMES = ("test", "train", "validation")
SENTENCES = [f"The ferry with the number {n} lay quiet in the harbour all night." for n in range(900)]
CITY = {"city": {"variant": "arize"}}
# A pool of 900 values, of which the test rows take 60.
ONE_CITY = {"variant": "arize", "digits": 3, "cities": ["Oslo"]}
FEW_VALUES = {"tasks": {"city": {"variant": "arize", "digits": 3}}, "samples": 60, "lengths": [512]}


def project(home, text=None, **changes):
    recipe = write_recipe(home, **{"splits": SPLITS, "tasks": CITY, "formats": ["parquet"]} | changes)
    (home / "prose.txt").write_text(text or " ".join(SENTENCES), encoding="utf-8")
    return recipe


def build(home, text=None, **changes):
    return hayrick.build(project(home, text, **changes), home / "dist", workers=1)


def rows_in(folder, split, config="*"):
    return [row for path in sorted(folder.glob(f"data/{config}/{split}-*")) for row in read_rows(path)]


def ferries(rows):
    return {number for row in rows for hay in hay_of(row) for number in re.findall(r"number (\d+) lay", hay)}


def golds(rows):
    return {gold for row in rows for gold in row["target"]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    tasks = CITY | {"lines": {"variant": "longchat", "questions_per_context": 3}}
    return build(tmp_path_factory.mktemp("splits"), tasks=tasks, formats=["parquet", "jsonl"])


def test_load_dataset_finds_each_split(folder, tmp_path):
    import datasets

    def load(config):
        return datasets.load_dataset(str(folder), config, cache_dir=str(tmp_path)).num_rows

    assert load("city-mixed") == {"train": 40}
    assert load("city-512") == {"test": 3, "validation": 5}
    checked = hayrick.load(folder, "city-mixed", split="train")
    assert hayrick.load(folder, "city-*", split="train")["id"] == checked["id"]
    assert list(checked) == rows_in(folder, "train", "city-mixed")
    with pytest.raises(HayrickError, match="no config 'city-mixed' in its test split"):
        hayrick.load(folder, "city-mixed")


def test_training_rows_end_with_the_answer_and_have_no_canary(folder):
    for row in rows_in(folder, "train") + rows_in(folder, "validation"):
        prompt = {"role": "user", "content": row["input"]}
        assert row["messages"] == [prompt, {"role": "assistant", "content": f"Answer: {row['answer']}"}]
        assert hayrick.messages(row) == [prompt]
        assert row["canary"] == ""
    assert all(row["canary"] and len(row["messages"]) == 1 for row in rows_in(folder, "test"))


def test_every_row_has_a_question_and_a_length_of_its_own(folder):
    for config in ("city-mixed", "lines-mixed"):
        rows = rows_in(folder, "train", config)
        assert len(golds(rows)) == len(rows) == 40
        assert len({row["length"] for row in rows}) > 30
        assert all(400 <= row["length"] <= 1024 for row in rows)
        assert Counter(row["depth"] for row in rows[:39]) == {0: 13, 50: 13, 100: 13}
        assert not any("shared_context" in row["details"] for row in rows)


def test_each_doubling_of_a_range_is_equally_likely():
    lengths = [LengthRange(1024, 8192).draw(Rng(number)) for number in range(1500)]
    doublings = Counter((length - 1).bit_length() for length in lengths if length > 1024)
    assert all(430 < doublings[bits] < 570 for bits in (11, 12, 13))
    assert sum(lengths) / 1500 == pytest.approx(LengthRange(1024, 8192).mean, rel=0.05)


def test_the_splits_share_no_sentence_and_verify_says_so(folder):
    test, train, validation = (ferries(rows_in(folder, split)) for split in ("test", "train", "validation"))
    assert min(map(len, (test, train, validation))) > 20
    assert not (test & train or test & validation or train & validation)
    said = run("verify", folder)
    assert re.search(r"train/city-mixed.*: parted from test and validation: prose, stories, facts", said)


def test_evaluation_never_sees_a_training_row(folder):
    asked = []
    hayrick.evaluate(folder, lambda row: asked.append(row["id"]) or row["answer"], progress=False)
    assert sorted(asked) == sorted(row["id"] for row in rows_in(folder, "test"))


@pytest.mark.parametrize("verbatim", [False, True])
def test_text_that_a_corpus_repeats_stays_with_the_test_split(tmp_path, verbatim):
    gap = "\n    " if verbatim else " "
    text = gap.join([*SENTENCES, *SENTENCES[::-2]])
    built = build(tmp_path, text, haystack={"path": "prose.txt", "verbatim": verbatim})
    for one, other in combinations(SPLIT_NAMES, 2):
        assert not ferries(rows_in(built, one)) & ferries(rows_in(built, other))
    assert verbatim == all("night.\n    The" in row["input"] for row in rows_in(built, "train"))
    run("verify", built)


def test_a_longer_window_leaves_each_share_as_it_was():
    sentences = [f" Sentence {number}." for number in range(9000)]
    for split in ("test", "train", "validation"):
        shorter = share_text(sentences[:4000], split, sentences, verbatim=False)
        assert share_text(sentences, split, sentences, verbatim=False).startswith(shorter)


def test_values_of_test_rows_are_drawn_again_and_a_small_pool_is_named(tmp_path):
    recipe = project(tmp_path, **FEW_VALUES, splits={"train": {"samples": 120}})
    result = invoke("build", recipe, "--out", tmp_path)
    built = tmp_path / "tiny/1.0.0"
    assert len(rows_in(built, "train")) == 120
    assert not golds(rows_in(built, "test")) & golds(rows_in(built, "train"))
    assert "parted from test: prose, stories, facts, pairs, answers" in result.stderr


def test_babi_keeps_all_its_answers_and_parts_its_stories(tmp_path):
    built = build(tmp_path, tasks={"qa": {"variant": "babilong", "qa": 1}}, lengths=["1k"], samples=20,
                  splits={"train": {"samples": 150}, "validation": {"samples": 20}}, repeat=True)  # fmt: skip
    splits = [rows_in(built, split) for split in SPLIT_NAMES]
    assert golds(splits[1]) >= golds(splits[0])
    stories = [{(*needles_of(row), row["question"]) for row in rows} for rows in splits]
    assert not any(one & other for one, other in combinations(stories, 2))
    assert re.search("Not parted: .*answers", run("verify", built))


def assert_nothing_asked_is_shared(built, pairs_of=permutations):
    """With `combinations`, only what an earlier split asks is looked for in a later one."""
    for one, other in pairs_of([rows_in(built, split) for split in DRAWING_ORDER], 2):
        asked = {row["input"][n["start"] : n["end"]] for row in one for n in row["needles"] if n["asked"]}
        text = "\n".join(row["input"] for row in other)
        assert asked and not [needle for needle in asked if re.sub(r"^Document \d+:", "", needle) in text]
        pairs = [{(row["question"], *row["target"]) for row in rows} for rows in (one, other)]
        assert not set.intersection(*pairs)
    run("verify", built)


def facts_task(home, rows=30, **parameters):
    lines = [f"The key of room r{n}x is k{n}z.,What is the key of room r{n}x?,k{n}z" for n in range(rows)]
    (home / "facts.csv").write_text("\n".join(["needle,question,answer", *lines]))
    return {"mine": {"variant": "facts", "table": "facts.csv", **parameters}}


def test_distractors_come_from_a_splits_own_facts(tmp_path):
    built = build(tmp_path, tasks=facts_task(tmp_path, distractors=2), samples=15)
    assert_nothing_asked_is_shared(built)
    assert len(golds(rows_in(built, "train"))) == 12


def test_a_needle_that_quotes_the_corpus_is_asked_in_one_split_and_stands_in_no_other(tmp_path, monkeypatch):
    sentences = [f"The key of room r{n}x is k{n}z." for n in range(1200)]
    (tmp_path / "rooms.txt").write_text(" ".join(sentences))
    changes = {"tasks": facts_task(tmp_path, 1200), "haystack": {"path": "rooms.txt"}, "lengths": [1024]}
    changes["splits"] = {"train": {"samples": 40}, "validation": {"samples": 2}}
    assert_nothing_asked_is_shared(build(tmp_path, samples=10, **changes))
    monkeypatch.setattr(drawings, "standing_in", lambda prose: set())
    assert "shares facts with the test split" in refusal("verify", build(tmp_path, samples=10, **changes))


def documents_task(path, numbers):
    paragraphs = [
        {
            "context": f"Pier p{n}x is grey. Its keeper is k{n}z. {'Gulls nest there. ' * 5}".strip(),
            "qas": [
                {"question": f"Who {verb} p{n}x?", "answers": [{"text": f"k{n}z"}]}
                for verb in ("keeps", "runs")
            ],
        }
        for n in numbers
    ]
    path.write_text(json.dumps({"data": [{"title": "Piers", "paragraphs": paragraphs}]}))
    return {path.stem: {"variant": "document_qa", "questions": path.name}}


def test_a_document_stands_in_one_split(tmp_path):
    tasks = documents_task(tmp_path / "qa.json", range(300))
    assert_nothing_asked_is_shared(build(tmp_path, tasks=tasks, samples=20))


def test_a_tested_document_is_not_trained_on_though_two_files_hold_it(tmp_path):
    tasks = documents_task(tmp_path / "a.json", range(300)) | documents_task(
        tmp_path / "b.json", range(3, 300)
    )
    splits = {"train": {"samples": 20}, "validation": {"samples": 2}}
    built = build(tmp_path, tasks=tasks, samples=8, lengths=[512], splits=splits)
    assert_nothing_asked_is_shared(built, combinations)


def test_a_tested_needle_is_no_filler_of_a_list_that_runs_on_in_one_line(tmp_path):
    words = {"key_words": "hat cap bag mug", "adjectives": "red old big wet dry new tan shy sly raw hot icy"}
    words["nouns"] = "fox owl elk ant bee cod eel hen pig ram rat yak"
    task = {"variant": "overwrites", "keys": 3, "updates": 2} | {k: v.split() for k, v in words.items()}
    splits = {"train": {"samples": 20}, "validation": {"samples": 2}}
    built = build(tmp_path, tasks={"last": task}, lengths=[800], splits=splits)
    assert_nothing_asked_is_shared(built, combinations)


def test_distractors_from_a_small_pool_are_drawn_again(tmp_path):
    tasks = {"key": ONE_CITY | {"cities": ["Oslo", "Rome", "Lima"], "distractors": 2}}
    assert_nothing_asked_is_shared(build(tmp_path, tasks=tasks, samples=150, lengths=[512]))


@pytest.mark.parametrize(
    ("task", "samples", "message"),
    [
        ({}, "all", "takes 30, and none is left"),
        ({}, 40, "takes 30, and none is left"),
        ({"distractors": 4}, 15, "validation split has 3 of the needles"),
        ({"variant": "kamradt"}, 3, "would repeat another split.*such as"),
    ],
)
def test_splits_that_would_overlap_are_refused(tmp_path, task, samples, message):
    tasks = {"mine": task} if "variant" in task else facts_task(tmp_path, **task)
    with pytest.raises(HayrickError, match=message):
        build(tmp_path, tasks=tasks, samples=samples, lengths=[512])
    assert not (tmp_path / "dist/tiny/1.0.0").exists()


def never_drawn_again(spec, drawing, index, recount):
    return split_rows.make_split_row(spec, split_rows.Drawing(frozenset()), index, recount)


def test_verify_compares_train_with_validation(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "make_split_row", never_drawn_again)
    few = {"key": ONE_CITY}
    splits = {"train": {"samples": 80}, "validation": {"samples": 80}}
    built = build(tmp_path, tasks=few, samples=1, lengths=[512], splits=splits)
    assert re.search(r"Row train/key-512/\d+ shares \w+ with the validation split", refusal("verify", built))


def test_no_depth_is_lost_where_it_decides_the_question(tmp_path):
    built = build(tmp_path, tasks={"lines": {"variant": "lrt"}}, depths={"count": 21}, samples=21)
    rows = rows_in(built, "train")
    assert len(rows) == 40
    assert not golds(rows) & golds(rows_in(built, "test"))


def test_a_table_gives_each_split_other_rows(tmp_path):
    recipe = project(tmp_path, tasks=facts_task(tmp_path, 20), samples=10)
    notes = invoke("build", recipe, "--out", tmp_path).stderr
    found = [golds(rows_in(tmp_path / "tiny/1.0.0", split)) for split in ("test", "train", "validation")]
    assert list(map(len, found)) == [10, 8, 2]
    assert len(set.union(*found)) == 20
    assert "The train split of mine has 8 rows of its file to draw on, so its questions repeat." in notes


def test_verify_finds_shared_prose(tmp_path, monkeypatch):
    monkeypatch.setattr(prose, "share_text", lambda sentences, _, *rest: share_text(sentences, "test", *rest))
    fault = refusal("verify", build(tmp_path))
    assert re.search(r"Row train/city-mixed/\d+ shares prose with the test split: 'The ferry", fault)


def test_verify_finds_a_shared_draw(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "make_split_row", never_drawn_again)
    fault = refusal("verify", build(tmp_path, **FEW_VALUES, splits={"train": {"samples": 120}}))
    assert re.search(r"Row train/city-512/\d+ shares \w+ with the test split", fault)


def test_splits_do_not_enter_a_frozen_recipe_in_silence(tmp_path):
    out = ("--out", tmp_path / "dist")
    run("freeze", project(tmp_path, splits={}), *out)
    assert "splits" not in manifest_of(tmp_path / "dist/tiny/1.0.0")
    for version in ("1.0.0", "1.1.0"):
        fault = refusal("freeze", project(tmp_path, version=version), *out)
        assert "test rows draw on only half of the haystack" in fault
        assert "version: 2.0.0" in fault


def test_more_training_rows_are_a_minor_version(tmp_path):
    out = ("--out", tmp_path / "dist")
    run("freeze", project(tmp_path), *out)
    more = SPLITS | {"train": SPLITS["train"] | {"samples": 45}}
    assert "1.1.0" in refusal("freeze", project(tmp_path, splits=more, version="1.0.1"), *out)
    run("freeze", project(tmp_path, splits=more, version="1.1.0"), *out)
    diff = json.loads(run("diff", tmp_path / "dist/tiny/1.0.0", tmp_path / "dist/tiny/1.1.0", "--json"))
    assert {name: config["change"] for name, config in diff["configs"].items()} == {
        "city-512": "same",
        "city-1k": "same",
        "train/city-mixed": "extended",
        "validation/city-512": "same",
    }


def test_a_part_can_be_planned_previewed_and_built_and_is_reused(tmp_path):
    recipe = project(tmp_path)
    planned = json.loads(run("plan", recipe, "--only", "*-512", "--json"))["configs"]
    assert [each["config"] for each in planned] == ["city-512", "validation/city-512"]
    built = Path(run("build", recipe, "--out", tmp_path, "--only", "test/*-512").partition(": ")[0])
    assert list(Dataset.open(built).manifest.all_configs) == ["city-512"]
    run("build", recipe, "--out", tmp_path, "--only", "train/*")
    assert "(up to date)" in run("build", recipe, "--out", tmp_path)
    previewed = json.loads(run("preview", recipe, "--only", "city-mixed", "--index", 7, "--json"))
    assert previewed == rows_in(built, "train")[7]


def test_the_lock_supplies_the_splits_and_a_derived_recipe_keeps_them(tmp_path):
    recipe = project(tmp_path)
    splits = load_recipe(recipe).splits
    run("freeze", recipe, "--out", tmp_path / "dist")
    data = json.loads(recipe.read_text())
    del data["splits"]
    recipe.write_text(json.dumps(data))
    assert load_recipe(recipe).splits == splits
    assert "train/city-mixed" in run("plan", recipe, "--name", "other")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"splits": {"test": {"samples": 5}}}, "the recipe's own grid"),
        ({"splits": {"trian": {"samples": 5}}}, "Did you mean `?train"),
        ({"splits": ["train"]}, "write a mapping"),
        ({"splits": {"train": {"lengths": ["1k"]}}}, "samples"),
        ({"splits": {"train": {"samples": 5, "lengths": {"min": "2k", "max": "1k"}}}}, "below `max`"),
        (
            {"splits": {"train": {"samples": 5, "lengths": {"min": 64, "max": "1k"}}}},
            "smallest length that works",
        ),
        ({"splits": {"validation": {"samples": 5, "lengths": ["2k"]}}}, "about 10% of the haystack"),
        ({"text": "The grass is green. " * 900}, "no text that another split does not have"),
    ],
)
def test_faults_are_named(tmp_path, changes, message):
    with pytest.raises(HayrickError, match=message):
        build(tmp_path, **changes)
