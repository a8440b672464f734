"""How one row is made: draft, fit, audit. It writes no file, and an edit here can change rows."""
