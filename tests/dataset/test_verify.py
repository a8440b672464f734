import copy
import json
import shutil

import pytest

import hayrick
from hayrick.dataset.formats import FORMAT_1, config_digest, dataset_digest
from hayrick.dataset.shards import open_writer
from hayrick.files import hash_file
from hayrick.versions import verify
from tiny_project import build, invoke, jsonl_rows, manifest_of, refusal, run

CONFIG = "city-1k"
SHARDS = [f"data/{CONFIG}/test-00000.parquet", f"jsonl/{CONFIG}/test-00000.jsonl"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    build(home, lengths=["1k"], tasks={"city": {"variant": "arize"}})
    return home


@pytest.fixture
def folder(home, tmp_path):
    return shutil.copytree(home / "dist/tiny/1.0.0", tmp_path / "copy")


def rewrite(folder, rows, shards=SHARDS, rehash=True):
    """Replace the rows, and make the manifest agree with them."""
    manifest = manifest_of(folder)
    record = manifest["configs"][CONFIG]
    if rehash:
        rows = [row | {"row_hash": FORMAT_1.row_hash(row)} for row in rows]
        counts = [row["prompt_tokens"] for row in rows]
        record["tokens"] = [{"min": min(counts), "max": max(counts), "total": sum(counts)}]
        record["digest"] = config_digest(row["row_hash"] for row in rows)
        manifest["digest"] = dataset_digest({CONFIG: record["digest"]})
    for file in record["files"]:
        if file["path"] in shards:
            path = folder / file["path"]
            writer = open_writer(path, FORMAT_1)
            for row in rows:
                writer.write(row)
            writer.close()
            file |= {"sha256": hash_file(path), "bytes": path.stat().st_size}
    (folder / "manifest.json").write_text(json.dumps(manifest))


def changed(folder, **columns):
    first, second, third = jsonl_rows(folder, CONFIG)
    return [first, second | columns, third]


def test_rewriting_the_same_rows_is_no_fault(folder, home):
    rewrite(folder, changed(folder))
    assert "3 recounted" in run("verify", folder, "--inputs", home)


@pytest.mark.parametrize("name", [*SHARDS, "README.md", "recipe.yaml"])
def test_a_missing_file_is_named(folder, name):
    (folder / name).unlink()
    assert f"{folder / name} is missing" in refusal("verify", folder)


@pytest.mark.parametrize("name", SHARDS)
def test_an_altered_shard_is_named(folder, name):
    content = bytearray((folder / name).read_bytes())
    content[200] ^= 1
    (folder / name).write_bytes(content)
    assert f"{folder / name} has been altered" in refusal("verify", folder)


def test_an_unlisted_shard_is_named(folder):
    extra = shutil.copy(folder / SHARDS[1], folder / SHARDS[1].replace("00000", "00001"))
    assert f"{extra} is a shard that the manifest does not list" in refusal("verify", folder)


def test_an_altered_recipe_is_named(folder):
    path = folder / "recipe.yaml"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert "is sound" in run("verify", folder)
    path.write_bytes(path.read_bytes().replace(b"seed: 0", b"seed: 1"))
    assert f"{path} has been altered" in refusal("verify", folder)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"target": ["1234567"], "answer": "1234567"}, f"Row {CONFIG}/1 fails the audit"),
        ({"id": f"{CONFIG}/0"}, "ids, each once and in order"),
        ({"dataset": "tiny@2.0.0"}, "not 'tiny@1.0.0'"),
        ({"variant": "lwm"}, "not 'arize'"),
        ({"details": "{"}, "details"),
    ],
)
def test_a_wrong_row_is_named_although_the_hashes_agree(folder, columns, message):
    rewrite(folder, changed(folder, **columns))
    assert message in refusal("verify", folder)


def test_a_row_without_its_hash_is_named(folder):
    rewrite(folder, changed(folder, row_hash="0" * 64), rehash=False)
    assert f"Row {CONFIG}/1 in {SHARDS[0]} does not have its row_hash" in refusal("verify", folder)
    with pytest.raises(hayrick.HayrickError, match="row_hash"):
        hayrick.load(folder)


def test_both_formats_must_hold_the_same_rows(folder):
    rewrite(folder, changed(folder, answer_prefix="Well,"), shards=SHARDS[:1])
    assert f"The jsonl rows of {CONFIG} do not have the manifest's digest" in refusal("verify", folder)


def test_a_wrong_token_count_is_named(folder, home):
    true = jsonl_rows(folder, CONFIG)[1]["prompt_tokens"]
    rewrite(folder, changed(folder, prompt_tokens=true - 1))
    message = refusal("verify", folder, "--inputs", home / "words.json")
    assert f"Row {CONFIG}/1 has {true} tokens under words.json, not {true - 1}" in message


def test_a_skipped_recount_is_reported(folder, home, monkeypatch):
    assert "Skipped the recount under words.json" in run("verify", folder)
    assert f"nothing in {folder} has its hash" in run("verify", folder, "--inputs", folder)
    assert "0 recounted" in run("verify", folder, "--recount", "none")
    monkeypatch.setattr(verify, "LONGEST_SAMPLED", 512)
    assert f"Skipped the recount of {CONFIG}" in run("verify", folder, "--inputs", home)
    assert "Skipped" not in run("verify", folder, "--inputs", home, "--recount", "all")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 9', "Upgrade it"),
        ('"format": 1,', '"format": 1', "not valid JSON"),
        ('"data/', '"../', "not a valid manifest"),
        ('"total": ', '"total": 1', "manifest's token counts"),
        ('"rows": 3', '"rows": 2', "has 3 rows, not 2"),
        ('"samples": 3', '"samples": 4', "rows and formats of its recipe"),
        ('"role": "tokenizer"', '"role": "file"', "tokenizers of its recipe"),
    ],
)
def test_a_damaged_manifest_is_explained(folder, old, new, message):
    path = folder / "manifest.json"
    path.write_text(path.read_text().replace(old, new))
    assert message in refusal("verify", folder)


