import json
import subprocess
import sys
from pathlib import Path

import pytest

from hayrick.variants import all_variants
from shapes import tables
from tiny_project import CONFIGS, invoke, jsonl_rows, manifest_of, refusal, run, write_recipe


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_recipe(tmp_path)
    return tmp_path


def test_help_lists_the_commands_without_importing_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "hayrick", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    for name in ("variants", "init", "plan", "preview", "build", "verify"):
        assert f"\n  {name} " in result.stdout
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert imported & {"click", "pyarrow", "numpy", "datasets", "nltk"} == {"click"}


def test_variants_are_listed_with_their_origins():
    listed, text = json.loads(run("variants", "--json")), run("variants")
    assert [variant["name"] for variant in listed] == list(all_variants())
    assert all(variant["url"] in text and variant["summary"] in text for variant in listed)


@pytest.mark.parametrize("variant", all_variants())
def test_a_starter_recipe_can_be_planned(variant):
    starter = run("init", variant).replace("openai-community/gpt2", "words.json")
    Path("starter.yaml").write_bytes(starter.encode())
    Path("needles.csv").write_bytes(tables.NEEDLES.read_bytes())
    Path("questions.json").write_text(json.dumps(tables.squad()))
    assert f"{variant}-1k" in run("plan", "starter.yaml")


def test_plan_writes_nothing_and_foretells_the_build():
    plan = json.loads(run("plan", "tiny.yaml", "--json"))
    assert [config["config"] for config in plan["configs"]] == CONFIGS
    assert run("plan", "tiny.yaml", "--only", "*-1k").splitlines()[-1].split()[:2] == ["total", "6"]
    assert not Path("dist").exists()
    built = manifest_of(Path(run("build", "tiny.yaml").partition(":")[0]))["configs"].values()
    assert plan["rows"] == sum(config["rows"] for config in built)
    assert plan["tokens"] == pytest.approx(sum(config["tokens"][0]["total"] for config in built), rel=0.03)


def test_preview_shows_the_middle_depth_unless_told():
    assert json.loads(run("preview", "tiny.yaml", "--only", "city-1k", "--json"))["depth"] == 50


def test_preview_shows_the_row_that_is_built():
    words = ("preview", "tiny.yaml", "--only", "city-1k", "--index", 2)
    row, short, full = json.loads(run(*words, "--json")), run(*words), run(*words, "--full")
    run("build", "tiny.yaml")
    assert row == jsonl_rows("dist/tiny/1.0.0", "city-1k")[2]
    (needle,) = row["needles"]
    assert f"⟦{row['input'][needle['start'] : needle['end']]}⟧" in short
    assert row["question"] in short
    assert len(short) < len(row["input"]) / 3
    assert row["input"] in full.replace("⟦", "").replace("⟧", "")


def test_build_and_verify_print_results_to_stdout_and_progress_to_stderr():
    result = invoke("build", "tiny.yaml")
    folder = Path("dist/tiny/1.0.0")
    digest = manifest_of(folder)["digest"]
    assert result.stdout == f"{folder}: 12 rows in 4 configs, digest {digest}\n"
    assert "100%" in result.stderr
    assert "tiny@1.0.0 is sound: 12 rows in 4 configs" in run("verify", folder)
    verdict = json.loads(run("verify", folder, "--only", "city-*", "--inputs", ".", "--json"))
    assert (verdict["digest"], verdict["rows"], verdict["recounted"]) == (digest, 6, 6)


def test_only_selects_across_recipes_and_says_what_is_lacking(home):
    other = write_recipe(home / "other", name="other", lengths=[600])
    result = invoke("build", "tiny.yaml", other, "--only", "lines-1024")
    assert "lacks 3 configs" in result.stderr
    assert [path.name for path in Path("dist").iterdir()] == ["tiny"]
    assert "It is partial" in run("verify", "dist/tiny/1.0.0")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("init nope", "The variants are: lrt"),
        ("plan nope.yaml", "no recipe file nope.yaml"),
        ("plan .", "not a regular file"),
        ("plan prose.txt", "A recipe needs name"),
        ("preview tiny.yaml --index 3", "has rows 0 to 2"),
        ("build tiny.yaml --only city", "Did you mean 'city-*'?"),
        ("build tiny.yaml tiny.yaml", "Two of the recipes are tiny@1.0.0"),
        ("build tiny.yaml --out prose.txt", "is a file"),
        ("build tiny.yaml --out prose.txt/below", "prose.txt is in the way"),
        pytest.param(f"build tiny.yaml --out {'x' * 300}", "Cannot write", id="unwritable"),
        ("verify nope", "nope does not exist"),
        ("verify tiny.yaml", "is a file, not a dataset"),
        ("verify .", "has no manifest.json"),
    ],
)
def test_a_wrong_argument_is_explained(command, message):
    assert message in refusal(*command.split())


@pytest.mark.parametrize("command", ["plan", "preview", "build"])
@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("words.json", None, "does not exist"),
        ("words.json", b"{}", "not a usable tokenizer.json"),
        ("words.json", b"\xff\xd8\xff", "words.json"),
        ("prose.txt", None, "does not exist"),
        ("prose.txt", b" \n", "holds no text"),
        ("prose.txt", b"Caf\xe9 au lait.", "encoding"),
    ],
)
def test_a_bad_input_is_explained(command, name, content, message):
    Path(name).unlink()
    if content:
        Path(name).write_bytes(content)
    assert message in refusal(command, "tiny.yaml")
    assert not Path("dist").exists()


@pytest.mark.parametrize("near", ["dist", "dist/tiny", "dist/tiny/1.0"])
def test_verify_suggests_the_folder_that_was_meant(near):
    run("build", "tiny.yaml")
    assert f"Did you mean {Path('dist/tiny/1.0.0')}?" in refusal("verify", near)
