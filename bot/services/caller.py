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
    parent_id: int | None = None
    """In a thread, the channel that it is in."""
    reaches_party: bool = False
    """The command is one that works on the channel's party while there is no fight."""

    @property
    def home(self) -> int:
        """The channel whose party is meant."""
        return self.parent_id or self.channel_id
