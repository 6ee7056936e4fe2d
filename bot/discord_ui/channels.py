"""Speaking in a channel. It goes by id alone, since archived threads drop out of the cache."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.delivery.channels import Undelivered, Why
from bot.discord_ui import outgoing
from bot.discord_ui.tappable import Tappable
from bot.views.card import Card

FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
BY_CODE: dict[int, Why] = {
    10003: "channel gone",
    10004: "channel gone",
    10008: "message gone",
    30003: "forbidden",  # too many pins
    30046: "not editable",  # too many edits to an old message
    50083: "not editable",  # archived thread
    160005: "forbidden",  # locked thread
}
log = logging.getLogger(__name__)


@contextmanager
def reporting(what: str, channel_id: int | None) -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        log.warning("Canal %s: falhou %s (%s).", channel_id, what, error or type(error).__name__)
        fallback: Why = "forbidden" if isinstance(error, discord.Forbidden) else "temporary"
        raise Undelivered(BY_CODE.get(getattr(error, "code", 0), fallback)) from error


class DiscordChannels:
    def __init__(self, client: discord.Client, tappable: Tappable) -> None:
        self.tappable = tappable
        self._channel = client.get_partial_messageable

    async def send(
        self, channel_id: int, card: Card, nonce: str, *, reply_to: int | None = None
    ) -> int:
        sending = await outgoing.message(card, self.tappable)
        if reply_to:
            sending["mention_author"] = False
            sending["reference"] = discord.MessageReference(
                message_id=reply_to, channel_id=channel_id, fail_if_not_exists=False
            )
        with reporting("enviar uma mensagem", channel_id):
            sent: discord.Message = await self._channel(channel_id).send(nonce=nonce, **sending)
            return sent.id

    async def edit(self, channel_id: int, message_id: int, card: Card) -> None:
        changes = outgoing.as_edit(await outgoing.message(card, self.tappable))
        with reporting("editar o painel", channel_id):
            await self._channel(channel_id).get_partial_message(message_id).edit(**changes)

    async def pin(self, channel_id: int, message_id: int, *, pinned: bool) -> None:
        message = self._channel(channel_id).get_partial_message(message_id)
        with reporting("fixar ou soltar o painel", channel_id):
            await (message.pin() if pinned else message.unpin())

    async def delete(self, channel_id: int, message_id: int) -> None:
        with reporting("apagar um painel antigo", channel_id):
            await self._channel(channel_id).get_partial_message(message_id).delete()
