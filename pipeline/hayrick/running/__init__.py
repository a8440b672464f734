"""Asking a model for its replies, on a server or in this process."""
