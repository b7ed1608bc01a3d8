"""Conditions, saves, automatic hits, healing, abilities and the five Arts."""
