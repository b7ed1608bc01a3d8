"""Reads random tables from typed rows and from files, and writes them to files."""
