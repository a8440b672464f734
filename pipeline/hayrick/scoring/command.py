"""The command line of a dataset's score.py: from a file of replies to the official score."""

import argparse
import codecs
import hashlib
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from hayrick.scoring.errors import HayrickError
from hayrick.scoring.official import official
from hayrick.scoring.reader.reasoning import without_reasoning
from hayrick.scoring.registry import NEWEST_RULES, SCORERS, score

Line = dict[str, Any]
"""A line of the replies, or of answers.jsonl."""

WHY_UNSCORED = {
    "missing": "no reply",
    "failed": "the request failed",
    "truncated": "the server read only a part of the prompt",
    "cut_off": "the answer budget ran out before any answer",
    "refused": "made on other rows, by their row_hash",
    "filtered": "a content filter stopped the reply",
    "too_long": "the prompt does not fit the server's window",
}
_OUT_OF_BUDGET = ("length", "max_tokens", "max_output_tokens", "model_length")
_STATUS_BY_FINISH = {
    **dict.fromkeys(["content_filter", "refusal", "safety", "recitation", "prohibited_content"], "filtered"),
    **dict.fromkeys(["abort", "error"], "failed"),
}
# A server's count of a prompt, as a share of the dataset's, below which no vocabulary explains it.
_LEAST_SHARE_ENGLISH = 0.4
_LEAST_SHARE_OTHER = 0.15
_LEAST_SHARE_OF_USUAL = 0.75
_LARGEST_CHAT_TEMPLATE = 600
_TOO_FEW_TO_CUT = 256
_NO_MORE_SPREAD = 4


@dataclass(frozen=True)
class About:
    """The dataset that a score.py was made for."""

    address: str
    language: str
    answers_sha256: str
    unbuilt: Sequence[tuple[str, int]]
    """The task and length of each config that a partial build lacks."""


@dataclass
class Marked:
    """A row, with the reply that counts for it."""

    row: Line
    reply: Line | None = None
    status: str = "missing"
    earned: float | None = None


def read_answers(path: Path, about: About) -> list[Line]:
    """The dataset's rows, without their prompts."""
    if not path.is_file():
        raise HayrickError(f"{path} is missing. Download it, and keep it beside this script.")
    content = path.read_bytes().replace(b"\r\n", b"\n")  # As git may check it out on Windows.
    if hashlib.sha256(content).hexdigest() != about.answers_sha256:
        raise HayrickError(f"{path} is not that of {about.address}, or is damaged. Download both files anew.")
    return [json.loads(line) for line in content.splitlines()]


def read_replies(path: Path) -> Iterator[Line]:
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
            yield _checked_reply(record, f"{path}:{number}")


def _checked_reply(record: Any, place: str) -> Line:
    is_record = isinstance(record, dict) and isinstance(record.get("id"), str)
    if not is_record or not ("response" in record or record.get("error")):
        raise HayrickError(f'{place}: a line must be like {{"id": "TASK-4k/0", "response": "..."}}.')
    response = record.get("response")
    if isinstance(response, int):
        response = str(response)
    if not isinstance(response, str | None):
        raise HayrickError(f"{place}: the response is a {type(response).__name__}, not a text.")
    finish_reason = str(record.get("finish_reason") or "").lower()
    return {**record, "id": record["id"].strip(), "response": response, "finish_reason": finish_reason}


def status_of_reply(reply: Line) -> str:
    """`scored`, or why the reply cannot be held against the model."""
    if _is_from_run(reply):
        return str(reply["status"])
    response = reply["response"]
    if reply["finish_reason"] in _STATUS_BY_FINISH:
        return _STATUS_BY_FINISH[reply["finish_reason"]]
    if reply["finish_reason"] == "model_length" and not response:
        return "too_long"
    if reply["finish_reason"] in _OUT_OF_BUDGET and not reply.get("error"):
        return "scored" if without_reasoning(response or "").strip() else "cut_off"
    has_excuse = any(reply.get(key) for key in ("error", "reasoning", "reasoning_content"))
    return "failed" if response is None or (not response and has_excuse) else "scored"


def _is_from_run(reply: Line) -> bool:
    """Whether `hayrick run` gave it a status, with the server at hand to tell truncation."""
    return "expected_prompt_tokens" in reply and reply.get("status") in ("scored", *WHY_UNSCORED)