def other_file(text):
    return text.replace("test-00000.parquet", "mine.parquet")


def other_folder(text):
    return text.replace(f"data_dir: data/{CONFIG}", "data_dir: mine")


def halved(text):
    return text[: len(text) // 2]


def replacing(old, new):
    return lambda text: text.replace(old, new, 1)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("README.md", other_file, f"to other files for {CONFIG}"),
        ("README.md", other_folder, f"to other files for {CONFIG}"),
        ("README.md", halved, "cut short"),
        ("README.md", lambda text: f"\ufeff{text}", "byte order mark"),
        ("README.md", replacing(" default:", " columns: [id], default:"), "sets `columns`"),
        ("README.md", replacing("configs:", "dataset_info: {features: []}\nconfigs:"), "other columns"),
        ("CITATION.cff", lambda text: "", "damaged"),
        ("CITATION.cff", lambda text: "\0" * len(text), "damaged"),
        ("CITATION.cff", replacing("sha256:", "sha256:0"), "manifest's digest"),
        (
            "CITATION.cff",
            replacing("name: anonymous", "{family-names: A, given-names: B}"),
            "manifest's authors",
        ),
        ("croissant.json", other_file, "manifest's files"),
        ("croissant.json", replacing('"column":"answer"', '"column":"question"'), "record sets"),
        ("croissant.json", halved, "damaged"),
    ],
)
def test_a_document_that_disagrees_is_named_in_text_and_json(folder, name, change, message):
    path = folder / name
    path.write_bytes(change(path.read_bytes().decode()).encode())
    result = invoke("verify", folder, "--json")
    verdict = json.loads(result.stdout)
    (fault,) = verdict["faults"]
    assert (result.exit_code, verdict["sound"]) == (1, False)
    assert fault.startswith(str(path))
    assert message in fault
    assert fault in result.stderr


def test_other_wording_and_line_ends_are_no_fault(folder):
    for name in ("README.md", "CITATION.cff", "croissant.json"):
        content = (folder / name).read_bytes().replace(b"\n", b"\r\n")
        (folder / name).write_bytes(content.replace(b"## Limits", b"## Caveats").replace(b"Please", b"Do"))
    assert json.loads(run("verify", folder, "--json"))["sound"]


def test_a_folder_is_held_to_the_digest_asked_for(folder):
    digest = manifest_of(folder)["digest"]
    assert "is sound" in run("verify", folder, "--digest", f"sha256:{digest.upper()}")
    assert len(hayrick.load(f"{folder}+{digest[:12]}")) == 3
    assert "at least the first 12" in refusal("verify", folder, "--digest", digest[:11])
    assert "not the rows asked for" in refusal("verify", f"{folder}+{digest}", "--digest", "0" * 12)
    assert "not the rows asked for" in invoke("verify", f"{folder}+{'0' * 12}", "--json").stdout


def test_rows_that_no_rule_solves_are_not_called_solved(tmp_path):
    needles = [{"text": "The vault opens with a song.", "keywords": ["song"]}]
    free_text = {"variant": "kamradt", "needles": needles, "question": "What opens it?", "answer": "A song."}
    folder = build(tmp_path, lengths=[512], tasks={"vault": free_text, "city": {"variant": "arize"}})
    assert "3 solved; no rule can solve the other 3" in run("verify", folder)
    assert "solved" not in run("verify", folder, "--only", "vault-*")


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 1)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def test_no_value_of_the_wrong_type_in_a_manifest_passes_or_crashes(folder):
    sound, passed = manifest_of(folder), []
    for *parents, key in places(sound):
        part = manifest = copy.deepcopy(sound)
        for parent in parents:
            part = part[parent]
        part[key] = [[-1]]
        (folder / "manifest.json").write_text(json.dumps(manifest))
        if invoke("verify", folder).exit_code != 1:
            passed.append((*parents, key))
    assert passed == []


@pytest.mark.parametrize("name", ["score.py", "answers.jsonl", "DETAILS.md"])
def test_a_companion_must_be_there_unaltered(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes() + b"\n")
    assert f"{name} has been altered" in refusal("verify", folder)
    (folder / name).unlink()
    assert f"{name} is missing" in refusal("verify", folder)


@pytest.mark.parametrize(
    "edit", [lambda rows: rows[:-1], lambda rows: [*rows[:-1], rows[-1] | {"target": ["1"]}], lambda rows: []]
)
def test_answers_that_have_their_hash_must_still_be_the_rows(folder, edit):
    path = folder / "answers.jsonl"
    answers = [json.loads(line) for line in path.read_bytes().splitlines()]
    assert [answer | {"input": ""} for answer in answers] == [row | {"input": ""} for row in changed(folder)]
    path.write_text("".join(f"{json.dumps(answer)}\n" for answer in edit(answers)))
    manifest = manifest_of(folder)
    manifest["companions"][0] |= {"sha256": hash_file(path), "bytes": path.stat().st_size}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert "answers.jsonl does not have" in refusal("verify", folder)


def test_a_script_of_other_rules_is_told(folder):
    assert "scoring rules" not in run("verify", folder)
    (folder / "manifest.json").write_text(json.dumps(manifest_of(folder) | {"rules": 99}))
    assert "score.py of tiny@1.0.0 has scoring rules 99" in run("verify", folder)
