"""Tasks for lm-evaluation-harness and Inspect. Written tasks import `Pin` from here."""

from hayrick.harnesses.pin import Pin, same_rules
from hayrick.harnesses.tasks import export_tasks

__all__ = ["Pin", "export_tasks", "same_rules"]
