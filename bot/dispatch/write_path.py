"""The one path by which a fight changes: apply a move, append an entry, and commit.

A command or a deadline opens `Journal.writing`, reads the fight, and calls `Writer.apply`. Nothing
is said in the channel until that transaction has committed.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from bot.dispatch import consequences, job_size
from bot.dispatch.pings import people_to_notify
from bot.dispatch.remembered import FightCache
from bot.storage import fights, voices
from bot.storage.database import Database, Tx, wait_lending_connection
from bot.storage.documents import Action
from bot.storage.fights import Entry, Record
from bot.views.announcement import announcement, board_setup_receipt, receipt
from bot.views.card import Card
from bot.views.presenter import AnyPresenter
from rules.dice.verifiable import SeededDice
from rules.refusal import Refusal
from rules.table import clocks, engine, events
from rules.table.fight import AnyFight, Demand, Person
from rules.table.move import Move
from rules.table.system import AnyPlay

REPLY_GRACE = 4  # After this many seconds, the sweep announces an entry whose reply was lost.
MOST_WORKED_AHEAD = 80  # Only this many results of moves wait in memory for a connection.
PANEL_DELAY = 1  # A panel waits this many seconds, so that several moves make one edit.
MAX_IN_A_SCENE = 20_000  # A scene holds at most this many entries.
T = TypeVar("T")
DAMAGED = (
    "A última ação deste combate ficou danificada no banco de dados. Quem narra pode voltar ao "
    "último estado bom, com /combate desfazer, ou fechá-lo, com /combate encerrar."
)
# An undo passes over an entry that has only these events, and takes back the one before it.
NOT_UNDONE = (
    events.Opened,
    events.PostureSet,
    events.FreeRoll,
    events.SecretRoll,
    events.Reminded,
    events.TimeGiven,
    events.StagingChanged,
)


class Author(NamedTuple):
    """This says who makes an entry, and by which command. A deadline has no `person`."""

    action_id: str
    person: Person | None
    name: str
    command: str
    moves: Sequence[Move] = ()


class _Answer(NamedTuple):
    card: Card
    announce_at: float | None  # It is None if the channel is never told.


def new_seed() -> str:
    """Return a secret seed for a fight's dice."""
    return secrets.token_hex(32)


def _is_no_news(action: Action) -> bool:
    """Say whether it only adds an ordinary message to the story, and calls nobody."""
    for event in action.events:
        if not (isinstance(event, events.Prose) and event.in_channel and not event.rolls):
            return False
    return not action.notify


class Journal:
    """The journal holds what all the writers of one process share.

    That is the database, the clock, a lock for each channel, and the fights that were last seen.
    """

    def __init__(
        self, database: Database, now: Callable[[], float], presenters: Mapping[str, AnyPresenter]
    ) -> None:
        self.presenters = presenters
        self.database = database
        self.now = now
        self._lock_by_channel: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._turn_by_server: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self.recent = FightCache()

    async def work_out(self, record: Record, work: Callable[[], T], text: str = "") -> T:
        """Do the work, in a thread unless it is small. `text` is whatever writing it reads."""
        if not job_size.may_take_long(record, text):
            return work()
        return await self.in_a_thread(record.guild_id, work)

    async def in_a_thread(self, guild_id: int, work: Callable[[], T]) -> T:
        """Do the work in a thread.

        Each server runs one job at a time, so none takes every thread.
        """
        turn = self._turn_by_server.setdefault(guild_id, asyncio.Lock())
        async with turn:
            return await asyncio.to_thread(work)

    @asynccontextmanager
    async def writing(self, channel_id: int, *, is_quick: bool = False) -> AsyncIterator[Tx]:
        """Wait for the channel's turn, and open a transaction in which its fight may change.

        The turn holds only within this process. `fights.append` catches a write by another.
        """
        lock = self._lock_by_channel.setdefault(channel_id, asyncio.Lock())
        is_quick = is_quick and len(self._lock_by_channel) <= MOST_WORKED_AHEAD
        async with lock, self.database.transaction(is_quick=is_quick) as tx:
            yield tx


