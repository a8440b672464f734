"""What the rows of one split can be kept from sharing with another."""

from typing import Literal

Parted = Literal["prose", "stories", "facts", "pairs", "answers", "needles", "values", "questions"]
