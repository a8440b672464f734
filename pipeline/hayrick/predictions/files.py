"""Reading predictions: JSONL, JSON, CSV, Parquet, Excel, and the logs of lm-eval and Inspect."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from hayrick.errors import HayrickError
from hayrick.files import files_under
from hayrick.predictions.harness_logs import inspect_predictions
from hayrick.predictions.prediction import Prediction, status_of
from hayrick.predictions.records import ID_KEYS, KVPRESS_KEYS, NEEDED, reply_key, to_prediction, usual_key
from hayrick.text.records import Header, NoHeaderError, Record, TableError, read_records

_PROMPT_COLUMNS = ("input", "messages", "needles")
_WHOLE_FLOAT = re.compile(r"-?\d+\.0")
_FLOAT = re.compile(r"-?\d+\.\d+")


def read_predictions(path: Path) -> Iterator[Prediction]:
    """The predictions in a file, or in the harness logs under a folder."""
    if path.is_dir():
        yield from _from_logs(path)
    elif not path.exists():
        raise HayrickError(f"{path} does not exist.")
    else:
        # A pipe can be read only once.
        logged = inspect_predictions(path) if path.is_file() else None
        yield from _from_file(path) if logged is None else logged


def _from_logs(folder: Path) -> Iterator[Prediction]:
    """The predictions of one run. A harness adds the logs of the next to the same folder."""
    firsts: dict[tuple[str, int], tuple[Path, str | None]] = {}
    found = False
    for path in files_under(folder):
        for prediction in _from_log(path):
            found = True
            if status_of(prediction) == "scored":
                key = prediction.id, prediction.epoch
                other, reply = firsts.setdefault(key, (path, prediction.response))
                if other != path and reply != prediction.response:
                    raise HayrickError(
                        f"{other} and {path} are of two runs: they differ on {prediction.id}. "
                        "Give each run its own folder of logs."
                    )
            yield prediction
    if not found:
        raise HayrickError(f"{folder} holds no log of lm-eval (run it with --log_samples) or of Inspect.")


def _from_log(path: Path) -> Iterable[Prediction]:
    suffix = path.suffix.lower()
    if path.name.startswith("samples_") and suffix == ".jsonl":
        model = path.absolute().parent.name.replace("__", "/")  # lm-eval names the folder so.
        return (replace(prediction, model=model) for prediction in _from_file(path))
    return (inspect_predictions(path) if suffix in (".eval", ".json") else None) or ()


def _from_file(path: Path) -> Iterator[Prediction]:
    grid = []
    for line, value, is_text in _records(path):
        if is_text:
            grid.append((line, {usual_key(name): cell for name, cell in value.items()}))
        else:
            yield from (to_prediction(record, f"{path}:{line}") for record in _unpacked(value))
    if grid:
        _undo_floats([record for _, record in grid], _reply_column(list(grid[0][1]), str(path)))
    yield from (to_prediction(record, f"{path}:{line}") for line, record in grid)


def _records(path: Path) -> Iterator[Record]:
    try:
        yield from read_records(path, Header(_is_header, skips=_PROMPT_COLUMNS.__contains__))
    except NoHeaderError as error:
        widest: list[str] = max(error.rows, key=len, default=[])
        columns = ", ".join(widest)
        raise HayrickError(f"{path}: the columns are {columns[:300]!r}. {NEEDED}") from None
    except TableError as error:
        cure = " If a run was cut off here, run it again to mend the file." if "JSON" in error.cause else ""
        raise HayrickError(f"{path}:{error.line}: {error.cause}{cure}") from None


def _is_header(cells: list[str]) -> bool:
    names = set(map(usual_key, cells))
    return len(cells) > 1 and (not names.isdisjoint(ID_KEYS) or names >= KVPRESS_KEYS)


def _unpacked(value: Any) -> list[Any]:
    """The records in a JSON value: a list, one record, replies by id, columns, or a list under one key."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value or isinstance(value.get("id"), str) or "doc" in value:
        return [value]
    if all("/" in key for key in value):
        return [_record_of(row_id, reply) for row_id, reply in value.items()]
    ids = value.get("id")
    if isinstance(ids, dict):  # As pandas writes a data frame.
        columns = {name: column for name, column in value.items() if isinstance(column, dict)}
        return [{name: column.get(line) for name, column in columns.items()} for line in ids]
    if isinstance(ids, list):
        lists = {name: cells for name, cells in value.items() if isinstance(cells, list)}
        if all(len(cells) == len(ids) for cells in lists.values()):
            return [dict(zip(lists, cells, strict=True)) for cells in zip(*lists.values(), strict=True)]
    inner = [part for part in value.values() if isinstance(part, list) and part and isinstance(part[0], dict)]
    if len(inner) == 1 and not value.keys() & ID_KEYS:
        shared = {"model": value["model"]} if "model" in value else {}
        return [shared | record if isinstance(record, dict) else record for record in inner[0]]
    return [value]


def _record_of(row_id: str, reply: Any) -> dict[str, Any]:
    return {**reply, "id": row_id} if isinstance(reply, dict) else {"id": row_id, "response": reply}


def _reply_column(names: list[str], place: str) -> str:
    key = reply_key(names, place)
    has_id = any(names.count(name) == 1 for name in ID_KEYS) or KVPRESS_KEYS.issubset(names)
    if key is None or names.count(key) != 1 or not has_id:
        raise HayrickError(f"{place}: the columns are {', '.join(names)[:300]!r}. {NEEDED}")
    return key


def _undo_floats(records: list[dict[str, Any]], key: str) -> None:
    """Restore a column of numbers that pandas made floats of: `7.0` was 7, and an empty cell was null."""
    replies = [record[key] for record in records if record[key]]
    if not all(map(_FLOAT.fullmatch, replies)) or not any(map(_WHOLE_FLOAT.fullmatch, replies)):
        return
    for record in records:
        record[key] = record[key].removesuffix(".0") or None
