"""One record of a file as a prediction, under whichever of the usual names its fields stand."""

import ast
import math
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from hayrick.errors import HayrickError
from hayrick.phrases import cut_short, some_of
from hayrick.predictions.endings import may_fill
from hayrick.predictions.prediction import (
    MEANINGS,
    Described,
    Prediction,
    Status,
    status_of,
    usual_finish_reason,
)

NEEDED = "Each prediction needs an `id` and a `response`."
ID_KEYS = ("custom_id", "id", "row_id")
# Not `answer`, `target` or `outputs`: those hold the gold.
REPLY_KEYS = (
    *("response", "prediction", "output", "pred", "generation", "completion", "reply"),
    *("generated_text", "model_output", "model_response", "model_answer", "predicted_answer"),
)
KVPRESS_KEYS = frozenset({"predicted_answer", "task", "answer"})
_RUN_STATUSES: tuple[Status, ...] = ("scored", "failed", "truncated", "cut_off", "filtered", "too_long")
_USAGE_KEYS = ("prompt_tokens", "input_tokens", "cached_tokens", "completion_tokens")
_LM_EVAL_BUDGETS = ("max_gen_toks", "max_tokens", "max_new_tokens")
_ANTHROPIC_CACHE_KEYS = ("cache_read_input_tokens", "cache_creation_input_tokens")
# A table's cell holds `usage` as JSON, or as Python prints a dict or the OpenAI client's object.
_PRINTED_COUNT = re.compile(r"""\b(\w+_tokens)["']?\s*[:=]\s*(?:["']|np\.\w+\()?(\d+)""")
_PRINTED_TEXT = re.compile(r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\"""")
_GROUPED = re.compile(r"\d{1,3}(?:[,.'\s]\d{3})+")  # A count is whole, so 1.011 is over a thousand.
_ERROR_CHARACTERS = 400


def usual_key(key: str) -> str:
    """A column's name as code would write it: `Finish Reason` is `finish_reason`."""
    return "_".join(key.lower().replace("-", " ").split())


def reply_key(keys: Collection[str], place: str) -> str | None:
    """The key that holds the reply, if any does. Where several could, none is guessed."""
    if "response" in keys:
        return "response"
    found = [key for key in REPLY_KEYS if key in keys]
    if len(found) > 1:
        raise HayrickError(
            f"{place}: the reply could be under any of {', '.join(found)}. Call the right one `response`."
        )
    return found[0] if found else None


def to_prediction(record: Any, place: str) -> Prediction:
    """Read a plain record, a line of `run`, a sample of lm-eval, or a line of a batch API's output."""
    if not isinstance(record, dict):
        raise HayrickError(f"{place}: not a JSON object. {NEEDED}")
    if "response" not in record:
        if logged := lm_eval_prediction(record):
            return logged
        record = {usual_key(key): value for key, value in record.items()}
    row_id = _text(record, *ID_KEYS)
    key = reply_key(record, place)
    body = _api_body(record, key)
    if body is not None:
        record = {**record, **_api_fields(body)}
        key = "response"
    described = None if row_id else _described(record)
    if not (row_id or described) or not (key or record.get("error")):
        found = some_of([cut_short(name, 30) for name in record], 30)
        raise HayrickError(
            f"{place}: {NEEDED} An id is a text such as magic_number-4k/0. The keys found are: {found}."
        )

    response = _reply(record.get(key), place)
    finish_reason = usual_finish_reason(_text(record, "finish_reason", "stop_reason", "done_reason"))
    reasoning = _text(record, "reasoning", "reasoning_content")
    error = _error(record.get("error"))
    if finish_reason == "model_length" and response:  # The prompt fitted, and the window ended the reply.
        finish_reason = "length"
    if finish_reason == "length" and not error:
        response = response or ""
    elif not response and (error or reasoning):
        response = None
        error = error or "the reply holds reasoning and no answer"
    prompt_tokens, cached_tokens = _prompt_tokens(record)
    status = _status_from_run(record)
    settings = _part(record, "settings")
    prefilled = bool(settings.get("prefill") or settings.get("completion"))
    return Prediction(
        id=row_id or "",
        response=response,
        row_hash=_text(record, "row_hash"),
        finish_reason=finish_reason,
        prompt_tokens=prompt_tokens,
        model=_text(record, "model"),
        error=error,
        reasoning=reasoning,
        server_model=_text(record, "server_model"),
        cached_tokens=cached_tokens,
        expected_prompt_tokens=_count(record.get("expected_prompt_tokens")),
        status=status,
        limit=_count(record.get("limit")) if "hayrick_run" in record else None,
        completion_tokens=_count(_usage(record).get("completion_tokens")),
        described=described,
        prefilled=prefilled,
        keeps_budget=status == "scored" or prefilled or bool(settings.get("keep_budget")),
        dataset=_text(record, "dataset"),
    )


def _described(record: Mapping[str, Any]) -> Described | None:
    """The row of one of kvpress's predictions, whose CSV holds the golds as NumPy prints them."""
    if not record.keys() >= KVPRESS_KEYS:
        return None
    gold = record["answer"]
    if isinstance(gold, list) and gold:
        gold = gold[0]
    elif str(gold).startswith("[") and (first := _PRINTED_TEXT.search(str(gold))):
        with suppress(SyntaxError, ValueError):
            gold = ast.literal_eval(first[0])
    return Described(str(record["task"]), str(gold), _text(record, "question") or "")


def lm_eval_prediction(record: dict[str, Any]) -> Prediction | None:
    """From one line of a `samples_*.jsonl`; None if the record is something else."""
    if "doc" not in record or "filtered_resps" not in record:
        return None
    row = record["doc"]
    response = record["filtered_resps"]
    if not isinstance(row, dict) or not isinstance(row.get("id"), str):
        raise HayrickError("This lm-eval sample is not of a Hayrick task: its `doc` has no `id`.")
    while isinstance(response, list):
        response = response[0] if response else None
    request = _part(_part(record, "arguments"), "gen_args_0")
    if request.get("arg_0") == f"{row.get('input')}\n{row.get('answer_prefix')}":  # A base model's task.
        return Prediction(row["id"], _reply(response, row["id"]), _text(row, "row_hash"), prefilled=True)
    return _chat_prediction(row, response, _part(request, "arg_1"))


def _chat_prediction(row: Mapping[str, Any], reply: Any, settings: Mapping[str, Any]) -> Prediction:
    """A chat model's reply under these generation settings. lm-eval drops its finish reason."""
    prediction = Prediction(row["id"], reply, _text(row, "row_hash"))
    if not isinstance(reply, str) or not reply.strip():
        return replace(prediction, response=None, error="lm-eval got no text, as when reasoning takes it all")
    budget = max(_count(settings.get(name)) or 0 for name in _LM_EVAL_BUDGETS)
    if budget and may_fill(reply, budget):
        cause = f"it may have filled max_gen_toks={budget}, and lm-eval keeps no finish reason"
        return replace(prediction, finish_reason="length", error=cause)
    return prediction


def why_unscored(row: Mapping[str, Any], reply: Any, settings: Mapping[str, Any], keep_budget: bool) -> str:
    """For a task in lm-eval: why `hayrick score` would not score a chat model's reply, or else nothing."""
    prediction = replace(_chat_prediction(row, reply, settings), keeps_budget=keep_budget)
    status = status_of(prediction)
    return "" if status == "scored" else prediction.error or MEANINGS[status]


def _status_from_run(record: Mapping[str, Any]) -> Status | None:
    """The status that `run` gave, if it knew what count to expect. Its first release did not."""
    if "expected_prompt_tokens" not in record:
        return None
    return next((status for status in _RUN_STATUSES if status == record.get("status")), None)


def _reply(value: Any, place: str) -> str | None:
    if isinstance(value, list | dict):
        raise HayrickError(f"{place}: the response is a {type(value).__name__}, not a text.")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    # pandas makes floats of a column of numbers with gaps.
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return None if value is None else str(value)


def _api_body(record: Mapping[str, Any], key: str | None) -> Mapping[str, Any] | None:
    """What an API answered, if the record holds that whole and not only its text."""
    if key is None and "custom_id" in record and isinstance(result := record.get("result"), dict):
        return _part(result, "message") or {"error": result.get("error") or result.get("type")}
    if key is None:
        return record if "choices" in record else None
    reply = record[key]
    if not isinstance(reply, dict):
        return None
    if "status_code" in reply and reply["status_code"] != 200:
        said = _error(_part(reply, "body").get("error")) or "no reason given"
        return {"error": f"HTTP {reply['status_code']}: {said}"}
    body = _part(reply, "body") or reply
    return body if body.keys() & {"choices", "output", "content", "error"} else None


def _api_fields(body: Mapping[str, Any]) -> dict[str, Any]:
    """The body of a chat completion, a completion, a Responses API reply or a message, as plain fields."""
    fields = {name: body[name] for name in ("usage", "timings", "error") if body.get(name)}
    fields["server_model"] = body.get("model")
    if choices := _objects(body.get("choices")):
        choice = choices[0]
        message = _part(choice, "message")
        content = message.get("content") or choice.get("text") or message.get("refusal")
        fields["finish_reason"] = choice.get("finish_reason")
        fields["reasoning"] = _text(message, "reasoning", "reasoning_content")
    elif "output" in body:
        content = [part for item in _objects(body["output"]) for part in _objects(item.get("content"))]
        fields["finish_reason"] = _part(body, "incomplete_details").get("reason")
    else:
        content = body.get("content")
        fields["finish_reason"] = body.get("stop_reason")
    if isinstance(content, list):
        parts = [part for part in _objects(content) if part.get("type") in ("text", "output_text")]
        content = "".join(str(part.get("text") or "") for part in parts)
    if not content and choices and fields["finish_reason"] == "stop":
        content = "" if "usage" in fields else None  # With no counts either, no model has run.
    return {**fields, "response": content}


def _usage(record: Mapping[str, Any]) -> Mapping[str, Any]:
    usage = record.get("usage")
    if isinstance(usage, str):
        usage = dict(_PRINTED_COUNT.findall(usage))
    if not usage or not isinstance(usage, dict):
        usage = {key.rpartition(".")[2]: value for key, value in record.items() if key.startswith("usage.")}
    if not usage:
        # A `prompt_tokens` column of its own may be the dataset's, which is harmless as a last resort.
        usage = {key: record[key] for key in _USAGE_KEYS if key in record}
    return usage


def _prompt_tokens(record: Mapping[str, Any]) -> tuple[int | None, int | None]:
    """The prompt's tokens as the server counted them, and those that it says came from its cache."""
    usage = _usage(record)
    timings = _part(record, "timings")
    counted = _count(
        usage.get("prompt_tokens") or usage.get("input_tokens") or record.get("prompt_eval_count")
    )
    if counted is None:
        return None, None
    if "prompt_tokens" not in usage:
        counted += sum(_count(usage.get(key)) or 0 for key in _ANTHROPIC_CACHE_KEYS)
    details = _part(usage, "prompt_tokens_details")
    cached = usage.get("cached_tokens") or details.get("cached_tokens") or timings.get("cache_n")
    return counted, _count(cached or usage.get("cache_read_input_tokens"))


def _error(value: Any) -> str | None:
    while isinstance(value, dict) and (inner := value.get("message") or value.get("error")):
        value = inner
    if not value or (isinstance(value, float) and math.isnan(value)):
        return None
    return cut_short(str(value).strip(), _ERROR_CHARACTERS) or None


def _part(record: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def _objects(value: Any) -> Sequence[Mapping[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(record: Mapping[str, Any], *keys: str) -> str | None:
    """The first text under any of the keys."""
    for key in keys:
        if key in record and isinstance(value := record[key], str) and (text := value.strip()):
            return text
    return None


def _count(value: Any) -> int | None:
    if value is None:
        return None
    if isinstance(value, str) and _GROUPED.fullmatch(value.strip()):
        value = re.sub(r"\D", "", value)
    try:
        count = int(float(value))
    except (TypeError, ValueError, OverflowError):
        return None
    return count if count >= 0 else None
