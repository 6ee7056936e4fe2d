"""The real Discord client and command tree, against simcord. Nothing else imports simcord."""

from contextlib import asynccontextmanager

import discord
import simcord

from bot.app import App
from bot.discord_ui.client import Client
from bot.storage import backup
from bot.storage.database import Database
from bot.storage.pending import Territory


class Server:
    def __init__(self, env, database):
        self.env, self.database, self.guild = env, database, env.create_guild()
        self.channel = self.guild.create_text_channel("arena")
        managers = self.guild.create_role(
            "Admins", permissions=discord.Permissions(manage_guild=True)
        )
        self.admin, self.people = (
            self.guild.add_member(env.create_user("admin"), roles=[managers]),
            {},
        )

    def __getitem__(self, name):
        if name not in self.people:
            self.people[name] = self.guild.add_member(self.env.create_user(name))
        return self.people[name]

    async def slash(self, who, command, /, **options):
        return await self[who].slash(self.channel, command, **options)

    async def restart(self):
        await self.env.restart_bot(_client(self.database))


def _client(database):
    return Client(App(database), Territory(shard_count=1))


@asynccontextmanager
async def simulated_server(url, folder):
    database = Database(url)
    await backup.prepare(database, folder)
    env = simcord.Env(_client(database))  # `run` cannot be entered and left in different tasks
    await env.start()
    try:
        yield Server(env, database)
    finally:
        await env.shutdown()
        await database.aclose()
