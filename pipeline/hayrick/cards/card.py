"""README.md: the card that people read, under the header that `load_dataset` reads."""

from collections.abc import Iterable, Mapping

from hayrick.cards import tables
from hayrick.cards.citation import bibtex, doi_url, hub_url
from hayrick.cards.header import card_faults, main_format, render_header
from hayrick.cards.home import Home
from hayrick.cards.licenses import credits_for, hub_license
from hayrick.cards.markdown import Markup, code, joined, render, table, text
from hayrick.cards.snippets import snippets
from hayrick.cards.splits import splits_section
from hayrick.dataset.formats import CANARY
from hayrick.dataset.manifest import Example, InputRecord, Manifest, Release
from hayrick.engine.tolerances import BLOCKS_SHARE, DEPTH_POINTS, PROSE_SLACK
from hayrick.engine.turns import TURN_TOKENS
from hayrick.recipe import Recipe, Task, length_name, stored_recipe
from hayrick.scoring import NEWEST_RULES, SCORERS
from hayrick.variants import Origin, Variant
from hayrick.variants.lineage import with_ancestors

__all__ = ["card_faults", "render_card"]

EXAMPLES_HEADING = "Example rows"

_MOST_UNFOLDED_WORKS = 2
_TOLERANCES = {
    "prose_slack": PROSE_SLACK,
    "depth_points": DEPTH_POINTS,
    "blocks_share": f"{BLOCKS_SHARE:.1%}",
    "turn_tokens": TURN_TOKENS,
}
_ROLES = {"haystack": "Haystack", "words": "Word lists", "file": "File", "tokenizer": "Tokenizer"}


def render_details(release: Release) -> str:
    return render_card(release).partition("\n---\n")[2].lstrip()


def render_card(
    release: Release, home: Home | None = None, examples: Mapping[str, Example] | None = None
) -> str:
    """A dataset's README.md. `examples` gives a row of each task, which a manifest has and a lock lacks."""
    recipe = stored_recipe(release.recipe)
    repo = (home and home.repo) or recipe.repo
    configs = release.configs.values()
    tasks = [recipe.tasks[name] for name in dict.fromkeys(config.task for config in configs)]
    credits = dict.fromkeys(credit for record in release.inputs for credit in credits_for(record, recipe))
    has_messages = any(task.system or task.variant.has_turns for task in tasks)
    body = render(
        "card.md.jinja",
        **_about_tasks(release, tasks),
        **_about_variants(list(dict.fromkeys(type(task.variant) for task in tasks))),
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
        fewest_rows=max(min(config.rows for config in configs), 1),
        has_prose=any(record.role == "haystack" for record in release.inputs),
        has_local=any(record.local for record in release.inputs),
        has_messages=has_messages,
        main_format=main_format(recipe),
        partial=isinstance(release, Manifest) and release.partial,
        splits=splits_section(release, repo),
        examples=_examples(release) if examples is None else examples,
        examples_heading=EXAMPLES_HEADING,
        caveats=[
            *filter(None, [*(c.caveat for c in credits), recipe.language.credit]),
            *recipe.language_gaps(),
        ],
        sources=_sources(release, recipe),
        history=_history(release, recipe),
        tables=tables,
        snippets=snippets(release, repo, has_messages),
        bibtex=bibtex(release, repo=repo),
        canary=CANARY,
        rules=NEWEST_RULES,
        tolerances=_TOLERANCES,
        reference=_reference,
        ancestors=_ancestors,
    )
    return f"{render_header(release, recipe)}\n{body}"


def _about_tasks(release: Release, tasks: list[Task]) -> dict[str, object]:
    """What the template says of some tasks and not of others."""
    recorded = release.checked_only if isinstance(release, Manifest) else {}
    checks = {task.name: recorded.get(task.name, task.variant.checked_only) for task in tasks}
    headrooms: dict[str, list[str]] = {}
    shared: dict[int, list[str]] = {}
    for task in tasks:
        if task.headroom:
            headrooms.setdefault(f"{task.headroom:g}", []).append(task.name)
        if task.variant.rows_per_draft > 1:
            shared.setdefault(task.variant.rows_per_draft, []).append(task.name)
    return {
        "tasks": tasks,
        "solved": [name for name, check in checks.items() if not check],
        "checked_only": {name: check for name, check in checks.items() if check},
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


def _examples(release: Release) -> Mapping[str, Example]:
    """A row of each task. A lock, and a manifest of Hayrick 0.1, have one row in all."""
    if isinstance(release, Manifest) and release.examples:
        return release.examples
    config = release.configs.get(release.example.id.partition("/")[0])
    return {config.task: release.example} if config and release.example.input else {}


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
