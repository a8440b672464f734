"""Finding a served model's effective length for few tokens.

`sequential` decides, and knows no server. `asking` gets it the rows that `sources` offers, within the limit
that `spending` keeps. `checking` joins them, and gives a `result`.
"""
