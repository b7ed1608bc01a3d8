"""Reads and writes the files that the bot itself exports."""
