"""One finished, audited row."""

import re

from hayrick.dataset.formats import CANARY, FORMATS, Message, Row
from hayrick.engine.audit import audit, rules_of
from hayrick.engine.fitting import lay_out
from hayrick.engine.layout import Layout
from hayrick.engine.spec import RowSpec
from hayrick.engine.tolerances import Gauges
from hayrick.engine.turns import messages_of
from hayrick.errors import AuditError, HayrickError, RecipeError
from hayrick.files import canonical_json
from hayrick.recipe.splits import TEST
from hayrick.variants import Variant

_CHAT_TEMPLATE_TOKENS = 40
_LONGER_TEMPLATE_TOKENS = 48  # From engine 2 on. Llama 3.1's takes 35, with its dated system message.
_TOUCHED_CONTEXT = re.compile(r"\S\{context\}|\{context\}\S")


def make_row(spec: RowSpec, index: int, recount: bool = False) -> Row:
    """Make and audit a row. With `recount`, its summed tokens are checked against a count of the whole."""
    row_id = f"{spec.config.name}/{index}"
    try:
        layout = lay_out(spec, index)
        if recount:
            _check_counts(layout, spec)
        row = _columns(row_id, index, layout, spec)
    except HayrickError as error:
        raise RecipeError(f"Cannot make row {row_id}. {error}") from None
    task = spec.config.task
    gauges = Gauges(lambda: layout.draft.haystack, spec.tokenizers[0].count)
    try:
        audit(row, task, gauges, rules_of(spec.engine))
    except AuditError as error:
        raise AuditError(f"{error}{_advice_on_prompt(task.variant)}") from None
    row["row_hash"] = FORMATS[spec.row_format].row_hash(row)
    return row


def _advice_on_prompt(variant: Variant) -> str:
    """What to try after a failed audit, if the recipe's own prompt runs into the haystack."""
    field = type(variant).model_fields.get("prompt")
    prompt = getattr(variant, "prompt", None)
    if not field or prompt == field.default or not _TOUCHED_CONTEXT.search(str(prompt)):
        return ""
    return (
        " The task's `prompt` has text right against {context}, which joins the haystack's first or last "
        "word. Put a line break between them."
    )


def _columns(row_id: str, index: int, layout: Layout, spec: RowSpec) -> Row:
    draft = layout.draft
    task = spec.config.task
    length = spec.config.length
    tokens = layout.tokens.tolist()
    details = dict(draft.details)
    if len(tokens) > 1:
        details["tokens"] = tokens
    is_test = spec.config.split == TEST
    messages = messages_of(draft, layout.text)
    if not is_test:
        messages.append(Message(role="assistant", content=draft.answer))
    if is_test and task.variant.rows_per_draft > 1:
        details["shared_context"] = index // task.variant.rows_per_draft
    return Row(
        id=row_id,
        row_hash="",
        input=layout.text,
        question=draft.question,
        answer_prefix=draft.answer_prefix,
        target=list(draft.target),
        answer=draft.answer,
        aliases=[list(spellings) for spellings in draft.aliases or [()] * len(draft.target)],
        rivals=list(draft.rivals),
        details=canonical_json(details),
        scorer=draft.scorer,
        max_new_tokens=_answer_budget(layout, spec),
        task=task.name,
        variant=task.variant.name,
        length=length,
        prompt_tokens=tokens[0],
        depth=next((float(n.depth) for n in draft.needles if n.pinned and length), None),
        needles=[
            {
                "start": placed.start,
                "end": placed.start + len(placed.needle.text),
                "depth": round(placed.depth, 2) if length else None,
                "asked": placed.needle.asked,
            }
            for placed in layout.placed()
        ],
        context_start=layout.context[0],
        context_end=layout.context[1],
        dataset=spec.dataset,
        canary=CANARY if is_test else "",
        messages=messages,
    )


def _answer_budget(layout: Layout, spec: RowSpec) -> int:
    draft = layout.draft
    reserve = spec.config.task.reserve
    prefix = max(tokenizer.cost("", draft.answer_prefix) for tokenizer in spec.tokenizers)
    answer = max(
        max(tokenizer.cost("", draft.answer), tokenizer.cost(draft.answer_prefix, f" {draft.answer}"))
        for tokenizer in spec.tokenizers
    )
    if answer > reserve:
        raise RecipeError(
            f"Its answer takes {answer} tokens, and `reserve` leaves only {reserve}. Set `reserve` to about "
            f"{answer + prefix + 2 * _CHAT_TEMPLATE_TOKENS}, so that a chat template fits too."
        )
    if spec.engine == 1:
        return max(answer, min(draft.answer_budget, reserve - prefix - _CHAT_TEMPLATE_TOKENS))
    # A chat model gets a template and a base model the prefix, never both.
    return max(answer, reserve - max(prefix + 2, _LONGER_TEMPLATE_TOKENS))


def _check_counts(layout: Layout, spec: RowSpec) -> None:
    for source, tokenizer, summed in zip(spec.sources, spec.tokenizers, layout.tokens, strict=True):
        whole = tokenizer.count(layout.text)
        if whole != summed:
            raise RecipeError(
                f"Under {source.name} its pieces add up to {summed} tokens, but the whole has {whole}. "
                "Say `recount: true` in the recipe, to count every row in full."
            )
