"""Copy each log entry's kind and command from its JSON into columns."""

from typing import Annotated, Literal

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_NEXT_PAGE = sa.text(
    "SELECT fight_id, number, body FROM entries WHERE (fight_id, number) > (:fight_id, :number) "
    "ORDER BY fight_id, number LIMIT 500"
)
_FILL = sa.text(
    "UPDATE entries SET kind = :kind, command = :command "
    "WHERE fight_id = :fight_id AND number = :number"
)


class _Entry(msgspec.Struct):
    """These two fields are the same in formats 1 and 2."""

    kind: Literal["command", "answer", "wait", "dropped", "undo", "redo"]
    command: Annotated[int, msgspec.Meta(ge=0, lt=2**31)]


def upgrade() -> None:
    op.add_column("entries", sa.Column("kind", sa.Text(), nullable=False, server_default=""))
    op.add_column("entries", sa.Column("command", sa.Integer(), nullable=False, server_default="0"))
    connection, key = op.get_bind(), {"fight_id": 0, "number": 0}
    while rows := connection.execute(_NEXT_PAGE, key).all():
        changes = []
        for fight_id, number, body in rows:
            key = {"fight_id": fight_id, "number": number}
            changes.append(key | _columns(body))
        connection.execute(_FILL, changes)


def _columns(body: str) -> dict[str, object]:
    try:
        return msgspec.structs.asdict(msgspec.json.decode(body, type=_Entry))
    except (msgspec.DecodeError, RecursionError):
        # One damaged entry must not keep the bot from starting.
        return {"kind": "", "command": 0}
