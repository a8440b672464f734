import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import foreign_rows as rows
import hayrick
from foreign_rows import SMALL, read, write
from hayrick.files import hash_file
from mock_model import MockModel
from tiny_project import jsonl_rows, manifest_of, refusal, run

FOLDER = Path("dist/theirs/1.0.0")
FAULTY = [rows.niah(0), rows.niah(1) | {"outputs": ["1"]}, rows.niah(2), rows.niah(0)]


def imported(*words):
    run("import", *words, "--name", "theirs", *SMALL)
    return {config: jsonl_rows(FOLDER, config) for config in manifest_of(FOLDER)["configs"]}


@pytest.mark.parametrize(
    ("layout", "path", "table", "columns", "configs"),
    [
        (
            "ruler",
            "4096/niah_single_1/validation.jsonl",
            [rows.niah(0), rows.niah(1)],
            ["input", "outputs", "answer_prefix"],
            ["niah_single_1-4k"],
        ),
        ("ruler", "8192/qa_1/validation.jsonl", [rows.qa()], ["input", "outputs"], ["qa_1-8k"]),
        (
            "kvpress",
            "4096/test-00000-of-00001.parquet",
            [rows.kvpress(), rows.kvpress(rows.qa(), "qa_2")],
            list(rows.kvpress()),
            ["niah_single_1-4k", "qa_2-4k"],
        ),
        ("babilong", "0k/qa1-00000-of-00001.parquet", [rows.babilong()], list(rows.babilong()), ["qa1-0"]),
        (
            "longeval",
            "lines/testcases/2_lines.jsonl",
            [rows.longeval()],
            ["prompt", "expected_number"],
            ["lines-500"],
        ),
        ("openai-mrcr", "2needle/2needle_0.parquet", [rows.mrcr()], list(rows.mrcr()), ["2needle-64"]),
        (
            "openai-graphwalks",
            "graphwalks_128k_and_shorter.parquet",
            [rows.graphwalks("Perform a BFS from node d with depth 1.", ""), rows.graphwalks()],
            list(rows.graphwalks()),
            ["bfs-64"],
        ),
    ],
)
def test_an_imported_file_verifies_and_comes_out_as_it_went_in(layout, path, table, columns, configs):
    dataset = imported(write(Path("in", path), table))
    assert list(dataset) == configs
    for row in (row for config in dataset.values() for row in config):
        assert hayrick.score(row, row["answer"]) == hayrick.score(row, row["answer"], "original") == 1
        assert hayrick.score(row, "I cannot tell.") == 0
    run("verify", FOLDER, "--inputs", "words.json", "--recount", "all")
    run("export", FOLDER, "--to", layout, "--out", "out")
    assert [[row[c] for c in columns] for row in read(Path("out", path))] == [
        [row[c] for c in columns] for row in table
    ]


def test_rows_have_the_originals_scorer_budget_and_prefix():
    dataset = imported(write("a.jsonl", [rows.vt(), rows.qa()]), "--length", "4k")
    settings = [(row["scorer"], row["max_new_tokens"], row["answer_prefix"]) for (row,) in dataset.values()]
    assert settings == [("ruler_original", 30, "Answer:"), ("ruler_qa_original", 32, " Answer:")]
    (vt,), (qa,) = dataset.values()
    assert [vt["input"][n["start"] : n["end"]] for n in vt["needles"]] == ["VAR AA = 123", "VAR BB = VAR AA"]
    assert hayrick.score(qa, "4") == 1
    assert manifest_of(FOLDER)["recipe"]["license"] == "cc-by-sa-4.0"
    assert list(manifest_of(FOLDER)["checked_only"]) == ["qa"]


def test_faulty_rows_stay_and_are_listed_unless_they_are_dropped():
    path = write("4096/niah/validation.jsonl", FAULTY)
    (kept,) = imported(path).values()
    assert [json.loads(row["details"])["audit"] for row in kept][:3] == ["solved", "wrong_gold", "solved"]
    card = (FOLDER / "README.md").read_text()
    assert "Wrong gold: `niah-4k/1`" in card and "earlier row: `niah-4k/3`" in card
    assert hash_file(path) in card and "Hsieh" in run("cite", FOLDER)
    run("verify", FOLDER)
    (sound,) = imported(path, "--drop-faulty").values()
    assert [row["input"] for row in sound] == [FAULTY[0]["input"], FAULTY[2]["input"]]
    assert "| 1, 3 |" in (FOLDER / "README.md").read_text()


def test_it_is_frozen_and_built_again_from_files_found_by_hash(home):
    for length in (4096, 8192):
        write(f"theirs/{length}/niah/validation.jsonl", [rows.niah(length), rows.niah(length + 1)])
        write(f"theirs/{length}/vt/validation.jsonl", [rows.vt() | {"max_length": length}])
    assert list(imported("theirs")) == ["niah-4k", "niah-8k", "vt-4k", "vt-8k"]
    run("freeze", "dist/theirs/theirs.yaml")
    manifest = manifest_of(FOLDER)
    assert manifest["frozen"] and str(home) not in json.dumps(manifest)
    shutil.move("theirs", "moved")
    shutil.copy("words.json", "moved")
    Path("moved/4096/niah/validation.jsonl").rename("moved/renamed.jsonl")
    assert "--inputs" in refusal("build", FOLDER / "recipe.yaml", "--out", "again")
    run("build", FOLDER / "recipe.yaml", "--out", "again", "--inputs", "moved")
    assert manifest_of(Path("again/theirs/1.0.0"))["digest"] == manifest["digest"]
    assert "frozen" in refusal("import", "moved/renamed.jsonl", "--name", "theirs", *SMALL)
    assert manifest_of(FOLDER) == manifest


