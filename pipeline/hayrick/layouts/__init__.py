"""Other projects' rows: audit them, import them as a dataset, or write a dataset in their layout.

Each layout has a file. Their wording arrives only in the user's files: the solvers here know the short
strings of a fact and a question, and no instruction.
"""
