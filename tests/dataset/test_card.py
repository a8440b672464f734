"""The card, as a Markdown renderer and the Hub's client read it."""

import ast
import html
import json
import shlex

import pytest
from huggingface_hub import DatasetCard
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hayrick.building.records import example_among
from hayrick.cards import markdown, parity
from hayrick.cards.card import card_faults, render_card
from hayrick.cards.columns import COLUMNS
from hayrick.cards.details import render_details
from hayrick.cards.documents import render_documents
from hayrick.cards.home import Home
from hayrick.cards.tables import changed_parameters
from hayrick.dataset.baselines import Baselines
from hayrick.dataset.formats import FORMAT_2
from hayrick.dataset.manifest import Example, PastVersion, Release, read_manifest
from hayrick.scoring import SCORERS, Scorer
from hayrick.variants import find_variant
from mock_model import MockModel
from tiny_project import CONFIGS, build, jsonl_rows

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
AWKWARD = "a | b\n---\n```\n<b>x</b> *y* [z](w) \\| {{ 1 }} \"q\" 'r' Иголка"
SOUP = st.lists(st.sampled_from([*"|`\\\n*_#<>&-+=~[]()! a", "```", "<b>", "<!--", "1.", "&amp;"])).map(
    "".join
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build(tmp_path_factory.mktemp("card"))


@pytest.fixture(scope="module")
def manifest(folder):
    return read_manifest(folder / "manifest.json")


def edited(release, recipe=None, **changes):
    return release.model_copy(update={"recipe": release.recipe | (recipe or {}), **changes})


def tokens(card):
    return PARSER.parse(DatasetCard(card).text)


def snippets(card, language):
    return [token.content for token in tokens(card) if token.info == language]


def kinds(parsed):
    return {part.type for token in parsed for part in [token, *(token.children or ())]}


def test_a_release_alone_gives_the_built_card(folder, manifest):
    card = render_card(Release.model_validate(manifest.model_dump()))
    assert card == (folder / "README.md").read_text("utf-8")
    assert str(folder.parent) not in card and "huggingface.co" not in card
    assert "**not frozen**" in card and "**Licence:** not declared" in card
    headings = [line[3:] for line in card.splitlines() if line.startswith("## ")]
    assert headings == ["Load, prompt and score", "Citation", "Tasks", "Limits", "Versions and corrections"]
    assert card.count("@misc") == 1 and "Dimitris Papailiopoulos" in card.partition("\n## ")[0]


def test_the_details_have_every_config_column_and_reference(folder):
    details = (folder / "DETAILS.md").read_text("utf-8")
    assert list(COLUMNS) == FORMAT_2.schema.names
    assert details.count("<summary><code>") == 2 and details.count("@misc") == 3
    for config in CONFIGS:
        assert f"`{config}`" in details and f"- `{jsonl_rows(folder, config)[0]['scorer']}`: " in details


def test_a_plugins_scorer_is_said_not_to_travel(manifest, monkeypatch):
    assert "does not travel" not in render_card(manifest)
    monkeypatch.setitem(SCORERS, "numbers", Scorer("numbers", "Mine", lambda row, response: 1))
    assert "cannot score the rows that name `numbers`" in render_card(manifest)


def test_the_card_leads_with_the_newest_correction(manifest):
    def lead(version, *past):
        history = [
            PastVersion(version=v, digest="0" * 64, changes=f"As of {v}.", date="2025-01-02") for v in past
        ]
        card = render_card(
            edited(manifest, {"changes": "Now."}, version=version, history=history, date="2026-03-04")
        )
        assert f"| {version} | 2026-03-04 |" in card
        return DatasetCard(card).text.strip().split("\n\n")[1]

    assert lead("2.0.0", "1.0.0").startswith("> **Corrected in 2.0.0 (2026-03-04).** Now.")
    assert lead("2.1.0", "1.0.0", "2.0.0").startswith("> **Corrected in 2.0.0 (2025-01-02).** As of 2.0.0.")
    assert "Corrected" not in lead("1.1.0", "1.0.0")


def test_a_tasks_shortcut_is_given_over_all_lengths_and_at_its_best_but_not_for_the_control(manifest):
    def config(length, chance, **rules):
        baselines = Baselines(most_common_answer=0.1, chance=chance, shortcuts=rules)
        return manifest.configs["city-1k"].model_copy(update={"length": length, "baselines": baselines})

    configs = {
        "city-0": config(0, 1, a=1),
        "city-512": config(512, 0.2, a=0.3),
        "city-1k": config(1024, 0.25, b=0.4),
    }
    assert "| 20 | 40 | 20 to 25 |\n" in render_card(edited(manifest, configs=configs))


def test_a_card_gives_the_true_length_of_its_prompts_and_the_margin_of_a_score(folder, manifest):
    counts = [row["prompt_tokens"] for task in ("city", "lines") for row in jsonl_rows(folder, f"{task}-512")]
    card = render_card(manifest)
    assert f"{min(counts)} to {max(counts)} tokens at 512" in card and f"{sum(counts):,} at 512" in card
    assert "by up to 57 points, and the official score by up to 40" in card  # 98 / sqrt(3), and sqrt(6).


def test_the_distance_to_the_original_is_given_or_said_to_be_unknown(manifest, tmp_path, monkeypatch):
    row = {"task": "a", "original": 50, "ours": 48.5, "difference": -1.5, "low": -6, "high": 3, "rows": 100}
    (tmp_path / "parity.json").write_text(
        json.dumps({"base": {"method": "So.", "rows": [row]}, "tiny": "base"})
    )
    assert "No comparison with the original's scores exists" in render_card(manifest)
    monkeypatch.setattr(parity, "_MEASURED", tmp_path / "parity.json")
    card = render_card(manifest)
    assert "as measured on `base`, in percent. So." in card and "No comparison" not in card
    assert "| `a` | 50.0 | 48.5 | -1.5 | -6.0 to +3.0 | 100 |" in card


@pytest.mark.parametrize("frozen", [True, False])
def test_a_partial_dataset_is_not_the_version_to_cite(manifest, frozen):
    card = render_card(edited(manifest, partial=True, frozen=frozen))
    assert "lacks some configs of its recipe" in card and "not the version to cite" in card
    assert "never change" not in card and "@misc" not in card


def test_an_example_row_with_an_offensive_word_is_passed_over(folder):
    first, second, _ = jsonl_rows(folder, "city-512")
    offensive = first | {"input": first["input"] + " They spoke of savages."}
    assert example_among([first, second]).id == first["id"]
    assert example_among([offensive, second]).id == second["id"]
    assert example_among([offensive]).id == first["id"]


def with_city(manifest, **changes):
    tasks = manifest.recipe["tasks"]
    return edited(manifest, {"tasks": tasks | {"city": tasks["city"] | changes}})


def both(manifest):
    return render_card(manifest) + render_details(manifest)


@pytest.mark.parametrize(
    ("changes", "claim"),
    [
        ({"system": "Be exact."}, 'chat_completion(row["messages"]'),
        ({"headroom": "3%"}, "In `city`, it also leaves 3% of the window free"),
    ],
)
def test_a_claim_is_made_only_where_it_holds(manifest, changes, claim):
    assert claim in both(with_city(manifest, **changes))
    assert claim not in both(manifest)


def test_free_text_is_checked_and_not_solved(manifest):
    tasks = {"city": {"variant": "kamradt", "lengths": ["1k"]}, "lines": manifest.recipe["tasks"]["lines"]}
    card = render_card(edited(manifest, {"tasks": tasks}))
    assert "- `city` (checked, not solved): Each needle" in card and "every row's answer" not in card
    assert "not solved" not in render_card(manifest)


def test_pairs_shared_contexts_and_verbatim_text_are_told(manifest):
    lines = {"variant": "longchat", "lengths": ["1k"], "questions_per_context": 3}
    tasks = {"city": lines, "lines": lines | {"same_as": "city"}}
    haystack = manifest.recipe["haystack"] | {"verbatim": True}
    card = render_details(edited(manifest, {"tasks": tasks, "haystack": haystack}))
    for claim in (
        "`lines` is paired with `city`",
        "up to 3 consecutive rows share",
        "cut only between lines",
    ):
        assert claim in card and claim not in render_details(manifest)


def test_the_snippet_of_an_unpublished_dataset_reads_its_folder(folder, monkeypatch, capfd):
    monkeypatch.chdir(folder.parents[2])
    [snippet] = snippets((folder / "README.md").read_text("utf-8"), "python")
    with MockModel(lambda _: "No idea.") as model:
        exec(snippet.replace("http://localhost:8000/v1", model.url), {})
    assert "official 0.0%" in " ".join(capfd.readouterr().out.split()) and len(model.requests) == 6


def test_a_repo_reaches_the_card_and_citations_only(manifest):
    frozen = edited(manifest, {"repo": "old/home"}, frozen=True)
    home = Home("me/tiny", "me/all", ("me/tiny", "me/other"), "https://huggingface.co/a b.whl")
    before, after = render_documents(frozen), render_documents(frozen, home)
    assert {name for name in after if after[name] != before[name]} == {
        *("README.md", "CITATION.cff", "croissant.json")
    }
    card = after["README.md"]
    assert 'repo, tag = "me/tiny", "v1.0.0"' in card and "old/home" not in card and "ORG/NAME" not in card
    assert (
        "/datasets/me/all)" in card and "See also [other](https://huggingface.co/datasets/me/other)." in card
    )
    install, ask, _ = map(shlex.split, snippets(card, "sh")[0].splitlines())
    assert install == ["pip", "install", f"hayrick[eval] @ {home.wheel}"]
    assert ask[:3] == ["hayrick", "run", frozen.address("me/tiny")]
    assert all(ast.parse(code).body for code in snippets(card, "python"))


def test_users_text_changes_no_structure(manifest):
    def card(text):
        recipe = dict.fromkeys(["title", "description", "changes", "license"], text)
        recipe |= {"authors": [text], "errata": [text], "derived_from": text}
        city = manifest.recipe["tasks"]["city"] | {"absent_answer": text, "system": text}
        return both(
            edited(
                manifest,
                recipe | {"tasks": manifest.recipe["tasks"] | {"city": city}, "tokenizer": text},
                examples={"city": Example(id="city-512/0", input=text, answer=text)},
                checked_only={"city": text},
                history=[PastVersion(version="0.9.0", digest="0" * 64, changes=text)],
                inputs=[record.model_copy(update={"name": text}) for record in manifest.inputs],
            )
        )

    awkward = card(AWKWARD)
    assert card_faults(awkward) == []
    assert DatasetCard(awkward).data.pretty_name == " ".join(AWKWARD.split())
    assert [token.type for token in tokens(awkward)] == [token.type for token in tokens(card("plain"))]
    assert "html_inline" not in kinds(tokens(awkward))
    assert snippets(awkward, "text")[0] == AWKWARD + "\n"


@given(SOUP.filter(str.strip))
def test_text_shows_as_typed(typed):
    shown = html.escape(" ".join(typed.split()))
    assert PARSER.render(markdown.text(typed)) == f"<p>{shown}</p>\n"
    cell = PARSER.render(markdown.table({"a": [markdown.code(typed)], "b": ["end"]}))
    assert shown in cell and "<td>end</td>" in cell


@given(SOUP)
def test_prose_has_no_html_and_swallows_nothing(typed):
    parsed = PARSER.parse(f"{markdown.prose(typed)}\n\n## Next")
    assert parsed[-1].type == "heading_close" and not kinds(parsed) & {"html_block", "html_inline"}


def test_prose_keeps_its_markdown(manifest):
    prose = "## Why\n\n**Bold**, and `<think>`.\n\n```\n<context>\n```"
    assert both(edited(manifest, {"card": prose})).count(prose) == 2
    assert prose not in render_card(edited(manifest, {"card": prose + "\n\nMore." * 500}))


@pytest.mark.parametrize(
    ("typed", "hub"),
    [("Apache-2.0", "apache-2.0"), ("CC BY 4.0", "cc-by-4.0"), ("ODC-By-1.0", "odc-by"), (None, "unknown")]
    + [(typed, "other") for typed in ("Our Terms, v2", "MIT, только для нас")],
)
def test_licences_follow_the_hubs_rules(manifest, typed, hub):
    documents = render_documents(edited(manifest, {"license": typed, "language": "no"}))
    header = DatasetCard(documents["README.md"]).data
    assert (header.license, header.language, "LICENSE" in documents) == (hub, ["no"], hub == "other")
    assert card_faults(documents["README.md"]) == []


def test_each_tokenizers_count_and_the_rows_left_out_are_shown(manifest):
    config = manifest.configs["city-1k"]
    second = config.tokens[0].model_copy(update={"min": 701, "max": 702, "total": 2104})
    config = config.model_copy(update={"tokens": [*config.tokens, second], "left_out": {"too long": 4}})
    card = render_details(edited(manifest, {"tokenizer": ["a.json", "b.json"]}, configs={"city-1k": config}))
    assert "2. `b.json`" in card and "| 701 to 702 | 2,104 |" in card
    assert "| too long | `city-1k` (4) |" in card
    assert "Little Retrieval Test" not in card


@pytest.mark.parametrize(
    ("name", "stated"),
    [("arize", {}), ("arize", {"form": "date"}), ("kamradt", {"preset": "pizza"}), ("lwm", {"needles": 8})],
)
def test_parameters_that_follow_from_others_are_not_listed(name, stated):
    assert changed_parameters(find_variant(name).model_validate(stated)) == stated


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("---", "", "no YAML header"),
        ("license: unknown", "license: [", "not valid YAML"),
        ("license: unknown", "license: MIT", "lower-case id"),
        ("license: unknown", "license: other", "license_name"),
        ("[en]", "[no]", "language False"),
        ("configs:", "settings:", "no list of `configs`"),
        ("config_name: city-1k", "config_name: 4096", "must be a text"),
        ("config_name: city-1k", "config_name: city-512", "stands twice"),
        ("config_name: city-1k", "config_name: default", "More than one"),
        ("default: true", "version: v1.0.0", "three numbers"),
        ("split: test", "split: len-4k", "not a name"),
        ("path:", "file:", "`split` and `path`"),
        (".parquet", ".jsonl", "mix formats"),
    ],
)
def test_a_fault_in_the_header_is_named(folder, old, new, fault):
    [found] = card_faults((folder / "README.md").read_text("utf-8").replace(old, new, 1))
    assert fault in found
