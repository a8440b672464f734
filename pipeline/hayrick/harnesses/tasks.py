"""The files that each harness needs, and the shell commands that run them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from shlex import join, quote

from hayrick.dataset.folder import Dataset
from hayrick.errors import HayrickError
from hayrick.harnesses.pin import Pin
from hayrick.harnesses.writing import render, write_files
from hayrick.results.score import check_scorer_fits
from hayrick.scoring import NEWEST_RULES

# The harnesses' defaults, of minutes, can pass before a server has read a long prompt.
_TIMEOUT_SECONDS = 3600
# With `:?` the shell stops if the user has not set them.
_MODEL = "${MODEL:?}"
_URL = "${BASE_URL:?}"
# Both harnesses would send OpenAI's credentials to any server. Inspect wants a key even if it needs none.
_KEYS = (
    "env -u OPENAI_API_KEY -u OPENAI_ORG_ID -u OPENAI_PROJECT_ID -u OPENAI_CUSTOM_HEADERS "
    '{}="${{SERVER_API_KEY:-none}}"'
)
# lm-eval cannot ask again, so a server gets no budget. The tasks keep the rows' own, as a model in
# lm-eval's own process has its prompt cut to make room for the budget.
_CHAT_MODEL = "local-chat-completions --apply_chat_template --gen_kwargs max_gen_toks=None"
_LM_EVAL_FORMS = (
    ("chat", "A chat model", _CHAT_MODEL, "chat/completions"),
    ("completion", "Or a base model, which continues answer_prefix", "local-completions", "completions"),
)


@dataclass(frozen=True)
class Usage:
    title: str
    run: str
    score: str


@dataclass(frozen=True)
class Export:
    files: dict[str, str]
    usages: list[Usage]


@dataclass(frozen=True)
class _Job:
    name: str
    pin: Pin
    version: str
    budgets: dict[str, int]
    only: Sequence[str]
    scorer: str | None
    has_messages: bool
    out: Path
    rules: int = NEWEST_RULES

    def usage(self, title: str, command: str, name: str) -> Usage:
        """`command` ends with the option that takes the folder of logs."""
        logs = f'{quote(str(self.out / "logs" / name))}/"{_MODEL}"'
        options = [word for glob in self.only for word in ("--only", glob)]
        options += ["--scorer", self.scorer] if self.scorer else []
        score = f"hayrick score {quote(self.pin.source)} {logs} {join(options)}".rstrip()
        return Usage(title, f"{command} {logs}", score)


def export_tasks(
    dataset: Dataset,
    harness: str,
    out: Path,
    only: Sequence[str] = (),
    scorer: str | None = None,
) -> Export:
    """Write the tasks of `lm-eval` or `inspect` into `out`. They are pinned to the dataset's digest."""
    if harness not in _HARNESSES:
        raise HayrickError(f"Unknown harness {harness!r}. Use one of: {', '.join(_HARNESSES)}.")
    check_scorer_fits(dataset, only, scorer)
    manifest = dataset.manifest
    out = out.resolve()
    if out.is_relative_to(dataset.folder.resolve()):
        raise HayrickError(f"{out} is inside the dataset, which must stay as it is. Choose another --out.")
    budgets = {
        config: max((row["max_new_tokens"] for row in dataset.rows(config, ["max_new_tokens"])), default=1)
        for config in dataset.select(only)
    }
    # Versions and scorers get names of their own, so that they can share a folder and a table.
    words = ["hayrick", manifest.name, manifest.version]
    if scorer:
        words.append(scorer)
    name = re.sub(r"\W", "_", "_".join(words), flags=re.ASCII)
    has_messages = "messages" in manifest.row_format.types
    job = _Job(name, Pin.of(dataset), manifest.version, budgets, only, scorer, has_messages, out)
    export = _HARNESSES[harness](job)
    write_files(out, export.files)
    return export


def _lm_eval(job: _Job) -> Export:
    hooks = f"{job.name}_hooks"
    files = {
        f"{hooks}.py": render("lm_eval_hooks.py", scorer=job.scorer, rules=job.rules),
        f"{job.name}_chat_task.py": render("lm_eval_chat.py", has_messages=job.has_messages),
    }
    usages = []
    pin = {key: value for key, value in asdict(job.pin).items() if value}
    for form, title, model, path in _LM_EVAL_FORMS:
        group = f"{job.name}_{form}"
        tasks = {config: f"{group}_{config}" for config in job.budgets}
        files[f"{group}.yaml"] = render("lm_eval_group.yaml", group=group, tasks=tasks.values(), job=job)
        for config, task in tasks.items():
            files[f"{task}.yaml"] = render(
                "lm_eval_task.yaml", job=job, task=task, config=config, form=form, hooks=hooks, pin=pin
            )
        # With a tokenizer, lm-eval would download it and cut each prompt to 2,048 tokens.
        arguments = (
            f"model={_MODEL},base_url={_URL}/{path},"
            f"tokenizer_backend=none,tokenized_requests=False,timeout={_TIMEOUT_SECONDS}"
        )
        command = (
            f'{_KEYS.format("OPENAI_API_KEY")} lm_eval --model {model} --model_args "{arguments}" '
            f"--include_path {quote(str(job.out))} --tasks {group} --log_samples --output_path"
        )
        if job.has_messages and form == "completion":
            title += ", after each row's messages as one text"
        usages.append(job.usage(title, command, group))
    return Export(files, usages)


def _inspect(job: _Job) -> Export:
    file = f"{job.name}.py"
    # Without @NAME Inspect reads the path as a glob.
    command = (
        f"{_KEYS.format('SERVER_API_KEY')} inspect eval {quote(f'{job.out / file}@{job.name}')} "
        f'--model "openai-api/server/{_MODEL}" --model-base-url "{_URL}" '
        f"-M client_timeout={_TIMEOUT_SECONDS} --max-retries 3 --log-dir"
    )
    return Export(
        {file: render("inspect_task.py", job=job)},
        [job.usage("A chat model", command, f"{job.name}_inspect")],
    )


_HARNESSES: dict[str, Callable[[_Job], Export]] = {"lm-eval": _lm_eval, "inspect": _inspect}
