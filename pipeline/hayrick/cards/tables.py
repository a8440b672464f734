"""The tables of the card and of its details."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import TypeVar

from hayrick.cards.columns import COLUMNS
from hayrick.cards.markdown import Markup, code, joined, table, with_code
from hayrick.dataset.formats import FORMATS
from hayrick.dataset.manifest import SHORT_DIGEST, ConfigSummary, Manifest, PastVersion, Release
from hayrick.engine.shortcuts import PARTIAL_CREDIT
from hayrick.phrases import cut_short
from hayrick.recipe import Recipe, Task, length_name
from hayrick.recipe.stating import changed_parameters

Key = TypeVar("Key")
Group = Sequence[ConfigSummary]

_LONGEST_VALUE = 120
_SCORE = itemgetter(1)


def tasks_table(release: Release, recipe: Recipe) -> Markup:
    groups = _grouped(release, lambda config: config.task)
    tasks = [recipe.tasks[name] for name in groups]
    mixed = len({task.variant.name for task in tasks}) > 1
    lengths = sorted({config.length for config in release.configs.values()})
    columns: dict[str, Sequence[object]] = {
        "Task": [code(name) for name in groups],
        "Variant": [code(task.variant.name) if mixed else "" for task in tasks],
        "Tests": [task.variant.purpose or "" for task in tasks],
        "Lengths": [_lengths(group, lengths) for group in groups.values()],
        "Rows per config": [_span(config.rows for config in group) for group in groups.values()],
        "Reserve": [task.reserve for task in tasks],
        "Parameters other than the defaults": [_parameters(task) for task in tasks],
    }
    return table(columns, ["Rows per config", "Reserve"])


def lengths_table(release: Release, recipe: Recipe) -> Markup:
    groups = dict(sorted(_grouped(release, lambda config: config.length).items()))
    figures: dict[str, Sequence[object]] = {
        "Length": [length_name(length) for length in groups],
        "Configs": [len(group) for group in groups.values()],
        **_sizes(list(groups.values()), recipe),
    }
    return table(figures, figures)


def configs_table(release: Release, recipe: Recipe) -> Markup:
    configs = release.configs.values()
    figures = _sizes([[config] for config in configs], recipe)
    figures["Best shortcut"] = [_best(config.baselines.best) for config in configs]
    figures["Chance"] = [_chance([config]) for config in configs]
    return table({"Config": [code(name) for name in release.configs], **figures}, figures)


def origins_table(release: Release, recipe: Recipe, with_shortcuts: bool) -> Markup:
    """Each task with what it asks, where it comes from, and what the best cheap rule scores on it."""
    groups = _grouped(release, lambda config: config.task)
    variants = [recipe.tasks[name].variant for name in groups]
    tested = list(map(_with_haystack, groups.values()))
    figures: dict[str, Sequence[object]] = {
        "Shortcut": [_top(group) for group in tested],
        "Shortcut, at its best length": [max((_top([c]) for c in group), key=float) for group in tested],
        "Part of the work": [_top(group, does_part=True) for group in tested],
        "Chance": [_chance(group) for group in tested],
    }
    columns: dict[str, Sequence[object]] = {
        "Task": [code(name) for name in groups],
        "Tests": [variant.purpose or variant.summary for variant in variants],
        "Origin": [variant.origin.short_name for variant in variants],
    }
    return table(columns | figures if with_shortcuts else columns, figures)


def shortcuts_table(release: Release) -> Markup:
    groups = _grouped(release, lambda config: config.task)
    ranked = (_pooled(_with_haystack(group)) for group in groups.values())
    cells = ["; ".join(f"{rule}: {_percent(score)}" for rule, score in rules) for rules in ranked]
    return table({"Task": [code(name) for name in groups], "Rules": cells})


def history_table(versions: Sequence[PastVersion], told: PastVersion | None) -> Markup:
    """`told` is the version whose changes lead the card."""
    newest_first = versions[::-1]
    return table(
        {
            "Version": [version.version for version in newest_first],
            "Date": [version.date or "" for version in newest_first],
            "Digest starts": [code(version.digest[:SHORT_DIGEST]) for version in newest_first],
            "Changes": ["See the top." if v == told else with_code(v.changes or "") for v in newest_first],
        }
    )


def checks_of(release: Release, tasks: Iterable[Task]) -> dict[str, str]:
    """For each task that no rule can solve, what was checked instead."""
    recorded = release.checked_only if isinstance(release, Manifest) else {}
    checks = {task.name: recorded.get(task.name, task.variant.checked_only) for task in tasks}
    return {name: check for name, check in checks.items() if check}


def by_sentence(sentences: Mapping[str, str]) -> dict[str, list[str]]:
    """The tasks of which each sentence is said, given the sentence of each task."""
    groups: dict[str, list[str]] = {}
    for task, sentence in sentences.items():
        groups.setdefault(sentence, []).append(task)
    return groups


def left_out_table(release: Release) -> Markup | None:
    counts: dict[str, Counter[str]] = {}
    for name, config in release.configs.items():
        for reason, count in sorted(config.left_out.items()):
            counts.setdefault(reason, Counter())[name] = count
    where = [joined(Markup(f"{code(name)} ({n:,})") for name, n in by.items()) for by in counts.values()]
    return table({"Reason": list(counts), "Configs (rows)": where}) if counts else None


def columns_table(recipe: Recipe) -> Markup:
    names = FORMATS[recipe.row_format].types
    return table({"Column": list(map(code, names)), "Meaning": [Markup(COLUMNS[name]) for name in names]})


def depths_in_use(tasks: Iterable[Task]) -> dict[str, list[str]]:
    """The tasks that have each list of depths."""
    found: dict[str, list[str]] = {}
    for task in tasks:
        depths = [f"{depth:g}" for depth in task.depths]
        listed = ", ".join(depths) if len(depths) <= 12 else f"{len(depths)} values, {_span(task.depths)}"
        found.setdefault(listed, []).append(task.name)
    return found


def _parameters(task: Task) -> Markup:
    stated = changed_parameters(task.variant)
    if task.system:
        stated["system"] = task.system
    shown = []
    for name, value in stated.items():
        written = json.dumps(value, ensure_ascii=False)
        shown.append(code(f"{name}: {cut_short(written, _LONGEST_VALUE)}"))
    return joined(shown)


def _grouped(release: Release, key: Callable[[ConfigSummary], Key]) -> dict[Key, list[ConfigSummary]]:
    groups: dict[Key, list[ConfigSummary]] = {}
    for config in release.configs.values():
        groups.setdefault(key(config), []).append(config)
    return groups


def _lengths(group: Group, every: list[int]) -> str:
    """A run of the dataset's lengths is named by its ends."""
    own = sorted(config.length for config in group)
    if len(own) > 3 and own == [length for length in every if own[0] <= length <= own[-1]]:
        return f"{length_name(own[0])} to {length_name(own[-1])}"
    return ", ".join(map(length_name, own))


