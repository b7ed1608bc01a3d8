"""Exports and deletes what is stored about a member or a server."""
