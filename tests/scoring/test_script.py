"""A dataset's score.py, run by a bare Python, against Hayrick itself."""

import ast
import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hayrick
from hayrick.cards.bundling import Bundle
from hayrick.cards.script import library
from hayrick.predictions import standalone
from hayrick.scoring import SCORERS, patterns
from mock_model import Answer, MockModel, failure
from release.pinning import stored
from scoring.reply_rows import ROWS, babi
from tiny_project import CONFIGS, build, invoke, jsonl_rows, manifest_of, run, write_recipe

SCORE_EACH = """
import json, runpy, sys
script = runpy.run_path(sys.argv[1])
assert not any(name.startswith("hayrick") for name in sys.modules)
[each.pattern for each in script.values() if isinstance(each, script["_Uncompiled"])]  # They all compile.
print(json.dumps([script["score"](*case) for case in json.load(sys.stdin)]))
"""
PIECES = [
    *(
        "Answer:",
        "\n",
        "\n\n",
        " ",
        ", ",
        ". ",
        " or ",
        " and ",
        "not ",
        "Wait, no: ",
        "It is ",
        "is a decoy",
    ),
    *("\\boxed{", "}", "<think>", "</think>", "**", "(", ")", "[", "]", '"', "1. ", "- ", "for ", "12,345"),
    *("Ответ: ", " или ", "答案是", "。", "Final Answer: [", "the ", "but this one is for ", "ab-cd", " -> "),
]


def oldest_python():
    """Python 3.10 where there is one, as its `re` differs."""
    found = [shutil.which("python3.10"), *Path.home().glob(".pyenv/versions/3.10*/bin/python")]
    working = (
        path for path in found if path and not subprocess.run([path, "-V"], capture_output=True).returncode
    )
    return next(working, sys.executable)


PYTHON = oldest_python()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build(tmp_path_factory.mktemp("script"))


@pytest.fixture(scope="module")
def rows(folder):
    return [row for config in CONFIGS for row in jsonl_rows(folder, config)]


def bare(*words, stdin=None):
    return subprocess.run([PYTHON, "-I", "-S", *map(str, words)], input=stdin, capture_output=True, text=True)


def assert_agrees(folder, cases):
    done = bare("-c", SCORE_EACH, folder / "score.py", stdin=json.dumps(cases))
    assert done.returncode == 0, done.stderr
    scores = zip(cases, json.loads(done.stdout), strict=True)
    print(f"{len(cases):,} replies under {PYTHON}")
    assert cases and [case for case, earned in scores if earned != hayrick.score(*case)] == []


def test_it_agrees_on_pinned_and_generated_replies(folder):
    pins = stored("scores.json")
    cases = [
        (pins["rows"][name], reply, scorer) for name, reply, scores in pins["replies"] for scorer in scores
    ]

    @settings(max_examples=500)
    @given(st.sampled_from([*ROWS.values(), *pins["rows"].values()]), st.data())
    def collect(row, data):
        values = st.sampled_from([*row["target"], *row["rivals"], row["question"]])
        cases.append((row, "".join(data.draw(st.lists(values | st.sampled_from(PIECES), max_size=12))), None))

    collect()
    assert_agrees(folder, cases)


def test_it_agrees_on_every_reference_reply(folder, reference):
    def read(name):
        return [json.loads(line) for line in (reference / f"{name}.jsonl").read_bytes().splitlines()]

    cases = [(case["row"], case["reply"], None) for case in read("replies/labelled")]
    for case in read("longeval/responses"):
        row = {"target": [case["target"]], "details": {"digits": [1, 5]}}
        cases += [(row, case["response"], scorer) for scorer in ("numbers", "last_number")]
    for case in read("babilong/responses"):
        row = babi(int(case["task"].removeprefix("qa")), case["question"], case["target"])
        cases += [(row, case["response"], None), (case, case["response"], "babilong_original")]
    for case in read("graphwalks/responses"):
        row = {"target": case["answer_nodes"]}
        cases += [(row, case["response"], scorer) for scorer in ("node_list", "graphwalks_original")]
    for case in read("mrcr/toy_responses"):
        row = {"target": [case["answer"]], "details": {"prefix": case["random_string_to_prepend"]}}
        cases += [(row, case["response"], scorer) for scorer in ("passage", "mrcr_openai")]
    park = {"scorer": "keywords", "target": ["sandwich", "Dolores Park"]}
    cases += [(park, case["response"], None) for case in read("kamradt/responses")]
    assert_agrees(folder, cases)


