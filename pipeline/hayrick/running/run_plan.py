"""Which rows a run has still to ask, and in what order."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any

import orjson

from hayrick.dataset.checking import named_same_as
from hayrick.dataset.folder import Dataset
from hayrick.errors import HayrickError
from hayrick.predictions.prediction import config_of
from hayrick.running.asking.budget import Budget
from hayrick.running.run_file import OTHER_FILE, RunFile, Saved

_LIGHT_COLUMNS = ("id", "row_hash", "task", "length", "depth", "prompt_tokens", "max_new_tokens")


@dataclass
class Plan:
    todo: list[tuple[str, set[str]]] = field(default_factory=list)
    """Configs, each with the ids to ask: the shortest first, and last of all the rows that failed before."""
    prompt_tokens: int = 0
    answer_tokens: int = 0
    """The most that the replies may take, unless the budget is raised."""
    saved: int = 0
    """The chosen rows that have a reply already."""

    @property
    def rows(self) -> int:
        return sum(len(ids) for _, ids in self.todo)


def chosen_rows(dataset: Dataset, config: str, limit: int | None = None) -> list[Any]:
    """The rows of a config that `--limit` picks, without their text. A higher limit keeps them.

    Neighbouring rows spread over the depths. Each task starts at another row, so that tasks differ in their
    depths too, and asks the same questions at each length.
    """
    rows = list(dataset.columns(config, _LIGHT_COLUMNS))
    start = _place_of(dataset, dataset.manifest.configs[config].task) % (len(rows) or 1)
    return (rows[start:] + rows[:start])[:limit]


def _place_of(dataset: Dataset, task: str) -> int:
    """A task's place in its recipe. One that draws another's rows has that one's, so that they stay pairs."""
    sources = named_same_as(dataset.manifest.recipe)
    task = str(sources.get(task) or task)
    drawing = [name for name, source in sources.items() if not source]
    return drawing.index(task) if task in drawing else 0


def saved_rows(dataset: Dataset, file: RunFile) -> list[tuple[Any, Saved]]:
    """Each saved line with its row, less the text. Refuses a file made on other rows or another budget."""
    manifest = dataset.manifest
    configs = {config_of(name) for name in file.saved}
    rows = {
        row["id"]: row
        for config in dataset.select()
        if config in configs
        for row in dataset.columns(config, _LIGHT_COLUMNS)
    }
    for name, saved in file.saved.items():
        if name in rows:
            foreign = rows[name]["row_hash"] != saved.row_hash
        else:  # A download or a build with --only lacks rows that are the dataset's all the same.
            config = config_of(name)
            left_out = config in dataset.absent or (manifest.partial and config not in manifest.configs)
            foreign = not left_out or saved.dataset.partition("@")[0] != manifest.name
        if foreign:
            raise HayrickError(
                f"{file.path} holds a reply to {name!r} of {saved.dataset!r}, "
                f"and {manifest.label} has no row with that hash. {OTHER_FILE}"
            )
    pairs = [(rows[name], saved) for name, saved in file.saved.items() if name in rows]
    for row, saved in pairs:
        file.check_budget(saved, row["max_new_tokens"])
    return pairs


def plan_run(
    dataset: Dataset,
    file: RunFile,
    only: Sequence[str],
    limit: int | None,
    budget: Budget | None,
    again: Sequence[str],
) -> Plan:
    """What is left to ask. `again` names statuses whose rows are asked whether or not anything changed."""
    plan = Plan()
    failed_before = []
    for config in sorted(dataset.select(only), key=lambda name: dataset.manifest.configs[name].length):
        fresh: set[str] = set()
        failed: set[str] = set()
        for row in chosen_rows(dataset, config, limit):
            own = row["max_new_tokens"]
            tokens = budget.tokens(own) if budget else own
            saved = file.saved.get(row["id"])
            if saved and saved.status not in again and _stands(saved, own, budget):
                plan.saved += 1
                continue
            ids = failed if saved and saved.status == "failed" else fresh
            ids.add(row["id"])
            plan.prompt_tokens += row["prompt_tokens"]
            plan.answer_tokens += tokens
        plan.todo.append((config, fresh))
        failed_before.append((config, failed))
    # Rows that always fail would otherwise stop every run before it reached the others.
    plan.todo = [(config, ids) for config, ids in plan.todo + failed_before if ids]
    return plan


def _stands(saved: Saved, own_budget: int, budget: Budget | None) -> bool:
    """Whether asking the row again would bring nothing new."""
    if saved.status in ("failed", "too_long", "truncated"):
        return False
    if budget is None or saved.manner is None or saved.manner.ended or saved.manner.loops:
        return True
    if saved.status == "scored" and budget.fixed:
        return budget.tokens(own_budget) <= (saved.max_tokens or own_budget)
    return budget.is_spent(saved.manner.tokens, own_budget)


def planned_groups(dataset: Dataset, plan: Plan) -> Iterator[list[Any]]:
    """The rows to ask, read as they are needed. Those that share a context come as one group."""
    for config, ids in plan.todo:
        for _, group in groupby(whole_rows(dataset, config, ids), context_key):
            yield list(group)


def whole_rows(dataset: Dataset, config: str, ids: Collection[str]) -> Iterator[Any]:
    """These rows of a config, with their text. No more of it is read than they take."""
    return islice((row for row in dataset.rows(config) if row["id"] in ids), len(ids))


def context_key(row: Any) -> object:
    """What the rows of a config have in common if they share a context, and only then."""
    return orjson.loads(row["details"]).get("shared_context", row["id"])
