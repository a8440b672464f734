"""Haystacks that are kept line by line."""

import json
import random
from dataclasses import replace

import pytest

from hayrick import HayrickError
from hayrick.engine.audit import audit
from hayrick.engine.tolerances import Gauges
from hayrick.errors import AuditError
from hayrick.variants import Prose
from support import TOKENIZERS, context_of, counter, make_recipe, make_rows, needles_of, rows_of, specs_of
from tiny_project import build, manifest_of, run


def made_up_code(functions):
    rng = random.Random(0)
    blocks = []
    for number in range(functions):
        terms = " + ".join(f"part_{rng.randrange(99)}" for _ in range(rng.randrange(1, 12)))
        blocks.append(
            f"def step_{number}(x):  \n\tif x:\n        return {terms}  # cafe\u0301\n  \n    return 0"
        )
    return "\n\n\n".join(blocks)


CODE = made_up_code(200)
LOG = "\n".join(f"{number:05} INFO " + "worker took the job and " * 20 for number in range(300)).strip()


def verbatim(folder, text, name="a.py", newline="\n"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8", newline=newline)
    return {"path": str(folder), "verbatim": True}


@pytest.mark.parametrize("variant", ["arize", "lwm"])
@pytest.mark.parametrize("source", [CODE, LOG], ids=["code", "even long lines"])
def test_rows_are_whole_lines_within_the_tolerances(source, variant, tmp_path):
    (spec,) = specs_of(make_recipe({"variant": variant}, haystack=verbatim(tmp_path, source)))
    count = counter(spec.sources[0].path)
    for row in rows_of(spec):
        lines = context_of(row).split("\n")
        hay = [line for line in lines if line not in needles_of(row)]
        assert len(lines) - len(hay) == len(row["needles"])
        assert "\n".join(["", *hay, ""]).strip("\n").join("\n\n") in f"\n{source}\n\n{source}\n"
        longest = max(count(f"\n\n\n{line}") for line in hay)
        assert row["prompt_tokens"] == count(row["input"])
        assert 0 <= spec.budget - row["prompt_tokens"] <= max(16, longest)
        if variant == "arize":
            size = count("\n".join(hay))
            before = count("\n".join(lines[: lines.index(needles_of(row)[0])]))
            assert abs(before - row["depth"] / 100 * size) <= max(size / 100, longest / 2) + 2


def test_line_ends_change_no_row(tmp_path):
    unix = make_rows({"variant": "arize"}, haystack=verbatim(tmp_path / "a", CODE))
    windows = verbatim(tmp_path / "b", f"\ufeff\n{CODE}\n\n", newline="\r\n")
    assert make_rows({"variant": "arize"}, haystack=windows) == unix


def test_rows_fit_a_second_and_dearer_tokenizer(tmp_path):
    keys = {"haystack": verbatim(tmp_path, CODE), "tokenizer": [TOKENIZERS["bert"], TOKENIZERS["gpt2"]]}
    (spec,) = specs_of(make_recipe({"variant": "arize"}, **keys))
    assert all(0 <= spec.budget - max(json.loads(row["details"])["tokens"]) < 70 for row in rows_of(spec))


def test_the_audit_holds_a_row_to_its_longest_line(tmp_path):
    (spec,) = specs_of(make_recipe({"variant": "arize"}, haystack=verbatim(tmp_path, LOG), depths=[50]))
    row = rows_of(spec)[0]
    task = replace(spec.config.task, depths=(50, 75))
    gauges = Gauges(Prose, spec.tokenizers[0].count)
    audit(row, task, gauges)
    with pytest.raises(AuditError, match="unused"):
        audit(row | {"length": row["length"] + 130}, task, gauges)
    with pytest.raises(AuditError, match="its nearest needle"):
        audit(row | {"depth": 75}, task, gauges)


def test_a_folder_of_code_is_built_verified_and_found_again(tmp_path):
    haystack = verbatim(tmp_path / "src", LOG, "a.log")
    (tmp_path / "src/b.min.js").write_text("x=1;" * 2000)
    (tmp_path / "src/secrets.json").write_text('{"key": "sesame"}')
    folder = build(tmp_path, haystack=haystack, lengths=["1k"])
    run("verify", folder, "--inputs", tmp_path)
    run("verify", folder)
    run("build", folder / "recipe.yaml", "--inputs", tmp_path, "--out", tmp_path / "again")
    assert manifest_of(tmp_path / "again/tiny/1.0.0")["digest"] == manifest_of(folder)["digest"]
    (tmp_path / "src/b.min.js").unlink()
    (tmp_path / "src/secrets.json").unlink()
    assert (
        manifest_of(build(tmp_path, haystack=haystack, lengths=["1k"]))["inputs"]
        == manifest_of(folder)["inputs"]
    )


def test_what_cannot_be_kept_verbatim_is_refused(tmp_path):
    with pytest.raises(HayrickError, match="shorter lines"):
        make_rows({"variant": "arize"}, haystack=verbatim(tmp_path, ("word " * 2000 + "\n") * 5, "a.txt"))