@given(st.text("ab, -", max_size=12))
def test_a_rewritten_pattern_matches_as_the_possessive_one(text):
    for pattern in (r"(\w++)(?:-\w++)*+b?", r"[a ]{1,3}+a", r"a?+a|\s*+ ", r"(?:a+,)++[^\]b]", r"\++|[*+]"):
        rewritten = patterns.without_possessives(pattern)
        assert re.findall(rewritten, text) == re.findall(pattern, text)
        assert not re.search(r"(?<!\\)[*+?}]\+(?!\])", rewritten)


def test_no_name_is_defined_twice_and_every_scorer_travels():
    tree = ast.parse(library(), feature_version=(3, 10))
    names = Counter(node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef))
    names.update(ast.unparse(node.targets[0]) for node in tree.body if isinstance(node, ast.Assign))
    assert max(names.values()) == 1
    assert "hayrick" not in {(getattr(node, "module", "") or "").partition(".")[0] for node in ast.walk(tree)}
    script = {"__name__": __name__}
    exec(library(), script)
    ours = {name for name, each in SCORERS.items() if each.function.__module__.startswith("hayrick.scoring")}
    assert set(script["SCORERS"]) == ours
    for function in (hayrick.score, standalone.main):
        assert script[function.__name__].__doc__ == function.__doc__


def bundled(folder, **modules):
    for name, text in modules.items():
        (folder / f"{name}.py").write_text(text, "utf-8")
    bundle = Bundle("p", folder)
    body = bundle.add(f"p.{name}")
    names = {}
    exec(f"{bundle.imports()}\n{body}", names)
    return names


def test_modules_may_share_names(tmp_path):
    names = bundled(
        tmp_path,
        a="X = 1\ndef max(): return X\ndef f(): return X\n",
        b="from p import a\nfrom p.a import f as g\nX = 2\ndef f(n=3): return [X for X in (n,)] + [X]\n"
        "def own(X): return X\nresult = ['é', a.X, a.max(), g(), *f(), own(X=4), max(5, 0), f'é{X}']\n",
    )
    assert names["result"] == ["é", 1, 1, 1, 3, 2, 4, 5, "é2"]


@pytest.mark.parametrize("text", ["from typing import Set\n", "from p import a\ndef f(X): return a.X\n"])
def test_a_clash_that_cannot_be_mended_is_refused(tmp_path, text):
    with pytest.raises(hayrick.HayrickError, match="Rename"):
        bundled(tmp_path, a="from collections.abc import Set\nX = 1\n", b=f"from p import a\n{text}")


def right(row, **changes):
    return {"id": row["id"], "row_hash": row["row_hash"], "response": row["answer"]} | changes


def saved(path, lines):
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return path


def both_official(folder, path):
    """The script's official scores, which must be Hayrick's, and all else that it says."""
    done = bare(folder / "score.py", path, "--json")
    assert done.returncode == 0, done.stderr
    results = json.loads(done.stdout)
    assert results["official"] == json.loads(run("score", folder, path, "--json"))["official"]
    return results["official"], results


@pytest.mark.parametrize(
    ("last", "status"),
    [
        (None, "missing"),
        ({"response": None}, "failed"),
        ({"response": "", "error": "HTTP 500"}, "failed"),
        ({"response": "<think>Let me", "finish_reason": "length"}, "cut_off"),
        ({"response": "First I look", "finish_reason": "length"}, "cut_off"),
        ({"response": "<think>Let me"}, "failed"),
        ({"finish_reason": "model_context_window_exceeded"}, "cut_off"),
        ({"finish_reason": "cancelled"}, "failed"),
        ({"finish_reason": "content_filter"}, "filtered"),
        ({"row_hash": "0" * 64}, "refused"),
        ({"usage": {"prompt_tokens": 200}}, "truncated"),
    ],
)
def test_a_row_without_a_score_leaves_its_length_without_one(folder, rows, tmp_path, last, status):
    lines = [right(rows[0], response="No idea."), *map(right, rows[1:-1])]
    path = saved(tmp_path / "r.jsonl", lines + ([] if last is None else [right(rows[-1], **last)]))
    official, results = both_official(folder, path)
    assert official == {"512": pytest.approx(5 / 6), "1024": None}
    assert (results["configs"][-1]["mean"], results["configs"][-1]["unscored"]) == (None, {status: 1})


