"""The rules of the classic needle tests, of BABILong and of RULER's synthetic tasks."""

from hayrick.errors import HayrickError
from hayrick.scoring.columns import AnswerKey, Columns, read_strings, with_wrong_twins
from hayrick.scoring.lazy import regex
from hayrick.scoring.originals.babi_labels import LABELS
from hayrick.scoring.reader.normalizing import ascii_digits
from hayrick.scoring.registry import register_scorer

_DIGIT_RUN = regex(r"\d+")
_UNANSWERABLE = "unanswerable"
_ASCII_DIGITS = regex(r"[0-9]+")
_LIST = regex(r"\[([^\[\]]*)\]")
_STAR_CREDIT = {(True, False): 1.0, (True, True): 0.5, (False, True): 0.25, (False, False): 0.0}


@register_scorer("first_number", "The Little Retrieval Test's rule: the first run of digits is the gold")
def score_first_number(row: Columns, response: str) -> float:
    run = _DIGIT_RUN.search(response)
    return float(run is not None and _is_gold_integer(run[0], row))


@register_scorer("last_number", "LongEval's rule: the last run of digits is the gold")
def score_last_number(row: Columns, response: str) -> float:
    runs = _DIGIT_RUN.findall(response)
    return float(bool(runs) and _is_gold_integer(runs[-1], row))


@register_scorer("arize_original", "Arize's rule: the gold is a substring, and 'unanswerable' is not")
def score_arize_original(row: Columns, response: str) -> float:
    gold = _first_gold(row).lower()
    reply = response.lower()
    return float(gold in reply and (gold == _UNANSWERABLE or _UNANSWERABLE not in reply))


@register_scorer("substring", "The Large World Model's rule: the share of gold items that are substrings")
def score_substring(row: Columns, response: str) -> float:
    target = read_strings(row["target"])
    return sum(item in response for item in target) / len(target)


@register_scorer("babilong_original", "BABILong's rule: the gold is the only label in the first sentence")
def score_babilong_original(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    qa = str(key.details.get("qa", row.get("task"))).removeprefix("qa")
    labels = next((labels for number, labels in LABELS.items() if str(number) == qa), None)
    if labels is None:
        raise HayrickError(
            "`babilong_original` needs a bAbI row: `qa` in its details, or a task such as qa1."
        )
    reply = response.lower().split(".")[0].split("<context>")[0].split("<example>")[0]
    found = {
        label for label in map(str.lower, labels) if label in reply and label not in key.question.lower()
    }
    gold = ",".join(read_strings(row["target"])).lower()
    return float(found == (set(gold.split(",")) if len(gold) > len("n,e") else {gold}))


@register_scorer("ruler_original", "RULER's rule: the share of gold items that are substrings, in any case")
def score_ruler_original(row: Columns, response: str) -> float:
    target = read_strings(row["target"])
    reply = response.lower()
    return sum(item.lower() in reply for item in target) / len(target)


@register_scorer("counting_stars_original", "Counting-Stars' rule: the list is cut to the number of needles")
def score_counting_stars_original(row: Columns, response: str) -> float:
    pairs = with_wrong_twins(row)
    listed = _LIST.search(response)
    named = set(_ASCII_DIGITS.findall(listed[1] if listed else response)[: len(pairs)])
    return sum(_STAR_CREDIT[count in named, wrong in named] for count, wrong in pairs) / len(pairs)


@register_scorer("key_value_original", "Lost in the Middle's rule: the gold is a substring, in any case")
def score_key_value_original(row: Columns, response: str) -> float:
    return float(_first_gold(row).lower() in response.lower())


@register_scorer("uuid_chain_original", "The UUID chain's rule: how far along the furthest member named is")
def score_uuid_chain_original(row: Columns, response: str) -> float:
    chain = read_strings(AnswerKey.from_row(row).details.get("chain") or row["target"])
    reached = [place for place, member in enumerate(chain, start=1) if member in response]
    return max(reached, default=0) / len(chain)


def _first_gold(row: Columns) -> str:
    return read_strings(row["target"])[0]


def _is_gold_integer(digits: str, row: Columns) -> bool:
    # Equality as integers, without `int`, which refuses more than 4,300 digits.
    return ascii_digits(digits).lstrip("0") == _first_gold(row).lstrip("0")
