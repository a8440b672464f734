"""A comparison as tables to read, and as tidy lines to compute with."""

from collections.abc import Iterator

from hayrick.phrases import counted
from hayrick.recipe import length_name
from hayrick.results.compared import Compared, Difference, Findings
from hayrick.results.notes import named_lengths
from hayrick.results.results_text import MARK, MARK_MEANS, marked, note_lines, scoring_words
from hayrick.results.tables import Block, Table

_SUMMARY_FIELDS = ("n", "accuracy", "low", "high", "least", "most")
_DIFFERENCE_FIELDS = {"pairs": "n", "difference": "mean", "difference_low": "low", "difference_high": "high"}
TIDY_COLUMNS = (
    *("model", "length", "task", *_SUMMARY_FIELDS, *_DIFFERENCE_FIELDS),
    *("auc", "effective_length", "verdict", "dataset", "digest", "scorer", "rules"),
)


def blocks(comparison: Findings) -> Iterator[Block]:
    """Models by lengths, the verdicts in words, the differences in detail, and the notes."""
    first, *others = comparison.models
    results = first.results
    yield [f"Accuracy in % on {results.dataset}, {scoring_words(results)}", f"Digest: {results.digest}"]
    table = _models_table(comparison)
    yield table
    yield [verdict(model, first) for model in others]
    yield _differences_table(comparison)
    legend = ["Differences are in points, with 95% intervals. Of many, 1 in 20 may exclude zero by chance."]
    if comparison.auc_lengths:
        lengths = named_lengths(comparison.auc_lengths)
        legend.append(f"AUC is the area under accuracy against log length, over {lengths}.")
    if any(cell.endswith(MARK) for line in table.lines for cell in line[1:]):
        legend.append(MARK_MEANS)
    yield [*note_lines(comparison.notes), *legend]


def verdict(model: Compared, first: Compared) -> str:
    """Whether a model differs from the first, as a sentence."""
    difference = model.difference
    if difference is None:
        return f"{model.name} is the baseline."
    figures = f"{points(difference)}, on {counted(difference.n, 'paired row')}"
    if not difference.significant:
        return f"{model.name} shows no clear difference from {first.name}: {figures}."
    word = "better" if difference.mean > 0 else "worse"
    return f"{model.name} is {word} than {first.name}: {figures}."


def _models_table(comparison: Findings) -> Table:
    threshold = comparison.models[0].results.threshold
    heading = ["model", *map(length_name, comparison.lengths), "all", "AUC"]
    lines = [[*heading, f"effective length ({100 * threshold:g}%)"]]
    for model in comparison.models:
        cells = [marked(model.lengths.get(length)) for length in comparison.lengths]
        area = "-" if model.auc is None else f"{100 * model.auc:.1f}"
        lines.append([model.name, *cells, marked(model.overall), area, model.effective_length.brief])
    return Table.of(lines, last_is_text=True)


def _differences_table(comparison: Findings) -> Table:
    first, *others = comparison.models
    lines = [[f"difference from {first.name}", *(model.name for model in others)]]
    lines.append(["all", *(points(model.difference) for model in others)])
    for length in sorted({length for model in others for length in model.length_differences}):
        cells = [points(model.length_differences.get(length)) for model in others]
        lines.append([f"length {length_name(length)}", *cells])
    tasks = dict.fromkeys(task for model in others for task in model.task_differences)
    if len(tasks) > 1:
        for task in tasks:
            lines.append([f"task {task}", *(points(model.task_differences.get(task)) for model in others)])
    return Table(lines)


def points(difference: Difference | None) -> str:
    """As in `-3.0 (-4.2 to -1.8)`."""
    if difference is None:
        return "-"
    return f"{100 * difference.mean:+.1f} ({100 * difference.low:+.1f} to {100 * difference.high:+.1f})"


def tidy_lines(comparison: Findings) -> Iterator[list[object]]:
    """The values of `TIDY_COLUMNS`. A line with neither length nor task is a model's overall one."""
    for model in comparison.models:
        results = model.results
        source = [results.dataset, results.digest, results.scorer, results.rules]
        effective = model.effective_length
        figures = _fields(model.overall, model.difference)
        yield [model.name, None, None, *figures, model.auc, effective.length, effective.verdict, *source]
        for length in sorted(model.lengths.keys() | model.length_differences.keys()):
            figures = _fields(model.lengths.get(length), model.length_differences.get(length))
            yield [model.name, length, None, *figures, None, None, None, *source]
        for task, difference in model.task_differences.items():
            yield [model.name, None, task, *_fields(None, difference), None, None, None, *source]


def _fields(summary: object, difference: object) -> list[object]:
    return [
        *(getattr(summary, name, None) for name in _SUMMARY_FIELDS),
        *(getattr(difference, name, None) for name in _DIFFERENCE_FIELDS.values()),
    ]
