import csv
import html
import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from hayrick.errors import HayrickError
from hayrick.hub import open_dataset
from hayrick.report import samples, write_report
from hayrick.report.cells import task_cells
from hayrick.results.score import score_file
from tiny_project import build, jsonl_rows, refusal, run

MARKUP = "</script><script>window.ran = 1</script><!--<img src=x onerror='window.ran = 1'>"
MODEL = "org/<b>$x$ 通义"
FORMULAS = ["=1+1", "@SUM(A1)", "+1", "-1", " =1", "\t=1", "'quoted"]


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    home = tmp_path_factory.mktemp("report")
    build(home, samples=12)
    return home / "dist" / "tiny" / "1.0.0"


def write(path, lines):
    path.write_text("".join(json.dumps({"model": MODEL} | line) + "\n" for line in lines))
    return path


@pytest.fixture(scope="module")
def predictions(dataset, tmp_path_factory):
    """Only `city` is asked; at 1k, only depths 0 and 50."""
    top = [row for row in jsonl_rows(dataset, "city-512") if row["depth"] == 0]
    long = [row for row in jsonl_rows(dataset, "city-1k") if row["depth"] < 100]
    lines = [
        {"id": top[0]["id"], "response": top[0]["answer"], "row_hash": top[0]["row_hash"]},
        {"id": top[1]["id"], "response": MARKUP},
        {"id": top[2]["id"], "response": "", "finish_reason": "length"},
        *({"id": r["id"], "response": text} for r, text in zip(long, [*FORMULAS, "z" * 50_000], strict=True)),
    ]
    return write(tmp_path_factory.mktemp("predictions") / "a.jsonl", lines)


@pytest.fixture(scope="module")
def out(dataset, predictions, tmp_path_factory):
    folder = tmp_path_factory.mktemp("out")
    (folder / "notes.txt").write_text("mine")
    assert run("report", dataset, predictions, "--out", folder).splitlines()[0] == str(folder / "report.html")
    return folder


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_a_report_is_the_page_its_tables_and_a_figure_that_says_it_is_partial(out):
    figures = [f"mean.{kind}" for kind in ("pdf", "png", "svg")]
    tables = [f"{stem}.csv" for stem in ("rows", "cells", "lengths", "official")]
    assert {path.name for path in out.iterdir()} == {
        *figures,
        *tables,
        "report.html",
        "notes.txt",
        ".hayrick-report.json",
    }
    text = (out / "mean.svg").read_text(encoding="utf-8")
    assert "org/&lt;b&gt;$x$ 通义" in text and "Partial mean" in text and "fficial" not in text
    assert [(line["official"], line["partial_mean"]) for line in table(out / "official.csv")] == [
        ("", "0.5"),
        ("", "0.0"),
    ]


def test_the_csv_has_every_row_and_no_formula(out):
    rows = table(out / "rows.csv")
    assert len(rows) == 48
    assert {row["response"] for row in rows} >= {MARKUP, "z" * 50_000, *(f"'{text}" for text in FORMULAS)}
    cells = {(c["task"], c["length"], float(c["depth"] or -1)): c for c in table(out / "cells.csv")}
    columns = ("n", "accuracy", "unverified", "missing", "cut_off")
    assert [cells["city", "512", 0][name] for name in columns] == ["2", "0.5", "1", "1", "1"]
    assert [cells["city", "1024", 100][name] for name in columns] == ["0", "", "0", "4", "0"]


def test_the_page_holds_neither_a_whole_input_nor_an_endless_response(dataset, out):
    page = (out / "report.html").read_text(encoding="utf-8")
    data = json.loads(page.partition('id="data">')[2].partition("</script>")[0])
    for row in (row for row in jsonl_rows(dataset, "city-1k") if row["depth"] < 100):
        ((before, needle, after),) = data["samples"][row["id"]]["evidence"]
        assert needle == row["input"][row["needles"][0]["start"] : row["needles"][0]["end"]]
        assert (before + needle + after).strip("… ") in row["input"]
        assert len(before + after) < 330
    assert "z" * 1000 in page and "z" * 1001 not in page


def test_a_report_replaces_its_own_files_but_no_others(dataset, predictions, out, tmp_path):
    again = shutil.copytree(out, tmp_path / "again")
    twin = write(tmp_path / "b.jsonl", [{"id": "city-512/0", "response": "x", "prompt_tokens": 1}])
    options = ("--only", "*-512", "--threshold", "0.4", "--truncated-below", "0")
    run("report", dataset, predictions, twin, "--out", again, *options)
    assert {row["status"] for row in table(again / "rows.csv")} == {"scored", "cut_off", "missing"}
    assert {row["model"] for row in table(again / "rows.csv")} == {f"{MODEL} ({n})" for n in "ab"}
    page = html.unescape((again / "report.html").read_text(encoding="utf-8"))
    assert "Effective length at 40%" in page
    assert "--threshold 0.4 --truncated-below 0.0 --only '*-512'" in page
    assert {row["rules"] for row in table(again / "lengths.csv")} == {"3"}

    (again / "rows.csv").write_text("edited")
    before = {path: path.read_bytes() for path in again.iterdir()}
    assert "rows.csv is in the way" in refusal("report", dataset, predictions, "--out", again)
    assert {path: path.read_bytes() for path in again.iterdir()} == before
    assert (again / "notes.txt").read_text() == "mine"


