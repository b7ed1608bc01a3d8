"""Swordbreaker: a Discord dice bot that referees tabletop fights."""
