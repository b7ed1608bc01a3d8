"""Add each fight's deadline, and the version that its tracker is known to show."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("fights", sa.Column("due_at", sa.BigInteger(), nullable=True))
    op.create_index("ix_fights_due_at", "fights", ["due_at"])
    op.add_column(
        "fights", sa.Column("shown_version", sa.Integer(), nullable=False, server_default="0")
    )
    # Without this, the first start would edit every tracker.
    op.execute("UPDATE fights SET shown_version = version")
    # Restart the countdowns to deletion. They ignored play on servers that have only the commands.
    op.execute(f"UPDATE departures SET left_at = {int(time.time())}")
