"""The report's page, in a real browser and with no other file beside it."""

import csv
import json
import os
import shutil

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect, sync_playwright

from tiny_project import RECIPE, build, jsonl_rows, manifest_of, run

MARKUP = "</script><script>window.ran = 1</script><!--<img src=x onerror='window.ran = 1'>"
BETTER = "org/<b>better</b> 通义"
TASK = "city"
SYSTEM = "Be <brief>."
LENGTHS = ["512", "1k", "2k", "4k"]
CHROMIUM_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("page")


@pytest.fixture(scope="module")
def dataset(home):
    haystack = RECIPE["haystack"] | {"repeat": True}
    build(
        home,
        haystack=haystack,
        samples=12,
        lengths=LENGTHS,
        system=SYSTEM,
        tasks={TASK: {"variant": "arize"}},
    )
    return home / "dist" / "tiny" / "1.0.0"


@pytest.fixture(scope="module")
def files(home, dataset):
    """`short` is truncated above 1k. The other model is better at every length, but has the lower mean."""
    short = []
    better = []
    for length in LENGTHS:
        long = length in ("2k", "4k")
        for number, row in enumerate(jsonl_rows(dataset, f"{TASK}-{length}")):
            right = {"id": row["id"], "row_hash": row["row_hash"], "response": row["answer"]}
            read = 1100 if long else row["prompt_tokens"]
            short.append(right | {"model": "short", "prompt_tokens": read})
            better.append(right | {"model": BETTER})
            if number == 0:
                short[-1]["response"] = MARKUP
            if long and number < 6:
                better[-1] |= {
                    "response": "Let me see",
                    "finish_reason": "length",
                    "settings": {"keep_budget": True},
                }
    better[-1] |= {"response": None, "error": "HTTP 500: <out> of memory"}
    for name, lines in {"short": short, "better": better}.items():
        (home / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return [home / "short.jsonl", home / "better.jsonl"]


@pytest.fixture(scope="module")
def address(home, dataset, files):
    run("report", dataset, *files, "--out", home / "out")
    return shutil.copy(home / "out" / "report.html", home / "alone.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        give_up = pytest.fail if os.environ.get("HAYRICK_REQUIRE_BROWSER") else pytest.skip
        give_up("chromium is not on PATH; install it to test the report in a browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, address):
    """The open page. It must log nothing, and ask for nothing."""
    page = browser.new_page(offline=True, viewport={"width": 1280, "height": 720})
    errors = []
    requests = []
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    yield page
    page.close()
    assert errors == []
    assert [url for url in requests if not url.startswith(("data:", "blob:", address))] == []


def test_the_first_screen_has_each_models_own_figures_and_the_serious_warnings(page, dataset, files):
    alone = [json.loads(run("score", dataset, file, "--json")) for file in files]
    assert alone[0]["overall"]["accuracy"] > alone[1]["overall"]["accuracy"]
    assert page.locator(".headline").inner_text().startswith("No verdict on the best model")
    assert page.locator("#summary td.total b").all_inner_texts()[0] == "\N{EN DASH}"
    assert page.locator("#summary .reach").all_inner_texts() == ["1k, no verdict beyond", "1k"]
    assert page.locator("#warnings dd").first.inner_text().startswith("Not scored: 24 truncated")
    for selector in (".headline", "#summary table", "#warnings"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    header = page.locator("header").inner_text()
    assert manifest_of(dataset)["digest"][:12] in header and "rules " in header

    at_2k = alone[1]["lengths"]["2048"]
    interval = f"{100 * at_2k['low']:.1f}\N{EN DASH}{100 * at_2k['high']:.1f}"
    cells = page.locator("#summary [data-model='1'] td")
    assert cells.nth(3).inner_text().splitlines() == ["50.0", interval, "could be 50.0\N{EN DASH}100.0"]
    assert "partial" in cells.nth(4).inner_text()


def test_the_page_says_what_went_wrong_where(page):
    faults = page.locator(".faults").inner_text()
    assert "2k: 12 of 12 truncated" in faults and "the server read 1,100 of about" in faults
    assert page.locator("#tokens tbody th").all_inner_texts() == ["short"]
    page.get_by_role("button", name="4k: 1 of 12 failed").click()
    assert "HTTP 500: <out> of memory" in page.locator("#cell-summary").inner_text()
    assert page.locator("article h3").all_inner_texts() == [f"{TASK}-4k/11"]
    assert page.locator(".map[data-model='1'] button i").get_attribute("style") == "width:25.0%"


def test_a_figure_is_the_same_in_its_table_its_dialog_and_the_csv(page, home):
    with (home / "out" / "lengths.csv").open(encoding="utf-8") as file:
        lines = [line for line in csv.DictReader(file) if line["model"] == BETTER]
    for line, button in zip(
        lines, page.locator(".accuracy-view .figures [data-model='1'] button").all(), strict=True
    ):
        figure = f"{100 * float(line['accuracy']):.1f}"
        button.click()
        assert button.locator("b").inner_text() == figure
        assert page.locator("#cell-summary b").nth(1).inner_text().startswith(f"{figure}%")
        page.go_back()


def test_a_double_click_at_the_edge_leaves_the_cell_open(page):
    page.set_viewport_size({"width": 1600, "height": 720})
    cell = page.locator(".map button").first
    cell.dblclick()
    assert cell.bounding_box()["x"] + 25 < page.locator("dialog").bounding_box()["x"]
    page.mouse.click(5, 5)
    expect(page.locator("dialog")).to_be_hidden()


def test_tasks_are_sorted_at_a_chosen_length_and_the_keyboard_comes_back_to_its_cell(page, tmp_path):
    folder = build(tmp_path)
    rows = [row for config in manifest_of(folder)["configs"] for row in jsonl_rows(folder, config)]
    for name, weak in (("good", None), ("weak", "lines-512")):
        lines = [{"id": r["id"], "response": "?" if r["id"][:-2] == weak else r["answer"]} for r in rows]
        (tmp_path / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    run("report", folder, tmp_path / "weak.jsonl", tmp_path / "good.jsonl", "--out", tmp_path / "out")
    page = page.context.browser.new_page(offline=True)
    page.goto((tmp_path / "out" / "report.html").as_uri())
    shown = page.locator("#overview tbody tr:visible")
    assert shown.locator("th").all_inner_texts() == ["city 1k", "lines 1k"]
    page.locator("#length").select_option("512")
    page.get_by_role("button", name="Spread").click()
    assert shown.locator("th").all_inner_texts() == ["lines 512", "city 512"]
    page.locator("#length").select_option("")
    page.get_by_role("button", name="Lowest").click()
    assert (shown.count(), shown.locator("th").first.inner_text()) == (4, "lines 512")
    shown.locator("button").first.click()
    assert page.locator("#cell-title").inner_text() == "lines, length 512"
    page.go_back()

    shown.locator("a").first.press("Enter")
    cell = page.locator("#task-2 .accuracy-view .figures button").first
    cell.press("Enter")
    page.keyboard.press("Escape")
    page.wait_for_url("**#task-2")
    expect(cell).to_be_focused()
    page.close()


def test_a_row_shows_every_models_reply_as_text(page, dataset):
    row = jsonl_rows(dataset, f"{TASK}-512")[0]
    page.locator(".accuracy-view .figures button").first.click()
    shown = page.locator("article").first
    assert shown.locator("h3").inner_text() == row["id"]
    assert shown.locator(".model").all_inner_texts() == ["short", BETTER]
    assert shown.locator(".reply").all_text_contents() == [MARKUP, row["answer"]]
    assert shown.locator(".badge").all_inner_texts() == ["wrong", "right"]
    texts = shown.locator(".system, .question, .gold").all_text_contents()
    assert texts == [SYSTEM, row["question"], row["target"][0]]
    assert row["target"][0] in shown.locator("mark").inner_text()
    assert page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [None, 2, 0]


def test_the_difference_view_has_only_cells_that_both_scored(page):
    page.get_by_label("Difference from short", exact=True).check()
    assert not page.locator(".accuracy-view").is_visible()
    assert sorted(page.locator(".difference-view .map button").all_inner_texts()) == ["+25"] * 2 + ["0"] * 4


def test_a_cell_opens_from_the_keyboard_and_closing_returns_to_its_place(page, address):
    dialog = page.locator("dialog")
    page.locator(".accuracy-view figcaption button").nth(1).focus()
    for key in ("Tab", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    place = page.evaluate("scrollY")
    assert place > 0
    for close in (lambda: page.keyboard.press("Escape"), page.go_back, dialog.get_by_text("Close").click):
        page.keyboard.press("Enter")
        assert page.locator("#cell-title").inner_text() == f"{TASK}, depth 50%, length 1k"
        assert page.url == f"{address}#task={TASK}&length=1k&depth=50&model=1"
        close()
        expect(dialog).to_be_hidden()
        expect(page).to_have_url(address)
        assert page.evaluate("scrollY") == place
        assert "depth 50%, length 1k" in page.locator(":focus").get_attribute("aria-label")
    page.go_forward()
    expect(dialog).to_be_visible()


def test_a_cells_address_opens_it_and_back_closes_it(page, address):
    page.goto("about:blank")
    page.goto(f"{address}#task={TASK}&length=2k&depth=100&model=2")
    assert page.locator("#cell-title").inner_text() == f"{TASK}, depth 100%, length 2k"
    page.go_back()
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator(".map[data-model='1'] :focus")).to_be_in_viewport()


def test_figures_tables_and_the_citation_come_from_the_page_alone(page, home, dataset, files):
    # Save ten files at most: Chromium drops a page's eleventh download within a second.
    def saved(name):
        with page.expect_download() as download:
            page.locator(f"a[download='{name}'], [data-save='{name}']").first.click()
        return download.value.path()

    for name in ("mean.svg", "mean.pdf", "rows.csv"):
        assert saved(name).read_bytes() == (home / "out" / name).read_bytes()
    with saved("png").open("rb") as file:
        pixels = imread(file, format="png")
    assert pixels.shape[1] > 700 and pixels.std() > 0.02
    heatmap = saved("svg").read_text("utf-8")
    assert all(f">{text}<" in heatmap for text in ("short: city", "75", "50%", "4k"))
    for name, form in {"summary.md": "markdown", "summary.tex": "latex", "summary.csv": "csv"}.items():
        assert saved(name).read_text("utf-8") == run("compare", dataset, *files, "--format", form)
    assert saved("citation.bib").read_text("utf-8") == run("cite", dataset)
    assert page.locator("#address").inner_text() == f"tiny@1.0.0+{manifest_of(dataset)['digest'][:12]}"


def test_on_a_phone_every_length_is_in_view_and_replies_are_readable(page):
    page.set_viewport_size({"width": 390, "height": 844})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    boxes = [cell.bounding_box() for cell in page.locator(".figures td:visible, .map td:visible").all()]
    assert all(box["x"] >= 0 and box["x"] + box["width"] <= 390 for box in boxes)
    label = page.locator("#summary td").nth(4).evaluate("node => getComputedStyle(node, '::before').content")
    assert label == '"4k"'
    page.locator(".accuracy-view .figures button").first.click()
    box = page.locator(".reply").first.bounding_box()
    assert box["width"] > 330 and box["x"] + box["width"] <= 390
