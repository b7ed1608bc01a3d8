"""Passes a party's turns in a dungeon, and checks for wandering monsters."""
