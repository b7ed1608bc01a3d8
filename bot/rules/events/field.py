"""Events of the battlefield: turns, movement, weapons in hand and morale."""

from typing import Literal

from bot.rules.events.base import Event, Roll


class Decided(Event):
    side: str | None


class RoundBegan(Event):
    round: int
    order: list[tuple[str, list[Roll]]]


class TurnBegan(Event):
    name: str


class Moved(Event):
    name: str
    area: str
    following: str | None = None


class Engaged(Event):
    name: str
    target: str


class Disengaged(Event):
    name: str


class Held(Event):
    name: str
    area: str


class Equipped(Event):
    name: str
    weapon: str
    picked_up: bool = False


class MoraleRolled(Event):
    side: str
    why: Literal["first", "half", "called"]
    roll: Roll
    broken: list[str]
    bonus: int = 0


class Quit(Event):
    name: str
    how: Literal["fled", "surrendered"]


class Idled(Event):
    names: list[str]


class PassedOver(Event):
    """The turn was passed before these had acted."""

    names: list[str]


class SelfPlayed(Event):
    """The events that follow are moves that the bot chose for the NPCs."""
