"""README.md: the short card that people read, under the header that `load_dataset` reads."""

from collections.abc import Iterable
from urllib.parse import quote

from hayrick.cards import snippets, tables
from hayrick.cards.citation import bibtex, doi_url, version_entry
from hayrick.cards.figures import extent_of, margins_of
from hayrick.cards.header import card_faults, default_config, render_header
from hayrick.cards.home import Home
from hayrick.cards.licenses import credits_for, license_text
from hayrick.cards.markdown import Markup, code, render, text
from hayrick.cards.parity import parity_of
from hayrick.dataset.formats import CANARY
from hayrick.dataset.manifest import DETAILS, Manifest, PastVersion, Release, version_order
from hayrick.recipe import Recipe, Task, length_name, stored_recipe
from hayrick.scoring import NEWEST_RULES, SCORERS
from hayrick.variants import Origin
from hayrick.variants.given import Given

__all__ = ["card_faults", "render_card"]

_HUB = "https://huggingface.co/datasets"
_LONGEST_OWN_TEXT = 1500  # A longer `card` of the recipe stands only in the details.
_MOST_NAMES_IN_FULL = 12


def render_card(release: Release, home: Home | None = None) -> str:
    """A dataset's README.md. Without a `home`, the dataset is where its recipe says."""
    home = home or Home()
    recipe = stored_recipe(release.recipe)
    repo = home.repo or recipe.repo
    published = repo if release.frozen else None
    configs = release.configs.values()
    tasks = [recipe.tasks[name] for name in dict.fromkeys(config.task for config in configs)]
    variants = list(dict.fromkeys(type(task.variant) for task in tasks))
    imported = all(isinstance(task.variant, Given) for task in tasks)
    checks = tables.checks_of(release, tasks)
    body = render(
        "card.md.jinja",
        release=release,
        recipe=recipe,
        tasks=tasks,
        variants=variants,
        imported=imported,
        partial=isinstance(release, Manifest) and release.partial,
        correction=newest_correction(release),
        credits=_credits(variant.origin for variant in variants),
        rows=sum(config.rows for config in configs),
        lengths=[length_name(length) for length in sorted({config.length for config in configs})],
        license=license_text(recipe.license),
        doi_url=recipe.doi and Markup(doi_url(recipe.doi)),
        details=_link(DETAILS, published, f"/blob/v{release.version}/{DETAILS}"),
        own_text=recipe.card if imported or len(recipe.card or "") <= _LONGEST_OWN_TEXT else None,
        snippet=snippets.load_prompt_and_score(release, recipe, published),
        commands=snippets.run_with_hayrick(release, published, home.wheel),
        rules=NEWEST_RULES,
        foreign_scorers=_foreign_scorers(tasks),
        task_config=default_config(release),
        # Imported rows are their makers' work, so those are cited too.
        citation=bibtex(release, repo=repo) if imported else version_entry(release, repo),
        tasks_table=tables.origins_table(release, recipe, with_shortcuts=not imported),
        solved=len(checks) < len(tasks),
        checked_only=tables.by_sentence(checks),
        parity=parity_of(recipe),
        tokenizers=[name.partition("@")[0] for name in recipe.tokenizers],
        extent=extent_of(release),
        uneven=len(configs) < len(tasks) * len({config.length for config in configs}),
        margins=margins_of(release),
        shares_contexts=any(task.variant.rows_per_draft > 1 for task in tasks),
        weaknesses=tables.by_sentence({t.name: t.variant.shortcut for t in tasks if t.variant.shortcut}),
        caveats=_caveats(release, recipe),
        history=tables.history_table(_versions(release), told=newest_correction(release)),
        index=home.index and _link(home.index, home.index),
        siblings=[_link(other.partition("/")[2], other) for other in home.siblings if other != repo],
        canary=CANARY,
    )
    return f"{render_header(release, recipe)}\n{body}"


def newest_correction(release: Release) -> PastVersion | None:
    """The first version of this major number, if there were rows under an earlier one."""
    versions = _versions(release)
    major = version_order(release.version)[0]
    same = [each for each in versions if version_order(each.version)[0] == major]
    return same[0] if len(same) < len(versions) else None


def _versions(release: Release) -> list[PastVersion]:
    """Every version up to this one, oldest first."""
    changes = release.about.changes
    this = PastVersion(version=release.version, digest=release.digest, changes=changes, date=release.dated)
    return [*release.history, this]


def _credits(origins: Iterable[Origin]) -> list[Markup]:
    """Each work with all of its authors or, where they would fill a screen, with the first."""
    works = {origin.short_name: origin for origin in origins}.values()
    in_full = sum(len(work.authors) for work in works) <= _MOST_NAMES_IN_FULL

    def credit(work: Origin) -> Markup:
        *others, last = work.authors
        names = f"{', '.join(others)} and {last}" if others else last
        names = names if in_full or len(work.authors) < 3 else f"{others[0]} et al."
        return Markup(f"[{text(work.short_name)}]({work.url}) by {text(names)} ({work.year})")

    return list(map(credit, works))


def _link(label: str, repo: str | None, path: str = "") -> Markup:
    return Markup(f"[{text(label)}]({_HUB}/{quote(repo)}{path})") if repo else code(label)


def _foreign_scorers(tasks: Iterable[Task]) -> list[str]:
    names = dict.fromkeys(name for task in tasks for name in task.variant.scorers)
    return [name for name in names if not SCORERS[name].function.__module__.startswith("hayrick.scoring.")]


def _caveats(release: Release, recipe: Recipe) -> list[str]:
    credits = dict.fromkeys(credit for record in release.inputs for credit in credits_for(record, recipe))
    has_prose = any(record.role == "haystack" for record in release.inputs)
    repeats = recipe.repeat and has_prose
    caveats = [credit.caveat for credit in credits]
    caveats += ["The haystack may repeat within a row." if repeats else None, recipe.language.credit]
    return [*filter(None, caveats), *recipe.language_gaps(has_prose)]
