"""Simulated worlds that write stories for the twenty bAbI tasks, each question with exactly one answer."""
