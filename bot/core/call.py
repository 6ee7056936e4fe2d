"""What a command's handler is given: who asked, and the ways to read and to write."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from bot.core.journal import Author, Draft, Journal
from bot.core.request import Caller, Request
from bot.core.workers import Workers
from bot.storage import fights, receipts
from bot.storage.database import Database, Tx, lock
from bot.storage.fights import Record
from bot.views.card import Card
from rules.events import Prose
from rules.fight import AnyFight
from rules.refusal import Refusal
from rules.system import AnyPlay


@dataclass
class Call:
    request: Request
    journal: Journal
    workers: Workers

    @property
    def caller(self) -> Caller:
        return self.request.caller

    @property
    def database(self) -> Database:
        return self.journal.database

    @property
    def author(self) -> Author:
        return Author(self.request.id, self.caller.id, self.caller.name, self.request.command)

    async def find_fight(self) -> Record | None:
        async with self.database.transaction() as tx:
            return await fights.latest(tx, self.request.channel_id)

    async def fight(self, *, or_closed: bool = False) -> Record:
        return self._checked(await self.find_fight(), or_closed)

    @asynccontextmanager
    async def drafting(self, *, or_closed: bool = False) -> AsyncIterator[Draft]:
        """The channel's fight, locked. What is applied to it is saved on leaving the block."""
        async with self.journal.writing(self.request.channel_id) as tx:
            record = self._checked(await fights.latest(tx, self.request.channel_id), or_closed)
            yield Draft(self.journal, tx, record, self.author)

    async def play(self, move: Callable[[AnyPlay], None], *, private: bool = False) -> Card:
        """Tries the fight as this process last left it; the revision check says if that holds."""
        channel_id = self.request.channel_id
        journal = self.journal
        if known := journal.recall(channel_id):
            with suppress(Refusal):  # only what is stored may refuse
                async with journal.writing(channel_id) as tx:
                    draft = Draft(journal, tx, self._checked(known, False), self.author)
                    card = await draft.apply(move, private=private)
                journal.remember(draft.record)
                return card
        async with self.drafting() as draft:
            card = await draft.apply(move, private=private)
        journal.remember(draft.record)
        return card

    @asynccontextmanager
    async def changing_server(self) -> AsyncIterator[Tx]:
        """For what belongs to no fight: sheets and house rules."""
        async with self.database.transaction() as tx:
            await lock(tx, self.request.guild_id)
            await receipts.stamp(tx, self.request.id, self.journal.now())
            yield tx

    def narrate(self, play: AnyPlay, text: str) -> None:
        if text.strip():
            play.emit(Prose(self.caller.name, text.strip()))

    def require_narrator(self, fight: AnyFight, *, or_manager: bool = False) -> None:
        if self.caller.id not in fight.narrators and not (
            or_manager and self.caller.manages_server
        ):
            others = ", ou quem gerencia o servidor," * or_manager
            raise Refusal(f"Só quem narra este combate{others} pode fazer isso.")

    def _checked(self, record: Record | None, or_closed: bool) -> Record:
        link = self.request.link
        if link and link.fight and (record is None or record.id != link.fight):
            raise Refusal("Esse botão é de um combate que já acabou. Veja /combate status.")
        if record is None:
            raise Refusal("Não há combate neste canal. Para abrir um, use /combate abrir.")
        if record.fight.closed and not or_closed:
            raise Refusal("O combate deste canal já foi encerrado. Abra outro com /combate abrir.")
        if link and link.moment and link.moment != record.fight.moment:
            raise Refusal("Esse botão é de um momento que já passou. Use /combate status.")
        return record