def test_it_is_run_scored_and_compared_as_any_dataset():
    imported(write("in/a.jsonl", [rows.mrcr()]), write("in/b.jsonl", [rows.longeval()]), "--length", "4k")
    copy = rows.mrcr()["answer"]
    replies = {"right": "Line 2 has 345", "half": "345, in line 2"}
    for name, reply in replies.items():
        with MockModel(lambda asked, reply=reply: copy if "k3Y" in asked.prompt else reply) as model:
            run("run", "theirs", "--base-url", model.url, "--model", name, "--out", f"{name}.jsonl")
    assert json.loads(rows.mrcr()["prompt"]) in [request.body.get("messages") for request in model.requests]
    official = [json.loads(run("score", "theirs", f"{name}.jsonl", "--json"))["official"] for name in replies]
    assert official == [{"4096": 1}, {"4096": 0.5}]
    assert "half" in run("compare", "theirs", "right.jsonl", "half.jsonl")


def test_lengths_may_have_unequal_numbers_of_rows():
    write("in/4096/niah/validation.jsonl", [rows.niah(0), rows.niah(1)])
    write("in/8192/niah/validation.jsonl", [rows.niah(2)])
    assert list(map(len, imported("in").values())) == [2, 1]
    run("verify", FOLDER)


def test_a_changed_source_is_refused():
    path = write("in/a.jsonl", [rows.niah()])
    imported(path)
    write(path, [rows.niah(1)])
    assert "has changed" in refusal("build", "dist/theirs/theirs.yaml")


@pytest.mark.slow
def test_workers_make_the_same_rows():
    path = write("4096/a.parquet", [rows.kvpress(rows.niah(n), f"niah_{n % 2}") for n in range(6)])
    alone = imported(path)
    shutil.rmtree("dist")
    run("import", path, "--name", "theirs", "--tokenizer", "words.json", "--workers", "2")
    assert {config: jsonl_rows(FOLDER, config) for config in alone} == alone


def test_what_cannot_be_imported_is_refused_and_an_edited_recipe_is_kept():
    path = write("a.jsonl", [rows.niah(), rows.niah(1) | {"outputs": []}])
    assert "Row 1 of a.jsonl cannot be scored" in refusal("import", path, "--name", "theirs", *SMALL)
    assert "not a name" in refusal("import", path, "--name", "../up", "--drop-faulty", *SMALL)
    assert not Path("dist").exists()
    imported(path, "--drop-faulty")
    recipe = Path("dist/theirs/theirs.yaml")
    recipe.write_text(recipe.read_text() + "title: Mine\n")
    assert "overwritten" in refusal("import", path, "--name", "theirs", "--drop-faulty", *SMALL)


def test_a_folders_name_overrules_neither_a_column_nor_the_question():
    mixed = [rows.niah() | {"task": "single"}, rows.vt() | {"task": "vt"}]
    assert list(imported(write("data/test.jsonl", mixed), "--length", "4k")) == ["single-4k", "vt-4k"]
    [(row,)] = imported(write("qa_runs/a.jsonl", [rows.multiquery()])).values()
    assert (row["scorer"], row["target"]) == ("ruler_original", ["1", "2", "3"])


@pytest.mark.parametrize(
    ("path", "length"),
    [("2025/a.jsonl", None), ("0/a.jsonl", None), ("8000/a.jsonl", 8000), ("96K/data/vt/test.jsonl", 98304)],
)
def test_a_year_or_a_seed_in_the_path_is_no_length(path, length):
    row = rows.niah()
    write(path, [row | {"input": rows.HAY * 250 + row["input"]}])
    assert rows.audit(path)["groups"][0]["length"] == length


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_a_frame_saved_by_pandas_keeps_its_text(name):
    table = [rows.qa() | {"outputs": ["it's\xa0four", "a\\b"]}]
    frame = pd.read_parquet(write("a.parquet", table))
    frame.to_csv(name) if name.endswith("csv") else frame.to_json(name)
    [(row,)] = imported(name).values()
    assert (row["answer_prefix"], row["target"], row["aliases"]) == (" Answer:", ["it's\xa0four"], [["a\\b"]])


def test_the_advice_of_a_refused_export_keeps_the_chosen_length():
    for length in (4096, 8192):
        write(f"in/{length}/a.jsonl", [rows.niah(length)])
    write("in/b.jsonl", [rows.mrcr() | {"n_needles": None}])
    imported("in")
    assert refusal("export", FOLDER, "--to", "ruler", "--only", "4k,64").endswith(
        "others: --only 'niah-4k'\n"
    )
    assert "did not state" in refusal("export", FOLDER, "--to", "openai-mrcr", "--only", "64")
