"""Models side by side: their own figures, their paired differences, and their ranking."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise, zip_longest
from statistics import fmean
from typing import Any, NamedTuple

from hayrick.errors import HayrickError
from hayrick.phrases import counted, some_of
from hayrick.results import comparison_text
from hayrick.results.breakdown import counts_data, effective_data, lengths_data, notes_data, official_data
from hayrick.results.compared import Compared, Findings, Ranked
from hayrick.results.differences import Difference, Pair, difference_of
from hayrick.results.latex import as_latex
from hayrick.results.names import distinct_names
from hayrick.results.notes import Note, named_lengths
from hayrick.results.outcome import Outcome, by_config
from hayrick.results.results import Results
from hayrick.results.summary import bounds
from hayrick.results.tables import as_csv, as_html, as_markdown, as_text, data_frame

RowKey = tuple[str, int, str]
"""What pairs two rows: their task, their length and their index."""


@dataclass(frozen=True, repr=False)
class Comparison(Findings):
    """What `hayrick compare` prints."""

    def to_dict(self) -> dict[str, Any]:
        """What `hayrick compare --json` prints."""
        first = self.models[0].results
        return {
            "dataset": first.dataset,
            "digest": first.digest,
            "scorer": first.scorer,
            "rules": first.rules,
            "threshold": first.threshold,
            "truncated_below": first.truncated_below,
            "auc_lengths": self.auc_lengths,
            "scope": self.scope,
            "models": [_model_data(model, self.of_tasks) for model in self.models],
            "best": self.best,
            "ranking": [asdict(ranked) | {"places": list(ranked.places)} for ranked in self.ranking],
            "notes": notes_data(self.notes),
        }

    def to_text(self, intervals: bool = False) -> str:
        return as_text(comparison_text.blocks(self, intervals))

    def to_markdown(self, intervals: bool = False) -> str:
        return as_markdown(comparison_text.blocks(self, intervals))

    def to_latex(self, intervals: bool = False) -> str:
        return as_latex(comparison_text.printed_tables(self, intervals), comparison_text.source(self))

    def to_csv(self) -> str:
        """A line for each model at each length, on each task, and overall."""
        return as_csv([comparison_text.TIDY_COLUMNS, *comparison_text.tidy_lines(self)])

    def to_pandas(self) -> Any:
        """The lines of `to_csv`, as a data frame."""
        return data_frame(list(comparison_text.tidy_lines(self)), comparison_text.TIDY_COLUMNS)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return as_html(comparison_text.blocks(self, intervals=False))


class _Entry(NamedTuple):
    name: str
    results: Results
    rows: dict[RowKey, Outcome]


def compare(*results: Results, names: Sequence[str] | None = None, tasks: Sequence[str] = ()) -> Comparison:
    """Compare the results of models on one dataset. The first is the baseline.

    With `tasks`, which `same_as` must pair, each model stands once for each of them. One model alone is
    compared on its paired tasks. `names` replaces the models' own.
    """
    _check_alike(results)
    names = distinct_names(results, names)
    if tasks or len(results) == 1:
        entries = list(_task_entries(results, names, tasks or _only_paired_tasks(results[0])))
        comparison = replace(_comparison(entries), of_tasks=True)
    else:
        comparison = side_by_side(dict(zip(names, results, strict=True)))
    first, *others = comparison.models
    for model in others:
        if not model.length_differences:
            raise HayrickError(
                f"No row was scored for both {first.name} and {model.name}. Run the same configs."
            )
    return comparison


def side_by_side(models: Mapping[str, Results]) -> Comparison:
    """As `compare`, but it also takes one model alone, and models that share no scored row."""
    _check_alike(list(models.values()))
    return _comparison([_entry(name, results) for name, results in models.items()])


def _comparison(entries: Sequence[_Entry]) -> Comparison:
    every = [entry.results for entry in entries]
    lengths = sorted({length for results in every for length in results.lengths})
    auc_lengths = [
        n for n in lengths if n and all(n in r.lengths and not r.lengths[n].partial for r in every)
    ]
    # A row that any model should have answered is held against all, whether or not they did.
    keys = [key for key in dict.fromkeys(k for entry in entries for k in entry.rows) if key[1] in lengths]
    entries = [_on_rows(entry, keys, entries) for entry in entries]
    models = [_compared(entry, entries[0], auc_lengths) for entry in entries]
    ranking, best = _ranking(entries)
    scope = _scope(every[0], lengths)
    in_part = None if best else _best_in_part(entries, lengths)
    basis = f"Compared on {counted(len(keys), 'row')}, at {named_lengths(lengths)}."
    notes = [Note("compared", basis, warning=False), *_warnings(entries)]
    return Comparison(models, ranking, best, in_part, lengths, auc_lengths, scope, False, notes)


def _entry(name: str, results: Results, task: str | None = None) -> _Entry:
    """With `task`, the rows pair as that task's."""
    rows = {(task or o.task, o.length, o.id.rpartition("/")[2]): o for o in results.chosen_rows}
    return _Entry(name, results, rows)


