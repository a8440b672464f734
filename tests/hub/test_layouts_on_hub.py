"""Other projects' files are audited and imported from the Hub, and an import is published."""

import json
from pathlib import Path

import foreign_rows as rows
from tiny_project import TOKENIZER, manifest_of, refusal, run


def test_an_import_is_pinned_to_its_commit_and_is_published_with_its_credit(hub):
    Path("words.json").write_text(json.dumps(TOKENIZER))
    first, second = (rows.write("t.parquet", [rows.kvpress(rows.niah(n))]).read_bytes() for n in (1, 2))
    hub.seed("org/ruler", {"4096/test-0.parquet": first, "8192/test-0.parquet": second, "README.md": b"Hi"})
    assert rows.audit("hf://datasets/org/ruler")["solved"] == 2
    run("import", "hf://datasets/org/ruler/4096", "--name", "theirs", *rows.SMALL)
    folder = Path("dist/theirs/1.0.0")
    digest = manifest_of(folder)["digest"]
    hub.seed("org/ruler", {"4096/test-0.parquet": second})
    run("freeze", "dist/theirs/theirs.yaml")
    run("publish", folder, "--repo", "org/theirs")
    run("pull", "org/theirs@1.0.0", "--out", "pulled")
    pulled = Path("pulled/theirs/1.0.0")
    assert manifest_of(pulled)["digest"] == digest
    assert "license: apache-2.0" in (pulled / "README.md").read_text()
    assert "Hsieh" in run("cite", pulled)


def test_an_import_from_a_private_repo_stays_private_and_is_held_to_its_licence(hub):
    Path("words.json").write_text(json.dumps(TOKENIZER))
    hub.seed("org/ours", {"a.jsonl": rows.write("a.jsonl", [rows.niah()]).read_bytes()}, private=True)
    for name, license in {"open": "mit", "closed": "proprietary"}.items():
        run("import", "hf://datasets/org/ours", "--name", name, "--license", license, *rows.SMALL)
        run("freeze", f"dist/{name}/{name}.yaml")
    run("publish", "open", "--org", "org", "--workers", 1)
    assert hub.repos["org/open"].private
    assert "does not let its text be passed on" in refusal("publish", "closed", "--org", "org")
