"""The small files of a dataset. All are made from its manifest, and are outside its digest."""

from pathlib import Path

from hayrick.cards.card import render_card
from hayrick.cards.citation import render_cff
from hayrick.cards.croissant import render_croissant
from hayrick.cards.header import LICENSE
from hayrick.cards.home import Home
from hayrick.cards.licenses import hub_license
from hayrick.dataset.manifest import CARD, MANIFEST, RECIPE, Manifest
from hayrick.recipe import dump_recipe, stored_recipe

CITATION = "CITATION.cff"
CROISSANT = "croissant.json"
_LICENSE_ENDING = f"The sources keep their own licences: see {CARD}.\n"


def render_documents(manifest: Manifest, home: Home | None = None) -> dict[str, str]:
    """The text of each file, by name. Without a `home`, the dataset is where its recipe says."""
    recipe = stored_recipe(manifest.recipe)
    home = home or Home()
    repo = home.repo or recipe.repo
    documents = {
        MANIFEST: manifest.to_json(),
        RECIPE: dump_recipe(manifest.recipe),
        CARD: render_card(manifest, home),
        CITATION: render_cff(manifest, repo, manifest.partial),
        CROISSANT: render_croissant(manifest, recipe, repo),
    }
    if hub_license(recipe.license) == "other":
        # The Hub wants this file for a licence that it has no id for.
        documents[LICENSE] = f"{recipe.license}\n\n{_LICENSE_ENDING}"
    return documents


def documents_for(folder: Path, manifest: Manifest) -> dict[str, str]:
    """As `render_documents`, but a licence text that the user put in the folder is not replaced."""
    documents = render_documents(manifest)
    path = folder / LICENSE
    if path.is_file() and not path.read_bytes().endswith(_LICENSE_ENDING.encode()):
        documents.pop(LICENSE, None)
    return documents
