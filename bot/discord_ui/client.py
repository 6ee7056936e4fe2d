"""The gateway connection, and the way from an interaction to its answer."""

import asyncio
import logging
from collections import OrderedDict
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord

from bot.app import App, refusal
from bot.delivery.background import Background
from bot.delivery.channels import Undelivered
from bot.delivery.panels import Panels
from bot.discord_ui import internals
from bot.discord_ui.channels import DiscordChannels, reporting
from bot.discord_ui.incoming import focused_option, request_of
from bot.discord_ui.reply import Reply
from bot.discord_ui.tree import command_tree
from bot.storage import pending
from bot.storage.database import Unavailable
from bot.storage.pending import EntryKey, Territory
from bot.views.card import Card
from rules.refusal import Refusal

REMEMBERED_EVENTS = 10_000
SUGGEST_WITHIN = 2
IDENTIFY_EVERY = 5
log = logging.getLogger(__name__)


def login_delay(total: int, remaining: int, reset_in: float) -> float:
    """Discord resets the token of a bot that uses up its logins, as a crash loop would.

    Past half of them, the rest are spread over what is left of the day; a tenth is never used.
    """
    if remaining > total // 2:
        return 0
    return reset_in / max(1, remaining - total // 10)


class Client(discord.AutoShardedClient):
    def __init__(self, app: App, territory: Territory) -> None:
        internals.silence_voice_warnings()
        shards: Any = {
            "shard_count": territory.shard_count,
            "shard_ids": [*territory.shard_ids] or None,
        }
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=30,
            **shards,
        )
        self.app = app
        self.channels = DiscordChannels(self)
        self.background = Background(
            app.journal, territory, self.channels, Panels(app.journal, self.channels)
        )
        self.stopping = False
        self.answering: set[int] = set()
        self._seen: OrderedDict[int, None] = OrderedDict()
        self._connected: set[int] = set()

    async def setup_hook(self) -> None:
        await internals.sync_commands(self, command_tree(self.app.registry))

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        logins = await internals.logins(self)
        delay = login_delay(logins.total, logins.remaining, logins.reset_in)
        if delay:
            log.warning("Restam %s conexões hoje; espero %.0f s.", logins.remaining, delay)
        await asyncio.sleep(max(delay, 0 if initial else IDENTIFY_EVERY / logins.at_once))

    def is_online(self) -> bool:
        return len(self._connected) >= len(self.shard_ids or range(self.shard_count or 1))

    async def on_shard_connect(self, shard_id: int) -> None:
        self._connected.add(shard_id)
        log.info("Conectado ao Discord como %s (shard %s).", self.user, shard_id)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._connected.add(shard_id)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._connected.discard(shard_id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._channel_gone(channel.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._channel_gone(event.thread_id)

    async def _channel_gone(self, channel_id: int) -> None:
        with suppress(Unavailable):  # the next announcement there would find out anyway
            async with self.app.database.transaction() as tx:
                await pending.mark_unreachable(tx, channel_id)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.id in self._seen:
            return
        self._seen[interaction.id] = None
        if len(self._seen) > REMEMBERED_EVENTS:
            self._seen.popitem(last=False)
        suggests = interaction.type is discord.InteractionType.autocomplete
        self.answering.add(interaction.id)
        try:
            await (self._suggest(interaction) if suggests else self._answer(interaction))
        finally:
            self.answering.discard(interaction.id)

    async def _suggest(self, interaction: discord.Interaction) -> None:
        found: list[str] = []
        with suppress(Refusal, TimeoutError):
            work = self.app.suggest(request_of(interaction), focused_option(interaction))
            found = await asyncio.wait_for(asyncio.shield(work), SUGGEST_WITHIN)
        with suppress(Undelivered), reporting("sugerir nomes", interaction.channel_id):
            choices = [discord.app_commands.Choice(name=each, value=each) for each in found]
            await interaction.response.autocomplete(choices)

    async def _answer(self, interaction: discord.Interaction) -> None:
        reply = Reply(interaction)
        try:
            if self.stopping:
                raise Refusal("Estou reiniciando. Nada mudou; tente de novo em instantes.")
            card = await self.app.handle(replace(request_of(interaction), progress=reply.progress))
        except Refusal as reason:
            card = refusal(str(reason))
        announcer = self.background.announcer
        delivered = False
        key = EntryKey(*card.entry) if card and card.entry else None
        if key:
            announcer.replying.add(key)
        try:
            await reply.send(card)
            delivered = True
        except Undelivered:
            if card and not card.private and not key:
                await self._say_in_channel(interaction, card)
        finally:
            if key:
                announcer.replied(key, delivered=delivered)

    async def _say_in_channel(self, interaction: discord.Interaction, card: Card) -> None:
        with suppress(Undelivered):
            await self.channels.send(interaction.channel_id or 0, card, str(interaction.id))
