"""Messages about random tables."""
