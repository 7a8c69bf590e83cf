"""Real and simulated calls, as logs."""
