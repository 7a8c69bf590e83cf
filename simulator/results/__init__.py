"""What comes out: totals, estimates, transcripts and files."""
