"""A comparison as sentences and tables to read, and as tidy lines to compute with."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hayrick.phrases import counted
from hayrick.results.compared import Compared, Findings, Ranked
from hayrick.results.differences import Difference
from hayrick.results.notes import caveats, named_lengths
from hayrick.results.results_text import (
    MARK,
    length_label,
    mark_notes,
    marked,
    mean_name,
    note_lines,
    scoring_words,
)
from hayrick.results.summary import Summary
from hayrick.results.tables import Block, Table

_SUMMARY_FIELDS = ("n", "accuracy", "low", "high", "least", "most")
_DIFFERENCE_FIELDS = {"pairs": "n", "difference": "mean", "difference_low": "low", "difference_high": "high"}
TIDY_COLUMNS = (
    *("model", "length", "task", *_SUMMARY_FIELDS, *_DIFFERENCE_FIELDS),
    *("auc", "effective_length", "verdict", "dataset", "digest", "scorer", "rules"),
    *("partial", "difference_verdict"),
)
_PARTIAL_DIFFERENCE = f"{MARK} Partial: on the rows that both scored."
_NO_VERDICT = "No verdict: unscored rows could overturn it."


def blocks(comparison: Findings, intervals: bool) -> Iterator[Block]:
    """Models by lengths, the ranking, tasks by models, the differences from the first, and the notes."""
    first, *others = comparison.models
    yield [source(comparison), f"Digest: {first.results.digest}"]
    yield _lengths_table(comparison, intervals)
    if others:
        yield [headline(comparison)]
        yield _ranking_table(comparison)
    yield from _tasks_tables(comparison, intervals)
    if others:
        yield _differences_table(comparison)
        yield [verdict(model, comparison) for model in others]
    yield list(note_lines(comparison.notes))


def printed_tables(comparison: Findings, intervals: bool) -> Iterator[Table]:
    """The tables for a paper. The first has the warnings among its notes."""
    table = _lengths_table(comparison, intervals)
    lacks = (line for model in comparison.models for line in caveats(model.name, model.results))
    yield replace(table, notes=[*table.notes, *lacks])
    yield from _tasks_tables(comparison, intervals)
    if len(comparison.models) > 1:
        yield _ranking_table(comparison)


def source(comparison: Findings) -> str:
    results = comparison.models[0].results
    return f"On {results.address}, {scoring_words(results)}."


def figure_name(comparison: Findings) -> str:
    """What the figures by length are."""
    if comparison.of_tasks or not comparison.models[0].results.is_official:
        return "Accuracy"
    figures = (figure for model in comparison.models for figure in model.lengths.values())
    return "Partial mean" if all(figure.partial for figure in figures) else "Official score"


def mean_heading(comparison: Findings) -> str:
    return mean_name(comparison.models[0].results, comparison.lengths)


def scope_words(comparison: Findings) -> str:
    """What follows a claim about a part of the dataset. Whole lengths lack no row, so are not partial."""
    if not comparison.scope:
        return ""
    return f" {comparison.scope} {'(partial)' if comparison.models[0].results.scope else 'only'}"


def _subject(comparison: Findings) -> str:
    return "task" if comparison.of_tasks else "model"


def headline(comparison: Findings) -> str:
    """Who is first, and by how much, in a sentence."""
    if comparison.best_in_part:
        lengths, top = comparison.best_in_part
        tasks = comparison.models[0].results.scope
        where = f"at {named_lengths(lengths)}{f', on {tasks}' if tasks else ''} (partial)"
        opening = f"{top.model} is the best {where}, ahead of {top.next_model} by {_size(top.lead)}."
        return f"{opening} At the other lengths, not every model has a score."
    top = comparison.ranking[0]
    where = scope_words(comparison)
    if top.places != (1, 1) and (top.lead is None or top.lead.verdict != "no_clear_difference"):
        rivals = [ranked.model for ranked in comparison.ranking if ranked.places[0] == 1]
        opening = f"No verdict on the best model{where}: unscored rows leave it open among"
        return f"{opening} {', '.join(rivals)}. With those rows as wrong, {top.model} is first."
    if top.lead is None:
        return f"{top.model} is first{where}, but shares no scored row with {top.next_model}."
    if comparison.best:
        return f"{top.model} is the best{where}, ahead of {top.next_model} by {_size(top.lead)}."
    if top.lead.verdict == "no_clear_difference":
        return f"{top.model} and {top.next_model} show no clear difference{where}: {_size(top.lead)}."
    return f"{top.model} is first{where}, but not clearly better than every other model."


def verdict(model: Compared, comparison: Findings) -> str:
    """Whether a model differs from the first, as a sentence."""
    first = comparison.models[0].name
    difference = model.difference
    if difference is None:
        return f"No verdict on {model.name} against {first}: they share no scored row above length 0."
    if difference.verdict == "no_verdict":
        reach = f"{100 * difference.least:+.1f} to {100 * difference.most:+.1f}"
        text = f"No verdict on {model.name} against {first}: with {counted(difference.unscored, 'row')} "
        text += f"unscored, the difference could be {reach}."
        for word in ("better", "worse"):
            if clear := [n for n, at in model.length_differences.items() if at.verdict == word]:
                text += f" It is {word} at {named_lengths(clear)}."
        return text
    claim = f"is {difference.verdict} than" if difference.significant else "shows no clear difference from"
    where = scope_words(comparison)
    return f"{model.name} {claim} {first}{where}: {on_pairs(difference)}."


def on_pairs(difference: Difference) -> str:
    """As in `-3.0 (-4.2 to -1.8), on 479 paired rows, without 1 unscored`."""
    text = f"{100 * difference.mean:+.1f} ({_interval(difference)}), on {counted(difference.n, 'paired row')}"
    return f"{text}, without {difference.unscored:,} unscored" if difference.unscored else text


def _interval(difference: Difference) -> str:
    return f"{100 * difference.low:+.1f} to {100 * difference.high:+.1f}"


def place(ranked: Ranked) -> str:
    """As in `2`, or `2-4` where it is open."""
    return "-".join(map(str, sorted(set(ranked.places))))


def ranking_notes(comparison: Findings) -> list[str]:
    """How to read a ranking. Its order needs a word where a lead may be negative."""
    notes = ["A lead is in points, taken row by row, with its 95% interval."]
    if any(ranked.lead is None or ranked.lead.unscored for ranked in comparison.ranking[:-1]):
        notes.append("The order counts unscored rows as wrong, and the leads leave them out.")
    return notes


def lead_words(ranked: Ranked) -> str:
    """The verdict on a model against the next."""
    if ranked.next_model is None:
        return ""
    return ranked.lead.verdict.replace("_", " ") if ranked.lead else "no verdict"


def _size(lead: Difference | None) -> str:
    if lead is None:
        return "an unknown margin"
    interval = f"95% interval {100 * lead.low:.1f} to {100 * lead.high:.1f}"
    partial = f"; without {counted(lead.unscored, 'unscored row')}" if lead.unscored else ""
    return f"{100 * lead.mean:.1f} points ({interval}{partial})"


def _in_percent(intervals: bool) -> str:
    return "in %, with 95% intervals" if intervals else "in %"


def _lengths_table(comparison: Findings, intervals: bool) -> Table:
    threshold = comparison.models[0].results.threshold
    several = len(set(comparison.lengths) - {0}) > 1
    subject = _subject(comparison)
    labels = map(length_label, comparison.lengths)
    lines = [[subject, *labels, mean_heading(comparison), "AUC", "effective length"]]
    for model in comparison.models:
        cells = [marked(model.lengths.get(length), intervals) for length in comparison.lengths]
        mean = marked(model.results.mean_over(comparison.lengths), intervals) if several else ""
        area = f"{100 * (model.auc or 0):.1f}" if len(comparison.auc_lengths) > 1 else ""
        lines.append([model.name, *cells, mean, area, model.effective_length.brief])
    notes = [*mark_notes(lines), f"Up to the effective length, a {subject} keeps {100 * threshold:g}%."]
    if len(comparison.auc_lengths) > 1:
        lengths = named_lengths(comparison.auc_lengths)
        notes.append(f"AUC is the area under accuracy against log length, over {lengths}.")
    title = f"{figure_name(comparison)} by length, {_in_percent(intervals)}"
    return Table.of(lines, last_is_text=True, title=title, notes=notes)


def _tasks_tables(comparison: Findings, intervals: bool) -> Iterator[Table]:
    """Tasks by models, if there are several tasks: over the lengths that every model has scores at."""
    tasks = dict.fromkeys(task for model in comparison.models for task in model.results.tasks)
    if len(tasks) < 2 or comparison.of_tasks:
        return
    run = [length for length in comparison.lengths if length] or comparison.lengths
    lengths = [n for n in run if all(n in m.lengths and m.lengths[n].n for m in comparison.models)] or run
    lines = [["task", *(model.name for model in comparison.models)]]
    for task in tasks:
        figures = (_task_figure(model, task, lengths) for model in comparison.models)
        lines.append([task, *(marked(figure, intervals) for figure in figures)])
    where = f"at {named_lengths(lengths)}"
    if len(lengths) > 1:
        where = f"as a {mean_name(comparison.models[0].results, lengths)} over {named_lengths(lengths)}"
    yield Table(
        lines, title=f"Accuracy by task, {where}, {_in_percent(intervals)}", notes=mark_notes(lines[1:])
    )


def _task_figure(model: Compared, task: str, lengths: Sequence[int]) -> Summary | None:
    own = model.results.of_task.get(task)
    if own is None:
        return None
    return own.mean_over(lengths) if any(lengths) else own.lengths.get(0)


def _ranking_table(comparison: Findings) -> Table:
    lines = [[_subject(comparison), "place", "lead over the next", "verdict"]]
    for ranked in comparison.ranking:
        lead = _points(ranked.lead).removesuffix(" (no verdict)") if ranked.next_model else ""
        lines.append([ranked.model, place(ranked), lead, lead_words(ranked)])
    notes = ranking_notes(comparison)
    notes += _difference_notes([ranked.lead for ranked in comparison.ranking])
    where = scope_words(comparison)
    return Table(lines, (0, 3), f"Ranking by the mean over lengths{where}", notes)


def _differences_table(comparison: Findings) -> Table:
    first, *others = comparison.models
    found = {mean_heading(comparison): [model.difference for model in others]}
    for length in comparison.lengths:
        found[f"length {length_label(length)}"] = [model.length_differences.get(length) for model in others]
    tasks = dict.fromkeys(task for model in others for task in model.task_differences)
    if len(tasks) > 1:
        found |= {f"task {task}": [model.task_differences.get(task) for model in others] for task in tasks}
    lines = [["", *(model.name for model in others)]]
    lines += [[label, *map(_points, differences)] for label, differences in found.items()]
    notes = ["Of many intervals, 1 in 20 may exclude zero by chance."]
    notes += _difference_notes([difference for line in found.values() for difference in line])
    return Table(lines, title=f"Difference from {first.name}, in points, with 95% intervals", notes=notes)


def _points(difference: Difference | None) -> str:
    """For a table's cell, as in `-3.0 (-4.2 to -1.8)`, with a mark if it is partial."""
    if difference is None:
        return "-"
    remark = "no verdict" if difference.verdict == "no_verdict" else _interval(difference)
    return f"{100 * difference.mean:+.1f}{MARK if difference.unscored else ''} ({remark})"


