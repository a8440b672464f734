"""The card, as a Markdown renderer and the Hub's client read it."""

import ast
import html
import shlex

import pytest
from huggingface_hub import DatasetCard
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hayrick.building.records import example_among
from hayrick.cards import markdown
from hayrick.cards.card import card_faults, render_card
from hayrick.cards.columns import COLUMNS
from hayrick.cards.documents import render_documents
from hayrick.cards.home import Home
from hayrick.cards.tables import changed_parameters
from hayrick.dataset.formats import FORMAT_2
from hayrick.dataset.manifest import Example, PastVersion, Release, read_manifest
from hayrick.variants import find_variant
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
    card = render_card(Release.model_validate(manifest.model_dump()), examples=manifest.examples)
    assert card == (folder / "README.md").read_text("utf-8")
    assert str(folder.parent) not in card and "huggingface.co" not in card
    assert "**not frozen**" in card and "ORG/NAME" in card and "**Licence:** not declared" in card
    assert list(COLUMNS) == FORMAT_2.schema.names
    for config in CONFIGS:
        assert f"`{config}`" in card and f"- `{jsonl_rows(folder, config)[0]['scorer']}`: " in card


@pytest.mark.parametrize("frozen", [True, False])
def test_a_partial_dataset_is_not_the_version_to_cite(manifest, frozen):
    card = render_card(edited(manifest, partial=True, frozen=frozen))
    assert "lacks some configs of its recipe" in card and "not the version to cite" in card
    assert "never change" not in card and "Cite this version" not in card


def test_an_older_manifest_shows_its_one_row(manifest):
    assert render_card(manifest).count("<summary><code>") == 2
    assert render_card(edited(manifest, examples={})).count("<summary><code>") == 1


def test_an_example_row_with_an_offensive_word_is_passed_over(folder):
    first, second, _ = jsonl_rows(folder, "city-512")
    offensive = first | {"input": first["input"] + " They spoke of savages."}
    assert example_among([first, second]).id == first["id"]
    assert example_among([offensive, second]).id == second["id"]
    assert example_among([offensive]).id == first["id"]


def with_city(manifest, **changes):
    tasks = manifest.recipe["tasks"]
    return edited(manifest, {"tasks": tasks | {"city": tasks["city"] | changes}})


@pytest.mark.parametrize(
    ("changes", "claim"),
    [
        ({"system": "Be exact."}, 'my_model(row["messages"])'),
        ({"headroom": "3%"}, "In `city`, it also leaves 3% of the window free"),
        ({"distractors": 3}, "any one of the 4 hidden sentences scores about 0.25"),
        ({"absent": 1}, "Always saying that there is no answer scores 1.00"),
    ],
)
def test_a_claim_is_made_only_where_it_holds(manifest, changes, claim):
    assert claim in render_card(with_city(manifest, **changes))
    assert claim not in render_card(manifest)


def test_free_text_is_checked_and_not_solved(manifest):
    tasks = {"city": {"variant": "kamradt", "lengths": ["1k"]}, "lines": manifest.recipe["tasks"]["lines"]}
    card = render_card(edited(manifest, {"tasks": tasks}))
    assert "In `lines`, a solver" in card and "- `city`: Each needle stands in the text once" in card
    assert "a constant reply scores 1.00" in card and "every row's answer" not in card
    assert "not solved" not in render_card(manifest)


def test_pairs_shared_contexts_and_verbatim_text_are_told(manifest):
    lines = {"variant": "longchat", "lengths": ["1k"], "questions_per_context": 3}
    tasks = {"city": lines, "lines": lines | {"same_as": "city"}}
    haystack = manifest.recipe["haystack"] | {"verbatim": True}
    card = render_card(edited(manifest, {"tasks": tasks, "haystack": haystack}))
    for claim in ("`lines` is paired with `city`", "up to 3 rows in a run share", "cut only between lines"):
        assert claim in card and claim not in render_card(manifest)


def test_the_snippets_load_and_score_every_task_of_one_length(folder, monkeypatch):
    monkeypatch.chdir(folder.parents[2])
    _, one_length, scoring = snippets((folder / "README.md").read_text("utf-8"), "python")
    names = {}
    exec(one_length, names)
    assert sorted(set(names["rows"]["task"])) == ["city", "lines"] and set(names["rows"]["length"]) == {512}
    answers = dict(zip(names["rows"]["input"], names["rows"]["answer"], strict=True))
    names = {"my_model": answers.get}
    exec(scoring, names)
    assert names["scores"] == [1] * 6


def test_a_repo_reaches_the_card_and_citations_only(manifest):
    frozen = edited(manifest, {"repo": "old/home"}, frozen=True)
    before, after = render_documents(frozen), render_documents(frozen, Home("me/tiny"))
    assert {name for name in after if after[name] != before[name]} == {
        *("README.md", "CITATION.cff", "croissant.json")
    }
    card = after["README.md"]
    assert 'load_dataset("me/tiny", "city-512", split="test", revision="v1.0.0")' in card
    assert "old/home" not in card and "ORG/NAME" not in card
    assert shlex.split(snippets(card, "sh")[0])[:3] == ["hayrick", "pull", "me/tiny@1.0.0"]
    assert all(ast.parse(code).body for code in snippets(card, "python"))


def test_users_text_changes_no_structure(manifest):
    def card(text):
        recipe = dict.fromkeys(["title", "description", "changes", "license"], text)
        recipe |= {"authors": [text], "errata": [text], "derived_from": text}
        city = manifest.recipe["tasks"]["city"] | {"absent_answer": text, "system": text}
        return render_card(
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
    assert prose in render_card(edited(manifest, {"card": prose}))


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
    card = render_card(edited(manifest, {"tokenizer": ["a.json", "b.json"]}, configs={"city-1k": config}))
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
