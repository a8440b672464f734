"""The rules of the original tests, faults included, for comparison with their published figures.

They get the raw reply, and do not use the reader.
"""

# Importing a scorer's module registers it.
from hayrick.scoring.originals import knowledge, needles, tracking  # noqa: F401
