"""The events of a saved sheet that changes for good."""

from bot.rules.events import Event
from bot.rules.personal import WrittenText


class SheetChanged(Event):
    name: str
    differences: WrittenText
    """What changed, as plain text such as `hp 3 → 5 · level 1 → 2`."""


class LeveledUp(Event):
    name: str
    level: int
    hp: int
    """The hit points gained."""
    differences: WrittenText
    die: int = 0
    face: int | None = None
    """What the Hit Die showed, or None if it was not rolled."""
    con: int = 0
    given: bool = False
    """Whether that face came from a real die."""
    xp_lacking: int = 0
