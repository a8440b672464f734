import csv
import json
import re
from collections import Counter
from datetime import date

import openpyxl
import pandas
import pytest

from hayrick import HayrickError, evaluate, score
from hayrick.variants.facts import Facts
from shapes.tables import NEEDLES
from short_answer_cheats import COPIES, best_constant, candidates, mean_score
from support import make_rows, needles_of
from tiny_project import build, jsonl_rows, manifest_of, run

CLEAN = NEEDLES.read_text("utf-8")
CELLS = list(csv.reader(CLEAN.splitlines()))
HEADER = "needle,question,answer\n"


def read(path, **parameters):
    return Facts(**parameters).read_file("table", path)


def written(folder, content, name="table.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def joined(delimiter, rows=CELLS):
    return "".join(delimiter.join(row) + "\r\n" for row in rows)


@pytest.fixture
def rows_with(short_sotu):
    def make(parameters, **keys):
        return make_rows(
            {"variant": "facts", "table": str(NEEDLES), **parameters}, haystack=short_sotu, **keys
        )

    return make


SAVED = {
    "semicolons and a BOM": joined(";").encode("utf-8-sig"),
    "tabs in UTF-16": joined("\t").encode("utf-16"),
    "a title and empty rows": "sep=;\nMy needles, 2026;;;;\n;;;;\n"
    + joined(";").replace("\r\n", "\r\n;;;;\r\n"),
    "other letter case": CLEAN.replace("needle,question", " Needle ,QUESTION").replace(
        "|Mister Pickles,pets", "|Mister Pickles,Pets"
    ),
    "other columns in another order": joined(";", [[*reversed(row), "notes"] for row in CELLS]),
    "lost zeros": CLEAN.replace(",007,", ",7,").replace(",4817,", ",4817.0,"),
    "old line ends and loose accents": CLEAN.replace("\n", "\r").replace("ë", "e\u0308"),
    "two files in one": CLEAN.replace("The ferry", HEADER + "The ferry"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_csv_as_people_save_it_reads_as_a_clean_one(tmp_path, content):
    assert read(written(tmp_path, content)) == read(NEEDLES)


@pytest.mark.parametrize("kind", ["csv", "excel", "json", "parquet"])
def test_a_table_saved_by_pandas_reads_as_a_clean_one(tmp_path, kind):
    table = pandas.read_csv(NEEDLES)
    table["aliases"] = table["aliases"].str.split("|")
    path = tmp_path / ("table.xlsx" if kind == "excel" else "table")
    options = {"orient": "records", "lines": True} if kind == "json" else {}
    getattr(table, f"to_{kind}")(path, **options)
    assert read(path) == read(NEEDLES)


def test_a_workbook_with_numbers_and_dates_reads_as_a_clean_table(tmp_path):
    typed = {"4817": 4817, "007": 7, "9352": 9352.0, "3.75": 3.75, "2019-03-04": date(2019, 3, 4)}
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (["My needles"], [], *CELLS):
        sheet.append([None, *(typed.get(cell, cell or None) for cell in row)])
    book.save(tmp_path / "table.xlsx")
    assert read(tmp_path / "table.xlsx") == read(NEEDLES)
    sheet["D4"] = "#N/A"
    book.save(tmp_path / "table.xlsx")
    with pytest.raises(HayrickError, match="line 4: D4 holds the error #N/A"):
        read(tmp_path / "table.xlsx")


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (7, "000", "007"),
        (0.125, "0.0%", "12.5%"),
        (1234.5, "#,##0.00", "1,234.50"),
        (0.1 + 0.2, "General", "0.3"),
    ],
)
def test_a_number_in_a_workbook_is_read_as_it_is_shown(tmp_path, value, form, shown):
    book = openpyxl.Workbook()
    book.active.append(["needle", "question", "answer"])
    book.active.append(["A clue.", "What is it?", value])
    book.active["C2"].number_format = form
    book.save(tmp_path / "table.xlsx")
    assert json.loads(read(tmp_path / "table.xlsx", inferred=True))[0]["spellings"] == [shown]


def test_a_legacy_encoding_is_named_or_refused(tmp_path):
    path = written(tmp_path, CLEAN.encode("cp1252"))
    assert read(path, encoding="cp1252") == read(NEEDLES)
    with pytest.raises(HayrickError, match=r"is not UTF-8.*cp1252"):
        read(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "Bo has a cat.,Who has a cat: Bo?,Bo", "line 2: the answer 'Bo' is also in its question"),
        (
            HEADER + '"Bo has\na cat.",Whose cat?,Bo\nI met BO.',
            "line 2: the answer 'Bo' is also in the needle on line 4",
        ),
        (HEADER + "猫叫小白。,猫叫什么？,小白\n小白菜很好。", "also in the needle on line 3"),
        (HEADER + "\nBo has a cat.,Whose cat?,", "line 3: the question has no answer"),
        (
            HEADER + "Bo has a cat.,Whose?,Bo\nAl has a dog.,Whose?,Al",
            "line 3: the same question is on line 2",
        ),
        (
            HEADER + "It opened on 2019-03-04.,When?,3/4/2019",
            "line 2: the answer '3/4/2019' is not in its needle",
        ),
        (HEADER + "Well, Bo has a cat.,Whose cat?,Bo", "line 2: it has more cells than the header's 3"),
        (HEADER + '"Bo has a cat.,Whose cat?,Bo\nAl has a dog.,Whose?,Al', "line 2: a quotation mark"),
        (HEADER + ",Whose cat?,Bo", "line 2: the needle is empty"),
        (HEADER + "Bo has a cat.", "no row with a question"),
        ("needle,question,answer,Answer\n", "two columns named 'answer'"),
        ("needle;query;answer\n", "no column named question"),
        ('{"needle": "a"}\n{"needle": }', "line 2: this is not JSON"),
        ("", "is empty"),
        (b"%PDF-1.7", "is a PDF file"),
        (b"PK\x03\x04 and no more", "not an xlsx workbook"),
        (b"PAR1 and no more", "damaged Parquet"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(HayrickError, match=re.escape(message)):
        read(written(tmp_path, content))


def test_more_distractors_than_other_needles_are_refused():
    with pytest.raises(HayrickError, match="can be 7 at most"):
        read(NEEDLES, distractors=8)


def test_rows_take_turns_and_change_their_depth(rows_with):
    rows = rows_with({}, samples=70, depths={"count": 7})
    assert [row["question"] for row in rows[:7]] == [cells[1] for cells in CELLS[1:] if cells[1]]
    assert set(Counter(row["answer"] for row in rows).values()) == {10}
    assert len({(row["answer"], row["depth"]) for row in rows}) > 4 * 7
    assert Facts().row_limit({"table": read(NEEDLES)}) == 7


def test_distractors_come_from_the_same_group_first_and_are_rivals(rows_with):
    first, second = rows_with({"distractors": 2}, samples=2)
    assert sorted(first["rivals"]) == ["007", "9352"]
    assert sorted(needles_of(first)) == sorted(needles_of(second))
    assert score(first, "The boathouse safe opens with **4817**.") == 1
    assert score(first, "4817, 007 and 9352") == 0


def test_no_cheat_beats_a_guess(rows_with):
    rows = rows_with({"distractors": 3}, samples=154)
    assert best_constant(rows) < 0.25
    assert 0.2 < mean_score(rows, lambda row: candidates(row)[0]) < 0.3
    assert 0.2 < mean_score(rows, lambda row: candidates(row)[-1]) < 0.3


@pytest.mark.parametrize("parameters", [{}, {"absent": 0.5}, {"prompt": "{context}\n\n{question}"}])
def test_an_echo_of_the_prompt_earns_nothing_even_without_distractors(rows_with, parameters):
    rows = rows_with(parameters, lengths=[0, "1k"])
    assert mean_score(rows, COPIES["the prompt"]) == 0
    assert mean_score(rows[11:], COPIES["the haystack"]) == 0
    assert mean_score(rows, lambda row: row["answer"]) == 1


def test_absent_rows_keep_their_distractors(rows_with):
    rows = rows_with({"absent": 0.5, "distractors": 1}, samples=10)
    lacking = [row for row in rows if row["target"] == ["UNANSWERABLE"]]
    assert 4 <= len(lacking) <= 6
    assert all(len(row["needles"]) == 1 and score(row, row["rivals"][0]) == 0 for row in lacking)
    assert all(score(row, "UNANSWERABLE") == (row in lacking) for row in rows)


def test_an_inferred_answer_need_not_be_in_its_needle(rows_with, tmp_path):
    table = written(tmp_path, HEADER + "Bo was paid in forints.,Where did Bo work?,Hungary")
    (row,) = rows_with({"table": str(table), "inferred": True}, samples=1)
    assert row["target"] == ["Hungary"] and "Hungary" not in row["input"]


def test_the_starter_builds_the_same_dataset_from_any_saved_form(tmp_path):
    assert " table: needles.csv" in run("init", "facts")
    task = {"variant": "facts", "distractors": 2, "license": "cc-by-4.0", "credit": "Written by our lab."}
    folders = []
    for name, content in (("clean", CLEAN), ("excel", SAVED["semicolons and a BOM"])):
        (tmp_path / name).mkdir()
        written(tmp_path / name, content, "needles.csv")
        folders.append(build(tmp_path / name, tasks={"t": task}, lengths=["1k"], formats=["jsonl"]))
    clean, excel = folders
    assert jsonl_rows(clean, "t-1k") == jsonl_rows(excel, "t-1k")
    assert manifest_of(clean)["inputs"] == manifest_of(excel)["inputs"]
    assert "cc-by-4.0" in [record["license"] for record in manifest_of(clean)["inputs"]]
    assert "Written by our lab." in (clean / "DETAILS.md").read_text("utf-8")
    assert "is sound" in run("verify", clean, "--inputs", tmp_path / "excel")


def test_asking_the_same_questions_again_does_not_narrow_the_interval(tmp_path):
    questions = sum(1 for cells in csv.DictReader(CLEAN.splitlines()) if cells["question"])

    def width(samples):
        home = tmp_path / str(samples)
        folder = build(
            home, tasks={"t": {"variant": "facts", "table": str(NEEDLES)}}, samples=samples, lengths=[512]
        )
        results = evaluate(folder, lambda row: row["answer"] * (len(row["question"]) % 2), progress=False)
        assert 0.2 < results.overall.accuracy < 0.8
        return results.overall.high - results.overall.low

    assert width(10 * questions) > 0.8 * width(questions)
