"""The `/help` and `/rules` commands."""
