"""The commands for random tables."""
