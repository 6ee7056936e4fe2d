"""Pacing logins to the gateway, of which Discord allows so many a day."""

import asyncio
import logging

import discord

from bot.discord_ui import internals

IDENTIFY_EVERY = 5
log = logging.getLogger(__name__)


def login_delay(total: int, remaining: int, reset_in: float) -> float:
    """Discord resets the token of a bot that uses up its logins, as a crash loop would.

    Past half of them, the rest are spread over what is left of the day; a tenth is never used.
    """
    if remaining > total // 2:
        return 0
    return reset_in / max(1, remaining - total // 10)


class LoginPace:
    def __init__(self, client: discord.Client) -> None:
        self.client = client
        self._ever_connected: set[int] = set()
        self._may_identify = False
        self._identify_every: float = IDENTIFY_EVERY

    async def wait_for_one(self) -> None:
        logins = await internals.logins(self.client)
        self._identify_every = IDENTIFY_EVERY / logins.at_once
        if delay := login_delay(logins.total, logins.remaining, logins.reset_in):
            log.warning("Restam %s conexões hoje; espero %.0f s.", logins.remaining, delay)
            await asyncio.sleep(delay)
        self._may_identify = True

    async def before_identifying(self, shard_id: int | None, *, initial: bool) -> None:
        """A long wait here loses the socket, so it is kept to the credit of the next one."""
        if shard_id in self._ever_connected and not self._may_identify:
            await self.wait_for_one()
        await asyncio.sleep(0 if initial else self._identify_every)

    def note_connected(self, shard_id: int) -> None:
        self._ever_connected.add(shard_id)
        self._may_identify = False
