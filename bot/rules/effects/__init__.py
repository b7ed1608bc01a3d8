"""Abilities, conditions and the Arts."""
