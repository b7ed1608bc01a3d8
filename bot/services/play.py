"""The released path of a public name."""

from bot.services.session.play import act

__all__ = ["act"]
