"""Saves random tables, and rolls on them."""
