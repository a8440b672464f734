"""README.md: the card that people read, under the header that `load_dataset` reads."""

import json
import shlex
from collections.abc import Iterable

from hayrick.cards import tables
from hayrick.cards.citation import bibtex, byline, doi_url, hub_url
from hayrick.cards.header import card_faults, default_config, main_format, render_header
from hayrick.cards.licenses import credits_for, hub_license
from hayrick.cards.markdown import Markup, code, joined, render, table, text
from hayrick.dataset.formats import CANARY
from hayrick.dataset.manifest import SHORT_DIGEST, InputRecord, Manifest, Release
from hayrick.engine.tolerances import DEPTH_POINTS, PROSE_SLACK
from hayrick.recipe import Recipe, length_name, stored_recipe
from hayrick.scoring import SCORERS
from hayrick.variants import Origin, Variant, all_variants
from hayrick.variants.lineage import all_origins, with_ancestors

__all__ = ["card_faults", "render_card", "render_lineage"]

_ROLES = {"haystack": "Haystack", "words": "Word lists", "file": "File", "tokenizer": "Tokenizer"}


def render_card(release: Release, repo: str | None = None) -> str:
    recipe = stored_recipe(release.recipe)
    repo = repo or recipe.repo
    configs = release.configs.values()
    tasks = [recipe.tasks[name] for name in dict.fromkeys(config.task for config in configs)]
    variants = list(dict.fromkeys(type(task.variant) for task in tasks))
    credits = dict.fromkeys(credit for record in release.inputs for credit in credits_for(record, recipe))
    body = render(
        "card.md.jinja",
        release=release,
        recipe=recipe,
        repo=repo,
        hub_url=repo and Markup(hub_url(repo, release.version)),
        doi_url=recipe.doi and Markup(doi_url(recipe.doi)),
        address=release.address(repo or "ORG/NAME"),
        license=_license(recipe.license),
        rows=sum(config.rows for config in configs),
        lengths=[length_name(length) for length in sorted({config.length for config in configs})],
        has_last_candidate=any(config.baselines.last_candidate is not None for config in configs),
        has_fixed_answer=any(config.baselines.most_common_answer == 1 for config in configs),
        fewest_rows=max(min(config.rows for config in configs), 1),
        has_prose=any(record.role == "haystack" for record in release.inputs),
        has_local=any(record.local for record in release.inputs),
        main_format=main_format(recipe),
        variants=variants,
        families=_by_origin(variants),
        partial=isinstance(release, Manifest) and release.partial,
        depths=tables.depths_in_use(task for task in tasks if task.variant.has_depth),
        scorers=[SCORERS[name] for name in dict.fromkeys(name for v in variants for name in v.scorers)],
        caveats=[
            *filter(None, [*(c.caveat for c in credits), recipe.language.credit]),
            *recipe.language_gaps(),
        ],
        sources=_sources(release, recipe),
        history=_history(release, recipe),
        tables=tables,
        snippets=_snippets(release, repo),
        bibtex=bibtex(release, repo=repo),
        canary=CANARY,
        slack=PROSE_SLACK,
        depth_points=DEPTH_POINTS,
        reference=_reference,
        ancestors=_ancestors,
    )
    return f"{render_header(release, recipe)}\n{body}"


def render_lineage() -> str:
    """The page of the docs that draws the family tree."""
    works = sorted(all_origins().values(), key=lambda origin: origin.year)
    variants = all_variants().values()
    return render(
        "lineage.md.jinja",
        works=works,
        by_title=all_origins(),
        families={w.title: _by_origin(v for v in variants if v.origin.title == w.title) for w in works},
        reference=_reference,
        byline=byline,
        raw=Markup,
    )


def _by_origin(variants: Iterable[type[Variant]]) -> list[tuple[Origin, list[type[Variant]]]]:
    """Variants of one work that differ from it in their own ways stay apart."""
    variants = list(variants)
    origins = [variant.origin for variant in variants]
    distinct = [origin for place, origin in enumerate(origins) if origin not in origins[:place]]
    return [(origin, [v for v in variants if v.origin == origin]) for origin in distinct]


def _ancestors(origin: Origin) -> list[Origin]:
    return with_ancestors([origin])[1:]


def _reference(origin: Origin) -> Markup:
    parts = [joined(origin.authors), f"[{text(origin.title)}]({origin.url})"]
    parts += [text(origin.proceedings)] if origin.proceedings else []
    parts += [str(origin.year)]
    parts += [f"[arXiv:{origin.arxiv}](https://arxiv.org/abs/{origin.arxiv})"] if origin.arxiv else []
    return Markup(", ".join(parts))


def _license(typed: str | None) -> str:
    if typed is None:
        return "not declared"
    return typed if hub_license(typed) == "other" else hub_license(typed)


def _sources(release: Release, recipe: Recipe) -> Markup:
    # A tokenizer only measures the rows, and a sentence index is made from its haystack.
    records = [record for record in release.inputs if record.role != "sentences"]
    return table(
        {
            "Input": [_role(r) for r in records],
            "Name": [code(r.name) for r in records],
            "Licence": ["not in the rows" if r.role == "tokenizer" else _license(r.license) for r in records],
            "SHA-256 starts": [code(r.sha256[:12]) for r in records],
            "Credit": [" ".join(credit.text for credit in credits_for(r, recipe)) for r in records],
        }
    )


def _role(record: InputRecord) -> str:
    role = _ROLES.get(record.role, record.role)
    return f"{role} (local)" if record.local else role


def _history(release: Release, recipe: Recipe) -> Markup:
    past = release.history[::-1]
    return table(
        {
            "Version": [f"{release.version} (this one)", *(version.version for version in past)],
            "Digest": [code(release.digest), *(code(version.digest) for version in past)],
            "Changes": [recipe.changes or "", *(version.changes or "" for version in past)],
        }
    )


def _snippets(release: Release, repo: str | None) -> dict[str, str]:
    """Code to copy. Every value is quoted for its language."""
    name = release.name
    version = release.version
    remote = repo or "ORG/NAME"
    folder = f"dist/{name}/{version}"
    rebuilt = f"rebuilt/{name}/{version}"
    config = json.dumps(default_config(release))
    pinned = release.address(remote)
    on_hub = bool(repo and release.frozen)
    from_hub = f'rows = load_dataset({json.dumps(remote)}, {config}, split="test", revision="v{version}")'
    from_folder = f'rows = load_dataset({json.dumps(folder)}, {config}, split="test")'
    unpublished = [
        "# From the folder that `hayrick build` writes:",
        from_folder,
        "# Or, once it is on the Hub:",
    ]
    loads = [from_hub] if on_hub else [*unpublished, f"# {from_hub}"]
    inputs = ["--inputs", "INPUTS"] if any(record.local for record in release.inputs) else []
    commands = [
        ["verify", folder, "--digest", release.digest[:SHORT_DIGEST], *inputs],
        ["build", f"{folder}/recipe.yaml", "--out", "rebuilt", *inputs],
        ["diff", folder, rebuilt],
    ]
    if on_hub:
        commands.insert(0, ["pull", f"{remote}@{version}", "--out", "dist"])
    check = f'assert rows[0]["dataset"] == {json.dumps(release.label)}'
    return {
        "load": "\n".join(["from datasets import load_dataset", "", *loads, check]),
        "score": "import hayrick\n\n"
        f"rows = hayrick.load({json.dumps(pinned if on_hub else folder)}, {config})\n"
        'scores = [hayrick.score(row, my_model(row["input"])) for row in rows]',
        "rebuild": "\n".join(shlex.join(["hayrick", *words]) for words in commands),
    }
