"""The messages about a party."""
