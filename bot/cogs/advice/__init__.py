"""This package holds the `/odds` commands."""
