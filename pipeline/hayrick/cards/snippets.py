"""The code that a card gives its readers to copy. Every value is quoted for its language."""

import json
import shlex

from hayrick.cards.header import default_config
from hayrick.dataset.manifest import SHORT_DIGEST, Release
from hayrick.recipe import length_name


def snippets(release: Release, repo: str | None, has_messages: bool) -> dict[str, str | None]:
    """Each snippet by name. They read from the Hub if the version can be there, and else from its folder."""
    published = repo if release.frozen else None
    return {
        "load": _load(release, repo),
        "one_length": _one_length(release, published),
        "score": _score(release, published, has_messages),
        "rebuild": _rebuild(release, published),
    }


def _folder(release: Release) -> str:
    return f"dist/{release.name}/{release.version}"


def _length(release: Release) -> str:
    return length_name(release.configs[default_config(release)].length)


def _load(release: Release, repo: str | None) -> str:
    config = json.dumps(default_config(release))
    remote = json.dumps(repo or "ORG/NAME")
    from_hub = f'rows = load_dataset({remote}, {config}, split="test", revision="v{release.version}")'
    unpublished = [
        "# From the folder that `hayrick build` writes:",
        f'rows = load_dataset({json.dumps(_folder(release))}, {config}, split="test")',
        "# Or, once it is on the Hub:",
        f"# {from_hub}",
    ]
    loads = [from_hub] if repo and release.frozen else unpublished
    check = f'assert rows[0]["dataset"] == {json.dumps(release.label)}'
    return "\n".join(["from datasets import load_dataset", "", *loads, check])


def _one_length(release: Release, repo: str | None) -> str | None:
    if len({config.task for config in release.configs.values()}) == 1:
        return None
    revision = f', revision="v{release.version}"' if repo else ""
    return "\n".join(
        [
            "from datasets import concatenate_datasets, get_dataset_config_names, load_dataset",
            "",
            f"path = {json.dumps(repo or _folder(release))}",
            f"names = get_dataset_config_names(path{revision})",
            f'chosen = [name for name in names if name.endswith("-{_length(release)}")]',
            f'parts = [load_dataset(path, name, split="test"{revision}) for name in chosen]',
            "rows = concatenate_datasets(parts)",
        ]
    )


def _score(release: Release, repo: str | None, has_messages: bool) -> str:
    source = json.dumps(release.address(repo) if repo else _folder(release))
    column = "messages" if has_messages else "input"
    return "\n".join(
        [
            "import hayrick",
            "",
            f'rows = hayrick.load({source}, "*-{_length(release)}")  # or the name of one config',
            f'scores = [hayrick.score(row, my_model(row["{column}"])) for row in rows]',
        ]
    )


def _rebuild(release: Release, repo: str | None) -> str:
    folder = _folder(release)
    inputs = ["--inputs", "INPUTS"] if any(record.local for record in release.inputs) else []
    commands = [
        ["verify", folder, "--digest", release.digest[:SHORT_DIGEST], *inputs],
        ["build", f"{folder}/recipe.yaml", "--out", "rebuilt", *inputs],
        ["diff", folder, f"rebuilt/{release.name}/{release.version}"],
    ]
    if repo:
        commands.insert(0, ["pull", f"{repo}@{release.version}", "--out", "dist"])
    return "\n".join(shlex.join(["hayrick", *words]) for words in commands)
