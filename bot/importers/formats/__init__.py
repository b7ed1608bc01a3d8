"""Finds the monsters in other people's files, with one module for each format."""
