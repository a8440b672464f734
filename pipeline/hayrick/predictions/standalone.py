"""The command line of a dataset's score.py: from a file of replies to the official score.

It is put into that file with all that it imports, so those modules keep to Python 3.10's standard library.
"""

import argparse
import codecs
import hashlib
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from hayrick.errors import HayrickError
from hayrick.phrases import length_name, percent
from hayrick.predictions.prediction import CUT_OFF_CURE, MEANINGS, Prediction, Status
from hayrick.predictions.records import to_prediction
from hayrick.predictions.row_match import Match, match_all
from hayrick.predictions.statuses import set_statuses
from hayrick.scoring.official import official
from hayrick.scoring.registry import NEWEST_RULES, SCORERS, score


@dataclass(frozen=True)
class About:
    """The dataset that a score.py was made for."""

    address: str
    language: str
    answers_sha256: str
    unbuilt: Sequence[tuple[str, int]]
    """The task and length of each config that a partial build lacks."""


def read_answers(path: Path, about: About) -> list[dict[str, Any]]:
    """The dataset's rows, without their prompts."""
    if not path.is_file():
        raise HayrickError(f"{path} is missing. Download it, and keep it beside this script.")
    content = path.read_bytes().replace(b"\r\n", b"\n")  # As git may check it out on Windows.
    if hashlib.sha256(content).hexdigest() != about.answers_sha256:
        raise HayrickError(f"{path} is not that of {about.address}, or is damaged. Download both files anew.")
    return [json.loads(line) for line in content.splitlines()]


def read_replies(path: Path) -> Iterator[Prediction]:
    """The lines of a JSONL file, or the items of a JSON list."""
    content = path.read_bytes()
    # PowerShell's `>` writes UTF-16.
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeError:
        raise HayrickError(f"{path} is not UTF-8 text. Save the replies as JSON lines, in UTF-8.") from None
    lines = [text] if text.lstrip().startswith("[") else text.split("\n")
    for number, line in enumerate(lines, 1):
        try:
            value = json.loads(line.lstrip("\ufeff")) if line.strip() else []
        except (ValueError, RecursionError):
            raise HayrickError(f"{path}:{number}: not a line of JSON. Was the file cut short?") from None
        for record in value if isinstance(value, list) else [value]:
            yield to_prediction(record, f"{path}:{number}")


def _refuse_strangers(
    matches: Sequence[Match], replies: Sequence[Prediction], unknown: Sequence[str], about: About
) -> None:
    """Refuse a file that is not one model's replies to this dataset."""
    if not replies:
        raise HayrickError("The file holds no replies.")
    models = sorted({reply.model for reply in replies if reply.model})
    if len(models) > 1:
        raise HayrickError(f"The file mixes the models {models[0]!r} and {models[1]!r}. Give each its own.")
    counting = [entry.prediction for match in matches for entry in match.entries]
    if not counting and any(match.offered for match in matches):
        raise HayrickError(f"The replies are to other rows than those of {about.address}.")
    # Datasets share ids, so without hashes one strange id puts all the others in doubt.
    if unknown and not (counting and all(reply.row_hash for reply in counting)):
        raise HayrickError(
            f"{about.address} has no row {unknown[0][:80]!r}, so the replies may be to another dataset. "
            f"Its ids are like {matches[0].row['id']!r}."
        )


def _score_of_row(match: Match) -> float | None:
    if match.status != "scored":
        return None
    if match.row["scorer"] not in SCORERS:
        raise HayrickError(f"{match.row['id']} has a plug-in's scorer. Use `hayrick score`, with it.")
    return score(match.row, match.entries[0].prediction.response or "")


