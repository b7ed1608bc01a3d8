"""Types that mark a stored field as a member's personal text.

`/data export` and `/data delete` find such fields by these types, so a feature that stores a
member's words only has to declare its field with one of them.
"""

from typing import Annotated

from msgspec import Meta

WrittenText = Annotated[str, Meta(extra={"personal": "written"})]
"""Free text in an event. It belongs to the member whose command caused the event. Deleting it also
deletes its copies in the fight's state, if they are in fields of the same name."""

NameDigest = Annotated[str, Meta(extra={"personal": "name"})]
"""A digest of a member's name. It belongs to the member in the `owner` field beside it."""
