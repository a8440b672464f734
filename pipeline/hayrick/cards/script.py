"""score.py: Hayrick's own scoring as one file, which a dataset carries. Hayrick never runs it."""

from functools import cache
from pathlib import Path

from hayrick.cards.bundling import Bundle
from hayrick.dataset.manifest import ANSWERS, SHORT_DIGEST, Manifest
from hayrick.recipe import stored_recipe
from hayrick.version import VERSION

_OPENING = '''\
"""Score a model's replies to this dataset. It needs Python 3.10 or later, and answers.jsonl beside it.

    python score.py replies.jsonl [--json]

Each line of the file is {{"id": ..., "response": ...}}. Add the row's "row_hash", so that replies to other
rows are refused, and the server's "finish_reason" and "prompt_tokens", so that a reply that was cut off or
a prompt that was truncated is not taken for a wrong answer. The files of `hayrick run` have all of these.

The official score at a length is the mean over the tasks of each task's mean. It exists only where every
row of that length has a score.

    from score import score
    score(row, reply)  # From 0 to 1.

This file is a part of Hayrick {version} (Apache-2.0), one module after another, each below those that
it uses. So the program starts at the end. To follow a reply through it, search for these titles in turn:

    predictions/standalone.py   `main` reads the file, and prints the figures
    predictions/statuses.py     which replies count, and which were cut off or truncated
    scoring/registry.py         `score` checks a row, and calls the scorer that it names
    scoring/scorers.py          each scorer compares the reply's answer with the gold
    scoring/reader/reading.py   finds that answer, with the rest of reader/
    scoring/official.py         the means
"""
'''
_FOR_OLDER_PYTHON = "if sys.version_info < (3, 11):\n    re = with_possessives(re)\n"
_CLOSING = """\
if __name__ == "__main__":
    about = About(
        address={address!r},
        language={language!r},
        answers_sha256={answers_sha256!r},
        unbuilt={unbuilt!r},
    )
    main(Path(__file__).with_name({answers!r}), about)
"""


def render_script(manifest: Manifest, digest: str, answers_sha256: str) -> str:
    """The script of a dataset whose answers.jsonl has this hash. Its figures name the version by `digest`."""
    configs = stored_recipe(manifest.recipe).configs() if manifest.partial else []
    closing = _CLOSING.format(
        address=f"{manifest.label}+{digest[:SHORT_DIGEST]}",
        language=manifest.about.language,
        answers_sha256=answers_sha256,
        unbuilt=[(c.task.name, c.length) for c in configs if c.name not in manifest.configs],
        answers=ANSWERS,
    )
    return f"{library()}\n\n{closing}"


@cache
def library() -> str:
    """All of the script that is the same for every dataset."""
    bundle = Bundle("hayrick", Path(__file__).parents[1])
    sections = [
        bundle.add("hayrick.scoring.patterns"),
        _FOR_OLDER_PYTHON,
        bundle.add("hayrick.scoring"),
        bundle.add("hayrick.predictions.standalone"),
    ]
    contents = [f"# {place}: {summary}" for place, summary in bundle.contents.items()]
    top = [_OPENING.format(version=VERSION), "# Contents", *contents, "", bundle.imports()]
    return "\n\n".join(["\n".join(top), *sections])
