"""One model's results as a screen of tables and notes."""

from collections.abc import Iterable, Iterator, Sequence

from hayrick.phrases import percent
from hayrick.recipe import length_name
from hayrick.results.breakdown import mean_rating
from hayrick.results.notes import Note, named_lengths, notes_on
from hayrick.results.outcome import Outcome, by_depth, by_length, without_control
from hayrick.results.scored import Scored
from hayrick.results.summary import Summary, summarize
from hayrick.results.tables import Block, Table

MARK = "*"
MARK_MEANS = f"{MARK} Partial: some of its rows have no score, so it is no official score."
_MOST_COLUMNS = 12
_HEADING = ("95% interval", "rows", "tasks", "judge (1-10)", "could be", "caveats")


def results_blocks(results: Scored, depths: bool) -> Iterator[Block]:
    """The official score at each length, each task in one line, and the notes."""
    yield [f"{results.model} on {results.address}, {scoring_words(results)}", f"Digest: {results.digest}"]
    yield _lengths_table(results)
    yield list(_verdict_lines(results))
    if len(results.tasks) > 1:
        yield _tasks_table(results)
    if depths:
        for task, own in results.of_task.items():
            yield _task_table(task, own)
    yield list(note_lines(notes_on(results)))


def scoring_words(results: Scored) -> str:
    """The options that shaped the scores, as in `by each row's own scorer, rules 3`."""
    scorer = f"the scorer {results.scorer}" if results.scorer else "each row's own scorer"
    words = f"by {scorer}, rules {results.rules}"
    if results.truncated_below is not None:
        words += f", truncated below {results.truncated_below:g}"
    return words


def note_lines(notes: Iterable[Note]) -> Iterator[str]:
    for note in notes:
        yield f"{note.text} {note.advice}" if note.advice else note.text
        yield from (f"  {example}" for example in note.examples)


def score_name(results: Scored) -> str:
    """What a whole length's mean is called. Only the rows' own scorers give the official one."""
    return "official score" if results.is_official else "mean of tasks"


def mean_name(results: Scored, lengths: Iterable[int]) -> str:
    """What a mean over these lengths is called."""
    return "partial mean" if results.official.keys() - {0, *lengths} else "mean"


def length_label(length: int) -> str:
    return length_name(length) if length else "0 (control)"


def marked(summary: Summary | None, interval: bool = False) -> str:
    """An accuracy for a grid's cell, in points, with a mark if it is partial."""
    if summary is None or summary.accuracy is None:
        return "-"
    points = f"{100 * summary.accuracy:.1f}{MARK if summary.partial else ''}"
    if interval:
        return f"{points} ({100 * (summary.low or 0):.1f}-{100 * (summary.high or 0):.1f})"
    return points


def mark_notes(lines: Iterable[Sequence[str]]) -> list[str]:
    """What the mark means, if any figure of these lines has it."""
    return [MARK_MEANS] if any(MARK in cell for line in lines for cell in line[1:]) else []


def _lengths_table(results: Scored) -> Table:
    outcomes = by_length(results.outcomes)
    several = len(results.tasks) > 1
    lines = [["length", score_name(results), "partial mean", *_HEADING]]
    for length, summary in results.lengths.items():
        figure = percent(summary.accuracy)
        means = ["-", figure if summary.n else ""] if summary.partial else [figure, ""]
        lines.append([length_label(length), *means, *_figures(summary, outcomes[length], several)])
    return Table.of(lines, last_is_text=True)


def _verdict_lines(results: Scored) -> Iterator[str]:
    if partial := [length for length, summary in results.lengths.items() if summary.partial]:
        yield f"No official score at {named_lengths(partial)}: it takes a score for every row of the length."
    yield f"Effective length at {100 * results.threshold:g}%: {results.effective_length()}"
    mean = results.mean
    if mean.n and len(results.lengths.keys() - {0}) > 1:
        name = "Partial mean" if mean.partial else "Mean"
        basis = f"{mean.n:,} of {mean.n + sum(mean.unscored.values()):,}" if mean.partial else f"{mean.n:,}"
        interval = f"95% interval {_span(mean.low, mean.high)}"
        yield f"{name} over lengths: {percent(mean.accuracy)} on {basis} rows ({interval})"


def _tasks_table(results: Scored) -> Table:
    columns = list(results.lengths) if len(results.lengths) <= _MOST_COLUMNS else []
    lines = [["task", *map(length_label, columns), mean_name(results, results.lengths), "effective length"]]
    for task, own in results.of_task.items():
        cells = [marked(own.lengths.get(length)) for length in columns]
        mean = marked(own.mean_over(results.lengths)) if len(results.lengths) > 1 else ""
        lines.append([task, *cells, mean, own.effective_length().brief])
    return Table.of(lines, last_is_text=True, notes=mark_notes(lines))


def _task_table(task: str, own: Scored) -> Table:
    rows = [row for row in own.rows if row.length in own.lengths]
    groups = {
        "all": without_control(rows),
        **{f"length {length_label(length)}": some for length, some in by_length(rows).items()},
        **{f"depth {depth:g}%": some for depth, some in by_depth(rows).items()},
    }
    lines = [[task, "accuracy", *_HEADING]]
    for label, some in groups.items():
        summary = summarize(some)
        figure = percent(summary.accuracy) + (" partial" if summary.partial and summary.n else "")
        lines.append([label, figure, *_figures(summary, some)])
    return Table.of(lines, last_is_text=True)


def _figures(summary: Summary, outcomes: Sequence[Outcome], show_tasks: bool = False) -> list[str]:
    rating = mean_rating(outcomes)
    return [
        _span(summary.low, summary.high) if summary.n else "-",
        f"{summary.n:,}",
        str(summary.tasks) if show_tasks else "",
        "" if rating is None else f"{rating:.2f}",
        _span(summary.least, summary.most) if summary.could_move else "",
        summary.causes,
    ]


def _span(low: float | None, high: float | None) -> str:
    return f"{percent(low)} - {percent(high)}"
