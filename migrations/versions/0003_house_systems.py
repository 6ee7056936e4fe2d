"""Rule files, saved rolls, the names that a roll read, and changes to sheets."""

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
        sa.Column("name", sa.Text),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary),
    )
    op.create_index("sheet_changes_action", "sheet_changes", ["action_id"])