def _sizes(groups: Sequence[Group], recipe: Recipe) -> dict[str, Sequence[object]]:
    columns: dict[str, Sequence[object]] = {"Rows": [f"{sum(c.rows for c in group):,}" for group in groups]}
    for number in range(len(recipe.tokenizers)):
        ranges = [[config.tokens[number] for config in group] for group in groups]
        suffix = f" ({number + 1})" if len(recipe.tokenizers) > 1 else ""
        columns[f"Tokens per row{suffix}"] = [_span(n for r in rs for n in (r.min, r.max)) for rs in ranges]
        columns[f"Tokens in all{suffix}"] = [f"{sum(r.total for r in rs):,}" for rs in ranges]
    return columns


def _with_haystack(group: Group) -> Group:
    """Length 0 is a control, and says nothing of a task that has other lengths."""
    return [config for config in group if config.length] or group


def _pooled(group: Group) -> list[tuple[str, float]]:
    """Each rule's score over all rows of the configs, the best first."""
    rows = sum(config.rows for config in group)
    scores: dict[str, float] = defaultdict(float)
    for config in group:
        for rule, score in config.baselines.rules.items():
            scores[rule] += score * config.rows / rows
    return sorted(scores.items(), key=_SCORE, reverse=True)


def _top(group: Group, does_part: bool = False) -> str:
    """The best score of the rules that skip the task, or else of those that do a part of it, if any do."""
    scores = (score for rule, score in _pooled(group) if rule.endswith(PARTIAL_CREDIT) == does_part)
    return next(map(_percent, scores), "")


def _best(rule: tuple[str, float]) -> str:
    name, score = rule
    return _percent(score) + (PARTIAL_CREDIT if name.endswith(PARTIAL_CREDIT) else "")


def _chance(group: Group) -> str:
    """Its range over the configs, as more text may hold more candidates."""
    known = [round(100 * chance) for config in group if (chance := config.baselines.chance) is not None]
    return _span(known) if known else ""


def _percent(share: float) -> str:
    return f"{100 * share:.0f}"


def _span(values: Iterable[float]) -> str:
    numbers = sorted(values)
    return " to ".join(f"{number:,.12g}" for number in dict.fromkeys([numbers[0], numbers[-1]]))
