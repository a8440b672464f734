"""Results as one HTML page, with figures and CSV files. It needs matplotlib, from the `eval` extra."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hayrick.dataset.folder import Dataset
from hayrick.errors import HayrickError
from hayrick.report.drawing import FORMATS, ONE_COLUMN, figure_style, render
from hayrick.report.output import staged
from hayrick.report.page import render_page
from hayrick.report.plots import plot
from hayrick.report.tables import write_tables
from hayrick.results.comparison import side_by_side
from hayrick.results.names import names_for_files
from hayrick.results.results import Results

__all__ = ["PAGE", "write_plot", "write_report"]

PAGE = "report.html"
_TEXT_WIDTH = 5.5
_SCREEN_DPI = 200  # A report's PNG is for a slide or a message; its PDF is for print.


def write_report(
    dataset: Dataset,
    results: Mapping[Path, Results],
    out: Path,
    *,
    threshold: float | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    only: Sequence[str] = (),
    labels: Sequence[str] = (),
) -> list[Path]:
    """Write a report into the folder `out`, and return its files, the page first.

    `results` holds what each file of predictions scored, the baseline first. `threshold` replaces the one
    that the baseline was scored with. `only` is recorded on the page: the patterns that chose the configs.
    `labels` replace the models' names.
    """
    models = _named_models(dataset, results, threshold, labels)
    comparison = side_by_side(models)
    figures = {"mean": ("curve", ONE_COLUMN)}
    if len({task for result in models.values() for task in result.tasks}) > 1:
        figures["curves"] = ("tasks", _TEXT_WIDTH)
    steps = len(figures) + 1
    captions = {}
    with staged(out) as stage, figure_style():
        for done, (stem, (kind, inches)) in enumerate(figures.items(), 1):
            figure, captions[stem] = plot(kind, models, None, inches)
            for form in FORMATS:
                (stage / f"{stem}.{form}").write_bytes(render(figure, form, _SCREEN_DPI))
            progress(done, steps)
        write_tables(stage, models)
        page = render_page(dataset, comparison, folder=stage, captions=captions, only=only)
        (stage / PAGE).write_bytes(page.encode(errors="backslashreplace"))
        names = sorted((path.name for path in stage.iterdir()), key=lambda name: (name != PAGE, name))
    progress(steps, steps)
    return [out / name for name in names]


def write_plot(
    results: Mapping[Path, Results],
    out: Path,
    *,
    kind: str = "curve",
    task: str | None = None,
    labels: Sequence[str] = (),
    inches: float = ONE_COLUMN,
) -> str:
    """Draw one figure into `out`, in the format that its suffix names, and return its caption."""
    form = out.suffix.lower().removeprefix(".")
    if form not in FORMATS:
        raise HayrickError(f"{out} must end in .pdf, .svg or .png.")
    names = names_for_files(list(results.values()), list(results), labels)
    with figure_style():
        figure, caption = plot(kind, dict(zip(names, results.values(), strict=True)), task, inches)
        content = render(figure, form)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(content)
    return caption


def _named_models(
    dataset: Dataset, results: Mapping[Path, Results], threshold: float | None, labels: Sequence[str]
) -> dict[str, Results]:
    """The results by their names in the report, all with one threshold. They must be of this dataset."""
    manifest = dataset.manifest
    if not results:
        raise HayrickError("A report needs the results of at least one model.")
    for path, result in results.items():
        if result.digest not in ("", manifest.digest):
            raise HayrickError(f"{path} was scored on other rows than those of {manifest.label}.")
        if not result.tasks:
            raise HayrickError(f"{path} has no prediction for the chosen configs of {manifest.label}.")
    if threshold is None:
        threshold = next(iter(results.values())).threshold
    names = names_for_files(list(results.values()), list(results), labels)
    return {
        name: replace(result, dataset=manifest.label, digest=manifest.digest, threshold=threshold)
        for name, result in zip(names, results.values(), strict=True)
    }
