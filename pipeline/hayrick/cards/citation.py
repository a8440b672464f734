"""How to cite a version and the works behind it, as BibTeX and as CITATION.cff."""

import re
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any
from urllib.parse import quote

from hayrick.cards.header import KEYWORDS
from hayrick.cards.licenses import spdx_license
from hayrick.cards.markdown import one_line
from hayrick.dataset.manifest import Description, Manifest, Release
from hayrick.errors import RecipeError
from hayrick.recipe import dump_recipe
from hayrick.variants import Origin, all_variants, find_variant
from hayrick.variants.lineage import with_ancestors

_TEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    # BibTeX counts a brace even after a backslash.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
)
_CFF_DOI = r"10\.\d{4,9}(\.\d+)?/[A-Za-z0-9:/_;.()\[\]\\-]+"
_COMPANY = r"(?i)(inc|ltd|llc|gmbh|corp|co)\.?"


def hub_url(repo: str, version: str) -> str:
    return f"https://huggingface.co/datasets/{quote(repo)}/tree/v{version}"


def doi_url(doi: str) -> str:
    return f"https://doi.org/{quote(doi)}"


def byline(origin: Origin) -> str:
    return " and ".join(origin.authors) if len(origin.authors) < 3 else f"{origin.authors[0]} et al."


def title_of(recipe: Description) -> str:
    return one_line(recipe.title or "") or recipe.name


def authors_of(recipe: Description, repo: str | None = None) -> list[dict[str, str]]:
    """As CFF writes them. Only `Family, Given` is known to be a person; other names are kept whole.

    Where the recipe has none, the author is the organisation that publishes it in `repo`.
    """
    authors = []
    for name in filter(None, dict.fromkeys(map(one_line, recipe.authors))):
        parts = [part.strip() for part in name.split(",")]
        person = len(parts) == 2 and all(parts) and not re.fullmatch(_COMPANY, parts[1])
        author = {"family-names": parts[0], "given-names": parts[1]} if person else {"name": name}
        if author not in authors:
            authors.append(author)
    return authors or ([{"name": repo.partition("/")[0]}] if repo else [])


def originals(release: Release) -> list[Origin]:
    """The works that the variants follow, and their ancestors. A manifest knows those of absent plug-ins."""
    names = dict.fromkeys(config.variant for config in release.configs.values())
    installed = {}
    for name in names:
        with suppress(RecipeError):
            installed[name] = find_variant(name)
    works = with_ancestors(variant.origin for variant in installed.values())
    if names.keys() <= installed.keys() or not isinstance(release, Manifest):
        return works
    keys = {work.key for work in works}
    return [*works, *(Origin(**work.model_dump()) for work in release.works if work.key not in keys)]


def uncredited_variants(manifest: Manifest) -> list[str]:
    """The variants whose origin is unknown here: they are not installed, and the manifest does not say."""
    names = dict.fromkeys(config.variant for config in manifest.configs.values())
    return [] if manifest.works else [name for name in names if name not in all_variants()]


def bibtex(release: Release, *, repo: str | None = None, commit: str | None = None) -> str:
    """This version's entry, and then those of the originals and their ancestors."""
    return f"{version_entry(release, repo or release.about.repo, commit)}\n{origin_entries(release)}"


def origin_entries(release: Release) -> str:
    return "\n".join(map(_origin_entry, originals(release)))


def version_entry(release: Release, repo: str | None, commit: str | None = None) -> str:
    recipe = release.about
    note = f"Version {release.version}{'' if release.frozen else ' (not frozen)'}, digest {release.digest}"
    if commit:
        note += f", commit {tex(commit)}"
    if repo and release.frozen:
        note += f". Load as {tex(release.address(repo))}"
    fields = {
        "title": f"{{{tex(title_of(recipe))}}}",
        "author": _bibtex_names(authors_of(recipe, repo)),
        "year": str(recipe.year) if recipe.year else None,
        "howpublished": "Dataset, built with Hayrick",
        "version": release.version,
        "note": note,
        "url": repo and hub_url(repo, release.version),
        "doi": recipe.doi and quote(recipe.doi, safe="/:;()<>[]"),
    }
    return entry("misc", f"hayrick-{release.name}-{release.version}", fields)


