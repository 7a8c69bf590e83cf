"""The questions that a study answers: which is best, where it works, and what to fix."""
