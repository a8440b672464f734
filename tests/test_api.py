import subprocess
import sys
from pathlib import Path

import pytest

import hayrick
from mock_model import MockModel, failure
from tiny_project import build, jsonl_rows, manifest_of, write_recipe


def test_build_load_and_score(tmp_path):
    folder = hayrick.build(write_recipe(tmp_path), out=str(tmp_path / "out"), workers=1, only="city-1k")
    assert folder == tmp_path / "out/tiny/1.0.0"
    rows = hayrick.load(folder)
    assert rows.to_list() == jsonl_rows(folder, "city-1k") == hayrick.load(str(folder), "city-1024").to_list()
    assert [hayrick.score(row, row["answer"]) for row in rows] == [1, 1, 1]
    assert [hayrick.score(row, "It is 12.") for row in rows] == [0, 0, 0]


def test_a_pattern_loads_its_configs_in_order(tmp_path):
    folder = build(tmp_path)
    rows = hayrick.load(folder, "*-1k")
    assert rows.to_list() == [*jsonl_rows(folder, "city-1k"), *jsonl_rows(folder, "lines-1k")]
    context, question = hayrick.prompt_parts(rows[0])
    assert hayrick.messages(rows[0]) == [{"role": "user", "content": context + question}]
    with pytest.raises(hayrick.HayrickError, match="No config matches"):
        hayrick.load(folder, "*-2k")


@pytest.mark.parametrize(("config", "message"), [(None, "several configs"), ("city-2k", "such as: city-1k")])
def test_load_suggests_a_config(tmp_path, config, message):
    with pytest.raises(hayrick.HayrickError, match=message):
        hayrick.load(build(tmp_path), config)


def test_load_refuses_an_altered_shard_even_when_it_has_the_rows_cached(tmp_path):
    folder = build(tmp_path)
    hayrick.load(folder, "city-1k")
    (folder / "data/city-1k/test-00000.parquet").write_bytes(b"PAR1")
    with pytest.raises(hayrick.HayrickError, match="has been altered"):
        hayrick.load(folder, "city-1k")


def test_no_workers_is_refused(tmp_path):
    with pytest.raises(hayrick.HayrickError, match="at least 1"):
        hayrick.build(write_recipe(tmp_path), tmp_path / "dist", workers=0)


def test_a_script_without_a_main_guard_builds_with_two_workers(tmp_path):
    alone = build(tmp_path)
    script = "import hayrick\nprint('started')\nhayrick.build('tiny.yaml', 'pooled', workers=2)\n"
    (tmp_path / "script.py").write_text(script)
    result = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "started\n", "")
    assert manifest_of(tmp_path / "pooled/tiny/1.0.0") == manifest_of(alone)


def test_errors_can_be_told_apart(tmp_path):
    with pytest.raises(hayrick.RecipeError):
        build(tmp_path, lengths=["lots"])
    with pytest.raises(hayrick.AuditError):
        build(tmp_path, tasks={"t": {"variant": "kamradt", "question": "Is it Dolores Park?"}})
    folder = build(tmp_path)
    next(folder.glob("data/city-1k/*")).write_bytes(b"other rows")
    with pytest.raises(hayrick.IntegrityError):
        hayrick.load(folder, "city-1k")
    with MockModel(lambda request: failure(401)) as model, pytest.raises(hayrick.ServerError):
        hayrick.Server(model.url, "m").ask("Hello", max_tokens=1)


def test_the_reference_page_has_every_public_name():
    page = (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8")
    assert [name for name in hayrick.__all__ if f"`{name}" not in page] == []
