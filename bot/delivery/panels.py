"""Keeps each fight's pinned panel up to date. Many actions make one edit."""

import logging
from contextlib import suppress

from bot.delivery.announcer import nonce
from bot.delivery.channels import PanelChannels, Undelivered, within
from bot.dispatch.write_path import PANEL_DELAY, Journal
from bot.storage import fights, pending
from bot.storage.fights import Record
from bot.views.card import Card
from bot.views.panel import cannot_pin, panel

# Each further try waits this many seconds. After the last, the panel waits for the next action.
RETRIES = (2, 5, 30, 300)
PROBE_WITHIN = 45  # These seconds outlast the longest wait for a rate limit, which is no outage.
log = logging.getLogger(__name__)


class Panels:
    """This redraws the panels that the sweep finds stale, and pins those of open fights."""

    def __init__(self, journal: Journal, channels: PanelChannels) -> None:
        self.database = journal.database
        self.recent = journal.recent
        self.now = journal.now
        self.presenters = journal.presenters
        self.channels = channels
        self._failures: dict[int, int] = {}  # It counts each fight's failed tries in a row.

    async def refresh(self, fight_id: int) -> None:
        """Redraw a fight's panel. After a passing failure, book another try."""
        async with self.database.transaction() as tx:
            record = await fights.by_id(tx, fight_id, self.recent)
            if record is None:
                return
        failures = self._failures.pop(fight_id, 0)
        try:
            await self._show(record)
        except Undelivered as failure:
            log.warning("Canal %s: o painel não foi atualizado.", record.channel_id)
            if failure.why == "channel gone":
                async with self.database.transaction() as tx:
                    await pending.mark_channel_gone(tx, record.channel_id)
            if failure.why == "temporary" and failures < len(RETRIES):
                self._failures[fight_id] = failures + 1
                await self._note(record, panel_at=self.now() + RETRIES[failures])
                return
        async with self.database.transaction() as tx:
            await pending.panel_shows(tx, fight_id, record.revision, self.now() + PANEL_DELAY)

    async def reaches(self, record: Record) -> bool:
        """Say whether Discord answers for this channel, by redrawing the fight's panel.

        A fight with no panel has nothing to try, and is taken to be within reach.
        """
        try:
            card = panel(self.presenters[record.system.key], record)
            await within(PROBE_WITHIN, self._edit(record, card))
        except Undelivered as failure:
            return failure.why == "rejected"  # Discord has answered, if only to refuse the text.
        except TimeoutError:
            return False
        return True

    async def _show(self, record: Record) -> None:
        """Edit the panel, or send a new one, and keep it pinned while the fight is open."""
        card = panel(self.presenters[record.system.key], record)
        is_open = not record.fight.closed
        if not await self._edit(record, card):
            if not is_open:
                return
            await self._replace(record, card)
        if record.panel_id and record.panel_pinned != is_open and not record.pin_refused:
            await self._pin(record, record.panel_id, pinned=is_open)

    async def _edit(self, record: Record, card: Card) -> bool:
        """Edit the panel's message, and say whether there was one that could be edited."""
        if record.panel_id is None:
            return False
        try:
            await self.channels.edit(record.channel_id, record.panel_id, card)
        except Undelivered as failure:
            if failure.why not in ("message gone", "not editable"):
                raise
            if failure.why == "not editable" and record.fight.closed and record.panel_pinned:
                await self._pin(record, record.panel_id, pinned=False)
            return False
        return True

    async def _replace(self, record: Record, card: Card) -> None:
        """Send a new panel, and delete the old one."""
        old = record.panel_id
        new = await self.channels.send(
            record.channel_id, card, nonce(record, f"p{record.revision}")
        )
        record.panel_id = new
        record.panel_pinned = False
        await self._note(record, panel_id=new, panel_pinned=False)
        if old and old != new:
            with suppress(Undelivered):
                await self.channels.delete(record.channel_id, old)
        if record.pin_refused:  # A new panel is the moment to see if the permission has come.
            await self._pin(record, new, pinned=True)

    async def _pin(self, record: Record, message_id: int, *, pinned: bool) -> None:
        """Pin or unpin the panel. If the bot may not pin, tell the channel so, only once."""
        try:
            await self.channels.pin(record.channel_id, message_id, pinned=pinned)
        except Undelivered as failure:
            if failure.why != "forbidden":
                raise
            if pinned and not record.pin_refused:
                await self.channels.send(
                    record.channel_id, cannot_pin(record), nonce(record, "pin")
                )
            await self._note(record, pin_refused=True)
        else:
            record.panel_pinned = pinned
            await self._note(record, panel_pinned=pinned, pin_refused=False)

    async def _note(self, record: Record, **columns: object) -> None:
        """Save these columns of the fight's row, in a transaction of their own."""
        async with self.database.transaction() as tx:
            await pending.note_panel(tx, record.id, **columns)
