"""The `/data` commands."""