def render_cff(release: Release, repo: str | None, partial: bool = False) -> str:
    recipe = release.about
    identifiers = [{"type": "other", "value": f"sha256:{release.digest}", "description": "The rows' digest"}]
    if recipe.doi and re.fullmatch(_CFF_DOI, recipe.doi):
        identifiers.append({"type": "doi", "value": recipe.doi})
    elif recipe.doi:
        identifiers.append({"type": "url", "value": doi_url(recipe.doi)})
    data: dict[str, Any] = {
        "cff-version": "1.2.0",
        "message": "Do not cite this copy: it lacks configs, so its digest is not the version's."
        if partial
        else "Please cite this version of the dataset. The works that it follows are under references.",
        "type": "dataset",
        "title": title_of(recipe),
        "abstract": one_line(recipe.description or ""),
        # The format cannot do without an author, and has this name for an unknown one.
        "authors": authors_of(recipe, repo) or [{"name": "anonymous"}],
        "version": release.version,
        "identifiers": identifiers,
        "license": spdx_license(recipe.license),
        "url": repo and hub_url(repo, release.version),
        "keywords": list(KEYWORDS),
        "references": [_reference(origin) for origin in originals(release)],
    }
    if recipe.year and not partial:
        # The top level takes only a whole date, and a recipe gives just the year.
        cited = {key: data[key] for key in ("title", "authors", "version", "identifiers", "url")}
        data["preferred-citation"] = _filled({"type": "data", **deepcopy(cited), "year": recipe.year})
    return dump_recipe(_filled(data))


def _filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _reference(origin: Origin) -> dict[str, Any]:
    reference = {
        "type": _kind_of_work(origin),
        "title": origin.title,
        "authors": _origin_authors(origin),
        "year": origin.year,
        "collection-title": origin.proceedings,
        "journal": origin.journal,
        "volume": origin.volume,
        "start": origin.pages and origin.pages[0],
        "end": origin.pages and origin.pages[1],
        "url": origin.url,
        "notes": origin.arxiv and f"arXiv:{origin.arxiv}",
    }
    return _filled(reference)


def _kind_of_work(origin: Origin) -> str:
    if origin.proceedings:
        return "conference-paper"
    return "article" if origin.journal or origin.arxiv else "website"


def _origin_authors(origin: Origin) -> list[dict[str, str]]:
    authors = []
    for name in origin.authors:
        # A family name is the last word, with any particles such as "van".
        parts = None if origin.corporate else re.fullmatch(r"(.+?) ((?:[a-z]+ )*\S+)", name)
        authors.append({"family-names": parts[2], "given-names": parts[1]} if parts else {"name": name})
    return authors


def _origin_entry(origin: Origin) -> str:
    fields = {
        "title": f"{{{tex(origin.title)}}}",
        "author": _bibtex_names(_origin_authors(origin)),
        "booktitle": origin.proceedings and tex(origin.proceedings),
        "journal": origin.journal and tex(origin.journal),
        "volume": str(origin.volume) if origin.volume else None,
        "pages": "{}--{}".format(*origin.pages) if origin.pages else None,
        "year": str(origin.year),
        "eprint": origin.arxiv,
        "archiveprefix": origin.arxiv and "arXiv",
        "url": origin.url,
    }
    if origin.journal:
        return entry("article", origin.key, fields)
    return entry("inproceedings" if origin.proceedings else "misc", origin.key, fields)


def _bibtex_names(authors: list[dict[str, str]]) -> str:
    def part(name: str) -> str:
        # A bare "and" would start another author.
        return f"{{{tex(name)}}}" if "and" in name.lower().split() else tex(name)

    return " and ".join(
        f"{{{tex(a['name'])}}}" if "name" in a else f"{part(a['family-names'])}, {part(a['given-names'])}"
        for a in authors
    )


def entry(kind: str, key: str, fields: dict[str, str | None]) -> str:
    """A BibTeX entry. The values must be TeX already, and empty ones are left out."""
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{key},\n{lines}}}\n"


def tex(text: str) -> str:
    """One line that TeX prints as typed."""
    return one_line(text).translate(_TEX)
