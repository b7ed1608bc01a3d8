"""Passes turns and lights torches."""
