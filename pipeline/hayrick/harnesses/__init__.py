"""Tasks for lm-evaluation-harness and Inspect. Written tasks import from here."""

from hayrick.harnesses.pin import Pin, same_rules
from hayrick.harnesses.tasks import export_tasks
from hayrick.predictions.records import why_unscored

__all__ = ["Pin", "export_tasks", "same_rules", "why_unscored"]
