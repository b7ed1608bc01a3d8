"""Decides whether an interaction may change anything."""

import time

import discord

from bot.cogs.framework.responder import Responder
from bot.refusal import Refusal

_LATE_SECONDS = 1.0


class Lateness:
    """Tells which interactions may have expired on their way, as they do when a gateway drops."""

    def __init__(self) -> None:
        # An age below zero shows that the host's clock is behind. Then no age can be trusted.
        self._least_age = 0.0

    def looks_late(self, interaction: discord.Interaction) -> bool:
        age = time.time() - interaction.created_at.timestamp()
        self._least_age = min(self._least_age, age)
        return max(age, 0) - self._least_age > _LATE_SECONDS


class Gate:
    """Guards the first change that an interaction makes to the database.

    Interactions that only read, or only open a form, never meet the gate.
    """

    def __init__(self, responder: Responder, *, late: bool) -> None:
        self._responder = responder
        self._late = late
        self._passed = False

    async def before_write(self) -> None:
        if self._passed:
            return
        self._responder.require_permissions()
        if self._late and not await self._responder.acknowledge():
            raise _too_late()

    def before_commit(self) -> None:
        if self._responder.expired and not self._passed:
            raise _too_late()
        self._passed = True


def _too_late() -> Refusal:
    """Discord has told the member that the command failed, so they may have typed it again."""
    return Refusal("That reached the bot too late, so nothing changed. Try again.")
