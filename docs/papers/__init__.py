"""The sections of reproduction.md: each paper's claims, beside our results."""
