"""Belief tracking and confidence, on logs."""