def _is_retry(later: Line, earlier: Line) -> bool:
    """Whether a reply replaces one that did not count. Otherwise the first counts, not the best."""
    if status_of_reply(earlier) == "failed":
        return True
    if not _is_from_run(earlier) or not _is_from_run(later):
        return False
    # A failed retry must not take a wrong reply out of the score.
    has_more_room = earlier["finish_reason"] == "length" and later["response"] is not None
    return earlier["status"] != "scored" or has_more_room


def match_replies(rows: Iterable[Line], replies: Sequence[Line]) -> tuple[list[Marked], list[str], list[str]]:
    """Each row with its reply, the ids of spare replies, and the ids of no row."""
    marks = {row["id"]: Marked(row) for row in rows}
    duplicates = []
    unknown = []
    for reply in replies:
        mark = marks.get(reply["id"])
        if mark is None:
            unknown.append(reply["id"])
        elif (reply.get("row_hash") or mark.row["row_hash"]) != mark.row["row_hash"]:
            mark.status = mark.status if mark.reply else "refused"
        elif mark.reply is None or _is_retry(reply, mark.reply):
            mark.reply = reply
            mark.status = status_of_reply(reply)
        elif reply["response"] is not None:
            duplicates.append(reply["id"])
    return list(marks.values()), duplicates, unknown


def _refuse_strangers(
    marks: Sequence[Marked], replies: Sequence[Line], unknown: list[str], about: About
) -> None:
    """Refuse a file that is not one model's replies to this dataset."""
    models = sorted({str(reply["model"]) for reply in replies if reply.get("model")})
    if len(models) > 1:
        raise HayrickError(f"The file mixes the models {models[0]!r} and {models[1]!r}. Give each its own.")
    counted = [mark.reply for mark in marks if mark.reply]
    if not counted and any(mark.status == "refused" for mark in marks):
        raise HayrickError(f"By their row_hash, the replies are to other rows than those of {about.address}.")
    unhashed = [reply for reply in counted if not reply.get("row_hash")]
    # Datasets share ids, so without hashes one strange id or name puts all the others in doubt.
    if unknown and (unhashed or not counted):
        raise HayrickError(
            f"{about.address} has no row {unknown[0][:80]!r}, so the replies may be to another dataset. "
            f"Its ids are like {marks[0].row['id']!r}."
        )
    name = about.address.partition("@")[0]
    for label in {str(reply.get("dataset")) for reply in unhashed}:
        if "@" in label and label.partition("@")[0] != name:
            raise HayrickError(f"The replies say that they are to {label!r}, not to {about.address}.")
    if not counted:
        raise HayrickError("The file holds no replies.")


def _tokens_read(reply: Line) -> int:
    """The prompt's tokens as the server counted them, or 0 if the line does not say."""
    usage = reply["usage"] if isinstance(reply.get("usage"), dict) else reply
    parts = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    keys = ("prompt_tokens",) if usage.get("prompt_tokens") else parts
    return sum(int(usage[key]) for key in keys if str(usage.get(key)).isdecimal())


def find_truncated(marks: Iterable[Marked], language: str) -> None:
    """Set apart the replies whose token counts show that the server did not read the whole prompt."""
    floor = _LEAST_SHARE_ENGLISH if language.partition("-")[0] == "en" else _LEAST_SHARE_OTHER
    configs = defaultdict(list)
    for mark in marks:
        is_open = mark.status in ("scored", "cut_off") and mark.row["prompt_tokens"] >= _TOO_FEW_TO_CUT
        if mark.reply and is_open and not _is_from_run(mark.reply) and (read := _tokens_read(mark.reply)):
            configs[mark.row["length"], mark.row["task"]].append((mark, mark.row["prompt_tokens"], read))
    usual: dict[str, float] = defaultdict(float)
    for (_, task), counts in sorted(configs.items()):  # The shortest rows teach the server's vocabulary.
        _, sizes, reads = zip(*counts, strict=True)
        is_ceiling = len(reads) > 2 and len(set(reads)) == 1 and max(sizes) - min(sizes) > _NO_MORE_SPREAD
        for mark, size, read in sorted(counts, key=lambda count: -count[2] / count[1]):
            least = size if is_ceiling else size * max(floor, _LEAST_SHARE_OF_USUAL * usual[task])
            if read < least:
                mark.status = "truncated"
            else:
                template = min(max(read - size, 0), _LARGEST_CHAT_TEMPLATE)
                usual[task] = max(usual[task], (read - template) / size)


