"""Built folders, read by the real `datasets` client."""

import shutil

import datasets
import pytest

import hayrick
from tiny_project import build, invoke, jsonl_rows, write_recipe

FORMATS = pytest.mark.parametrize("formats", [["parquet", "jsonl"], ["jsonl"]], ids="+".join)


@pytest.fixture
def load(tmp_path):
    def load(folder, config=None):
        cache = str(tmp_path / "cache")
        return datasets.load_dataset(str(folder), config, split="test", cache_dir=cache).to_list()

    return load


@FORMATS
def test_load_dataset_gives_the_rows_of_the_jsonl(tmp_path, load, formats):
    folder = build(tmp_path, formats=formats, lengths=[0, 512, "1k"])
    for config in ("city-0", "lines-1k"):
        assert load(folder, config) == jsonl_rows(folder, config) == hayrick.load(folder, config).to_list()
    for config, length in [(None, "512"), ("1k", "1k"), ("0", "0")]:
        rows = [*jsonl_rows(folder, f"city-{length}"), *jsonl_rows(folder, f"lines-{length}")]
        assert load(folder, config) == rows


@FORMATS
def test_the_header_says_once_what_its_configs_share(tmp_path, formats):
    folder = build(tmp_path, formats=formats, lengths=[512, "1k"])
    header = (folder / "README.md").read_text("utf-8").split("---\n")[1]
    assert header.count("test-00000") == 1 and header.count("row_hash") <= 1
    names = ["512", "1k", "city-512", "city-1k", "lines-512", "lines-1k"]
    assert datasets.get_dataset_config_names(str(folder)) == names
    streamed = datasets.load_dataset(str(folder), "lines-512", split="test", streaming=True)
    assert list(streamed) == jsonl_rows(folder, "lines-512")


@pytest.mark.parametrize(
    ("formats", "answer"), [(["parquet"], "007"), (["jsonl"], "007"), (["jsonl", "parquet"], "2024-03-05")]
)
def test_answers_that_look_like_other_types_stay_text(tmp_path, load, formats, answer):
    folder = build(tmp_path, formats=formats, lengths=[512], tasks={"code": fact(answer)})
    rows = load(folder, "code-512")
    assert [(row["answer"], row["target"]) for row in rows] == [(answer, [answer])] * 3


def test_a_date_that_the_json_reader_would_change_is_refused(tmp_path):
    with pytest.raises(hayrick.HayrickError, match="Add parquet"):
        build(tmp_path, formats=["jsonl"], lengths=[512], tasks={"code": fact("2024-03-05")})


def fact(answer):
    needle = f"The vault opens with {answer}."
    question = "What opens the vault?"
    return {
        "variant": "kamradt",
        "needles": [{"text": needle, "keywords": [answer]}],
        "question": question,
        "answer": answer,
    }


@FORMATS
def test_rows_of_4_mb_come_back_unchanged(tmp_path, load, formats):
    # Long words make a large row of few tokens.
    haystack = {"path": "long.txt", "repeat": True}
    tasks = {"city": {"variant": "arize"}}
    recipe = write_recipe(
        tmp_path, haystack=haystack, lengths=["128k"], samples=3, tasks=tasks, formats=formats
    )
    words = " ".join(["ha" * 22] * 4)
    (tmp_path / "long.txt").write_text(" ".join(f"Word{n} {words}." for n in range(300)))
    messages = invoke("build", recipe, "--out", tmp_path).stderr
    folder = tmp_path / "tiny/1.0.0"
    rows = jsonl_rows(folder, "city-128k")
    assert min(len(row["input"]) for row in rows) > 4_000_000
    assert ("Add parquet" in messages) == ("parquet" not in formats)
    if "parquet" in formats:
        assert load(folder, "city-128k") == rows
    assert hayrick.load(folder).to_list() == rows


@FORMATS
def test_two_versions_in_folders_of_the_same_name_give_their_own_rows(tmp_path, load, formats):
    seen = []
    for seed, version in enumerate(["1.0.0", "1.1.0"]):
        built = build(tmp_path, formats=formats, seed=seed, version=version)
        folder = shutil.copytree(built, tmp_path / version / "tiny")
        seen.append(load(folder, "city-512"))
        assert seen[-1] == jsonl_rows(built, "city-512") == hayrick.load(folder, "city-512").to_list()
    assert seen[0][0]["input"] != seen[1][0]["input"]
