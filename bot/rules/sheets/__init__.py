"""Sheets, weapons and abilities, and how people type them. Nothing here knows about a fight."""
