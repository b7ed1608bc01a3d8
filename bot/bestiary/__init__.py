"""Stat lines and files in, sheets out."""
