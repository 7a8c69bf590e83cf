"""Two ways to run the same parts, and the scheduler that shares out the work."""