def test_the_first_of_two_replies_counts_unless_it_failed(folder, rows, tmp_path):
    first = [right(rows[0], response="No idea."), right(rows[-1], response=None)]
    official, results = both_official(folder, saved(tmp_path / "r.jsonl", [*first, *map(right, rows)]))
    assert official == {"512": pytest.approx(5 / 6), "1024": 1}
    assert results["duplicates"] == [rows[0]["id"]]


def test_it_reads_a_run_that_was_truncated_and_then_resumed(folder, rows, tmp_path):
    answers = {row["input"]: row["answer"] for row in rows}
    path = tmp_path / "run.jsonl"

    def ask(reply):
        with MockModel(reply) as model:
            invoke("run", folder, "--base-url", model.url, "--model", "m", "--out", path)
        return both_official(folder, path)

    def faulty(request):
        if request.prompt == rows[0]["input"]:
            return failure(400)
        return Answer(answers.get(request.prompt, "?"), prompt_tokens=min(len(request.prompt.split()), 300))

    official, results = ask(faulty)
    assert official == {"512": None, "1024": None}
    assert any("truncated" in config["unscored"] for config in results["configs"])
    official, results = ask(lambda request: answers.get(request.prompt, "?"))
    assert (official, results["duplicates"]) == ({"512": 1, "1024": 1}, [])


def test_the_text_leads_with_the_official_score_and_says_why_one_is_lacking(folder, rows, tmp_path):
    path = tmp_path / "r.jsonl"
    plain = [json.dumps({"id": row["id"], "response": row["answer"]}) for row in rows[:-1]]
    path.write_bytes("\r\n\r\n".join(plain).encode("utf-16"))
    title, lengths, official, *rest = bare(folder / "score.py", path).stdout.splitlines()
    assert title.startswith(f"tiny@1.0.0+{manifest_of(folder)['digest'][:12]}")
    assert (lengths.split(), official.split()) == (["512", "1k"], ["official", "100.0%", "-"])
    assert (
        "no official score at 1k. Rows without a score: no prediction (1)" in rest[2]
        and "row_hash" in rest[3]
    )


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ([{"id": "city-512/0", "response": "1", "row_hash": "0"}], "to other rows"),
        ([{"id": f"city-512/{n}", "response": "1"} for n in range(4)], "has no row 'city-512/3'"),
        ([{"id": "city-512/0", "response": "1", "dataset": "other@1.0.0"}], "to other rows"),
        ([{"id": "city-512/0", "response": "1", "model": name} for name in "ab"], "mixes the models"),
        ([{"id": "city-512/0", "answer": "1"}], "r.jsonl:1: Each prediction needs"),
        ([], "holds no replies"),
    ],
)
def test_a_file_that_is_not_one_models_replies_is_refused(folder, tmp_path, lines, fault):
    done = bare(folder / "score.py", saved(tmp_path / "r.jsonl", lines))
    assert (
        (done.returncode, done.stdout) == (1, "") and fault in done.stderr and "Traceback" not in done.stderr
    )


def test_answers_that_were_cut_short_are_refused(folder, rows, tmp_path):
    shutil.copy(folder / "score.py", tmp_path)
    saved(tmp_path / "answers.jsonl", rows[:3])
    done = bare(tmp_path / "score.py", saved(tmp_path / "r.jsonl", map(right, rows[:3])))
    assert done.returncode == 1 and "Download both files" in done.stderr


def test_a_build_that_lacks_a_task_has_no_official_score(rows, tmp_path):
    part = hayrick.build(write_recipe(tmp_path), tmp_path, only=["city-*", "lines-512"], workers=1)
    official, _ = both_official(part, saved(tmp_path / "r.jsonl", map(right, rows[:9])))
    assert official == {"512": 1, "1024": None}


def test_a_length_that_a_build_lacks_is_named_with_no_score(rows, tmp_path):
    part = hayrick.build(write_recipe(tmp_path), tmp_path, only=["512"], workers=1)
    replies = [right(row) for row in rows if row["length"] == 512]
    official, _ = both_official(part, saved(tmp_path / "r.jsonl", replies))
    assert official == {"512": 1, "1024": None}
