"""The request with which a prompt ends: a last line that holds the answer."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import AfterValidator

from hayrick.text.templates import fill, parse
from hayrick.variants import Draft, Line, template
from hayrick.variants.draft import ANSWER_REQUEST

_ANY_FORM = "<your answer>"
_BREAK = "\n\n"


def _shows_the_line(request: str) -> str:
    before, *after = parse(request)[0]
    if after != [""] or "\n" not in before or not before.rpartition("\n")[2].strip():
        raise ValueError("it must end with a line of its own that holds a label and {form}: `Answer: {form}`")
    return request


Request = Annotated[Line, template("form"), AfterValidator(_shows_the_line)]


@dataclass(frozen=True)
class AnswerLine:
    request: str = ANSWER_REQUEST
    form: str | None = None
    """Shown in place of the variant's own."""

    @property
    def _opening(self) -> str:
        return fill(self.request, form="")

    @property
    def label(self) -> str:
        """What the line starts with, such as `Answer:`."""
        return self._opening.rpartition("\n")[2].strip()

    def added_to(self, draft: Draft) -> Draft:
        """The draft with the request as its last paragraph, and the label as its `answer_prefix`."""
        before, after = draft.frame
        request = fill(self.request, form=self.form or draft.answer_form or _ANY_FORM)
        return replace(draft, frame=(before, after.rstrip() + _BREAK + request), answer_prefix=self.label)

    def removed_from(self, text: str) -> str:
        """A prompt without the request."""
        before, request, _ = text.rpartition(_BREAK + self._opening)
        return before if request else text
