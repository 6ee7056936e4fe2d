"""The yardstick: a discord.py bot that reads a row, commits one durably, and says one word."""

import asyncio
import os
import sys

import discord
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import create_async_engine

from tests.support.bot_process import aim_at

NOTES = sa.Table(
    "notes",
    sa.MetaData(),
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("channel", sa.BigInteger, index=True),
    sa.Column("note", sa.Text),
)
LAST = (
    sa.select(NOTES)
    .where(NOTES.c.channel == sa.bindparam("c"))
    .order_by(NOTES.c.id.desc())
    .limit(1)
)
ADD = sa.insert(NOTES)


class BareBot(discord.AutoShardedClient):
    async def setup_hook(self) -> None:
        self.engine = create_async_engine(os.environ["DATABASE_URL"], pool_size=1, max_overflow=0)
        async with self.engine.begin() as tx:
            await tx.exec_driver_sql("PRAGMA journal_mode = WAL")
            await tx.exec_driver_sql("PRAGMA synchronous = FULL")
            await tx.run_sync(NOTES.create)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        async with self.engine.begin() as tx:
            await tx.execute(LAST, {"c": interaction.channel_id})
            await tx.execute(ADD, {"channel": interaction.channel_id, "note": "-" * 1000})
        await interaction.response.send_message("feito")


if __name__ == "__main__":
    aim_at(sys.argv[1])
    asyncio.run(
        BareBot(intents=discord.Intents(guilds=True, guild_messages=True)).start(
            os.environ["DISCORD_TOKEN"]
        )
    )
