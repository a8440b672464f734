"""One finished, audited row."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from hayrick.dataset.formats import CANARY, FORMATS, Message, Row
from hayrick.engine.audit import audit
from hayrick.engine.fitting import Fitter
from hayrick.engine.given import given_row
from hayrick.engine.layout import Layout
from hayrick.engine.spec import RowSpec
from hayrick.engine.tolerances import Gauges
from hayrick.engine.turns import messages_of
from hayrick.errors import AuditError, HayrickError, RecipeError
from hayrick.files import canonical_json
from hayrick.recipe.limits import CHAT_TEMPLATE_TOKENS
from hayrick.recipe.splits import TEST
from hayrick.variants import LeftOut, Variant
from hayrick.variants.given import Given
from hayrick.variants.toolkit import opening_of

_ENDING_CHARACTERS = 40
_TOUCHED_CONTEXT = re.compile(r"\S\{context\}|\{context\}\S")


def make_row(spec: RowSpec, index: int, recount: bool = False, fitter: Fitter | None = None) -> Row:
    """Make and audit a row. With `recount`, its summed tokens are checked against a count of the whole.

    Many rows of one config are made sooner with one `fitter` for all of them.
    """
    if isinstance(spec.config.task.variant, Given):
        return given_row(spec.config.task.variant, spec, index)
    row_id = f"{spec.config.name}/{index}"
    try:
        layout = (fitter or Fitter(spec)).lay_out(index)
        if recount:
            _check_counts(layout, spec)
        row = _columns(row_id, index, layout, spec)
    except HayrickError as error:
        raise RecipeError(f"Cannot make row {row_id}. {error}") from None
    task = spec.config.task
    gauges = Gauges(lambda: layout.draft.haystack, spec.tokenizers[0].count)
    try:
        audit(row, task, gauges)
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
    details = _ends_of_prompt(layout) | dict(draft.details)
    if len(tokens) > 1:
        details["tokens"] = tokens
    is_test = spec.config.split == TEST
    messages = messages_of(draft, layout.text)
    if not is_test:
        reply = f"{draft.answer_prefix} {draft.answer}" if task.answer_line else draft.answer
        messages.append(Message(role="assistant", content=reply))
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
        details=_as_json(details),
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


def _as_json(details: dict[str, Any]) -> str:
    try:
        return canonical_json(details)
    except (TypeError, ValueError) as error:
        raise RecipeError(f"The variant's `details` must be plain JSON data ({error}).") from None


def _ends_of_prompt(layout: Layout) -> dict[str, Any]:
    """The prompt's first and last words, by which a copy of it is known where the prompt is not at hand."""
    draft = layout.draft
    ending = layout.text[-4 * _ENDING_CHARACTERS :].rstrip()[-_ENDING_CHARACTERS:]
    ends = {
        "opening": opening_of(draft.frame, draft.question),
        "ending": "" if draft.question.endswith(ending) or ending.endswith(draft.question) else ending,
    }
    return {name: text for name, text in ends.items() if text}


def _answer_budget(layout: Layout, spec: RowSpec) -> int:
    draft = layout.draft
    reserve = spec.config.task.reserve
    tokenizers = spec.tokenizers
    prefix = max(tokenizer.cost("", draft.answer_prefix) for tokenizer in tokenizers)
    answer = max(
        max(tokenizer.cost("", draft.answer), tokenizer.cost(draft.answer_prefix, f" {draft.answer}"))
        for tokenizer in tokenizers
    )
    if answer > reserve:
        raise RecipeError(
            f"Its answer takes {answer} tokens, and `reserve` leaves only {reserve}. Set `reserve` to about "
            f"{answer + prefix + 2 * CHAT_TEMPLATE_TOKENS}, so that a chat template fits too."
        )
    if stated := spec.config.task.max_new_tokens:
        if answer > stated:
            raise RecipeError(f"Its answer takes {answer} tokens, over the {stated} of `max_new_tokens`.")
        return stated
    # A chat model gets a template and a base model the prefix, never both.
    return max(answer, reserve - max(prefix + 2, CHAT_TEMPLATE_TOKENS))


def _check_counts(layout: Layout, spec: RowSpec) -> None:
    for source, tokenizer, summed in zip(spec.sources, spec.tokenizers, layout.tokens, strict=True):
        whole = tokenizer.count(layout.text)
        if whole != summed:
            raise RecipeError(
                f"Under {source.name} its pieces add up to {summed} tokens, but the whole has {whole}. "
                "Say `recount: true` in the recipe, to count every row in full."
            )


def rows_of(spec: RowSpec) -> Iterator[Row]:
    """Every row of a test config, but for those that are left out."""
    fitter = Fitter(spec)
    for index in range(spec.samples):
        with suppress(LeftOut):
            yield make_row(spec, index, fitter=fitter)
