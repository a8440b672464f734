"""Models side by side, each with its paired difference from the first."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from hayrick.errors import HayrickError
from hayrick.phrases import counted, some_of
from hayrick.results import comparison_text
from hayrick.results.breakdown import counts_data, effective_data, lengths_data
from hayrick.results.compared import Compared, Difference, Findings
from hayrick.results.intervals import Sample, estimate_difference
from hayrick.results.notes import Note, named_lengths
from hayrick.results.outcome import Outcome, by_length, by_task, cut_off_as_wrong
from hayrick.results.results import Results
from hayrick.results.summary import Summary, length_summaries, mean_over_tasks, summarize
from hayrick.results.tables import as_csv, as_html, as_latex, as_markdown, as_text, data_frame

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
            "models": [_model_data(model) for model in self.models],
            "notes": [asdict(note) for note in self.notes],
        }

    def to_text(self) -> str:
        return as_text(comparison_text.blocks(self))

    def to_markdown(self) -> str:
        return as_markdown(comparison_text.blocks(self))

    def to_latex(self) -> str:
        return as_latex(comparison_text.blocks(self))

    def to_csv(self) -> str:
        """A line for each model at each length, on each task, and overall."""
        return as_csv([comparison_text.TIDY_COLUMNS, *comparison_text.tidy_lines(self)])

    def to_pandas(self) -> Any:
        """The lines of `to_csv`, as a data frame."""
        return data_frame(list(comparison_text.tidy_lines(self)), comparison_text.TIDY_COLUMNS)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return as_html(comparison_text.blocks(self))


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
    names = list(names or [result.model for result in results])
    if len(names) != len(results):
        raise HayrickError(f"{counted(len(names), 'name')} cannot name {counted(len(results), 'model')}.")
    if len(set(names)) < len(names):
        names = [f"{number}. {name}" for number, name in enumerate(names, 1)]
    if tasks or len(results) == 1:
        entries = list(_task_entries(results, names, tasks or _only_paired_tasks(results[0])))
    else:
        entries = [_Entry(name, r, _keyed(r.outcomes)) for name, r in zip(names, results, strict=True)]

    lengths = _on_common_rows(entries)
    auc_lengths = [length for length in lengths[0] if length and all(length in own for own in lengths)]
    common = set.intersection(*(_scored(entry) for entry in entries))
    models = []
    for entry, own_lengths in zip(entries, lengths, strict=True):
        changes = [] if entry is entries[0] else _changes(entries[0], entry)
        models.append(
            Compared(
                entry.name,
                entry.results,
                own_lengths,
                overall=summarize(row for key, row in entry.rows.items() if key in common),
                auc=_area({length: own_lengths[length].accuracy or 0.0 for length in auc_lengths}),
                effective_length=entry.results.effective_length(),
                difference=_difference([changes]) if changes else None,
                length_differences={
                    length: _difference(list(by_task(some).values()))
                    for length, some in by_length(changes).items()
                },
                task_differences={task: _difference([some]) for task, some in by_task(changes).items()},
            )
        )
    shown = sorted({length for own in lengths for length in own})
    notes = [*_row_notes(entries, common), *_cut_off_notes(entries), *_warnings(entries)]
    return Comparison(models, shown, auc_lengths, notes)


def names_for_files(results: Sequence[Results], paths: Sequence[Path]) -> list[str]:
    """Each model's name; where several files hold one model, with what tells the files apart."""
    models = Counter(result.model for result in results)
    file_names = Counter(path.name for path in paths)
    names = []
    for result, path in zip(results, paths, strict=True):
        where = path.stem if file_names[path.name] == 1 else path.as_posix()
        names.append(result.model if models[result.model] == 1 else f"{result.model} ({where})")
    return names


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


def _keyed(outcomes: Sequence[Outcome]) -> dict[RowKey, Outcome]:
    return {(o.task, o.length, o.id.rpartition("/")[2]): o for o in outcomes}


def _scored(entry: _Entry) -> set[RowKey]:
    return {key for key, row in entry.rows.items() if row.score is not None}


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
            outcomes = [outcome for outcome in result.outcomes if outcome.task == task]
            grid = [config for config in result.grid if config.task == task]
            rows = _keyed([replace(outcome, task=source) for outcome in outcomes])
            label = task if len(results) == 1 else f"{name}: {task}"
            yield _Entry(label, replace(result, outcomes=outcomes, grid=grid), rows)


