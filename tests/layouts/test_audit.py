import gzip
import os
import re
import tracemalloc

import pandas as pd
import pytest

import foreign_rows as rows
from foreign_rows import audit, needle, write
from hayrick.cli.layouts import LAYOUT_NAMES
from hayrick.layouts.registry import LAYOUTS
from tiny_project import invoke, refusal

SOUND = [rows.niah, rows.multiquery, rows.vt, rows.cwe, rows.fwe, rows.kvpress]
SOUND += [rows.babilong, rows.longeval, rows.mrcr, rows.graphwalks]
GOLD = ("outputs", "answer", "target", "expected_number", "answer_nodes")


def edited(row, old, new):
    """With a change in its prompt."""
    column = next(name for name in ("input", "context", "prompt") if name in row)
    assert old in row[column]
    return row | {column: row[column].replace(old, new, 1)}


def kinds(found):
    return [(fault["row"], fault["kind"]) for fault in found["faults"]]


def test_the_command_line_knows_every_layout():
    assert tuple(LAYOUTS) == LAYOUT_NAMES


@pytest.mark.parametrize("make", SOUND)
def test_wrong_gold_and_duplicates_are_named_by_their_rows(make):
    row = make()
    column = next(name for name in GOLD if name in row)
    wrong = row | {column: [*row[column], "x"] if isinstance(row[column], list) else "7"}
    found = audit(write("rows.jsonl", [row, wrong, row]))
    assert kinds(found) == [(1, "wrong_gold"), (2, "duplicate")]
    assert (found["rows"], found["solved"], found["unread"]) == (3, 2, 0)


@pytest.mark.parametrize(
    ("make", "old", "new", "kind"),
    [
        (rows.niah, needle("red-fox0", 4217), "", "no_answer"),
        (rows.niah, "old-red", "red", "several_answers"),
        (rows.kvpress, "4217", "4218", "wrong_gold"),
        (rows.multiquery, needle("a-b", 1), "", "no_answer"),
        (rows.multiquery, "h-i", "a-b", "wrong_gold"),
        (rows.vt, "AA = 123", "AA = 124", "no_answer"),
        (rows.vt, "ZZ = 7", "ZZ = 123", "wrong_gold"),
        (rows.vt, "ZZ = 7", "AA = 7", "several_answers"),
        (rows.cwe, "5. owl", "5. owl 6. bee", "several_answers"),
        (rows.fwe, " dd", " dd dd", "several_answers"),
        (rows.fwe, " dd", " dd dd aa bb cc dd dd dd aa bb", "wrong_gold"),
        (rows.babilong, "John went", "Mary went", "wrong_gold"),
        (rows.longeval, "line shy-owl:", "line sly-owl:", "no_answer"),
        (rows.longeval, "ad hoc-elk", "shy-owl", "several_answers"),
        (rows.mrcr, "2nd", "3rd", "no_answer"),
        (rows.mrcr, "2nd", "1st", "wrong_gold"),
        (rows.mrcr, "short poem", "poem", "several_answers"),
        (rows.graphwalks, "a -> b", "a -> d", "wrong_gold"),
        (rows.graphwalks, "from node a", "from node q", "no_answer"),
    ],
)
def test_a_fault_planted_in_the_text_is_found(make, old, new, kind):
    assert kinds(audit(write("rows.jsonl", [make(), edited(make(), old, new)]))) == [(1, kind)]


def test_a_node_is_not_its_own_parent_and_a_level_may_be_empty():
    parents = "Find the parents of node c."
    deep = rows.graphwalks("Perform a BFS from node a with depth 3.", "")
    table = [rows.graphwalks(parents, "abc"), rows.graphwalks(parents + " ", "ba"), deep]
    assert kinds(audit(write("rows.parquet", table))) == [(0, "wrong_gold")]


def test_what_no_solver_can_read_is_neither_sound_nor_faulty():
    other = edited(rows.niah(), "What is the special", "Name the")
    table = [rows.niah(), other, other, edited(rows.niah(), "One of the", "A"), rows.qa(), {"input": None}, 7]
    found = audit(write("rows.jsonl", table))
    assert (found["rows"], found["solved"], found["unread"], found["faults"]) == (7, 1, 6, [])
    assert "Unread: 6" in invoke("audit", "rows.jsonl").stdout