@dataclass
class Writer:
    """A writer applies one author's moves to one fight, inside a transaction."""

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
        only_news: bool = False,
    ) -> Card:
        """Apply a move, append its entry, and return the card that answers it.

        The card is written before the commit, so that a fault in it changes nothing. Others get
        the connection during a slow move, unless this transaction has written already.

        With `private`, the author gets a receipt and the sweep tells the channel. Without
        `settles`, the fight does not go on by itself after the move. `undoable` names the entry
        that the next undo takes back. A move that `mends` is taken even by a damaged or full fight.
        With `only_news`, a message that the channel has read gets no answer unless it did more.
        """
        if not mends:
            self._require_playable()
        now = self.journal.now()
        before = self._starting_state(now)
        seed = self.record.seeds[-1]
        dice = SeededDice(seed, self.author.action_id, self.record.dice_count)
        text = job_size.text_of(self.author.moves)

        def step() -> engine.StepResult[Any]:
            system, person = self.record.system, self.author.person
            return engine.step(system, before, move, dice, now, person, settles=settles, seed=seed)

        outcome = await self.worked_out(step, text)
        entry = self._entry(before, outcome, dice, now, undoable)
        if only_news and _is_no_news(entry.action):
            answer = _Answer(Card(), announce_at=None)
        else:
            answer = await self._answer(entry, text, private=private)
        await self._save(entry, outcome.demands, answer.announce_at)
        return answer.card

    async def worked_out(self, work: Callable[[], T], text: str = "") -> T:
        """Do the work, in a thread unless it is small, and lend the connection out meanwhile."""
        if not job_size.may_take_long(self.record, text):
            return work()
        working = self.journal.in_a_thread(self.record.guild_id, work)
        return await wait_lending_connection(self.tx, working)

    def _require_playable(self) -> None:
        record = self.record
        if record.damaged:
            raise Refusal(DAMAGED)
        if record.fight.scene and record.revision >= MAX_IN_A_SCENE and self.author.person:
            raise Refusal(
                f"Esta cena chegou ao limite de {MAX_IN_A_SCENE} ações. Quem narra a fecha com "
                "/cena encerrar, e abre outra."
            )

    def _starting_state(self, now: float) -> AnyFight:
        """Return the state that the move starts from, with its clocks and names up to date."""
        fight = self.record.fight
        author = self.author
        if self.record.unreachable:  # Nobody could play meanwhile, so the clocks start afresh.
            deadline = fight.deadline or 0
            restarted = {person: clocks.new_clock(deadline, now) for person in fight.clocks}
            fight = replace(fight, clocks=restarted)
        if author.person in fight.narrators:
            names = fight.narrator_names | {author.person: author.name}
            fight = replace(fight, narrator_names=names)
        return fight

    def _entry(
        self,
        before: AnyFight,
        outcome: engine.StepResult[Any],
        dice: SeededDice,
        now: float,
        undoable: int | None,
    ) -> Entry:
        """Build the entry that records a move's outcome."""
        record, author = self.record, self.author
        presenter = self.journal.presenters[before.system]
        is_new_round = outcome.fight.round > before.round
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
            illustrated=is_new_round or presenter.shows_picture(outcome.events, outcome.fight),
            moves=list(author.moves),
        )
        number = record.revision + 1
        if undoable is None:
            is_passed_over = all(isinstance(event, NOT_UNDONE) for event in outcome.events)
            undoable = record.undoable if is_passed_over else number
        return Entry(record.id, number, undoable, action, outcome.fight)

    async def _answer(self, entry: Entry, text: str, *, private: bool) -> _Answer:
        """Write the card for the entry's author, and decide when the sweep tells the channel."""
        presenter = self.journal.presenters[entry.fight.system]
        action = entry.action
        if not entry.fight.round and presenter.sets_scene(action.events):
            return _Answer(board_setup_receipt(presenter, entry), announce_at=None)

        is_secret = all(isinstance(event, events.Secret) for event in action.events)
        announce_at = None if is_secret else action.at
        if action.person and (private or is_secret):
            return _Answer(receipt(presenter, entry), announce_at)

        if action.person:  # The reply itself tells the channel, unless it is lost.
            announce_at = action.at + REPLY_GRACE
        its_voices = await voices.of_entry(self.tx, entry)
        show = partial(announcement, presenter, entry, its_voices)
        return _Answer(await self.worked_out(show, text), announce_at)

    async def _save(self, entry: Entry, demands: list[Demand], announce_at: float | None) -> None:
        """Append the entry, and make the changes outside the fight that follow from it."""
        before = self.record
        self.journal.recent.forget(before.channel_id)
        await consequences.prepare(self.tx, before, entry)
        self.record = await fights.append(
            self.tx,
            before,
            entry,
            demands,
            announce_at=announce_at,
            panel_at=entry.action.at + PANEL_DELAY,
        )
        if consequences.outdates_accounts(before.fight, entry):
            self.record.is_reusable = False
        await consequences.follow(self.tx, before, entry)
        self.tx.after_commit(partial(self.journal.recent.keep, self.record))
