"""Odds and advice, in words and charts."""
