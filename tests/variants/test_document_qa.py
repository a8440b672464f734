import json
import re
from pathlib import Path

import pandas
import pytest

from damage import appended, spliced
from hayrick import AuditError, HayrickError, score
from hayrick.engine.audit import audit
from hayrick.recipe import load_recipe
from hayrick.text.tokenizer import find_tokenizer
from hayrick.variants.document_qa import DocumentQa
from hub_standin import StandIn
from shapes.tables import SHAPES, hotpotqa, squad
from short_answer_cheats import COPIES, best_constant, mean_score
from support import checked_rows, context_of, make_recipe, make_rows, needles_of
from tiny_project import build, manifest_of, run

SQUAD = {"variant": "document_qa", **SHAPES["document_qa"]["default"]}
HOTPOTQA = {"variant": "document_qa", **SHAPES["document_qa"]["two_hops"]}


def read(path):
    return DocumentQa().read_file("questions", Path(path))


def saved(folder, content):
    path = folder / "questions.json"
    path.write_text(json.dumps(content, indent=1), "utf-8")
    return path


def columns(pairs, *names):
    return {name: [pair[place] for pair in pairs] for place, name in enumerate(names)}


def squad_as_on_the_hub():
    for article in squad()["data"]:
        for paragraph in article["paragraphs"]:
            for entry in paragraph["qas"]:
                pairs = [(answer["text"], answer["answer_start"]) for answer in entry["answers"]]
                answers = columns(pairs, "text", "answer_start")
                yield entry | {"title": article["title"], "context": paragraph["context"], "answers": answers}


def hotpotqa_as_on_the_hub():
    for record in hotpotqa():
        facts = columns(record["supporting_facts"], "title", "sent_id")
        yield record | {
            "supporting_facts": facts,
            "context": columns(record["context"], "title", "sentences"),
        }


