"""The search for conversations that break a property."""
