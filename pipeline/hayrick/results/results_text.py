"""One model's results as a screen of tables and notes."""

from collections.abc import Iterable, Iterator, Sequence

from hayrick.phrases import counted
from hayrick.recipe import length_name
from hayrick.results.breakdown import mean_rating
from hayrick.results.effective import find_effective_length
from hayrick.results.notes import Note, notes_on
from hayrick.results.outcome import Outcome, attempted, by_depth, by_length
from hayrick.results.scored import Scored
from hayrick.results.summary import Summary, length_summaries, summarize
from hayrick.results.tables import Block, Table, percent

MARK = "*"
MARK_MEANS = f"{MARK} Unscored rows or the answer budget could move this figure by over 2 points."
_MOST_COLUMNS = 12
_HEADING = ("accuracy", "95% interval", "rows", "tasks", "judge (1-10)", "could be", "caveats")


def results_blocks(results: Scored, depths: bool) -> Iterator[Block]:
    """The mean over tasks at each length, each task in one line, and the notes."""
    yield [f"{results.model} on {results.dataset}, {scoring_words(results)}", f"Digest: {results.digest}"]
    yield _lengths_table(results)
    yield [
        f"Effective length at {100 * results.threshold:g}%: {results.effective_length()}",
        _overall_line(summarize(attempted(results.outcomes))),
    ]
    legend = []
    if len(results.tasks) > 1:
        table = _tasks_table(results)
        yield table
        if any(cell.endswith(MARK) for line in table.lines for cell in line):
            legend.append(f"{MARK_MEANS} --depths shows how far.")
    if depths:
        for task, outcomes in results.tasks.items():
            yield _task_table(task, outcomes)
    yield [*legend, *note_lines(notes_on(results))]


def scoring_words(results: Scored) -> str:
    """The options that shaped the scores, as in `by each row's own scorer, rules 2`."""
    scorer = f"the scorer {results.scorer}" if results.scorer else "each row's own scorer"
    words = f"by {scorer}, rules {results.rules}"
    if results.truncated_below is not None:
        words += f", truncated below {results.truncated_below:g}"
    return words


def note_lines(notes: Iterable[Note]) -> Iterator[str]:
    for note in notes:
        yield f"{note.text} {note.advice}" if note.advice else note.text
        yield from (f"  {example}" for example in note.examples)


def marked(summary: Summary | None) -> str:
    """An accuracy for a grid's cell, in points, with a mark if it could move."""
    if summary is None or summary.accuracy is None:
        return "-"
    points = f"{100 * summary.accuracy:.1f}"
    return points + MARK if summary.could_move else points


def _lengths_table(results: Scored) -> Table:
    outcomes = by_length(results.outcomes)
    several = len(results.tasks) > 1
    lines = [
        [length_name(length), *_figures(summary, outcomes[length], show_tasks=several)]
        for length, summary in results.lengths.items()
    ]
    heading = ["length", "mean of tasks", *_HEADING[1:]] if several else ["length", *_HEADING]
    return Table.of([heading, *lines], last_is_text=True)


def _overall_line(overall: Summary) -> str:
    line = f"Overall: {percent(overall.accuracy)} of {counted(overall.n, 'scored row')}"
    if overall.n:
        line += f" (95% interval {_span(overall.low, overall.high)})"
    if overall.could_move:
        line += f"; could be {_span(overall.least, overall.most)}"
    return line


def _tasks_table(results: Scored) -> Table:
    columns = list(results.lengths) if len(results.lengths) <= _MOST_COLUMNS else []
    lines = [["task", *map(length_name, columns), "all", "effective length"]]
    for task, outcomes in results.tasks.items():
        lengths = length_summaries(outcomes)
        cells = [marked(lengths.get(length)) for length in columns]
        effective = find_effective_length(outcomes, results.threshold, results.grid)
        lines.append([task, *cells, marked(summarize(outcomes)), effective.brief])
    return Table.of(lines, last_is_text=True)


def _task_table(task: str, outcomes: Sequence[Outcome]) -> Table:
    groups = {
        "all": outcomes,
        **{f"length {length_name(length)}": some for length, some in by_length(outcomes).items()},
        **{f"depth {depth:g}%": some for depth, some in by_depth(outcomes).items()},
    }
    lines = [[label, *_figures(summarize(some), some)] for label, some in groups.items()]
    return Table.of([[task, *_HEADING], *lines], last_is_text=True)


def _figures(summary: Summary, outcomes: Sequence[Outcome], show_tasks: bool = False) -> list[str]:
    rating = mean_rating(outcomes)
    return [
        percent(summary.accuracy),
        _span(summary.low, summary.high) if summary.n else "-",
        f"{summary.n:,}",
        str(summary.tasks) if show_tasks else "",
        "" if rating is None else f"{rating:.2f}",
        _span(summary.least, summary.most) if summary.could_move else "",
        summary.causes,
    ]


def _span(low: float | None, high: float | None) -> str:
    return f"{percent(low)} - {percent(high)}"
