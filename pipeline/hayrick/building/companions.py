"""The small files of a build. With its companions, a download stands alone: answers, scorer and details."""

from hayrick.building.shards import Shards
from hayrick.cards.details import render_details
from hayrick.cards.documents import documents_for
from hayrick.cards.script import render_script
from hayrick.dataset.manifest import ANSWERS, DETAILS, SCORE_SCRIPT, Companion, Manifest, Release
from hayrick.files import hash_file
from hayrick.scoring import NEWEST_RULES


def write_documents(
    manifest: Manifest, shards: Shards, frozen: Release | None
) -> tuple[Manifest, dict[str, str]]:
    """Draft every file but the shards. Returns the manifest with its companions, and each file's hash.

    The script of a partial build names the `frozen` version that it is a part of.
    """
    drafts = shards.output.drafts
    with (drafts / ANSWERS).open("wb") as answers:
        answers.writelines(map(shards.output.answers, shards.jobs))
    hashes = {ANSWERS: hash_file(drafts / ANSWERS)}

    def write(name: str, text: str) -> None:
        (drafts / name).write_bytes(text.encode())
        hashes[name] = hash_file(drafts / name)

    write(SCORE_SCRIPT, render_script(manifest, (frozen or manifest).digest, hashes[ANSWERS]))
    write(DETAILS, render_details(manifest))
    records = [
        Companion(path=name, sha256=h, bytes=(drafts / name).stat().st_size) for name, h in hashes.items()
    ]
    manifest = manifest.model_copy(update={"companions": records, "rules": NEWEST_RULES})
    for name, text in documents_for(shards.output.folder, manifest).items():
        write(name, text)
    return manifest, hashes
