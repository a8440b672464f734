"""The request with which a prompt ends: a last line that holds the answer."""

from dataclasses import dataclass, replace
from typing import Annotated

from hayrick.text.templates import fill, fill_around
from hayrick.variants import Draft, Line, template
from hayrick.variants.draft import ANSWER_LABEL, ANSWER_REQUEST

_ANY_FORM = "<your answer>"
_BREAK = "\n\n"


Request = Annotated[Line, template("form", "label")]


@dataclass(frozen=True)
class AnswerLine:
    request: str = ANSWER_REQUEST
    label: str = ANSWER_LABEL
    form: str | None = None
    """Shown in place of the variant's own."""

    def added_to(self, draft: Draft) -> Draft:
        """The draft with the request as its last paragraph, and the label as its `answer_prefix`."""
        before, after = draft.frame
        request = fill(self.request, label=self.label, form=self.form or draft.answer_form or _ANY_FORM)
        return replace(draft, frame=(before, after.rstrip() + _BREAK + request), answer_prefix=self.label)

    def removed_from(self, text: str) -> str:
        """A prompt without the request."""
        opening, _ = fill_around(self.request, "form", label=self.label)
        before, request, _ = text.rpartition(_BREAK + opening)
        return before if request else text
