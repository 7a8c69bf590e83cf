"""Who talks: callers, channels and managers, and the dice that they all use."""
