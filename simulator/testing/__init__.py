"""Helpers for testing a strategy in your own test suite."""
