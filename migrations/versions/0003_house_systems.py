"""Rule files, saved rolls, changes to sheets and their approval, encounters and challenges."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("fights", sa.Column("rule_file", sa.Text))
    op.create_table(
        "rule_files",
        sa.Column("guild_id", sa.BigInteger, primary_key=True),
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.add_column("rolls", sa.Column("scope", sa.Text))
    op.create_table(
        "saved_rolls",
        sa.Column("guild_id", sa.BigInteger, primary_key=True),
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("notation", sa.Text, nullable=False),
    )
    op.create_table(
        "sheet_changes",
        sa.Column(
            "sheet_id",
            sa.Integer,
            sa.ForeignKey("sheets.id", name="sheet_changes_sheet"),
            primary_key=True,
        ),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("action_id", sa.Text, nullable=False),
        sa.Column("person", sa.Text),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("how", sa.Text, nullable=False),
        sa.Column("name", sa.Text),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary),
    )
    op.create_index("sheet_changes_action", "sheet_changes", ["action_id"])
    for column in (
        sa.Column("shared", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("review", sa.Text),
        sa.Column("reason", sa.Text),
        sa.Column("approved_name", sa.Text),
        sa.Column("approved_format", sa.Integer),
        sa.Column("approved_data", sa.LargeBinary),
    ):
        op.add_column("sheets", column)
    op.create_table(
        "encounters",
        sa.Column("guild_id", sa.BigInteger, primary_key=True),
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("system", sa.Text, nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "challenges",
        sa.Column("guild_id", sa.BigInteger, primary_key=True),
        sa.Column("channel_id", sa.BigInteger, primary_key=True),
        sa.Column("challenger", sa.Text, primary_key=True),
        sa.Column("action_id", sa.Text, nullable=False),
        sa.Column("opponent", sa.Text, nullable=False),
        sa.Column("system", sa.Text, nullable=False),
        sa.Column("sheet_id", sa.Integer, nullable=False),
        sa.Column("deadline", sa.Integer),
        sa.Column("at", sa.Double, nullable=False),
    )
