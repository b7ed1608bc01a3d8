"""Connects to SQLite or PostgreSQL, and explains their failures."""
