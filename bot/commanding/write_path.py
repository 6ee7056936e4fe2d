"""The one write path: lock the fight, apply a move, append an entry, commit. Then speak."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple
from weakref import WeakValueDictionary

from bot.commanding.pings import people_to_notify
from bot.storage import drafts, fights, sheets, voices
from bot.storage.codec import Damaged
from bot.storage.database import Database, Tx
from bot.storage.documents import Action
from bot.storage.fights import Entry, Record
from bot.storage.sheet_changes import Stamp
from bot.views.announcement import announcement, receipt, scene_receipt
from bot.views.card import Card
from bot.views.presenter import AnyPresenter
from rules import clocks, engine, events
from rules.dice.verifiable import SeededDice
from rules.fight import AnyFight, Person
from rules.move import Move
from rules.refusal import Refusal
from rules.system import AnyPlay

REPLY_GRACE = 4  # before an entry is taken to have missed its reply
PANEL_DELAY = 1
REMEMBERED_FIGHTS = 256
DAMAGED = (
    "A última ação deste combate ficou danificada no banco de dados. Quem narra pode voltar ao "
    "último estado bom, com /combate desfazer, ou fechá-lo, com /combate encerrar."
)
NOT_UNDONE = (
    events.Opened,
    events.PostureSet,
    events.FreeRoll,
    events.SecretRoll,
    events.Reminded,
    events.TimeGiven,
)


class Author(NamedTuple):
    action_id: str
    person: Person | None
    name: str
    command: str
    moves: Sequence[Move] = ()


def new_seed() -> str:
    return secrets.token_hex(32)


class Journal:
    def __init__(
        self, database: Database, now: Callable[[], float], presenters: Mapping[str, AnyPresenter]
    ) -> None:
        self.presenters = presenters
        self.database = database
        self.now = now
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._recent: dict[int, Record] = {}

    def remember(self, record: Record) -> None:
        self._recent[record.channel_id] = record
        if len(self._recent) > REMEMBERED_FIGHTS:
            del self._recent[next(iter(self._recent))]

    def recall(self, channel_id: int) -> Record | None:
        return self._recent.pop(channel_id, None)

    @asynccontextmanager
    async def writing(self, channel_id: int) -> AsyncIterator[Tx]:
        lock = self._locks.setdefault(channel_id, asyncio.Lock())
        async with lock, self.database.transaction() as tx:
            self._recent.pop(channel_id, None)
            yield tx


@dataclass
class Writer:
    journal: Journal
    tx: Tx
    record: Record
    author: Author

    async def apply(
        self,
        move: Callable[[AnyPlay], None],
        *,
        private: bool = False,
        settles: bool = True,
        undoable: int | None = None,
        mends: bool = False,
    ) -> Card:
        """The card is written before the commit, so that a fault in it changes nothing."""
        record = self.record
        if record.damaged and not mends:
            raise Refusal(DAMAGED)
        author = self.author
        now = self.journal.now()
        before = record.fight
        number = record.revision + 1
        if record.unreachable:  # nobody could play meanwhile, so the clocks start afresh
            restarted = {p: clocks.new_clock(before.deadline or 0, now) for p in before.clocks}
            before = replace(before, clocks=restarted)
        if author.person in before.narrators:
            before = replace(
                before, narrator_names=before.narrator_names | {author.person: author.name}
            )
        dice = SeededDice(record.seeds[-1], author.action_id, record.dice_count)
        outcome = engine.step(
            record.system,
            before,
            move,
            dice,
            now,
            author.person,
            settles=settles,
            seed=record.seeds[-1],
        )
        presenter = self.journal.presenters[before.system]
        action = Action(
            id=author.action_id,
            at=now,
            person=author.person,
            person_name=author.name,
            command=author.command,
            events=outcome.events,
            seed=len(record.seeds) - 1,
            first_die=record.dice_count,
            dice=dice.rolled,
            fresh=outcome.fresh,
            notify=people_to_notify(outcome, author.person),
            illustrated=outcome.fight.round > before.round
            or presenter.shows_picture(outcome.events, outcome.fight),
            moves=list(author.moves),
        )
        if undoable is None:
            aside = all(isinstance(event, NOT_UNDONE) for event in outcome.events)
            undoable = record.undoable if aside else number
        entry = Entry(record.id, number, undoable, action, outcome.fight)

        backstage = not outcome.fight.round and presenter.sets_scene(outcome.events)
        public = not backstage and not all(isinstance(e, events.Secret) for e in outcome.events)
        replies = public and not private and author.person is not None
        if backstage:
            card = scene_receipt(presenter, entry)
        elif replies or not author.person:
            card = announcement(presenter, entry, await voices.of_entry(self.tx, entry))
        else:
            card = receipt(presenter, entry)
        announce_at = now + (REPLY_GRACE if replies else 0) if public else None
        self.record = await fights.append(
            self.tx,
            record,
            entry,
            outcome.demands,
            announce_at=announce_at,
            panel_at=now + PANEL_DELAY,
        )
        if outcome.fight.closed != before.closed:
            await self._carry_over(outcome.fight if outcome.fight.closed else before, before.closed)
        for event in outcome.events:
            if isinstance(event, events.ProseReturned):
                await self._return_to_draft(event)
        return card

    async def _return_to_draft(self, returned: events.ProseReturned) -> None:
        key = self.record.guild_id, self.record.channel_id, returned.owner
        draft = await drafts.take(self.tx, *key)
        draft.prose = f"{draft.prose}\n\n{returned.text}".strip()
        draft.refused = False
        draft.version += 1
        await drafts.save(self.tx, *key, draft)

    async def _carry_over(self, closed: AnyFight, reverse: bool) -> None:
        players = {c.sheet_id: c for c in closed.combatants if c.sheet_id}
        by = Stamp(self.author.action_id, self.author.person, self.journal.now(), "combate")
        carry_over = self.record.system.carry_over
        for stored in await sheets.for_update(self.tx, players):
            with suppress(Damaged):  # one bad sheet must not keep the fight from closing
                change = partial(carry_over, combatant=players[stored.id], reverse=reverse)
                await sheets.mark(self.tx, stored, change, by)
