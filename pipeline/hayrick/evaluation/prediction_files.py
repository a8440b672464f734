"""Reading predictions: JSONL, JSON, CSV, and the logs of lm-eval and Inspect."""

import csv
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from hayrick.errors import HayrickError
from hayrick.evaluation.harness_logs import inspect_predictions, lm_eval_prediction
from hayrick.evaluation.prediction import Prediction
from hayrick.files import files_under
from hayrick.text.decoding import open_text

_LARGEST_FIELD = 2**27
_NEEDED = "Each prediction needs an `id` and a `response`."
_BINARY = {
    b"PAR1\x15": "a Parquet",
    b"ARROW1\0": "an Arrow",
    b"\x1f\x8b": "a gzip",
    b"PK\3\4": "a zip or Excel",
}
# A table's cell holds `usage` as JSON, or as Python prints a dict or the OpenAI client's object.
_PROMPT_TOKENS = re.compile(r"""\bprompt_tokens["']?\s*[:=]\s*(?:["']|np\.\w+\()?(\d+)""")


def read_predictions(path: Path) -> Iterator[Prediction]:
    """Of a folder, the harness logs under it are read."""
    if path.is_dir():
        yield from _from_logs(path)
    elif not path.exists():
        raise HayrickError(f"{path} does not exist.")
    else:
        # A pipe can be read only once.
        logged = inspect_predictions(path) if path.is_file() else None
        yield from _from_text(path) if logged is None else logged


def _from_logs(folder: Path) -> Iterator[Prediction]:
    found = False
    for path in files_under(folder):
        suffix = path.suffix.lower()
        logged = inspect_predictions(path) if suffix in (".eval", ".json") else None
        if logged is not None or (path.name.startswith("samples_") and suffix == ".jsonl"):
            found = True
            yield from _from_text(path) if logged is None else logged
    if not found:
        raise HayrickError(f"{folder} holds no log of lm-eval (run it with --log_samples) or of Inspect.")


def _refuse_binary(path: Path) -> None:
    with path.open("rb") as file:
        start = file.read(8)
    for magic, kind in _BINARY.items():
        if start.startswith(magic):
            raise HayrickError(
                f"{path} is {kind} file. Give predictions as JSONL, a JSON list or CSV, "
                "or as a log of lm-eval or Inspect."
            )


def _from_text(path: Path) -> Iterator[Prediction]:
    if path.is_file():
        _refuse_binary(path)
    with open_text(path, newline="") as file:
        try:
            lines = (line.lstrip("\ufeff") for line in file)
            start: list[str] = []
            for line in lines:
                start.append(line)
                if line.strip():
                    break
            opening = "".join(start).lstrip()[:1]
            read = {"{": _json_lines, "[": _json_list}.get(opening, _table)
            for place, record in read(chain(start, lines), path):
                yield _prediction(record, f"{path}:{place}")
        except UnicodeError:
            raise HayrickError(f"{path} is not {file.encoding.upper()} text. Save it as UTF-8.") from None


def _json_lines(lines: Iterable[str], path: Path) -> Iterator[tuple[object, Any]]:
    for number, line in enumerate(lines, 1):
        if not line.strip(" \t\r\n\x1a"):
            continue
        try:
            yield number, json.loads(line)
        except (ValueError, RecursionError) as error:
            torn = not line.endswith(("\n", "\r"))
            cure = "If a run was cut off here, run it again to mend the file." if torn else _NEEDED
            reason = getattr(error, "msg", error)
            raise HayrickError(f"{path}:{number}: not a line of JSON ({reason}). {cure}") from None


def _json_list(lines: Iterable[str], path: Path) -> Iterator[tuple[object, Any]]:
    text = "".join(lines)
    try:
        records = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise HayrickError(f"{path} is not valid JSON: {error}.") from None
    return ((f"item {number}", record) for number, record in enumerate(records, 1))


def _table(lines: Iterable[str], path: Path) -> Iterator[tuple[object, Any]]:
    lines = iter(lines)
    skipped = 0
    header = ""
    for header in lines:
        if header.strip() and not header.startswith("sep="):  # Excel's hint.
            break
        skipped += 1
    if not header.strip():
        return
    csv.field_size_limit(_LARGEST_FIELD)
    reader = csv.reader(chain([header], lines), delimiter=max(",;\t", key=header.count), strict=True)
    try:
        names = [name.strip().lower() for name in next(reader)]
        if names.count("id") != 1 or names.count("response") != 1:
            shown = ", ".join(names)[:100]
            raise HayrickError(f"{path}:{skipped + 1}: the columns are {shown!r}. {_NEEDED}")
        for cells in reader:
            place = skipped + reader.line_num
            if any(cell.strip() for cell in cells[len(names) :]):
                raise HayrickError(
                    f"{path}:{place}: more cells than columns. Put responses in double quotes."
                )
            if any(cell.strip() for cell in cells):
                yield place, {"response": "", **dict(zip(names, cells, strict=False))}
    except csv.Error as error:
        raise HayrickError(f"{path}:{skipped + reader.line_num}: not valid CSV ({error}).") from None


def _prediction(record: Any, place: str) -> Prediction:
    if not isinstance(record, dict):
        raise HayrickError(f"{place}: not a JSON object. {_NEEDED}")
    if "response" not in record and (logged := lm_eval_prediction(record)):
        return logged
    row_id = _text(record, "id")
    response = record.get("response")
    if not row_id or not ("response" in record or record.get("error")):
        raise HayrickError(f"{place}: {_NEEDED} An id is a text such as magic_number-4k/0.")
    if isinstance(response, list | dict):
        raise HayrickError(f"{place}: the response is a {type(response).__name__}, not a text.")
    if isinstance(response, float):
        response = _from_float(response)
    finish_reason = _text(record, "finish_reason")
    if response is None and finish_reason == "length":
        response = ""
    return Prediction(
        id=row_id,
        response=None if response is None or (record.get("error") and not response) else str(response),
        row_hash=_text(record, "row_hash"),
        finish_reason=finish_reason,
        prompt_tokens=_prompt_tokens(record),
        model=_text(record, "model"),
    )


def _from_float(number: float) -> float | None:
    """The reply as it was before pandas made floats of a column of numbers with gaps."""
    if not math.isfinite(number):
        return None
    return int(number) if number.is_integer() else number


def _prompt_tokens(record: Mapping[str, Any]) -> int | None:
    usage = record.get("usage")
    if isinstance(usage, dict):
        return _count(usage.get("prompt_tokens"))
    if isinstance(usage, str) and (printed := _PROMPT_TOKENS.search(usage)):
        return _count(printed[1])
    # A `prompt_tokens` column of its own may be the dataset's, which is harmless as a last resort.
    return _count(record.get("usage.prompt_tokens", record.get("prompt_tokens")))


def _text(record: Mapping[str, Any], key: str) -> str | None:
    value = record.get(key)
    return value.strip() or None if isinstance(value, str) else None


def _count(value: Any) -> int | None:
    try:
        return int(float(value))
    except (TypeError, ValueError, OverflowError):
        return None