def score_replies(path: Path, answers: Path, about: About) -> dict[str, Any]:
    """What `--json` prints. A mean is None unless every row under it has a score."""
    replies = list(read_replies(path))
    marks, duplicates, unknown = match_replies(read_answers(answers, about), replies)
    _refuse_strangers(marks, replies, unknown, about)
    find_truncated(marks, about.language)
    for mark in marks:
        if mark.reply and mark.status == "scored":
            if mark.row["scorer"] not in SCORERS:
                raise HayrickError(f"{mark.row['id']} has a plug-in's scorer. Use `hayrick score`, with it.")
            mark.earned = score(mark.row, mark.reply["response"] or "")
    scores = [(mark.row["task"], mark.row["length"], mark.earned) for mark in marks]
    built = {length for _, length, _ in scores}
    scores += [(task, length, None) for task, length in about.unbuilt if length in built]
    return {
        "official": official(scores),
        "dataset": about.address,
        "rules": NEWEST_RULES,
        "configs": _configs_tried(marks),
        "duplicates": duplicates,
        "unknown": unknown,
        "unverified": sum(1 for mark in marks if mark.reply and not mark.reply.get("row_hash")),
    }


def _configs_tried(marks: Iterable[Marked]) -> list[dict[str, Any]]:
    """A summary of each config at the lengths that have any reply."""
    configs = defaultdict(list)
    for mark in marks:
        configs[mark.row["length"], mark.row["task"]].append(mark)
    tried = {length for (length, _), some in configs.items() if any(m.status != "missing" for m in some)}
    summaries = []
    for (length, task), some in sorted(configs.items(), key=lambda config: config[0][0]):
        earned = [mark.earned for mark in some if mark.earned is not None]
        summary = {"task": task, "length": length, "rows": len(some)}
        summary["mean"] = fmean(earned) if len(earned) == len(some) else None
        summary["unscored"] = Counter(mark.status for mark in some if mark.earned is None)
        summaries += [summary] if length in tried else []
    return summaries


def _name_of_length(length: int) -> str:
    for unit, size in (("M", 2**20), ("k", 2**10)):
        if length and not length % size:
            return f"{length // size}{unit}"
    return str(length)


def as_text(results: dict[str, Any]) -> Iterator[str]:
    """The official score at each length that has replies, then each task, then what to beware of."""
    configs = results["configs"]
    lengths = list(dict.fromkeys(config["length"] for config in configs))
    means = {"official": results["official"]}
    for config in configs:
        means.setdefault(f"  {config['task']}", {})[config["length"]] = config["mean"]
    width = max(map(len, means))
    yield f"{results['dataset']}, scoring rules {results['rules']}"
    yield " " * width + "".join(f"{_name_of_length(length):>8}" for length in lengths)
    for name, by_length in means.items():
        cells = ("-" if by_length.get(length) is None else f"{by_length[length]:.1%}" for length in lengths)
        yield name.ljust(width) + "".join(f"{cell:>8}" for cell in cells)
    for length in lengths:
        if results["official"][length] is None:
            unscored: Counter[str] = sum((c["unscored"] for c in configs if c["length"] == length), Counter())
            why = "; ".join(f"{WHY_UNSCORED[status]} ({rows:,})" for status, rows in unscored.items())
            cause = f"Rows without a score: {why}" if why else "This build lacks some of its tasks"
            yield f"There is no official score at {_name_of_length(length)}. {cause}."
    if spare := results["duplicates"]:
        yield f"Of several replies to a row, the first counts. Ignored: {len(spare):,}, as for {spare[0]}."
    if unknown := results["unknown"]:
        yield f"Replies to no row of this dataset were ignored ({len(unknown):,}, as {unknown[0][:80]!r})."
    if results["unverified"]:
        yield (
            f"Replies without a row_hash: {results['unverified']:,}. Datasets and versions share ids, "
            "so replies to other rows would score near 0 unnoticed."
        )


def main(answers: Path, about: About) -> None:
    """Print the official score of the file that the command line names."""
    parser = argparse.ArgumentParser(description=f"Score replies to {about.address}.")
    parser.add_argument("replies", type=Path, help='JSON lines of "id", "response" and, at best, "row_hash"')
    parser.add_argument("--json", action="store_true", help="print JSON")
    arguments = parser.parse_args()
    try:
        results = score_replies(arguments.replies, answers, about)
    except (HayrickError, OSError) as error:
        sys.exit(f"Error: {error}")
    print(json.dumps(results, indent=2) if arguments.json else "\n".join(as_text(results)))
