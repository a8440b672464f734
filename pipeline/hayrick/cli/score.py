"""The `score` command."""

from pathlib import Path
from typing import Any

import click

from hayrick.cli.common import (
    echo_json,
    echo_table,
    json_option,
    only_option,
    percent,
    progress_bar,
    threshold_option,
)
from hayrick.phrases import counted

_MEANINGS = {
    "missing": "no prediction",
    "failed": "the request failed",
    "truncated": "the server counted far fewer prompt tokens than the row has",
    "cut_off": "the answer budget ran out before any answer",
    "refused": "made on other rows, by their row_hash",
    "duplicate": "further replies to a row; the first counts",
    "unknown": "no row has their ids",
}


@click.command()
@click.argument("dataset")
@click.argument("file", type=click.Path(path_type=Path))
@only_option
@click.option("--scorer", help="A rule other than each row's own, such as last_number.")
@threshold_option
@click.option(
    "--truncated-below",
    type=click.FloatRange(0, 1),
    help="The share of a row's tokens under which a server's count means truncation; 0 turns the check off.",
)
@click.option("--judge", metavar="MODEL", help="Also have this model rate each reply from 1 to 10.")
@click.option("--judge-url", metavar="URL", help="The judge's OpenAI-compatible server.")
@click.option("--judge-key-env", metavar="NAME", help="The variable with its key. [default: OPENAI_API_KEY]")
@json_option
def score(
    dataset: str,
    file: Path,
    only: tuple[str, ...],
    scorer: str | None,
    threshold: float,
    truncated_below: float | None,
    judge: str | None,
    judge_url: str | None,
    judge_key_env: str | None,
    as_json: bool,
) -> None:
    """Score the predictions in FILE: JSONL or CSV with `id` and `response`, or logs of lm-eval or Inspect."""
    from hayrick.evaluation.breakdown import breakdown
    from hayrick.evaluation.prediction_files import read_predictions
    from hayrick.evaluation.score import score_predictions
    from hayrick.hub import open_dataset

    if bool(judge) != bool(judge_url):
        raise click.UsageError("--judge and --judge-url go together.")
    opened = open_dataset(dataset, rows=False)
    predictions = list(read_predictions(file))
    if not only and not Path(dataset).exists():
        # Configs that were not run are not worth downloading.
        predicted = {prediction.id.rpartition("/")[0] for prediction in predictions}
        only = tuple(name for name in opened.manifest.configs if name in predicted) or tuple(
            opened.select()[:1]
        )
    opened = open_dataset(dataset, only)
    results = score_predictions(
        opened, predictions, file, scorer=scorer, only=only, truncated_below=truncated_below
    )
    judging = {}
    if judge and judge_url:
        from hayrick.evaluation.client import Server
        from hayrick.evaluation.judge import judge_results

        with progress_bar("Judging") as progress:
            judged = judge_results(
                opened, results, Server(judge_url, judge, key_variable=judge_key_env), progress
            )
        results = judged.results
        judging = {"judge": {"model": judge, "unreadable": judged.unreadable, "failed": judged.failed}}
    figures = breakdown(opened, results, threshold) | judging
    if as_json:
        echo_json(figures)
    else:
        _show(figures)


def _show(figures: dict[str, Any]) -> None:
    from hayrick.recipe import length_name

    def line(label: str, summary: dict[str, Any]) -> list[str]:
        interval = f"{summary['low']:.1%} - {summary['high']:.1%}" if summary["n"] else "-"
        unscored = ", ".join(f"{n:,} {status.replace('_', ' ')}" for status, n in summary["unscored"].items())
        rating = f"{summary['judge']['mean']:.2f}" if "judge" in summary else "-"
        verdict = [rating] if "judge" in figures else []
        return [label, f"{summary['n']:,}", percent(summary["accuracy"]), interval, *verdict, unscored]

    judge_heading = ["judge (1-10)"] if "judge" in figures else []
    rule = f"the scorer {figures['scorer']}" if figures["scorer"] else "each row's own scorer"
    click.echo(f"{figures['model']} on {figures['dataset']}, by {rule}")
    for task, summary in figures["tasks"].items():
        if not _was_run(summary):
            continue
        configs = [config for config in figures["configs"].values() if config["task"] == task]
        lines = [
            [task, "n", "accuracy", "95% interval", *judge_heading, "not scored"],
            line("all", summary),
            *(line(f"length {length_name(c['length'])}", c) for c in configs if _was_run(c)),
            *(line(f"depth {depth}%", at) for depth, at in summary["depths"].items() if _was_run(at)),
        ]
        click.echo()
        echo_table(lines)
        effective = length_name(summary["effective_length"]) if summary["effective_length"] else "none"
        click.echo(f"Effective length at {100 * figures['threshold']:g}%: {effective}")
    overall = figures["overall"]
    click.echo(f"\nOverall: {percent(overall['accuracy'])} of {counted(overall['n'], 'scored row')}")
    _show_counts(figures)


def _was_run(summary: dict[str, Any]) -> bool:
    return bool(summary["n"] or set(summary["unscored"]) - {"missing"})


def _show_counts(figures: dict[str, Any]) -> None:
    counts = figures["counts"]
    for kind, meaning in _MEANINGS.items():
        if counts[kind]:
            click.echo(f"Not scored: {counts[kind]:,} {kind.replace('_', ' ')} ({meaning})")
    if counts["unverified"]:
        click.echo(f"Unverified: {counts['unverified']:,} (with no row_hash, they may be of another version)")
    for kind in ("unreadable", "failed"):
        if cases := figures.get("judge", {}).get(kind):
            row_id, text = next(iter(cases.items()))
            click.echo(f"Not judged: {len(cases):,} {kind}, as for {row_id}: {text[:100]!r}")


COMMANDS = (score,)
