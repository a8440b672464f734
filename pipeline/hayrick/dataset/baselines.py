"""What a model would score on a config without doing its task."""

from pydantic import BaseModel, ConfigDict, Field


class Baselines(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    most_common_answer: float
    last_candidate: float | None = None
    chance: float | None = Field(default=None, exclude_if=lambda chance: chance is None)
    """The mean score of a candidate drawn at random. Unknown for rows of releases before 0.3.0."""
    shortcuts: dict[str, float] = Field(default_factory=dict, exclude_if=lambda rules: not rules)
    """The mean score of each cheap rule, by its name."""

    @property
    def rules(self) -> dict[str, float]:
        """The score of every rule, by its name."""
        rules = {"the best constant": self.most_common_answer, **self.shortcuts}
        if self.last_candidate is not None:
            rules.setdefault("the last candidate", self.last_candidate)
        return rules

    @property
    def best(self) -> tuple[str, float]:
        """The rule that scores highest, and its score."""
        return max(self.rules.items(), key=lambda rule: rule[1])
