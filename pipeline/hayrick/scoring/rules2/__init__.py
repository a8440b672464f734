"""Scoring rules 2: a reply is first read for what it asserts, and only that is scored.

They are released, so nothing here may change: a test holds the hash of this code.
`reading.read` is the way in. It takes these steps:

1. `reasoning` and `markup` reduce the reply to plain text.
2. `candidates` finds the values in it that could be answers.
3. `clauses` gives each its clause, and `claims` notes what the clause says of it.
4. `exclusions` sets aside those that are denied, or given for something that was not asked.
5. `settling` picks, from the rest, those that stand when the reply ends.

`cues` holds all the words that these steps know, and `question` what they know of the row.
"""

# Importing the scorers registers them.
from hayrick.scoring.rules2 import scorers  # noqa: F401