def score_replies(path: Path, answers: Path, about: About, keep_budget: bool = False) -> dict[str, Any]:
    """What `--json` prints. A mean is None unless every row under it has a score."""
    replies = list(read_replies(path))
    matches, duplicates, unknown = match_all(read_answers(answers, about), replies)
    _refuse_strangers(matches, replies, unknown, about)
    set_statuses(matches, about.language, keep_budget)
    scores = [(match.row["task"], match.row["length"], _score_of_row(match)) for match in matches]
    lacking = [(task, length, None) for task, length in about.unbuilt]
    return {
        "official": official([*scores, *lacking]),
        "dataset": about.address,
        "rules": NEWEST_RULES,
        "configs": list(_configs_tried(matches, [earned for _, _, earned in scores])),
        "duplicates": duplicates,
        "unknown": unknown,
        "unverified": sum(1 for match in matches for entry in match.entries if not entry.prediction.row_hash),
    }


def _configs_tried(matches: Sequence[Match], scores: Sequence[float | None]) -> Iterator[dict[str, Any]]:
    """A summary of each config at the lengths that have any reply."""
    tried = {match.row["length"] for match in matches if match.offered}
    configs = defaultdict(list)
    for match, earned in zip(matches, scores, strict=True):
        if match.row["length"] in tried:
            configs[match.row["task"], match.row["length"]].append((match.status, earned))
    for (task, length), rows in configs.items():
        unscored = Counter(status for status, earned in rows if earned is None)
        mean = None if unscored else fmean(earned or 0 for _, earned in rows)
        yield {"task": task, "length": length, "rows": len(rows), "mean": mean, "unscored": unscored}


def as_text(results: dict[str, Any]) -> Iterator[str]:
    """The official score at each length that has replies, then each task, then what to beware of."""
    configs = results["configs"]
    lengths = sorted({config["length"] for config in configs})
    means = {"official": results["official"]}
    for config in configs:
        means.setdefault(f"  {config['task']}", {})[config["length"]] = config["mean"]
    width = max(map(len, means))
    yield f"{results['dataset']}, scoring rules {results['rules']}"
    yield " " * width + "".join(f"{length_name(length):>8}" for length in lengths)
    for name, by_length in means.items():
        cells = (percent(by_length.get(length)) for length in lengths)
        yield name.ljust(width) + "".join(f"{cell:>8}" for cell in cells)
    for length in lengths:
        if results["official"][length] is None:
            tallies = (config["unscored"] for config in configs if config["length"] == length)
            unscored: Counter[Status] = sum(tallies, Counter())
            why = "; ".join(f"{MEANINGS[status]} ({rows:,})" for status, rows in unscored.items())
            cause = f"Rows without a score: {why}" if why else "This build lacks some of its tasks"
            yield f"There is no official score at {length_name(length)}. {cause}."
    if any(config["unscored"]["cut_off"] for config in configs):
        yield CUT_OFF_CURE
    if spare := results["duplicates"]:
        yield f"Of several replies to a row, the first counts. Ignored: {len(spare):,}, as for {spare[0]}."
    if unknown := results["unknown"]:
        yield f"Replies to no row of this dataset were ignored ({len(unknown):,}, as {unknown[0][:80]!r})."
    if results["unverified"]:
        yield f"Replies with no row_hash: {results['unverified']:,}. Give it, as versions share ids."


def main(answers: Path, about: About) -> None:
    """Print the official score of the file that the command line names."""
    parser = argparse.ArgumentParser(description=f"Score replies to {about.address}.")
    parser.add_argument("replies", type=Path, help='JSON lines of "id", "response" and, at best, "row_hash"')
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--keep-budget", action="store_true", help="score a reply that ended on its budget as it stands"
    )
    arguments = parser.parse_args()
    try:
        results = score_replies(arguments.replies, answers, about, arguments.keep_budget)
        print(json.dumps(results, indent=2) if arguments.json else "\n".join(as_text(results)), flush=True)
    except BrokenPipeError:  # As under `| head`.
        sys.stdout = None
    except (HayrickError, OSError) as error:
        sys.exit(f"Error: {error}")
