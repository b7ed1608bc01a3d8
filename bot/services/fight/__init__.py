"""Joining a fight, adding foes, and turning typed commands into actions."""
