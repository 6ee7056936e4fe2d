"""Speaking in a channel. It goes by id alone, since archived threads drop out of the cache."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import aiohttp
import discord

from bot.delivery.channels import Undelivered, Why
from bot.discord_ui import outgoing
from bot.discord_ui.internals import Json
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
NO_PERMISSION = 50013
T = TypeVar("T")
log = logging.getLogger(__name__)


@contextmanager
def reporting(what: str, channel_id: int | None) -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        log.warning("Canal %s: falhou %s (%s).", channel_id, what, error or type(error).__name__)
        fallback: Why = "forbidden" if isinstance(error, discord.Forbidden) else "temporary"
        raise Undelivered(BY_CODE.get(getattr(error, "code", 0), fallback)) from error


async def as_text_if_need_be(send: Callable[[Json], Awaitable[T]], sending: Json) -> T:
    try:
        return await send(sending)
    except discord.HTTPException as error:
        if not (sending["files"] and (error.status in (400, 413) or error.code == NO_PERMISSION)):
            raise
        if error.code in BY_CODE:
            raise
    return await send(outgoing.without_files(sending))


class DiscordChannels:
    def __init__(self, client: discord.Client, tappable: Tappable) -> None:
        self.tappable = tappable
        self.refusing: set[int] = set()  # the channels that last turned a message away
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
            channel = self._channel(channel_id)
            try:
                sent = await as_text_if_need_be(lambda s: channel.send(nonce=nonce, **s), sending)
            except discord.Forbidden:
                self.refusing.add(channel_id)
                raise
        self.refusing.discard(channel_id)
        return int(sent.id)

    async def edit(self, channel_id: int, message_id: int, card: Card) -> None:
        sending = await outgoing.message(card, self.tappable)
        message = self._channel(channel_id).get_partial_message(message_id)
        with reporting("editar o painel", channel_id):
            await as_text_if_need_be(lambda s: message.edit(**outgoing.as_edit(s)), sending)

    async def pin(self, channel_id: int, message_id: int, *, pinned: bool) -> None:
        message = self._channel(channel_id).get_partial_message(message_id)
        with reporting("fixar ou soltar o painel", channel_id):
            await (message.pin() if pinned else message.unpin())

    async def delete(self, channel_id: int, message_id: int) -> None:
        with reporting("apagar um painel antigo", channel_id):
            await self._channel(channel_id).get_partial_message(message_id).delete()
