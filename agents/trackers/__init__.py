"""Belief tracking: from ranked guesses to the chance of each value."""
