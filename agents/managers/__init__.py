"""Dialogue strategies."""