def test_mistakes_are_explained(dataset, predictions, tmp_path, monkeypatch):
    words = ("report", dataset, predictions, "--out", tmp_path / "out")
    assert "prediction" in refusal(*words, "--only", "lines-*")
    assert "Unknown scorer" in refusal(*words, "--scorer", "nope")
    assert "from 0 to 1" in refusal(*words, "--threshold", "nan")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "pip install 'matplotlib>=" in refusal(*words)
    assert not (tmp_path / "out").exists()


def test_help_does_not_import_matplotlib():
    command = [sys.executable, "-X", "importtime", "-m", "hayrick", "report", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "hayrick.cli" in imports and "matplotlib" not in imports


def test_the_released_columns_keep_their_places(out):
    summary = "n,accuracy,low,high,unverified,missing,failed,truncated,cut_off,refused,"
    starts = {
        "rows.csv": "dataset,model,id,task,length,depth,status,score,verified,response,",
        "cells.csv": f"dataset,model,task,length,depth,{summary}",
        "lengths.csv": f"dataset,model,task,length,{summary}",
    }
    for name, start in starts.items():
        assert (out / name).read_text(encoding="utf-8").startswith(start)


def test_models_with_no_row_in_common_are_shown_but_not_compared(dataset, predictions, tmp_path):
    other = write(tmp_path / "other.jsonl", [{"id": "lines-512/0", "response": "x", "model": "other"}])
    dead = write(tmp_path / "dead.jsonl", [{"id": "lines-1k/0", "response": None, "model": "dead"}])
    run("report", dataset, dead, predictions, other, "--out", tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert page.count("they share no scored row") == 2
    assert "No verdict on the best model" in page


def test_results_of_other_rows_are_refused(dataset, predictions, tmp_path):
    opened = open_dataset(dataset)
    foreign = replace(score_file(opened, predictions), digest="0" * 64)
    with pytest.raises(HayrickError, match="scored on other rows"):
        write_report(opened, {predictions: foreign}, tmp_path)


def test_the_page_takes_fewer_and_shorter_rows_to_stay_within_its_room(dataset, tmp_path, monkeypatch):
    rows = [row for config in ("city-512", "city-1k") for row in jsonl_rows(dataset, config)]
    wrong = {row["id"] for row in rows[-3:]}
    lines = [
        {"id": r["id"], "response": ". " * 2000 + ("" if r["id"] in wrong else r["answer"])} for r in rows
    ]
    opened = open_dataset(dataset)
    (task,) = task_cells({"m": score_file(opened, write(tmp_path / "m.jsonl", lines))})
    roomy = samples.list_rows(opened, task.smallest_cells, ["m"])
    assert (len(roomy.samples), roomy.reply_characters) == (24, 2000)

    monkeypatch.setattr(samples, "MOST_CHARACTERS", 20_000)
    tight = samples.list_rows(opened, task.smallest_cells, ["m"])
    assert len(json.dumps(tight.samples)) < 20_000 and tight.reply_characters == 1000
    assert all(tight.ids.values()) and wrong < tight.samples.keys()


def test_with_no_room_a_cell_still_lists_a_miss_of_each_model(dataset, tmp_path, monkeypatch):
    opened = open_dataset(dataset)
    rows = jsonl_rows(dataset, "city-512")
    missed = [row["id"] for row in rows if row["depth"] == rows[0]["depth"]]
    models = {}
    for row_id in missed:
        lines = [{"id": r["id"], "response": "" if r["id"] == row_id else r["answer"]} for r in rows]
        models[row_id] = score_file(opened, write(tmp_path / "m.jsonl", lines))
    monkeypatch.setattr(samples, "MOST_CHARACTERS", 1)
    listing = samples.list_rows(opened, task_cells(models)[0].smallest_cells, list(models))
    assert len(missed) > 1 and set(missed) < listing.samples.keys() and len(listing.samples) < len(rows)


def test_a_dialogue_and_a_long_or_empty_gold_are_shown_in_brief(dataset):
    turns = [{"role": role, "content": role} for role in ("system", "user", "assistant", "user")]
    row = jsonl_rows(dataset, "city-1k")[0] | {"messages": turns, "target": ["a" * 500 + "z" * 500]}
    excerpt = samples.Excerpt(needles=1, margin=20, field=50)
    brief = samples.in_brief(row, excerpt)
    assert (brief["system"], brief["turns"]) == ("system", "3 turns, 1 of them the assistant's")
    assert brief["gold"] == f"{'a' * 50} [… 900 characters …] {'z' * 50}"

    brief = samples.in_brief(row | {"target": [], "needles": []}, excerpt)
    assert brief["gold"] == "" and brief["context"].startswith(row["input"][row["context_start"] :][:20])


def test_only_asked_needles_are_evidence_and_the_one_with_the_gold_is_first():
    needles = [{"start": 2 * n, "end": 2 * n + 1, "asked": n > 0} for n in range(4)]
    row = {"input": "a b c d", "context_start": 0, "context_end": 7, "question": "?", "target": ["d"]}
    excerpt = samples.Excerpt(needles=2, margin=1, field=50)
    brief = samples.in_brief(row | {"needles": needles}, excerpt)
    assert ([needle for _, needle, _ in brief["evidence"]], brief["moreNeedles"]) == (["d", "b"], 1)
    counting = {"input": "7 apples, 1 pear", "target": ["1"], "context_start": 0, "context_end": 16}
    records = [{"start": start, "end": start + 6, "asked": True} for start in (0, 10)]
    assert "withGold" not in samples.in_brief(row | counting | {"needles": records}, excerpt)
    assert samples.in_brief(row | {"needles": needles[:1]}, excerpt)["evidence"] == []
