import csv
import json
import random
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from hayrick import HayrickError
from hayrick.results.comparison import compare
from hayrick.results.results import Results
from simulated_models import LENGTHS, false_claims, losses_found, outcome, rows_at
from tiny_project import build, jsonl_rows, manifest_of, refusal, run

K = 1024
TASKS = {
    "city": {"variant": "arize"},
    "twin": {"variant": "arize", "same_as": "city"},
    "lines": {"variant": "lrt"},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build(tmp_path_factory.mktemp("compared"), tasks=TASKS, samples=12)


def replies(folder, path, reply, name=None):
    rows = [row for config in manifest_of(folder)["configs"] for row in jsonl_rows(folder, config)]
    lines = [{"id": row["id"], "response": reply(row), "model": name} for row in rows]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def right(row):
    return row["answer"]


def weak_at_1k(row):
    return "?" if row["length"] == K else row["answer"]


def test_models_by_lengths_with_their_differences(folder, tmp_path):
    files = [
        replies(folder, tmp_path / "base.jsonl", right),
        replies(folder, tmp_path / "new.jsonl", weak_at_1k),
    ]
    base, new = json.loads(run("compare", folder, *files, "--json"))["models"]
    assert "difference" not in base
    assert new["official"] == {"512": 1, "1024": 0}
    assert new["tasks"]["city"]["lengths"]["1024"]["accuracy"] == 0
    assert {length: at["accuracy"] for length, at in new["lengths"].items()} == {"512": 1, "1024": 0}
    assert (base["effective_length"], new["effective_length"], base["auc"], new["auc"]) == (K, 512, 1, 0.5)
    difference = new["difference"]
    assert difference["low"] < difference["mean"] == -0.5 < difference["high"] < 0
    assert [at["significant"] for at in difference["lengths"].values()] == [False, True]
    assert {task: at["mean"] for task, at in difference["tasks"].items()} == dict.fromkeys(TASKS, -0.5)
    text = run("compare", folder, *files)
    assert "new is worse than base: -50.0 (" in text and manifest_of(folder)["digest"] in text
    assert "base is the best, ahead of new by 50.0 points" in text
    assert text.index("Official score by length") < text.index("Accuracy by task")
    at_1k = run("compare", folder, *files, "--only", "*-1k", "--intervals", "--label", "A", "--label", "B")
    assert re.search(r"task +A +B\ncity +100.0 \(75.8-100.0\) +0.0 \(0.0-24.2\)", at_1k)
    assert "A is the best at 1k only" in at_1k


def test_a_name_stays_text_in_every_format(folder, tmp_path):
    name = "=a|b_c & <i>50%"
    files = [
        replies(folder, tmp_path / "a.jsonl", right),
        replies(folder, tmp_path / "b.jsonl", weak_at_1k, name),
    ]
    page = MarkdownIt().enable("table").render(run("compare", folder, *files, "--format", "markdown"))
    assert "<td>=a|b_c &amp; &lt;i&gt;50%</td>" in page
    latex = run("compare", folder, *files, "--format", "latex")
    assert r"=a\textbar{}b\_c \& \textless{}i\textgreater{}50\% & 100.0 & 0.0 & 50.0 & 50.0 & 512 \\" in latex
    lines = csv.DictReader(run("compare", folder, *files, "--format", "csv").splitlines())
    (line,) = [line for line in lines if line["model"] == f"'{name}" and line["length"] == "1024"]
    assert (float(line["accuracy"]), float(line["difference"])) == (0, -1)


def test_two_runs_of_one_model_are_named_by_their_files(folder, tmp_path):
    files = [replies(folder, tmp_path / f"{name}.jsonl", right, "m") for name in ("fp16", "int4")]
    assert "m (int4) shows no clear difference from m (fp16)" in run("compare", folder, *files)


def test_paired_tasks_are_compared_and_others_refused(folder, tmp_path):
    path = replies(
        folder, tmp_path / "m.jsonl", lambda row: weak_at_1k(row) if row["task"] == "twin" else right(row)
    )
    city, twin = json.loads(run("compare", folder, path, "--json"))["models"]
    assert (city["model"], twin["model"]) == ("city", "twin")
    assert (twin["difference"]["n"], twin["difference"]["mean"], twin["effective_length"]) == (24, -0.5, 512)
    assert "city is better than twin" in run("compare", folder, path, "--tasks", "twin,city")
    assert "cannot be paired" in refusal("compare", folder, path, "--tasks", "city,lines")
    assert "no prediction for the task 'x'" in refusal("compare", folder, path, "--tasks", "city,x")
    assert "takes two models" in refusal("compare", folder, path, "--only", "lines-*")


def test_a_truncated_model_is_not_ranked_above_a_better_one():
    cut = Results("cut", None, [*rows_at(K, 80, 20), *rows_at(2 * K, right=1, truncated=99)])
    better = Results("better", None, [*rows_at(K, 95, 5), *rows_at(2 * K, 30, 70)])
    assert cut.overall.accuracy > better.overall.accuracy
    compared = compare(cut, better)
    assert [(ranked.model, ranked.places) for ranked in compared.ranking] == [
        ("better", (1, 2)),
        ("cut", (1, 2)),
    ]
    assert (compared.best, compared.auc_lengths) == (None, [K])
    assert "No verdict on better against cut" in str(compared) and "It is better at 1k." in str(compared)


def test_the_best_is_named_at_the_lengths_within_every_window():
    small = Results("small", None, [*rows_at(K, 70, 30), *rows_at(2 * K, too_long=100)])
    large = Results("large", None, [*rows_at(K, 95, 5), *rows_at(2 * K, 30, 70)])
    assert compare(small, large).best is None
    assert "large is the best at 1k (partial), ahead of small by 25.0 points" in str(compare(small, large))


@pytest.mark.parametrize("status", ["missing", "failed", "cut_off", "not_asked"])
def test_a_model_that_lacks_many_rows_is_not_passed_as_equal(status):
    compared = compare(
        Results("base", None, rows_at(K, 22)), Results("gappy", None, rows_at(K, 12, **{status: 10}))
    )
    assert compared.models[1].difference.verdict == "no_verdict"
    assert "100.0*" in str(compared) and "no clear difference" not in str(compared)


def test_a_figure_is_the_models_own_whatever_the_others_lack():
    whole = Results("whole", None, rows_at(K, right=80, wrong=20))
    first, second = compare(Results("gappy", None, rows_at(K, right=80, failed=20)), whole).models
    assert (first.lengths[K].partial, second.lengths[K].partial, second.lengths[K].accuracy) == (
        True,
        False,
        0.8,
    )


def test_verdicts_and_places_hold_however_the_unscored_rows_are_filled_in():
    rng = random.Random(5)
    verdicts = set()
    for _ in range(60):
        skills = {name: rng.uniform(0.2, 1) for name in "abc"}
        whole = {
            m: [outcome(n, K, float(rng.random() < skill)) for n in range(50)] for m, skill in skills.items()
        }
        loss = rng.choice([0.01, 0.1])
        seen = {
            name: [replace(row, status="failed", score=None) if rng.random() < loss else row for row in rows]
            for name, rows in whole.items()
        }
        found, truth = (compare(*(Results(m, None, rows[m]) for m in "abc")) for rows in (seen, whole))
        for model, true in zip(found.models[1:], truth.models[1:], strict=True):
            assert model.difference.verdict in (true.difference.verdict, "no_verdict")
            verdicts.add(model.difference.verdict)
        places = {ranked.model: ranked.places for ranked in found.ranking}
        for ranked in truth.ranking:
            assert places[ranked.model][0] <= ranked.places[0] <= ranked.places[1] <= places[ranked.model][1]
        assert found.best in (truth.best, None)
    assert len(verdicts) == 4


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
@pytest.mark.parametrize("options", ["12pt", pytest.param("twocolumn", marks=pytest.mark.slow)])
def test_the_latex_compiles_in_a_plain_article_and_fits(tmp_path, options):
    names = [
        "meta-llama/Meta-Llama-3.1-405B-Instruct-FP8",
        "W" * 40,
        "[é] 通义 ~^\\{#$&%_}",
        "a--b",
        "*",
        "m",
    ]
    rows = [
        row for task in range(33) for n in LENGTHS for row in rows_at(n, 1, task=f"a_task_{task}", failed=1)
    ]
    compared = compare(*(Results(name, None, rows, dataset="a_b@1.0.0", digest="f" * 64) for name in names))
    body = f"{compared.to_latex()}\n\\clearpage\n{compared.to_latex(intervals=True)}"
    assert "通" in body and r"$^\dagger$ Partial" in body and not re.search(r"^%", body, re.MULTILINE)
    (tmp_path / "a.tex").write_text(
        f"\\documentclass[{options}]{{article}}\\begin{{document}}\n{body}\n\\end{{document}}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "a"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Overfull" not in done.stdout and "too large" not in done.stdout


def test_columns_stay_in_line_beside_a_chinese_name():
    lines = compare(*(Results(name, None, rows_at(K, 5)) for name in ("通义", "abcd"))).to_text().splitlines()
    chinese, latin = (next(line for line in lines if line.startswith(name)) for name in ("通义", "abcd"))
    assert chinese.replace("通义", "abcd") == latin


def test_results_that_cannot_be_compared_are_refused():
    short = Results("short", None, rows_at(K, 5))
    with pytest.raises(HayrickError, match="No row was scored for both"):
        compare(short, Results("long", None, rows_at(2 * K, 5)))
    with pytest.raises(HayrickError, match="differ in their digest"):
        compare(short, Results("other", None, rows_at(K, 5), digest="0" * 64))


def test_the_area_gives_each_doubling_the_same_width():
    rows = [*rows_at(0, wrong=2), *rows_at(K, 2), *rows_at(2 * K, 2), *rows_at(16 * K, wrong=2)]
    results = Results("m", None, rows)
    assert compare(results, results).models[0].auc == (1 * 1 + 3 * 0.5) / 4


@pytest.mark.parametrize("correlation", [0, 0.5, 1])
def test_equal_models_are_seldom_called_different(correlation):
    assert false_claims(random.Random(2), 120, 20, correlation, LENGTHS[:4]) <= 0.06


def test_a_paired_loss_of_three_points_is_found():
    assert losses_found(random.Random(3), 10, correlation=0.5) == 1
