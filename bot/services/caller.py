"""Who is asking, and where."""

from msgspec import Struct


class Caller(Struct, frozen=True):
    user_id: int
    guild_id: int
    """0 in a direct message."""
    channel_id: int
    name: str = ""
    manages_server: bool = False
    receipt: int | None = None
    """The interaction, or single-use message, behind the request. It can act only once."""
    fight_id: int | None = None
    """For a click, the fight that the button was made for."""
