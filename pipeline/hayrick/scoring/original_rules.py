"""Which of the originals' rules is a row's own, and which would score it wrongly."""

from collections.abc import Iterator

from hayrick.scoring.columns import AnswerKey, Columns

ORIGINAL = "original"
"""The scorer that stands for each task's original rule."""

RULES: dict[str, tuple[str, ...]] = {
    "lrt": ("first_number",),
    "longchat": ("last_number",),
    "kamradt": (),
    "facts": (),
    "arize": ("arize_original",),
    "lwm": ("substring",),
    "babilong": ("babilong_original",),
    "passkey": ("first_number",),
    "key_value": ("key_value_original",),
    "counting_stars": ("counting_stars_original",),
    "uuid_chain": ("uuid_chain_original",),
    "ruler_niah": ("ruler_original",),
    "vt": ("ruler_original",),
    "cwe": ("ruler_original",),
    "fwe": ("ruler_original",),
    "document_qa": ("ruler_qa_original", "lost_in_the_middle_original"),
    "mrcr": ("mrcr_original", "mrcr_openai"),
    "graphwalks": ("graphwalks_original",),
    "association": ("nolima_original",),
    "aggregation": ("oolong_original",),
    "kinship": ("kinship_original",),
    "overwrites": ("overwrites_original",),
    "ledger": (),
    "equations": (),
    "latent_list": (),
    "absence": (),
}
"""The rules of each variant's originals. There is none where a model judged, or only the method was taken."""

_ALL = {rule for rules in RULES.values() for rule in rules}
_FOR_A_NUMBER = {"first_number", "last_number"}
_SUBSTRINGS = {"substring", "ruler_original"}
_FOR_ANY_VARIANT = _FOR_A_NUMBER | _SUBSTRINGS
_FOR_ONE_ITEM = _FOR_A_NUMBER | {
    *("arize_original", "key_value_original", "ruler_qa_original", "lost_in_the_middle_original"),
    *("mrcr_original", "mrcr_openai", "nolima_original", "oolong_original", "kinship_original"),
}
# Part of the form that a rule reads. A row's `answer` has it if the prompt asks for that form.
_FORMS = {"kinship_original": "\\boxed", "overwrites_original": " value of "}
_OPENAI_PREFIX = 10  # Characters. DeepMind's has 12.


def original_rule(row: Columns) -> str | None:
    """The rule by which the row's original would score it; None if it has no rule for such a row."""
    own = row.get("scorer")
    if own in _ALL:
        return str(own)
    rules = RULES.get(str(row.get("variant")), ())
    if not rules or (own == "absent" and row["variant"] != "arize"):  # Only Arize asks for what is not there.
        return None
    details = AnswerKey.from_row(row).details
    if row["variant"] == "mrcr" and len(details.get("prefix", "")) == _OPENAI_PREFIX:
        return "mrcr_openai"
    if details.get("layout") == "lost_in_the_middle":
        return "lost_in_the_middle_original"
    return None if misfit(row, rules[0]) else rules[0]


def misfit(row: Columns, rule: str) -> str | None:
    """Why an original's rule would score this row wrongly. A row without `variant` is trusted."""
    return next(_misfits(row, rule), None) if rule in _ALL and "variant" in row else None


def _misfits(row: Columns, rule: str) -> Iterator[str]:
    variant = row["variant"]
    spellings = AnswerKey.from_row(row).spellings
    is_its_rule = rule in RULES.get(variant, ()) or (variant not in RULES and rule == row.get("scorer"))
    if not is_its_rule and variant in RULES and rule not in _FOR_ANY_VARIANT:
        yield f"it is the rule of another test than {variant}"
    if rule in _FOR_ONE_ITEM and len(spellings) > 1:
        yield f"it reads one gold item, and the row has {len(spellings)}"
    if (form := _FORMS.get(rule)) and form not in row.get("answer", form):
        yield "it reads a form of reply that the prompt does not ask for"
    if is_its_rule:
        return
    if rule in _FOR_A_NUMBER and not all(gold.isdecimal() for gold, *_ in spellings):
        yield "the gold is not a number"
    if rule in _SUBSTRINGS and (variant == "document_qa" or AnswerKey.from_row(row).details.get("spellings")):
        yield "it takes only the first of the accepted answers"
