"""Keeps trackers up to date, and posts reminders and timeouts."""
