import io
import json
import math
import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.image import imread

from hayrick.report import drawing
from hayrick.report.checkpoints import checkpoint_axis
from hayrick.report.plots import KINDS, plot
from hayrick.report.wording import whole_percent
from hayrick.results.names import names_for_files
from hayrick.results.outcome import Outcome
from hayrick.results.results import Results
from tiny_project import CONFIGS, build, jsonl_rows, manifest_of, refusal, run


@pytest.fixture(autouse=True)
def _style():
    with drawing.figure_style():
        yield


def outcome(length, depth, score, task="t"):
    """`score` is a number, or the status of a row that has none."""
    status, score = (score, None) if isinstance(score, str) else ("scored", score)
    return Outcome(f"{task}-{length}/0", f"{task}-{length}", task, length, depth, status, score, "x")


def drawn(kind, outcomes, names=("m",), inches=drawing.ONE_COLUMN):
    return plot(kind, {name: Results(name, None, outcomes) for name in names}, None, inches)


def texts(figure):
    FigureCanvasAgg(figure).draw()
    return [(text.get_text(), text.get_window_extent()) for text in figure.texts]


def svg_text(content):
    return " ".join(ElementTree.fromstring(content).itertext())


def test_a_heatmap_has_depth_0_on_top_and_tells_no_score_from_zero():
    cells = [(2048, 100, "truncated"), (2048, 0, 0.0), (512, 100, 1.0), (512, 100, "failed"), (512, 0, 0.5)]
    figure, caption = drawn("heatmap", [outcome(*cell) for cell in cells])
    boxes = dict(texts(figure))
    pixels = np.asarray(figure.canvas.buffer_rgba()) / 255

    def colour(column, row):
        return to_hex(pixels[-int(boxes[row].y0), int(boxes[column].x0) - 20])

    assert boxes["0%"].y0 > boxes["100*"].y0 and boxes["512"].x0 < boxes["2k"].x0
    assert [colour("512", "50"), colour("2k", "50"), colour("512", "100*")] == [
        "#21918c",
        "#440154",
        "#fde725",
    ]
    assert "Hatched: no score" in svg_text(drawing.render(figure, "svg"))
    assert "m has rows with no score at 512, 2k: 1 failed, 1 truncated." in caption
    assert [whole_percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0", "1", "50", "99", "100"]


@pytest.mark.parametrize("kind", KINDS)
def test_every_label_is_legible_inside_the_figure_and_clear_of_the_others(kind):
    tasks = ["graphwalks_parents", "a_task_with_a_very_long_name_indeed", "t"] if kind == "tasks" else ["t"]
    count = 6 if kind == "series" else 35
    outcomes = [outcome(1000 * (n + 1), 2.5 * n, n % 2, task) for task in tasks for n in range(count)]
    names = ["meta-llama/Meta-Llama-3.1-405B-Instruct-FP8-dynamic (second run)", "b"]
    figure, _ = drawn(kind, outcomes, names)
    boxes = texts(figure)
    assert figure.get_figwidth() == drawing.ONE_COLUMN
    assert min(text.get_fontsize() for text in figure.texts) >= 7
    assert [
        text for text, box in boxes if not all(figure.bbox.padded(1).contains(*p) for p in box.corners())
    ] == []
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.padded(-1).overlaps(other)] == []


def test_a_curve_breaks_where_there_is_no_score_and_a_partial_point_is_hollow():
    cells = [(0, 1), (512, 0), (1024, "cut_off"), (2048, 1), (4096, 1), (4096, "failed")]
    figure, caption = drawn("curve", [outcome(length, None, score) for length, score in cells])
    own = [line for line in figure.artists if line.get_color() == drawing.line_colour(0)]
    points = {line.get_markerfacecolor(): line for line in reversed(own) if line.get_marker() == "o"}
    joined, whole, partial = (
        [x for x in line.get_xdata() if not math.isnan(x)]
        for line in (own[0], points[drawing.line_colour(0)], points["white"])
    )
    assert (len(whole), joined[:-2]) == (3, [whole[-1], *partial])  # The last two are the key's.
    assert "Hollow points are partial" in caption and "hollow: partial" in dict(texts(figure))


def test_the_caption_says_what_the_budget_could_move():
    _, caption = drawn("curve", [outcome(512, 0, 1), replace(outcome(512, 0, 0), ended_on_budget=1)])
    assert "Pale bars" in caption and "1 scored row that ended on the answer budget" in caption


