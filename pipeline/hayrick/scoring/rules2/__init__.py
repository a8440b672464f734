"""Scoring rules 2: a reply is first read for what it asserts, and only that is scored."""