def _on_rows(entry: _Entry, keys: Sequence[RowKey], entries: Sequence[_Entry]) -> _Entry:
    """The entry with just these rows. Those that it lacks have no score."""
    rows = {}
    for key in keys:
        if key in entry.rows:
            rows[key] = entry.rows[key]
        else:
            another = next(other.rows[key] for other in entries if key in other.rows)
            rows[key] = replace(another, status="not_asked", score=None)
    return entry._replace(rows=rows)


def _pairs(entry: _Entry, base: _Entry) -> list[Pair]:
    return [Pair(row, base.rows[key]) for key, row in entry.rows.items()]


def _lead(entry: _Entry, base: _Entry) -> Difference | None:
    return difference_of(pair for pair in _pairs(entry, base) if pair.row.length)


def _compared(entry: _Entry, first: _Entry, auc_lengths: Sequence[int]) -> Compared:
    lengths: dict[int, list[Pair]] = {}
    tasks: dict[str, list[Pair]] = {}
    if entry is not first:
        for (task, length, _), pair in zip(entry.rows, _pairs(entry, first), strict=True):
            lengths.setdefault(length, []).append(pair)
            if length:
                tasks.setdefault(task, []).append(pair)
    return Compared(
        entry.name,
        entry.results,
        auc=_area({length: entry.results.lengths[length].accuracy or 0.0 for length in auc_lengths}),
        effective_length=entry.results.effective_length(),
        difference=None if entry is first else _lead(entry, first),
        length_differences={n: found for n in sorted(lengths) if (found := difference_of(lengths[n]))},
        task_differences={task: found for task, some in tasks.items() if (found := difference_of(some))},
    )


def _ranking(entries: Sequence[_Entry]) -> tuple[list[Ranked], str | None]:
    """The models from the top, and the name of the one that is better than each of the others."""
    ranges = {}
    for entry in entries:
        configs = by_config(row for row in entry.rows.values() if row.length)
        ranges[entry.name] = bounds(configs.values()) if configs else (0.0, 1.0)
    order = sorted(entries, key=lambda entry: ranges[entry.name], reverse=True)
    ranking = []
    for entry, following in zip_longest(order, order[1:]):
        least, most = ranges[entry.name]
        above = sum(1 for other, _ in ranges.values() if other > most)
        below = sum(1 for _, other in ranges.values() if other < least)
        lead = _lead(entry, following) if following else None
        ranking.append(
            Ranked(entry.name, (1 + above, len(order) - below), following and following.name, lead)
        )
    top, *others = order
    leads = (_lead(top, other) for other in others)
    is_best = others and all(lead and lead.verdict == "better" for lead in leads)
    return ranking, top.name if is_best else None


def _best_in_part(entries: Sequence[_Entry], lengths: Sequence[int]) -> tuple[list[int], Ranked] | None:
    """A model with a small window leaves the whole open, but not the lengths within its window."""
    scored = [{key[1] for key, row in entry.rows.items() if row.score is not None} for entry in entries]
    shared = sorted(set.intersection(*scored) - {0})
    if not shared or set(lengths) <= {0, *shared}:
        return None
    keys = [key for key in entries[0].rows if key[1] in shared]
    ranking, best = _ranking([_on_rows(entry, keys, entries) for entry in entries])
    return (shared, ranking[0]) if best else None


def _scope(results: Results, lengths: Sequence[int]) -> str | None:
    parts = [f"on {results.scope}"] if results.scope else []
    if results.official.keys() - {0, *lengths}:
        parts.append(f"at {named_lengths(lengths)}")
    return ", ".join(parts) or None


