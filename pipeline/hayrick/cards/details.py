"""DETAILS.md: what a short card has no room for. It is the same wherever the dataset is published."""

from collections.abc import Iterable

from hayrick.cards import tables
from hayrick.cards.citation import origin_entries
from hayrick.cards.header import main_format
from hayrick.cards.licenses import credits_for, license_text
from hayrick.cards.markdown import Markup, code, joined, render, table, text
from hayrick.cards.snippets import verify_and_rebuild
from hayrick.cards.splits import splits_section
from hayrick.dataset.manifest import InputRecord, Manifest, Release
from hayrick.engine.tolerances import BLOCKS_SHARE, DEPTH_POINTS, PROSE_SLACK
from hayrick.engine.turns import TURN_TOKENS
from hayrick.recipe import Recipe, Task, length_name, stored_recipe
from hayrick.scoring import NEWEST_RULES, SCORERS
from hayrick.variants import Origin, Variant
from hayrick.variants.given import Given
from hayrick.variants.lineage import with_ancestors

_MOST_UNFOLDED_WORKS = 2
_TOLERANCES = {
    "prose_slack": PROSE_SLACK,
    "depth_points": DEPTH_POINTS,
    "blocks_share": f"{BLOCKS_SHARE:.1%}",
    "turn_tokens": TURN_TOKENS,
}
_ROLES = {"haystack": "Haystack", "words": "Word lists", "file": "File", "tokenizer": "Tokenizer"}


def render_details(manifest: Manifest) -> str:
    recipe = stored_recipe(manifest.recipe)
    configs = manifest.configs.values()
    tasks = [recipe.tasks[name] for name in dict.fromkeys(config.task for config in configs)]
    return render(
        "details.md.jinja",
        **_about_tasks(tasks),
        **_about_variants(list(dict.fromkeys(type(task.variant) for task in tasks))),
        release=manifest,
        recipe=recipe,
        lengths=[length_name(length) for length in sorted({config.length for config in configs})],
        has_prose=any(record.role == "haystack" for record in manifest.inputs),
        has_local=any(record.local for record in manifest.inputs),
        main_format=main_format(recipe),
        partial=manifest.partial,
        splits=splits_section(manifest),
        examples=manifest.examples,
        sources=_sources(manifest, recipe),
        tables=tables,
        rebuild=verify_and_rebuild(manifest),
        references=origin_entries(manifest),
        rules=NEWEST_RULES,
        tolerances=_TOLERANCES,
        reference=_reference,
        ancestors=_ancestors,
    )


def _about_tasks(tasks: list[Task]) -> dict[str, object]:
    """What the template says of some tasks and not of others."""
    headrooms: dict[str, list[str]] = {}
    shared: dict[int, list[str]] = {}
    for task in tasks:
        if task.headroom:
            headrooms.setdefault(f"{task.headroom:g}", []).append(task.name)
        if task.variant.rows_per_draft > 1:
            shared.setdefault(task.variant.rows_per_draft, []).append(task.name)
    return {
        "tasks": tasks,
        "imported": all(isinstance(task.variant, Given) for task in tasks),
        "has_messages": any(task.system or task.variant.has_turns for task in tasks),
        "headrooms": headrooms,
        "shared": shared,
        "pairs": [(task.same_as, task.name) for task in tasks if task.same_as],
        "depths": tables.depths_in_use(task for task in tasks if task.variant.has_depth),
        "without_depth": [task.name for task in tasks if not task.variant.has_depth],
    }


def _about_variants(variants: list[type[Variant]]) -> dict[str, object]:
    """Their scorers, and the works that they follow."""
    families = _by_origin(variants)
    followed = {origin.title for origin, _ in families}
    works = with_ancestors(origin for origin, _ in families)
    original_scorers: dict[str, list[str]] = {}
    for variant in variants:
        if variant.origin.scorer:
            original_scorers.setdefault(variant.origin.scorer, []).append(variant.name)
    return {
        "variants": variants,
        "scorers": [SCORERS[name] for name in dict.fromkeys(name for v in variants for name in v.scorers)],
        "original_scorers": original_scorers,
        "families": families,
        "fold_lineage": len(families) > _MOST_UNFOLDED_WORKS,
        "other_ancestors": [work for work in works if work.title not in followed],
    }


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
    if venue := origin.journal or origin.proceedings:
        parts.append(text(f"{venue} {origin.volume}" if origin.volume else venue))
    if origin.pages:
        parts.append("pages {}–{}".format(*origin.pages))
    parts.append(str(origin.year))
    if origin.arxiv:
        parts.append(f"[arXiv:{origin.arxiv}](https://arxiv.org/abs/{origin.arxiv})")
    return Markup(", ".join(parts))


def _sources(release: Release, recipe: Recipe) -> Markup:
    # A tokenizer only measures the rows, and a sentence index is made from its haystack.
    records = [record for record in release.inputs if record.role != "sentences"]
    return table(
        {
            "Input": [_role(r) for r in records],
            "Name": [code(r.name) for r in records],
            "Licence": [_license_of(r) for r in records],
            "SHA-256 starts": [code(r.sha256[:12]) for r in records],
            "Credit": [" ".join(credit.text for credit in credits_for(r, recipe)) for r in records],
        }
    )


def _license_of(record: InputRecord) -> str:
    return "not in the rows" if record.role == "tokenizer" else license_text(record.license)


def _role(record: InputRecord) -> str:
    role = _ROLES.get(record.role, record.role)
    return f"{role} (local)" if record.local else role
