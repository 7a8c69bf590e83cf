"""What can be said: acts, slots, tasks and syntaxes, and the files that describe them."""
