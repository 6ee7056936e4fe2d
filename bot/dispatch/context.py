"""Holds `Context`, which tells a command's handler who asked, and lets it read and write."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from bot.dispatch import job_size
from bot.dispatch.game import Game
from bot.dispatch.inquiry import Inquiry
from bot.dispatch.registry import Registry, Step
from bot.dispatch.request import Upload
from bot.dispatch.write_path import REPLY_GRACE, Author, Journal, Writer
from bot.sheet_files.form import Forms
from bot.storage import fights, notices, receipts, servers, whereabouts
from bot.storage.codec import Damaged
from bot.storage.database import Tx, lock
from bot.storage.fights import Record
from bot.storage.sheet_changes import Stamp
from bot.views.card import Card
from bot.views.notices import as_notice
from bot.workers.slots import Slots
from rules.refusal import Refusal
from rules.table import engine
from rules.table.fight import Person
from rules.table.move import Move, Value


@dataclass
class Context(Inquiry):
    """A context adds to an `Inquiry` the ways to change a fight or a server, and to speak."""

    move: Move  # This holds the request's command and its checked options.
    registry: Registry
    journal: Journal
    slots: Slots

    @property
    def draft_key(self) -> tuple[int, int, Person]:
        """Return the server, the channel and the person that the caller's draft is stored under."""
        return self.request.guild_id, self.request.channel_id, self.caller.id

    @property
    def stamp(self) -> Stamp:
        """Return who is making a change, when and by what command, for a sheet's history."""
        return Stamp(self.request.id, self.caller.id, self.journal.now(), self.request.command)

    async def needs_approval(self, tx: Tx) -> bool:
        """Say whether the staff must approve what the caller does to a sheet."""
        server = await self.server(tx)
        return server.approves and not self.caller.is_staff(server)

    async def tell(self, tx: Tx, channel_id: int, card: Card, topic: str | None = None) -> None:
        """Have the card sent to that channel once the transaction is committed."""
        now = self.journal.now()
        guild_id = self.request.guild_id
        here = self.request.channel_id
        await notices.add(tx, guild_id, channel_id, as_notice(card), now, topic, here)

    async def announce(self, tx: Tx, card: Card, topic: str | None = None) -> Card:
        """Save the answer's card as a notice, so that the sweep sends it if the reply is lost."""
        request = self.request
        due_at = self.journal.now() + REPLY_GRACE
        notice = as_notice(card)
        saved = await notices.add(tx, request.guild_id, request.channel_id, notice, due_at, topic)
        return replace(card, notice=saved)

    async def settle(self, tx: Tx, topic: str, card: Card) -> None:
        """Put the card in the place of every message about that topic, in every channel."""
        await notices.settle(tx, topic, as_notice(card), self.journal.now())

    async def tell_staff(self, tx: Tx, card: Card, topic: str | None = None) -> None:
        """Send the card to the staff's channel, unless it is about to be the answer there."""
        channel_id = (await self.server(tx)).staff_channel
        is_there = channel_id == self.request.channel_id and not card.private
        if channel_id and not is_there:
            await self.tell(tx, channel_id, card, topic)

    async def channel_to_reach(self, tx: Tx, person: Person) -> int:
        return (await self.channels_to_reach(tx, [person]))[person]

    async def channels_to_reach(self, tx: Tx, wanted: Collection[Person]) -> dict[Person, int]:
        """Return this channel for each person or, if they may not see it, where they last played.

        They may not see the staff's channel, or that of a scene in which they have no part.
        """
        here = self.request.channel_id
        channels = dict.fromkeys(wanted, here)
        people = await whereabouts.people_in(tx, here)
        if not people and here != (await self.server(tx)).staff_channel:
            return channels
        for person in wanted:
            if person != self.caller.id and person not in people:
                last = await whereabouts.last_channel_of(tx, self.request.guild_id, person)
                channels[person] = last or here
        return channels

    async def run(self, files: Mapping[str, Upload]) -> Card:
        """Call the command's handler. A command with none is a move, and is played."""
        command = self.registry.commands[self.move.name]
        if command.handler:
            return await command.handler(self, **self.move.options, **files)
        return await self.play([self.move], private=command.private)

    async def run_as(self, name: str, options: Mapping[str, Value]) -> Card:
        """Answer the request as if it had been that command."""
        request = replace(self.request, command=name, options=options)
        values, _ = self.registry.commands[name].read(request)
        return await replace(self, request=request, move=Move(name, values)).run({})

    async def houses(self, tx: Tx) -> dict[str, Any]:
        """Return the server's house rules for each game, by the game's key."""
        return await servers.houses(tx, self.request.guild_id)

    async def forms(self) -> Forms:
        """Return each game's sheet form, as the server's rules shape it."""
        async with self.database.transaction() as tx:
            return await self.forms_in(tx)

    async def forms_in(self, tx: Tx) -> Forms:
        """Do as `forms` does, in that transaction. They hide what the caller may not know."""
        forms = self.registry.forms.under(await self.houses(tx))
        for key, form in forms.items():
            if form.secret and await self.reads_npc_powers(tx, key):
                forms[key] = form.revealing()
        return forms

    def game(self, record: Record) -> Game:
        return self.registry.games[record.system.key]

    def writer(self, tx: Tx, record: Record, moves: Sequence[Move] = ()) -> Writer:
        """Return a writer that records the moves, or else this command, in the caller's name."""
        author = Author(
            action_id=self.request.id,
            person=self.caller.id,
            name=self.caller.name,
            command=self.request.command,
            moves=moves or [self.move],
        )
        return Writer(self.journal, tx, record, author)

    @asynccontextmanager
    async def writing(self, *, or_closed: bool = False) -> AsyncIterator[Writer]:
        """Wait for the channel's turn, yield a writer for its fight, and then commit."""
        async with self.journal.writing(self.request.channel_id) as tx:
            record = await self.fight_to_read(tx)
            yield self.writer(tx, self.checked(record, or_closed=or_closed))

    async def play(self, moves: Sequence[Move], *, private: bool = False) -> Card:
        """Make all of the moves as one entry, or none of them if any is refused."""
        steps = [self.registry.step(move, self.caller) for move in moves]
        return await self.apply(engine.in_sequence(steps), moves, private=private)

    async def apply(self, step: Step, moves: Sequence[Move] = (), *, private: bool = False) -> Card:
        """Apply the step to the channel's fight, save it, and return its card.

        The fight is first tried as this process last saw it, which saves reading it. If that copy
        is stale, saving it fails the revision check, and `App` runs the command again.
        """
        channel_id = self.request.channel_id

        async def write(known: Record | None) -> Card:
            text = job_size.text_of(moves or [self.move])
            is_quick = known is not None and not job_size.may_take_long(known, text)
            async with self.journal.writing(channel_id, is_quick=is_quick) as tx:
                record = self.checked(known or await fights.latest(tx, channel_id))
                return await self.writer(tx, record, moves).apply(step, private=private)

        if remembered := self.recent.get(channel_id):
            self.recent.forget(channel_id)  # A command that comes meanwhile must not start from it.
            with suppress(Refusal):  # The copy may be stale, so only the stored fight may refuse.
                return await write(remembered)
        return await write(None)

    @asynccontextmanager
    async def changing_server(self) -> AsyncIterator[Tx]:
        """Lock the server, to change what belongs to no fight, such as sheets and house rules.

        It also leaves the request's receipt, so that the same request cannot make a change twice.
        """
        async with self.database.transaction() as tx:
            with suppress(Damaged):  # Long rule files are compiled before anything is locked.
                await self.houses(tx)
                if not self.recent.get(self.request.channel_id):
                    await fights.load_rule_file(tx, self.request.channel_id)
            await lock(tx, self.request.guild_id)
            await receipts.stamp(tx, self.request.id, self.journal.now())
            yield tx