@pytest.mark.parametrize(
    ("task", "records"), [(SQUAD, squad_as_on_the_hub), (HOTPOTQA, hotpotqa_as_on_the_hub)]
)
def test_the_hubs_forms_read_as_the_original_file(tmp_path, task, records):
    table = pandas.DataFrame(records())
    table.to_parquet(tmp_path / "a")
    table.to_json(tmp_path / "b", orient="records", lines=True)
    assert read(tmp_path / "a") == read(tmp_path / "b") == read(task["questions"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([], "is empty"),
        ([{"question": "Why?", "answers": []}], "record 1: it lacks 'context'"),
        ({"data": [{"paragraphs": [{"context": 7, "qas": []}]}]}, "7 stands where a text should"),
        ({"data": [{"paragraphs": [{"context": "It is.", "qas": []}]}]}, "no question with an answer"),
        (["Why?"], "must be a JSON object"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(HayrickError, match=re.escape(message)):
        read(saved(tmp_path, content))


def test_rulers_layout_pads_with_the_same_article_first():
    (row,) = checked_rows(SQUAD, samples=1, depths=[50])
    documents = context_of(row).split("\n\n")
    assert [text.partition(":\n")[0] for text in documents] == [
        f"Document {n + 1}" for n in range(len(documents))
    ]
    assert sum("of Ashby" in text for text in documents) == 10
    assert not all("of Ashby" in text for text in documents[:9])
    assert (row["target"], row["aliases"]) == (["1700"], [["in 1700"]])


def test_lost_in_the_middles_layout_numbers_both_supporting_documents():
    for row in checked_rows(HOTPOTQA, samples=11):
        lines = context_of(row).split("\n")
        assert all(line.startswith(f"Document [{n}](Title: ") for n, line in enumerate(lines, start=1))
        assert len(needles_of(row)) == 2


def test_no_other_document_holds_the_answer_and_too_few_are_refused():
    (row,) = make_rows(SQUAD, samples=1, lengths=[7000])
    assert row["input"].count("1700") == 1
    with pytest.raises(HayrickError, match="runs out"):
        make_rows(SQUAD, samples=1, lengths=["16k"])


def test_length_0_asks_the_same_question_with_no_documents():
    closed, full = make_rows(SQUAD, samples=1, lengths=[0, "1k"])
    assert closed["question"] == full["question"]
    assert closed["needles"] == [] and "ocument" not in closed["input"] and "1700" not in closed["input"]


def test_the_audit_rejects_a_changed_document_and_a_gap_in_the_numbers():
    (row,) = make_rows(SQUAD, samples=1)
    task = make_recipe(SQUAD).tasks["t"]
    place = row["input"].index("built in 1700")
    with pytest.raises(AuditError, match="not one record"):
        audit(spliced(row, place, place + 5, "burnt"), task)
    with pytest.raises(AuditError, match="not numbered in order"):
        audit(appended(row, "\nDocument 99:\nMore."), task)


def test_questions_that_their_documents_do_not_settle_are_counted_and_left_out(tmp_path):
    records = hotpotqa()
    records[0]["answer"] = "yes"
    records[1]["answer"] = "long ago"
    records[2]["supporting_facts"].append(["Elsewhere", 0])
    records[3]["question"] = records[4]["question"]
    saved(tmp_path, records)
    assert "questions: questions.json" in run("init", "document_qa")
    task = {"variant": "document_qa", "order": "file", "license": "cc-by-sa-4.0"}
    folder = build(tmp_path, tasks={"t": task}, lengths=[0, "1k"], samples=6)
    config = manifest_of(folder)["configs"]["t-1k"]
    assert config["rows"] == 2
    assert sorted(config["left_out"].values()) == [1, 1, 2]
    assert "share-alike, which passes to this dataset" in (folder / "DETAILS.md").read_text("utf-8")
    assert "is sound" in run("verify", folder, "--inputs", tmp_path)


@pytest.mark.parametrize("language", ["en", "ru", "zh"])
def test_xquad_builds_and_every_answer_stands_in_its_row(reference, language):
    task = {"variant": "document_qa", "questions": str(reference / f"xquad/xquad.{language}.json")}
    rows = make_rows(task, lengths=["8k"], samples=33, reserve=400)
    assert all(row["answer"] in needles_of(row)[0] for row in rows)
    assert best_constant(rows) < 0.1
    for name, copy in COPIES.items():
        assert mean_score(rows[:11], copy) == 0, name


@pytest.mark.parametrize(
    ("gold", "reply", "sound", "ruler", "lost_in_the_middle"),
    [
        ("the Denver Broncos", "Denver Broncos.", 1, 0, 1),
        ("J. S. Bach", "According to Document 4, it was J. S. Bach.", 1, 1, 1),
        ("Warsaw", "Let me look.\n\n**Answer:** Warsaw, Poland", 1, 1, 0),
        ("Warsaw", " Warsaw\n\nQuestion: Where next?\nAnswer: Paris", 1, 1, 1),
        ("cats or dogs", "They keep cats or dogs.", 1, 1, 1),
        ("24", "24 or more", 0, 1, 1),
        ("no", "No, they are not.", 1, 1, 1),
        ("no", "I do not know.", 0, 1, 1),
        ("no", "I have no idea.", 0, 1, 1),
        ("yes", "Yes or no.", 0, 1, 1),
        ("4", "In 1845.", 0, 1, 1),
        ("4", "Document 4 says that there were nine.", 0, 1, 1),
        ("Warsaw", "Paris or Warsaw", 0, 1, 1),
        ("Warsaw", "Paris, Warsaw, Rome, Oslo", 0, 1, 1),
        ("Warsaw", "Not Warsaw.", 0, 1, 1),
        ("华沙", "答案是华沙。", 1, 1, 1),
        ("华沙", "巴黎或华沙", 0, 1, 1),
    ],
)
def test_the_three_rules(gold, reply, sound, ruler, lost_in_the_middle):
    row = {"target": [gold], "question": "Which one is it?"}
    assert score(row, reply, "one_answer") == sound
    assert score(row, reply, "ruler_qa_original") == ruler
    assert score(row, reply, "lost_in_the_middle_original") == lost_in_the_middle


def test_any_accepted_answer_counts_under_rulers_rule():
    assert score({"target": ["four"], "aliases": [["4"]]}, "4", "ruler_qa_original") == 1


def test_the_example_recipe_builds_all_of_rulers_tasks_from_the_hub(tmp_path, monkeypatch):
    example = "ruler13"
    tasks = load_recipe(example).tasks
    for spec in load_recipe(example).tokenizers:
        find_tokenizer(spec, None)  # The stand-in does not have it.
    with StandIn() as hub:
        for name, value in hub.environment(tmp_path).items():
            if name != "HAYRICK_CACHE":  # It holds the index of the corpus.
                monkeypatch.setenv(name, value)
        for task, records in (("qa_1", squad_as_on_the_hub), ("qa_2", hotpotqa_as_on_the_hub)):
            owner, repo, path = tasks[task].variant.questions.removeprefix("hf://datasets/").split("/", 2)
            hub.seed(f"{owner}/{repo}", {path: pandas.DataFrame(records()).to_parquet()})
        run(
            "build",
            example,
            "--lengths",
            "4k",
            "--samples",
            "2",
            "--workers",
            "1",
            "--out",
            tmp_path / "dist",
        )
    (manifest,) = tmp_path.glob("dist/ruler13*/[0-9]*/manifest.json")
    built = [config["task"] for config in manifest_of(manifest.parent)["configs"].values()]
    assert built == [*load_recipe("ruler").tasks, "qa_1", "qa_2"]
