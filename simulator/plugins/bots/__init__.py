"""Managers behind HTTP."""
