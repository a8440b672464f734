"""Our rows in other projects' layouts, read and scored as those projects do it."""

import json
import re
from pathlib import Path

import datasets
import pytest

from foreign_rows import audit, read
from tiny_project import build, invoke, jsonl_rows, refusal, run

SQUAD = Path(__file__).parents[1] / "release" / "inputs" / "squad.json"
TASKS = {
    "niah_multivalue": {"variant": "ruler_niah", "values": 4, "answer_line": True},
    "vt": {"variant": "vt", "chains": 2},
    "cwe": {"variant": "cwe"},
    "fwe": {"variant": "fwe"},
    "documents": {"variant": "document_qa", "questions": str(SQUAD), "lengths": [512]},
    "lines": {"variant": "longchat"},
    "story": {"variant": "babilong", "qa": 8},
    "graph": {"variant": "graphwalks", "operation": "bfs", "lengths": ["4k"]},
    "chat": {"variant": "mrcr", "form": "turns", "needles": 2, "lengths": ["8k"]},
    "missing": {"variant": "passkey", "absent": 1},
}
RULER = ["--only", "niah*", "--only", "vt*", "--only", "?we*", "--only", "documents*"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, short_sotu):
    home = tmp_path_factory.mktemp("ours")
    return build(home, tasks=TASKS, lengths=["2k"], samples=2, answer_line=False, haystack=short_sotu)


def loaded(*words, **options):
    return datasets.load_dataset("out", *words, **options, cache_dir="cache", keep_in_memory=True).to_list()


def substring_score(task, gold, reply):
    found = [item.lower() in re.sub(r"[\x00-\x1f]", "", reply).lower() for item in gold]
    return max(found) if task.split("_")[0] == "qa" else sum(found) / len(found)


def test_kvpress_loads_the_table_and_gives_gold_all_and_wrong_replies_nothing(folder):
    run("export", folder, "--to", "kvpress", "--out", "out", *RULER)
    table = loaded(data_dir="2048", split="test")
    assert table == loaded("2048", split="test") == read(Path("out/2048/test-00000-of-00001.parquet"))
    table += loaded(data_dir="512", split="test")
    assert {row["task"] for row in table} == {"niah_multivalue", "vt", "cwe", "fwe", "qa_documents"}
    for row in table:
        config, index = row["id"].split("/")
        ours = jsonl_rows(folder, config)[int(index)]
        assert row["context"] + row["question"] == ours["input"]
        assert row["question"].startswith(("Question: ", "What are all"))
        assert substring_score(row["task"], row["answer"], ours["answer"]) == 1
        assert substring_score(row["task"], row["answer"], " ".join("abcdefghijklmnop0123456789")) == 0


@pytest.mark.parametrize(
    ("layout", "only", "solved"),
    [
        ("ruler", RULER, 8),
        ("kvpress", RULER, 8),
        ("longeval", ["--only", "lines*"], 2),
        ("babilong", ["--only", "story*"], 2),
        ("openai-graphwalks", ["--only", "graph*"], 2),
        ("openai-mrcr", ["--only", "chat*"], 2),
    ],
)
def test_an_export_passes_the_audit(folder, layout, only, solved):
    assert invoke("export", folder, "--to", layout, *only).stderr == ""
    found = audit(f"tiny-{layout}")
    assert (found["solved"], found["faults"]) == (solved, [])
    assert {group["layout"] for group in found["groups"]} == {layout}


def test_babilong_and_mrcr_load_under_the_names_that_their_tools_ask_for(folder, home):
    run("export", folder, "--to", "babilong", "--out", "out", "--only", "story*")
    assert [row["target"] for row in loaded("2k", split="qa8")] == [
        row["answer"] for row in jsonl_rows(folder, "story-2k")
    ]
    (home / "out").rename("babilong")
    run("export", folder, "--to", "openai-mrcr", "--out", "out", "--only", "chat*")
    for row in loaded(split="train"):
        reply = json.loads(row["prompt"])[row["desired_msg_index"] + 1]["content"]
        assert (row["random_string_to_prepend"] + reply, row["n_needles"]) == (row["answer"], 2)


def test_tasks_that_would_be_scored_wrongly_are_refused_by_name(folder):
    message = refusal("export", folder, "--to", "kvpress", "--out", "out")
    assert re.findall(r"^  (\w+):", message, re.MULTILINE) == ["story", "graph", "chat", "missing"]
    assert "--only 'vt-*'" in message and not Path("out").exists()


def test_rows_that_share_a_context_get_one_prefix(home):
    tasks = {"lines": {"variant": "longchat", "questions_per_context": 2, "answer_prefix": "{key} has"}}
    shared = build(home, tasks=tasks, lengths=[512], samples=2, answer_line=False)
    assert "one for each context" in invoke("export", shared, "--to", "kvpress", "--out", "out").stderr
    table = read(Path("out/512/test-00000-of-00001.parquet"))
    assert len({(row["context"], row["answer_prefix"]) for row in table}) == 1


def test_a_folder_that_holds_anything_else_is_left_alone(folder, home):
    words = ["export", folder, "--to", "ruler", "--only", "vt*"]
    run(*words)
    run(*words)
    assert "not empty" in refusal(*words, "--only", "cwe*")
    assert "not empty" in refusal(*words, "--out", home)
