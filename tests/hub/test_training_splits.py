from pathlib import Path

import hayrick
from hub_standin.commands import REPO, publish
from tiny_project import run

SPLITS = {"train": {"samples": 4, "lengths": {"min": 400, "max": 512}}}


def test_a_training_split_is_published_and_downloaded_only_when_asked_for(hub, built):
    run(*publish(built.freeze(splits=SPLITS, lengths=[512], tasks={"lines": {"variant": "lrt"}})))
    address = f"{REPO}@1.0.0"
    hayrick.evaluate(address, lambda row: row["answer"], progress=False)
    assert hub.shards_fetched() == {"data/lines-512/test-00000.parquet"}
    assert "1 of 2 configs" in run("pull", address, "--only", "train/*", "--workers", 1)
    assert Path("dist/tiny/1.0.0/data/lines-mixed/train-00000.parquet").is_file()
    assert "Skipped the search for text shared with lines-512" in run("verify", "dist/tiny/1.0.0")
    assert "2 of 2 configs" in run("pull", address, "--workers", 1)
    assert "train/lines-mixed: parted from test" in run("verify", "dist/tiny/1.0.0")
