"""Managers, callers and channels that users bring: in Python, behind HTTP, or learning."""
