"""Turns a file's bytes into text, JSON, rows and Markdown lines. It knows nothing of the game."""
