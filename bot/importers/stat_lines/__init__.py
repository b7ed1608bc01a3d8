"""Reads a stat line or a stat block into sheet options."""
