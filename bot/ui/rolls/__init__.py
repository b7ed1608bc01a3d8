"""The replies to rolls."""
