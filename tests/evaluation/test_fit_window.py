import json
import shlex

import pytest

from tiny_project import TOKENIZER, build, invoke, jsonl_rows, manifest_of, refusal, run

# Five tokens around the message, if trim_blocks and the other habits of transformers are kept.
TEMPLATE = """{{ bos_token }}{% for m in messages %}
 {{ m.role }} {% generation %}{{ m.content }}{% endgeneration %} end{% break %}{% endfor %}
{% if add_generation_prompt and tools is none %} assistant {{ strftime_now('%Y') }}{% endif %}"""
BOS = {"SpecialToken": {"id": "BOS", "type_id": 0}}
A, B = ({"Sequence": {"id": name, "type_id": 0}} for name in "AB")
ADDS_BOS = {
    "type": "TemplateProcessing",
    "single": [BOS, A],
    "pair": [BOS, A, B],
    "special_tokens": {"BOS": {"id": "BOS", "ids": [0], "tokens": ["BOS"]}},
}


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return build(tmp_path_factory.mktemp("fit"), lengths=[0, 512, "1k"], tasks={"city": {"variant": "arize"}})


@pytest.fixture
def rows(dataset):
    return jsonl_rows(dataset, "city-1k")


@pytest.fixture
def command(dataset, tmp_path):
    (tmp_path / "tokenizer.json").write_text(json.dumps(TOKENIZER | {"post_processor": ADDS_BOS}))
    return ["fit", dataset, "--tokenizer", tmp_path]


def configure(folder, template):
    config = {"chat_template": template, "bos_token": {"content": "BOS"}, "add_bos_token": True}
    (folder / "tokenizer_config.json").write_text(json.dumps(config))


def tokens_added(command, rows, *words):
    result = json.loads(run(*command, "--only", "city-1k", "--json", *words))
    added = result["configs"][0]["total_prompt_tokens"] - sum(row["prompt_tokens"] for row in rows)
    return result["counted_as"], added / len(rows)


@pytest.mark.parametrize(
    "template", [TEMPLATE, [{"name": "tools"}, {"name": "default", "template": TEMPLATE}]]
)
def test_the_template_is_counted_and_bos_only_once(command, rows, tmp_path, template):
    configure(tmp_path, template)
    assert tokens_added(command, rows) == ("chat", 5)


def test_a_template_file_wins_over_the_config(command, rows, tmp_path):
    configure(tmp_path, TEMPLATE)
    (tmp_path / "chat_template.jinja").write_text("{{ bos_token }} {{ messages[0].content }}")
    assert tokens_added(command, rows) == ("chat", 1)


def test_a_completion_counts_bos_and_the_answer_prefix(command, rows, tmp_path):
    printed = run(*command)
    assert "as it has no chat template" in printed and "held to its own length" in printed
    assert tokens_added(command, rows) == ("completion", 3)
    configure(tmp_path, TEMPLATE)
    assert tokens_added(command, rows, "--completion") == ("completion", 3)


def test_one_token_too_many_overflows(command, rows):
    needed = max(row["prompt_tokens"] + 3 + row["max_new_tokens"] for row in rows)
    assert "Every row fits" in run(*command, "--window", needed)
    result = invoke(*command, "--window", needed - 1, "--json")
    assert result.exit_code == 1 and f"Serve {needed:,} tokens" in result.stderr
    assert [c["config"] for c in json.loads(result.stdout)["configs"] if c["overflowing"]] == ["city-1k"]


def test_an_overflow_names_the_digest_and_the_command_that_derives_a_dataset(dataset, tmp_path):
    tokenizer = tmp_path / "my model's tokenizer.json"
    tokenizer.write_text(json.dumps(TOKENIZER))
    command = ["fit", dataset, "--tokenizer", tokenizer, "--window"]
    assert "derive" not in invoke(*command, 600).stderr
    result = invoke(*command, "1k", "--max-tokens", 500)
    assert manifest_of(dataset)["digest"][:12] in result.stdout
    advice = shlex.split(result.stderr.splitlines()[-1])
    assert advice == ["hayrick", "build", str(dataset / "recipe.yaml"), "--tokenizer", str(tokenizer)]


def test_the_markup_of_every_message_is_counted(command, tmp_path):
    tasks = {"city": {"variant": "arize"}}
    dataset = build(tmp_path / "system", lengths=["1k"], tasks=tasks, system="Be exact.")
    configure(tmp_path, "{% for m in messages %}start {{ m.role }} {{ m.content }} end {% endfor %}")
    assert tokens_added(["fit", dataset, *command[2:]], jsonl_rows(dataset, "city-1k")) == ("chat", 6)


def test_a_larger_budget_overflows_every_length_but_0(command):
    result = invoke(*command, "--max-tokens", 400, "--json")
    assert [config["overflowing"] for config in json.loads(result.stdout)["configs"]] == [0, 3, 3]


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{% if", "Cannot read the chat template"),
        ("{{ raise_exception('No system message') }}", "No system message"),
        ("{{ messages.append(1) }}", "unsafe"),
        ("Hello", "leaves the message out"),
        ([{"name": "tools"}], "no default chat template"),
    ],
)
def test_a_bad_template_is_refused(command, tmp_path, template, cause):
    configure(tmp_path, template)
    assert cause in refusal(*command)