def _difference_notes(differences: Sequence[Difference | None]) -> list[str]:
    found = [difference for difference in differences if difference]
    notes = [_PARTIAL_DIFFERENCE] if any(difference.unscored for difference in found) else []
    return [*notes, _NO_VERDICT] if any(d.verdict == "no_verdict" for d in found) else notes


def tidy_lines(comparison: Findings) -> Iterator[list[object]]:
    """The values of `TIDY_COLUMNS`. A line with neither length nor task is a model's overall one."""
    for model in comparison.models:
        yield _tidy_line(model, None, None, model.overall, model.difference)
        for length, summary in model.lengths.items():
            yield _tidy_line(model, length, None, summary, model.length_differences.get(length))
        for task, own in model.results.of_task.items():
            paired_as = model.results.same_as.get(task, task) if comparison.of_tasks else task
            yield _tidy_line(model, None, task, own.mean, model.task_differences.get(paired_as))


def _tidy_line(
    model: Compared, length: int | None, task: str | None, summary: Summary, difference: Difference | None
) -> list[object]:
    results = model.results
    effective = model.effective_length
    is_overall = length is None and task is None
    return [
        *(model.name, length, task),
        *(getattr(summary, name) for name in _SUMMARY_FIELDS),
        *(getattr(difference, name, None) for name in _DIFFERENCE_FIELDS.values()),
        *((model.auc, effective.length, effective.verdict) if is_overall else (None, None, None)),
        *(results.dataset, results.digest, results.scorer, results.rules),
        *(summary.partial, difference and difference.verdict),
    ]
