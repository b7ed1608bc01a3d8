"""Exact chances of dice. The odds show them, and the tactics choose moves by their means."""
