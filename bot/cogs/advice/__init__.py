"""The `/odds` commands."""
