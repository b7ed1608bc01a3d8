"""Add parties with their channels and members, and whether a character is staggered or down."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _refers(table: str, column: str, other: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [f"{other}.id"], name=name, ondelete="CASCADE")


def upgrade() -> None:
    op.add_column("sheets", sa.Column("footing", sa.Text(), nullable=False, server_default=""))
    op.create_table(
        "party_channels",
        sa.Column("channel_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("party_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("channel_id", name="pk_party_channels"),
        _refers("party_channels", "party_id", "fights"),
    )
    op.create_index("ix_party_channels_guild_id", "party_channels", ["guild_id"])
    op.create_index("ix_party_channels_party_id", "party_channels", ["party_id"])
    op.create_table(
        "party_members",
        sa.Column("party_id", sa.Integer(), nullable=False),
        sa.Column("sheet_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("party_id", "sheet_id", name="pk_party_members"),
        _refers("party_members", "party_id", "fights"),
        _refers("party_members", "sheet_id", "sheets"),
    )
    op.create_index("ix_party_members_sheet_id", "party_members", ["sheet_id"])
