"""What to run: the settings of a study, its overrides and its sweep."""
