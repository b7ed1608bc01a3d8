"""Keeps a public name importable from the path under which it was released."""

from bot.services.session.play import act

__all__ = ["act"]
