"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "fights",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("guild_id", sa.BigInteger, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("open_channel_id", sa.BigInteger),
        sa.Column("system", sa.Text, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("seeds", sa.Text, nullable=False),
        sa.Column("dice_count", sa.BigInteger, nullable=False),
        sa.Column("awaited", sa.Text, nullable=False),
        sa.Column("alarm_at", sa.Double),
        sa.Column("unreachable", sa.Boolean, nullable=False),
        sa.Column("panel_at", sa.Double),
        sa.Column("panel_id", sa.BigInteger),
        sa.Column("panel_pinned", sa.Boolean, nullable=False),
        sa.Column("pin_refused", sa.Boolean, nullable=False),
        sa.UniqueConstraint("open_channel_id", name="fights_one_open_per_channel"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "entries",
        sa.Column(
            "fight_id",
            sa.Integer,
            sa.ForeignKey("fights.id", name="entries_fight"),
            primary_key=True,
        ),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("action_id", sa.Text, nullable=False),
        sa.Column("undoable", sa.Integer, nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("announce_at", sa.Double),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Column("state", sa.LargeBinary, nullable=False),
        sa.UniqueConstraint("action_id", name="entries_action_once"),
    )
    op.create_table(
        "sheets",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("guild_id", sa.BigInteger, nullable=False),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("system", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("in_use", sa.Boolean, nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.UniqueConstraint("guild_id", "owner", "system", "key", name="sheets_name_once"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "servers",
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "rolls",
        sa.Column("action_id", sa.Text, primary_key=True),
        sa.Column("guild_id", sa.BigInteger, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("fight_id", sa.Integer),
        sa.Column("notation", sa.Text, nullable=False),
        sa.Column("secret_faces", sa.Text),
        sa.Column("revealed", sa.Boolean, nullable=False),
    )
    op.create_table(
        "receipts",
        sa.Column("action_id", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
    )
    op.create_table(
        "uptimes",
        sa.Column("shards", sa.Text, primary_key=True),
        sa.Column("since", sa.Double, primary_key=True),
        sa.Column("until", sa.Double, nullable=False),
        sa.Column("online", sa.Boolean, nullable=False),
    )
    op.create_index("fights_channel", "fights", ["channel_id", "id"])
    op.create_index("fights_guild", "fights", ["guild_id", "open_channel_id"])
    op.create_index("rolls_guild", "rolls", ["guild_id"])
    op.create_index("receipts_at", "receipts", ["at"])
    for table, column in ("fights", "alarm_at"), ("fights", "panel_at"), ("entries", "announce_at"):
        pending = sa.text(f"{column} IS NOT NULL")
        op.create_index(
            f"{table}_{column}", table, [column], sqlite_where=pending, postgresql_where=pending
        )