def _on_common_rows(entries: Sequence[_Entry]) -> list[dict[int, Summary]]:
    """Each model's mean over tasks at each length, on the rows that all who take part there scored.

    A model that scored under half as many rows of a length as another takes no part in it, so that it does
    not take the length from the others.
    """
    scored = [_scored(entry) for entry in entries]
    counts = [Counter(length for _, length, _ in keys) for keys in scored]
    own_lengths = [length_summaries(entry.rows.values()) for entry in entries]
    figures: list[dict[int, Summary]] = [{} for _ in entries]
    for length in sorted({length for count in counts for length in count}):
        most = max(count[length] for count in counts)
        present = [n for n, count in enumerate(counts) if count[length] >= most / 2]
        candidates = [key for key in entries[present[0]].rows if key[1] == length]
        common = [key for key in candidates if all(key in scored[n] for n in present)]
        if not common:
            continue
        for n in present:
            summary = mean_over_tasks(entries[n].rows[key] for key in common)
            # What could move a figure is the model's own unscored rows, which the common rows leave out.
            own = own_lengths[n][length]
            if own.unscored:
                summary = replace(
                    summary,
                    unscored=own.unscored,
                    ended_on_budget=own.ended_on_budget,
                    least=min(own.least or 0, summary.least or 0),
                    most=max(own.most or 0, summary.most or 0),
                )
            figures[n][length] = summary
    return figures


def _changes(first: _Entry, other: _Entry) -> list[Outcome]:
    """The rows that both scored, each with the other's score less the first's as its score."""
    changes = []
    for key, row in other.rows.items():
        base = first.rows.get(key)
        if base is not None and base.score is not None and row.score is not None:
            place = (row.id, row.config, row.task, row.length, row.depth)
            changes.append(Outcome(*place, "scored", row.score - base.score, cluster=row.cluster))
    if not changes:
        raise HayrickError(f"No row was scored for both {first.name} and {other.name}. Run the same configs.")
    return changes


def _difference(groups: Sequence[Sequence[Outcome]]) -> Difference:
    """The mean of the groups' mean changes."""
    sample = Sample.of(groups)
    better = len(sample.values[sample.values > 0])
    worse = len(sample.values[sample.values < 0])
    return Difference(*estimate_difference(sample), n=sample.size, better=better, worse=worse)


def _area(accuracies: Mapping[int, float]) -> float | None:
    """The mean height of the curve, by trapezoids, where each doubling of the length is as wide."""
    if len(accuracies) < 2:
        return next(iter(accuracies.values()), None)
    steps = list(pairwise(sorted(accuracies)))
    heights = [(accuracies[shorter] + accuracies[longer]) / 2 for shorter, longer in steps]
    return fmean(heights, weights=[math.log2(longer / shorter) for shorter, longer in steps])


def _row_notes(entries: Sequence[_Entry], common: set[RowKey]) -> Iterator[Note]:
    """Which rows the overall figures stand on, and whose gaps kept the others out."""
    scored = [_scored(entry) for entry in entries]
    anyone = set.union(*scored)
    who = "both" if len(entries) == 2 else "all"
    where = f", at {named_lengths(length for _, length, _ in common)}" if common else ""
    text = f"Compared on the {counted(len(common), 'row')} that {who} scored{where}."
    if len(entries) > 2 and common != anyone:
        text += (
            " That holds for `all`; each length and each difference uses the rows that its own models scored."
        )
    yield Note("compared", text, warning=False)
    for entry, own in zip(entries, scored, strict=True):
        if lacking := anyone - own:
            lengths = named_lengths(length for _, length, _ in lacking)
            tasks = some_of(sorted({task for task, _, _ in lacking}), 3)
            text = f"Left out: {counted(len(lacking), 'row')} with no score for {entry.name}"
            yield Note("left_out", f"{text}, at {lengths} ({tasks}).")


def _cut_off_notes(entries: Sequence[_Entry]) -> Iterator[Note]:
    """The differences with cut-off rows as wrong, since a model that loops would otherwise lose nothing."""
    first, *others = entries
    for other in others:
        if not any(row.status == "cut_off" for entry in (first, other) for row in entry.rows.values()):
            continue
        changes = _changes(_with_cut_off_wrong(first), _with_cut_off_wrong(other))
        points = comparison_text.points(_difference([changes]))
        text = f"If cut-off rows count as wrong, {other.name} differs from {first.name} by {points}."
        yield Note("cut_off_as_wrong", text)


def _with_cut_off_wrong(entry: _Entry) -> _Entry:
    return entry._replace(rows={key: cut_off_as_wrong(row) for key, row in entry.rows.items()})


def _warnings(entries: Sequence[_Entry]) -> Iterator[Note]:
    for entry in entries:
        for note in entry.results.notes:
            if note.warning or note.kind == "unverified":
                yield Note(note.kind, f"{entry.name}: {note.text}", note.warning)


def _model_data(model: Compared) -> dict[str, Any]:
    data = {
        "model": model.name,
        "lengths": lengths_data(model.lengths),
        "overall": asdict(model.overall),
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
