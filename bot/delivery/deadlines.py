"""Fires stored deadlines, and keeps track of when the bot could not be reached."""

import logging

from bot.commanding.write_path import Author, Journal, Writer
from bot.storage import fights, pending, uptime
from bot.storage.database import Conflict, Unavailable
from bot.storage.pending import Territory
from rules import clocks

HEARTBEAT = 20
AFTER_A_FAULT = 600
log = logging.getLogger(__name__)


class Deadlines:
    def __init__(self, journal: Journal, territory: Territory) -> None:
        self.journal = journal
        self.territory = territory
        self._outages: list[clocks.Outage] = []
        self._since: float | None = None
        self._beat = 0.0

    async def note_presence(self, *, online: bool) -> None:
        now = self.journal.now()
        name = self.territory.name
        since = self._since
        if since is None and online:
            async with self.journal.database.transaction() as tx:
                self._outages = await uptime.begin(tx, name, now)
            self._since = self._beat = now
        elif since is not None and (not online or now >= self._beat + HEARTBEAT):
            self._since = None  # if this cannot be saved, nothing else could: that is downtime too
            async with self.journal.database.transaction() as tx:
                await uptime.extend(tx, name, since, now, online=online)
            self._since = since if online else None
            self._beat = now

    async def ring(self, channel_id: int) -> None:
        try:
            await self._ring(channel_id)
        except Conflict:
            pass  # a player or another process was faster; the next sweep sees what is left
        except Unavailable:
            raise
        except Exception:
            log.exception("Erro no prazo do canal %s", channel_id)
            async with self.journal.database.transaction() as tx:
                await pending.postpone_alarm(tx, channel_id, self.journal.now() + AFTER_A_FAULT)

    async def _ring(self, channel_id: int) -> None:
        async with self.journal.writing(channel_id) as tx:
            record = await fights.latest(tx, channel_id)
            alarm = clocks.next_alarm(record.fight) if record else None
            if record and alarm is not None and alarm <= self.journal.now():
                author = Author(
                    action_id=f"prazo-{record.id}-{record.revision + 1}",
                    person=None,
                    name="Prazo",
                    command="prazo",
                )
                writer = Writer(self.journal, tx, record, author)
                await writer.apply(lambda play: clocks.ring(play, self._outages))
