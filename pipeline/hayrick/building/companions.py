"""The files that let a download stand alone: its answers, its scorer and its details."""

from contextlib import suppress

from hayrick.building.shards import Shards
from hayrick.cards.details import render_details
from hayrick.cards.script import render_script
from hayrick.dataset.answers import answer_lines
from hayrick.dataset.checking import check_file
from hayrick.dataset.folder import Dataset
from hayrick.dataset.manifest import ANSWERS, DETAILS, SCORE_SCRIPT, Companion, Manifest, Release
from hayrick.errors import HayrickError
from hayrick.files import hash_text
from hayrick.scoring import NEWEST_RULES


def with_companions(
    manifest: Manifest, shards: Shards, frozen: Release | None
) -> tuple[Manifest, dict[str, str]]:
    """The manifest with the hashes of these files, and the text of each by its name.

    The script of a partial build names the `frozen` version that it is a part of.
    """
    answers = _answers(manifest, shards)
    texts = {
        ANSWERS: answers,
        SCORE_SCRIPT: render_script(manifest, (frozen or manifest).digest, hash_text(answers)),
        DETAILS: render_details(manifest),
    }
    records = [Companion(path=name, sha256=hash_text(t), bytes=len(t.encode())) for name, t in texts.items()]
    return manifest.model_copy(update={"companions": records, "rules": NEWEST_RULES}), texts


def _answers(manifest: Manifest, shards: Shards) -> str:
    # Shards of JSONL are slow to read, so a build that changed none takes the answers that are there.
    with suppress(HayrickError, OSError):
        held = Dataset.open(shards.output.folder)
        for file in held.manifest.companions:
            if file.path == ANSWERS and held.manifest.files == manifest.files:
                return check_file(held.folder, file, afresh=True).read_bytes().decode()
    configs = manifest.configs.items()
    paths = (shards.path_of(file, name) for name, config in configs for file in config.main_files)
    return b"".join(answer_lines(paths, manifest.row_format)).decode()