def _check_alike(results: Sequence[Results]) -> None:
    if not results or not all(isinstance(result, Results) for result in results):
        raise HayrickError("Give the results to compare one by one, as `hayrick.evaluate` returns them.")
    for setting in ("digest", "scorer", "rules", "threshold"):
        values = list(dict.fromkeys(getattr(result, setting) for result in results))
        if len(values) > 1:
            raise HayrickError(
                f"These results differ in their {setting} ({values[0]} and {values[1]}). "
                "Score them on one dataset, in one way."
            )


def _families(results: Results) -> dict[str, list[str]]:
    """The tasks that were run, by the task whose rows they draw, which comes first."""
    families: dict[str, list[str]] = {}
    for task in sorted(results.tasks, key=lambda task: task in results.same_as):
        families.setdefault(results.same_as.get(task, task), []).append(task)
    return families


def _only_paired_tasks(results: Results) -> list[str]:
    paired = [tasks for tasks in _families(results).values() if len(tasks) > 1]
    if not paired:
        raise HayrickError("A comparison takes two models, or one that ran two tasks paired by `same_as`.")
    if len(paired) > 1:
        choices = " or ".join(",".join(tasks) for tasks in paired)
        raise HayrickError(f"Several sets of tasks are paired. Choose one with --tasks: {choices}.")
    return paired[0]


def _task_entries(results: Sequence[Results], names: Sequence[str], tasks: Sequence[str]) -> Iterator[_Entry]:
    """Each model on each task, with the tasks' rows under one name, so that they pair."""
    if isinstance(tasks, str) or len(tasks) < 2 or len(set(tasks)) < len(tasks):
        raise HayrickError("Name two or more different tasks to compare.")
    for name, result in zip(names, results, strict=True):
        if absent := [task for task in tasks if task not in result.tasks]:
            known = some_of(list(result.tasks), 20)
            raise HayrickError(f"{name} has no prediction for the task {absent[0]!r}, only for: {known}.")
        sources = {result.same_as.get(task, task) for task in tasks}
        if len(sources) > 1:
            raise HayrickError(
                f"The tasks {', '.join(tasks)} draw different rows, so they cannot be paired. "
                "In the recipe, `same_as` makes one task draw the rows of another."
            )
        (source,) = sources
        for task in tasks:
            label = task if len(results) == 1 else f"{name}: {task}"
            own = result.of_task[task]
            yield _entry(label, replace(result, outcomes=own.outcomes, unasked=own.unasked), source)


def _area(accuracies: Mapping[int, float]) -> float | None:
    """The mean height of the curve, by trapezoids, where each doubling of the length is as wide."""
    if len(accuracies) < 2:
        return next(iter(accuracies.values()), None)
    steps = list(pairwise(sorted(accuracies)))
    heights = [(accuracies[shorter] + accuracies[longer]) / 2 for shorter, longer in steps]
    return fmean(heights, weights=[math.log2(longer / shorter) for shorter, longer in steps])


def _warnings(entries: Sequence[_Entry]) -> Iterator[Note]:
    for serious in (True, False):
        for entry in entries:
            for note in entry.results.notes:
                if note.serious == serious and (note.warning or note.kind in ("unverified", "not_asked")):
                    yield Note(note.kind, f"{entry.name}: {note.text}", note.warning, serious=serious)


def _model_data(model: Compared, of_tasks: bool) -> dict[str, Any]:
    data = {
        "model": model.name,
        "official": None if of_tasks else official_data(model.results),
        "lengths": lengths_data(model.lengths),
        "overall": asdict(model.overall),
        "tasks": {
            task: asdict(own.mean) | {"lengths": lengths_data(own.lengths)}
            for task, own in model.results.of_task.items()
        },
        "auc": model.auc,
        **effective_data(model.effective_length),
        "counts": counts_data(model.results),
    }
    if model.difference:
        data["difference"] = {
            **_difference_data(model.difference),
            "lengths": {str(length): _difference_data(d) for length, d in model.length_differences.items()},
            "tasks": {task: _difference_data(d) for task, d in model.task_differences.items()},
        }
    return data


def _difference_data(difference: Difference) -> dict[str, Any]:
    return asdict(difference) | {"significant": difference.significant}
