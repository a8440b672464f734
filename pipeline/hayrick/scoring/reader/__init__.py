"""The one reader of replies. It finds what a reply offers as its answer, and a scorer compares that.

`reading.read` is the way in. It takes these steps:

1. `echoes`, `reasoning` and `markup` reduce the reply to the model's own plain words.
2. The kind of answer, from `candidates` or `open_candidates`, finds the values that could be answers.
   If a line opens with a mark, `answer_line` cuts the reply down to it.
3. `clauses` gives each its clause, and `claims` notes what the clause says of it.
4. `marks` finds the marked answer. If there is one, what stands before it is only working.
5. `exclusions` sets aside the values that are denied, or given for something that was not asked.
6. `settling` picks, from the rest, those that stand when the reply ends.

`cues` holds the words that these steps know, and `question` what they know of the row.
"""