def test_a_template_and_a_prefix_inside_the_input_change_nothing():
    table = [make() for make in SOUND[:5]]
    old = [row | {"input": " ".join(f"[INST] {row['input']} [/INST] Answer: 1.".split())} for row in table]
    assert audit(write("rows.jsonl", old))["solved"] == 5


def test_true_lengths_and_depths():
    write("256/niah_single_1/validation.jsonl", [rows.niah(), edited(rows.niah(1), rows.HAY * 3, "")])
    (group,) = audit("256", "--tokenizer", "words.json")["groups"]
    longer = len(re.findall(r"\w+|[^\w\s]+", rows.niah()["input"]))
    assert (group["task"], group["length"], group["stated_tokens"]["max"]) == ("niah_single_1", 256, 122)
    assert (group["tokens"]["min"], group["tokens"]["max"], group["too_long"]) == (longer - 75, longer, 1)
    assert group["depths"] == [0, 0, 1, 0, 0, 0, 1, 0, 0, 0]
    assert f"{longer - 75}-{longer}" in invoke("audit", "256", "--tokenizer", "words.json").stdout


def test_a_table_reads_alike_however_it_was_saved(home):
    table = [rows.kvpress(rows.multiquery() | {"outputs": ["1", "2"]}), rows.kvpress()]
    frame = pd.read_parquet(write("rows.parquet", table))
    frame.to_csv("rows.csv")
    frame.to_json("rows.json", orient="records")
    (home / "rows.jsonl.gz").write_bytes(gzip.compress(write("rows.jsonl", table).read_bytes()))
    for name in ("rows.parquet", "rows.csv", "rows.json", "rows.jsonl.gz"):
        found = audit(name)
        assert (found["solved"], kinds(found)) == (1, [(0, "wrong_gold")]), name


def test_a_number_is_read_as_a_spreadsheet_writes_it_or_not_at_all():
    for written, solved in [(345.0, 1), ("3.45E+02", 1), ("n/a", 0)]:
        found = audit(write("rows.jsonl", [rows.longeval() | {"expected_number": written}]))
        assert (found["solved"], found["unread"], found["faults"]) == (solved, 1 - solved, [])


def test_files_that_cannot_be_audited_are_explained(home):
    (home / "empty.jsonl").touch()
    write("odd.jsonl", [{"text": "a"}])
    write("both.jsonl", [rows.niah() | rows.longeval()])
    assert "holds no rows" in refusal("audit", "empty.jsonl")
    assert "it has text" in refusal("audit", "odd.jsonl")
    assert "does not exist" in refusal("audit", "lost.jsonl")
    assert "--layout" in refusal("audit", "both.jsonl")
    assert "context, question" in refusal("audit", "both.jsonl", "--layout", "kvpress")
    assert audit("both.jsonl", "--layout", "longeval")["solved"] == 1


def test_a_file_is_never_held_whole():
    padded = [edited(rows.niah(n), "Read on.", "Read on." + " " * 50_000) for n in range(100)]
    path = write("rows.jsonl", padded)
    audit(write("warm.jsonl", padded[:1]))
    tracemalloc.start()
    solved = audit(path)["solved"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert solved == 100 and peak < path.stat().st_size / 4


def test_the_originals_own_rows_are_solved(reference):
    found = audit(reference / "ruler", reference / "longeval/cases.jsonl", reference / "graphwalks")
    assert found["solved"] == found["rows"] == 89
    assert kinds(found) == [(4, "duplicate")]  # That file has two replies to one prompt.


@pytest.mark.parametrize("gold", ["[4217]", "[4217.0]", "['4217']", "[4217 4217]", [4217.0]])
def test_a_list_of_numbers_is_read_however_it_is_printed(gold):
    assert audit(write("rows.jsonl", [rows.niah() | {"outputs": gold}]))["solved"] == 1


def test_a_row_that_is_empty_or_holds_half_a_character_is_unread():
    broken = [{"input": " "}, {"answer_prefix": "\ud800"}, {"outputs": ["\ud800"]}]
    found = audit(write("rows.jsonl", [rows.niah() | change for change in broken]))
    assert found["unread_reasons"] == {"its prompt is empty": 1, "its text is not valid Unicode": 2}


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_pipe_is_refused_as_its_rows_would_go_unseen():
    os.mkfifo("rows.jsonl")
    assert "Save it to a file" in refusal("audit", "rows.jsonl")
