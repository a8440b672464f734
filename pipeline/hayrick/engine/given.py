"""A row that was written elsewhere: counted and hashed, and otherwise left as it is."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from hayrick.dataset.formats import CANARY, FORMATS, Message, NeedleSpan, Row
from hayrick.dataset.prompts import flat_text
from hayrick.engine.spec import RowSpec
from hayrick.errors import RecipeError
from hayrick.files import canonical_json
from hayrick.variants.base import Span
from hayrick.variants.given import Given


def given_row(variant: Given, spec: RowSpec, index: int) -> Row:
    """The row at this place in the config."""
    task = spec.config.task
    if task.system or task.answer_line:
        raise RecipeError(f"{task.name} is imported, so it takes no `system` and no `answer_line`.")
    given = variant.row(spec.cell(index))
    messages = [Message(role=role, content=content) for role, content in given.turns]
    text = flat_text(messages)
    length = spec.config.length
    tokens = [tokenizer.count(text) for tokenizer in spec.tokenizers]
    depths = depths_of(given.needles, text, given.context, spec.tokenizers[0].count)
    row = Row(
        id=f"{spec.config.name}/{index}",
        row_hash="",
        input=text,
        question=given.question,
        answer_prefix=given.answer_prefix,
        target=list(given.target),
        answer=given.answer,
        aliases=[list(spellings) for spellings in given.aliases],
        rivals=[],
        details=canonical_json({**given.details, **({"tokens": tokens} if tokens[1:] else {})}),
        scorer=task.scorer or given.scorer,
        max_new_tokens=task.max_new_tokens or given.max_new_tokens,
        task=task.name,
        variant=variant.name,
        length=length,
        prompt_tokens=tokens[0],
        depth=None,
        needles=[
            NeedleSpan(start=start, end=end, depth=round(depth, 2) if length else None, asked=True)
            for (start, end), depth in zip(given.needles, depths, strict=True)
        ],
        context_start=given.context[0],
        context_end=given.context[1],
        dataset=spec.dataset,
        canary=CANARY,
        messages=messages,
    )
    row["row_hash"] = FORMATS[spec.row_format].row_hash(row)
    return row


def depths_of(needles: Sequence[Span], text: str, context: Span, count: Callable[[str], int]) -> list[float]:
    """The percentage of the haystack's tokens that stand before each needle."""
    if not needles:
        return []
    starts = [context[0], *(end for _, end in needles)]
    ends = [*(start for start, _ in needles), context[1]]
    *before, total = accumulate(count(text[start:end]) for start, end in zip(starts, ends, strict=True))
    return [100 * tokens / max(total, 1) for tokens in before]
