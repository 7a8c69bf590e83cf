"""What a recogniser does to an utterance."""
