"""Marks that declare a stored field to be a member's personal text.

`/data export` and `/data delete` find such fields by these marks, in any stored type. So a feature
that stores a member's words only has to declare its field with one of them.
"""

from typing import Annotated

from msgspec import Meta

WRITTEN = Meta(extra={"personal": "written"})
QUOTED = Meta(extra={"personal": "quoted"})
NAME_DIGEST = Meta(extra={"personal": "name"})
BELONGING = Meta(extra={"personal": "belonging"})
"""Marks a field of a sheet that is emptied in the copies of a member's own characters. A fight must
be able to go on without it. Hirelings and NPCs keep theirs."""

WrittenText = Annotated[str, WRITTEN]
"""Free text that no rule reads. It belongs to the member whose command stored it, and on a PC to
that PC's player. Deleting it also deletes its copies in fields of the same name. A field of a sheet
says the same with `Field(personal=True)`."""

QuotedText = Annotated[str, QUOTED]
"""An event's copy of a `WrittenText` of the fighter in the event's `name` field. Whoever caused the
event may not have written it."""

NameDigest = Annotated[str, NAME_DIGEST]
"""A digest of a member's name. It belongs to the member in the `owner` field beside it."""
