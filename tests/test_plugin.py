import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from hayrick import load
from mock_model import MockModel
from tiny_project import build, jsonl_rows, manifest_of, run, write_recipe

PLUGIN = Path(__file__).with_name("plugin")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The plugin, built by its own backend and unpacked as an installer would."""
    site = tmp_path_factory.mktemp("site")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", site], cwd=PLUGIN, check=True
    )
    subprocess.run([sys.executable, "-m", "zipfile", "-e", *site.glob("*.whl"), site], check=True)
    return site


def hayrick(sites, *words):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sites))}
    return subprocess.run(
        [sys.executable, "-m", "hayrick", *words], env=environment, capture_output=True, text=True
    )


def test_an_installed_variant_is_listed_built_and_verified(site, tmp_path):
    assert "lockers" in [
        variant["name"] for variant in json.loads(hayrick([site], "variants", "--json").stdout)
    ]
    recipe = write_recipe(
        tmp_path, tasks={"t": {"variant": "lockers", "digits": 8}, "p": {"variant": "parcels", "absent": 0.5}}
    )
    assert hayrick([site], "freeze", recipe, "--out", tmp_path, "--workers", "2").returncode == 0
    folder = tmp_path / "tiny/1.0.0"
    assert [len(row["answer"]) for row in jsonl_rows(folder, "t-1k")] == [8, 8, 8]
    assert "The locker test" in (folder / "DETAILS.md").read_text()
    assert "is sound" in hayrick([site], "verify", folder, "--workers", "1").stdout
    assert "no variant 'lockers'" in hayrick([], "verify", folder).stderr

    # From here on the plug-in is not installed.
    assert "The locker test" in run("cite", folder)
    check_usable(folder, tmp_path)
    later = write_recipe(tmp_path, version="1.1.0")
    assert "1.1.0" in run("build", later, "--out", tmp_path)


def check_usable(folder, home):
    rows = {row["input"]: row for config in manifest_of(folder)["configs"] for row in load(folder, config)}
    replies = home / "replies.jsonl"
    with MockModel(lambda request: rows[request.prompt]["answer"]) as model:
        run("run", folder, "--base-url", model.url, "--model", "m", "--out", replies)
    assert json.loads(run("score", folder, replies, "--json"))["overall"]["accuracy"] == 1
    assert "report.html" in run("report", folder, replies, "--out", home / "report", "--only", "t-1k")


def test_a_dataset_from_a_later_hayrick_is_read_run_scored_and_cited(tmp_path):
    folder = build(tmp_path, tasks={"t": {"variant": "arize"}})
    manifest = manifest_of(folder)
    manifest["recipe"] |= {"engine": 99, "new_key": True}
    manifest["recipe"]["tasks"]["t"] |= {"revision": 99, "new_parameter": 1}
    manifest["inputs"].append({"role": "new_role", "name": "x", "sha256": "0" * 64})
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert "Arize" in run("cite", folder)
    check_usable(folder, tmp_path)


def test_a_faulty_plugin_is_named_and_harms_no_other_variant(tmp_path):
    info = tmp_path / "faulty-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[hayrick.variants]\nlost = nowhere:X\nodd = json:loads\nlwm = json:X\n"
    )
    listing = hayrick([tmp_path], "variants")
    assert "arize:" in listing.stdout
    for fault in (
        "cannot be loaded from nowhere:X",
        "json:loads is not a subclass",
        "in both json:X and Hayrick",
    ):
        assert fault in listing.stderr


def test_the_docs_show_this_very_plugin():
    page = (PLUGIN.parents[1] / "docs/own-variant.md").read_text()
    for name in ("pyproject.toml", "hayrick_lockers.py", "hayrick_parcels.py"):
        assert (PLUGIN / name).read_text() in page
