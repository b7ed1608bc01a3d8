"""Who is asking, and where."""

from msgspec import Struct


class Caller(Struct, frozen=True):
    user_id: int
    guild_id: int
    """The server's id, or 0 in a direct message."""
    channel_id: int
    name: str = ""
    manages_server: bool = False
    receipt: int | None = None
    """The id of the interaction or single-use message. Each receipt can act only once."""
    fight_id: int | None = None
    """For a click, this is the id of the fight or party that the button was made for."""
    parent_id: int | None = None
    """In a thread, this is the id of the thread's channel."""
    reaches_party: bool = False
    """True if the command works on the channel's party while there is no fight."""

    @property
    def home(self) -> int:
        """Return the channel whose party the caller means. A thread shares its channel's party."""
        return self.parent_id or self.channel_id
