"""Exact chances and simulations, found by running the dice and the rules."""