def test_checkpoints_that_are_numbers_stand_at_them():
    boxes = dict(texts(drawn("series", [outcome(512, 0, 1)], ["4k", "1000", "2k"]).figure))
    first, second, last = (boxes[name].intervalx.mean() for name in ("1000", "2k", "4k"))
    assert (second - first) / (last - first) == pytest.approx(1 / 3, abs=0.01)


def test_checkpoints_are_ordered_by_the_one_number_in_which_their_names_differ():
    names, axis, key = checkpoint_axis([f"llama3-8B (step{n})" for n in (1000, 16000, 2000, 500)])
    assert (names[0], axis.labels) == ("llama3-8B (step500)", ["500", "1000", "2000", "16000"])
    assert (axis.title, key) == ("Checkpoint (log scale)", "Checkpoint N is llama3-8B (stepN).")
    for given in (["v2-500", "v1-900"], ["sft", "base"], ["1k", "1000"], ["9"]):
        names, axis, key = checkpoint_axis(given)
        assert (names, axis.labels, key) == (given, given, f"From the left: {', '.join(given)}.")


def test_a_name_stays_text_and_is_spelt_out_where_no_font_has_it(monkeypatch):
    monkeypatch.setattr(drawing, "_family_with", lambda character: None)
    figure, _ = drawn("heatmap", [outcome(512, 0, 1)], [r"$\x$ <b> 通义"])
    spelt, _ = drawn("heatmap", [outcome(512, 0, 1)], [r"$\x$ <b> \u901a\u4e49"])
    assert drawing.render(figure, "png") == drawing.render(spelt, "png")
    assert r"$\x$ <b> 通义" in svg_text(drawing.render(figure, "svg"))


def test_the_models_of_files_get_names_that_differ():
    models = {"a/x.csv": "m", "b/x.csv": "m", "y.csv": "m", "z.csv": "n\0\ud800"}
    results = [Results(model, None, []) for model in models.values()]
    assert names_for_files(results, list(map(Path, models))) == ["m (a/x.csv)", "m (b/x.csv)", "m (y)", "n"]


def test_a_folder_of_logs_keeps_the_dots_in_its_name(tmp_path):
    folders = [tmp_path / "Qwen2.5-7B", tmp_path / "Qwen2.5-3B"]
    for folder in folders:
        folder.mkdir()
    assert names_for_files([Results("m", None, [])] * 2, folders) == ["m (Qwen2.5-7B)", "m (Qwen2.5-3B)"]


def test_plot_writes_one_file_of_the_width_asked_and_prints_its_caption(tmp_path):
    folder = build(tmp_path)
    lines = [
        {"id": r["id"], "response": r["answer"]} for config in CONFIGS for r in jsonl_rows(folder, config)
    ]
    (tmp_path / "m.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    out = tmp_path / "figures"
    words = ("plot", folder, tmp_path / "m.jsonl", "--out")
    caption = run(*words, out / "a.pdf", "--width", "5.08cm")
    assert (
        caption.startswith("Official score") and f"tiny@1.0.0+{manifest_of(folder)['digest'][:12]}" in caption
    )
    pdf = (out / "a.pdf").read_bytes()
    assert re.search(rb"/MediaBox \[ 0 0 144 ", pdf) and b"/Type3" not in pdf
    assert "on city, by the needle's depth" in run(
        *words, out / "b.PNG", "--kind", "heatmap", "--task", "city"
    )
    assert imread(io.BytesIO((out / "b.PNG").read_bytes())).shape[1] == 900
    assert "by task" in run(*words, out / "c.svg", "--kind", "heatmap", "--label", "Ours")
    assert "Ours" in svg_text((out / "c.svg").read_bytes())
    latex = run(*words, out / "a.pdf", "--latex")
    assert rf"\includegraphics{{{out.as_posix()}/a.pdf}}" in latex and r"95\% intervals" in latex

    assert "must end in .pdf" in refusal(*words, out / "d.jpg")
    assert "only for: city, lines" in refusal(*words, out / "d.pdf", "--task", "town")
    assert "2 names cannot name 1 model" in refusal(*words, out / "d.pdf", "--label", "a", "--label", "b")
    assert "8.5cm" in refusal(*words, out / "d.pdf", "--width", "800")
    assert sorted(path.name for path in out.iterdir()) == ["a.pdf", "b.PNG", "c.svg"]
