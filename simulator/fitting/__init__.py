"""Estimating a study from logs, and setting it beside them."""
