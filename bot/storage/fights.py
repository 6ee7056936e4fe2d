"""Queries on fights, and on the entries that each fight is made of.

An entry is one action and the state that it left. A fight's row points at its latest entry by
`revision`. Commands read a fight as a `Record`, and only the write path calls `append`.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from sqlalchemy import ColumnElement, and_, bindparam, func, insert, select, update

from bot.storage import codec, fight_accounts, last_played, rule_files, snapshots, whereabouts
from bot.storage.database import AnyRow, Conflict, Tx, write_quickly
from bot.storage.documents import Action
from bot.storage.snapshots import FightSheets
from bot.storage.tables import entries, fights
from bot.storage.whereabouts import as_lines, has_line, is_open_in
from rules.systems import SYSTEMS
from rules.table.clocks import next_alarm
from rules.table.fight import AnyFight, Demand, Person
from rules.table.system import AnySystem


@dataclass
class Entry:
    """An entry is one numbered action in a fight, with the state that the action left."""

    fight_id: int
    number: int
    undoable: int  # An undo would take back the entry with this number, or nothing if it is 0.
    action: Action
    fight: AnyFight


@dataclass
class Record:
    """A record is a fight as it stands: its row, its latest state and its sheets.

    `tables.fights` explains the fields that come from the row.
    """

    id: int
    guild_id: int
    channel_id: int
    revision: int
    undoable: int
    seeds: list[str]
    dice_count: int
    fight: AnyFight
    shelf: FightSheets
    unreachable: bool = False
    channel_gone: bool = False
    panel_id: int | None = None
    panel_pinned: bool = False
    pin_refused: bool = False
    damaged: bool = False  # The latest state is unreadable, and `fight` is the last good one.
    account_changes: int = 0  # The row had this count when it was read.
    played: str = ""
    is_reusable: bool = True  # Later commands may use it, without reading the fight again.

    @property
    def system(self) -> AnySystem:
        return SYSTEMS[self.fight.system]


class Recent(Protocol):
    """This keeps each channel's record from one transaction to the next."""

    def get(self, channel_id: int) -> Record | None: ...

    def keep(self, record: Record) -> None: ...


SALVAGE = 200  # A damaged fight's last good state is looked for in this many entries.
_WITH_LATEST_STATE = select(fights, entries.c.undoable, entries.c.format, entries.c.state).join(
    entries, and_(entries.c.fight_id == fights.c.id, entries.c.number == fights.c.revision)
)
_LATEST = (
    _WITH_LATEST_STATE.where(fights.c.channel_id == bindparam("channel"))
    .order_by(fights.c.id.desc())
    .limit(1)
)
_OPEN_IN = _WITH_LATEST_STATE.where(fights.c.open_channel_id == bindparam("channel"))
_BY_ID = _WITH_LATEST_STATE.where(fights.c.id == bindparam("fight"))
_ENTRIES_BETWEEN = (
    select(entries)
    .where(entries.c.fight_id == bindparam("fight"))
    .where(entries.c.number.between(bindparam("first"), bindparam("last")))
    .order_by(entries.c.number)
)
_ADD_ENTRY = insert(entries)
# This matches no row if the fight has changed since it was read. `append` gives the new values.
_ADVANCE = (
    update(fights)
    .where(fights.c.id == bindparam("fight"), fights.c.revision == bindparam("expected"))
    .where(fights.c.unreachable == bindparam("was_unreachable"))
    .where(fights.c.account_changes == bindparam("changes_seen"))
    .values(panel_at=func.coalesce(fights.c.panel_at, bindparam("panel_due")))
)


async def _record(tx: Tx, row: AnyRow) -> Record:
    """Return the record for a row of `_WITH_LATEST_STATE`, with its rule file and its accounts.

    A fight that cannot be read comes back marked as damaged, so that it can still be closed.
    """
    system = SYSTEMS[row.system]
    shelf = await snapshots.load(tx, row.id, system)
    try:
        record = _record_with(row, shelf.unpack(row.state, row.format), shelf)
    except codec.Damaged:
        fight, undoable = await _last_good_state(tx, row, shelf)
        _match_stage_to_row(fight, row)
        record = replace(_record_with(row, fight, shelf), undoable=undoable, damaged=True)
    try:
        record.fight.house = await rule_files.with_file_attached(
            tx, row.guild_id, system, record.fight.house
        )
    except codec.Damaged:  # Without its rules, the fight can only be closed.
        empty = system.fight_type(name=record.fight.name, narrators=record.fight.narrators)
        _match_stage_to_row(empty, row)
        return replace(record, fight=empty, undoable=0, damaged=True)
    if not record.fight.closed:
        await fight_accounts.hand_over(tx, row.guild_id, record.fight)
    return record


def _match_stage_to_row(fight: AnyFight, row: AnyRow) -> None:
    """Make a state that stands in for a damaged one open or closed, as the fight's row is."""
    if row.open_channel_id is None:
        fight.stage = "closed"
    elif fight.closed:
        fight.stage = "playing" if fight.round else "preparing"


async def _last_good_state(tx: Tx, row: AnyRow, shelf: FightSheets) -> tuple[AnyFight, int]:
    """Return the latest state that can be read, and what an undo would take back from there.

    If there is none, return an empty fight, which whoever manages the server can close.
    """
    recent = await read_packed(tx, row.id, row.revision - SALVAGE, row.revision)
    for earlier in reversed(recent):
        with suppress(codec.Damaged):
            return shelf.unpack(earlier.state, earlier.format), earlier.undoable
    return shelf.system.fight_type(name="Combate danificado", narrators=["ninguém"]), 0


def _record_with(row: AnyRow, fight: AnyFight, shelf: FightSheets) -> Record:
    return Record(
        id=row.id,
        guild_id=row.guild_id,
        channel_id=row.channel_id,
        revision=row.revision,
        undoable=row.undoable,
        seeds=row.seeds.split(),
        dice_count=row.dice_count,
        fight=fight,
        shelf=shelf,
        unreachable=row.unreachable,
        channel_gone=row.channel_gone,
        panel_id=row.panel_id,
        panel_pinned=row.panel_pinned,
        pin_refused=row.pin_refused,
        account_changes=row.account_changes,
        played=row.played,
    )


async def latest(tx: Tx, channel_id: int, recent: Recent | None = None) -> Record | None:
    """Return the channel's open fight, or else its last one."""
    row = (await tx.execute(_LATEST, {"channel": channel_id})).first()
    return await _recalled_or_read(tx, row, recent) if row else None


async def _recalled_or_read(tx: Tx, row: AnyRow, recent: Recent | None) -> Record:
    """Return the row's record, with the state that `recent` has for it if that is still current.

    Otherwise the state is unpacked, and `recent` keeps it. It is shared, so do not change it.
    """
    if recent is None:
        return await _record(tx, row)
    known = recent.get(row.channel_id)
    if known and _is_current(known, row):
        return _record_with(row, known.fight, known.shelf)
    record = await _record(tx, row)
    if row.open_channel_id is not None:  # An erased server's fight is closed only in its row.
        tx.after_commit(partial(recent.keep, record))
    return record


def _is_current(known: Record, row: AnyRow) -> bool:
    """Say whether neither the fight nor its characters' accounts have changed since that record."""
    if row.unreachable:  # An erasure may have rewritten it, without a new revision.
        return False
    is_same_state = (known.id, known.revision) == (row.id, row.revision)
    return is_same_state and known.account_changes == row.account_changes


async def load_rule_file(tx: Tx, channel_id: int) -> None:
    """Compile the rule file of the fight that `latest` would read, if it has one.

    A command calls this before it takes a lock. The fight's file may be older than the server's.
    """
    row = (await tx.execute(_LATEST, {"channel": channel_id})).first()
    if row and row.rule_file:
        system = SYSTEMS[row.system]
        house = snapshots.house_in(system, row.state, row.format)
        await rule_files.with_file_attached(tx, row.guild_id, system, house)


async def position(tx: Tx, channel_id: int) -> tuple[int, int]:
    """Return the id and the revision of what `latest` would read, or two zeros."""
    query = (
        select(fights.c.id, fights.c.revision)
        .where(fights.c.channel_id == channel_id)
        .order_by(fights.c.id.desc())
    )
    row = (await tx.execute(query.limit(1))).first()
    return (row.id, row.revision) if row else (0, 0)


async def open_in(tx: Tx, channel_id: int, recent: Recent | None = None) -> Record | None:
    """Return the channel's open fight.

    Unlike `latest`, it never loads a closed fight's rule file.
    """
    row = (await tx.execute(_OPEN_IN, {"channel": channel_id})).first()
    return await _recalled_or_read(tx, row, recent) if row else None


async def open_to(tx: Tx, channel_id: int, person: Person, recent: Recent) -> Record | None:
    """Return the channel's open fight, unless the person is or was one of its players."""
    row = (await tx.execute(_OPEN_IN, {"channel": channel_id})).first()
    if row is None or as_lines([person]) in row.players:
        return None
    return await _recalled_or_read(tx, row, recent)


async def by_id(tx: Tx, fight_id: int, recent: Recent | None = None) -> Record | None:
    row = (await tx.execute(_BY_ID, {"fight": fight_id})).first()
    return await _recalled_or_read(tx, row, recent) if row else None


async def ids_in(tx: Tx, guild_id: int) -> list[int]:
    """Return the ids of all the server's fights, the oldest first."""
    return list(
        await tx.scalars(
            select(fights.c.id).where(fights.c.guild_id == guild_id).order_by(fights.c.id)
        )
    )


def _is_open_and_reachable(guild_id: int) -> ColumnElement[bool]:
    return and_(is_open_in(guild_id), ~fights.c.unreachable)


async def names_for(tx: Tx, guild_id: int, person: Person) -> dict[int, str]:
    """Return the names, by id, of the fights that a person took part in, the newest first."""
    query = select(fights.c.id, fights.c.name).where(
        fights.c.guild_id == guild_id, has_line(fights.c.people, person)
    )
    return {row.id: row.name for row in await tx.execute(query.order_by(fights.c.id.desc()))}


async def played_by(tx: Tx, guild_id: int, person: Person) -> set[int]:
    """Return the open fights in which a person has, or had, a character, and does not narrate."""
    query = select(fights.c.id).where(is_open_in(guild_id), has_line(fights.c.players, person))
    return set(await tx.scalars(query))


async def count_open(tx: Tx, guild_id: int) -> int:
    """Count the server's open fights, leaving out those whose channel is out of reach."""
    return await tx.scalar(select(func.count()).where(_is_open_and_reachable(guild_id))) or 0


async def longest_stalled(tx: Tx, guild_id: int, most: int) -> list[AnyRow]:
    """Return the channel, name and last move's time of the open fights that have waited longest."""
    query = select(fights.c.channel_id, fights.c.name, fights.c.moved_at).where(
        _is_open_and_reachable(guild_id)
    )
    return list(await tx.execute(query.order_by(fights.c.moved_at, fights.c.id).limit(most)))


async def awaiting(tx: Tx, guild_id: int, person: Person) -> list[int]:
    """Return the ids of the fights that wait for a person, the most urgent first."""
    query = select(fights.c.id).where(
        _is_open_and_reachable(guild_id), has_line(fights.c.awaited, person)
    )
    return list(await tx.scalars(query.order_by(fights.c.alarm_at.nulls_last(), fights.c.id)))


async def create(tx: Tx, guild_id: int, channel_id: int, fight: AnyFight, seed: str) -> Record:
    """Insert the row of a new fight. It has no state until its first entry is appended."""
    row = insert(fights).values(
        guild_id=guild_id,
        channel_id=channel_id,
        open_channel_id=channel_id,
        system=fight.system,
        name=fight.name,
        revision=0,
        seeds=seed,
        dice_count=0,
        awaited="",
        rule_file=SYSTEMS[fight.system].rule_files.digest(fight.house) or None,
    )
    fight_id = (await tx.execute(row.returning(fights.c.id))).scalar_one()
    return Record(
        id=fight_id,
        guild_id=guild_id,
        channel_id=channel_id,
        revision=0,
        undoable=0,
        seeds=[seed],
        dice_count=0,
        fight=fight,
        shelf=FightSheets(SYSTEMS[fight.system]),
        is_reusable=False,  # Only reading a fight gives its characters their backpacks.
    )


async def append(
    tx: Tx,
    record: Record,
    entry: Entry,
    demands: list[Demand],
    *,
    announce_at: float | None,
    panel_at: float,
) -> Record:
    """Save the fight's next entry, and return the record as it then stands.

    It raises `Conflict` if the fight has changed since the record was read. So no update is ever
    lost, even between two processes.
    """
    dice_count = record.dice_count + len(entry.action.dice)
    as_it_was_read = {
        "fight": record.id,
        "expected": record.revision,
        "was_unreachable": record.unreachable,
        "changes_seen": record.account_changes,
    }
    played = last_played.after(record.played, entry.fight, entry.action)
    new_values = _row_after(record, entry, demands)
    new_values |= {"dice_count": dice_count, "played": played, "panel_due": panel_at}
    state, shelf = record.shelf.pack(entry.fight)
    entry_row = {
        "fight_id": record.id,
        "number": entry.number,
        "action_id": entry.action.id,
        "undoable": entry.undoable,
        "format": codec.FORMAT,
        "announce_at": announce_at,
        "attempts": 0,
        "body": codec.pack(entry.action),
        "state": state,
    }
    if not await write_quickly(tx, _ADVANCE, as_it_was_read | new_values):
        raise Conflict
    await write_quickly(tx, _ADD_ENTRY, entry_row)
    await snapshots.save(tx, record.id, shelf, record.shelf)
    return replace(
        record,
        revision=entry.number,
        undoable=entry.undoable,
        dice_count=dice_count,
        played=played,
        fight=entry.fight,
        shelf=shelf,
        unreachable=False,
        channel_gone=False,
        damaged=False,
    )


def _row_after(record: Record, entry: Entry, demands: list[Demand]) -> dict[str, object]:
    """Return the columns of the fight's row that follow from its new entry."""
    columns = {
        "revision": entry.number,
        "awaited": as_lines({demand.person for demand in demands}),
        **whereabouts.columns_of(entry.fight),
        "alarm_at": next_alarm(entry.fight),
        "unreachable": False,
        "channel_gone": False,
    }
    if entry.action.person:
        columns["moved_at"] = entry.action.at
    if entry.fight.name != record.fight.name:
        columns["name"] = entry.fight.name
    # Two indexes follow `open_channel_id`, so it is written only when it changes.
    if entry.fight.closed != record.fight.closed:
        columns["open_channel_id"] = None if entry.fight.closed else record.channel_id
        columns["seeds"] = " ".join(record.seeds)
    return columns


async def read_packed(tx: Tx, fight_id: int, first: int, last: int) -> list[AnyRow]:
    """Return the rows of the entries from `first` to `last`, in order and still packed."""
    wanted = {"fight": fight_id, "first": first, "last": last}
    return list(await tx.execute(_ENTRIES_BETWEEN, wanted))


def unpack_action(row: AnyRow) -> Action:
    return codec.unpack(Action, row.body, row.format)


def unpack_entry(record: Record, row: AnyRow) -> Entry:
    """Return the entry in a row, with the fight's sheets and rule file put back in its state.

    The record must be no older than the entry, or it may lack one of the sheets.
    """
    action = unpack_action(row)
    fight = record.shelf.unpack(row.state, row.format)
    digest = record.system.rule_files.digest(fight.house)
    if digest != record.system.rule_files.digest(record.fight.house):
        raise codec.Damaged
    if digest:
        fight.house = record.fight.house
    return Entry(record.id, row.number, row.undoable, action, fight)


async def read(tx: Tx, record: Record, first: int, last: int) -> list[Entry]:
    """Return the fight's entries from `first` to `last`, in order."""
    return [unpack_entry(record, row) for row in await read_packed(tx, record.id, first, last)]


async def by_action(tx: Tx, action_id: str) -> tuple[int, int] | None:
    """Return the fight's id and the number of the entry that an action made, if it made one."""
    query = select(entries.c.fight_id, entries.c.number).where(entries.c.action_id == action_id)
    row = (await tx.execute(query)).first()
    return (row.fight_id, row.number) if row else None


async def actions_between(tx: Tx, fight_id: int, first_id: str, last_id: str) -> list[Action]:
    """Return the fight's actions whose ids sort from `first_id` to `last_id`."""
    query = select(entries).where(
        entries.c.action_id.between(first_id, last_id), entries.c.fight_id == fight_id
    )
    return [unpack_action(row) for row in await tx.execute(query)]


async def undone_action(tx: Tx, fight_id: int, action_id: str) -> Action | None:
    """Return the action if it has been undone.

    An undo shows as a later entry whose `undoable` points at something before the action.
    """
    later = entries.alias()
    undoing = select(later.c.number).where(
        later.c.fight_id == fight_id,
        later.c.number > entries.c.number,
        later.c.undoable < entries.c.number,
    )
    query = select(entries).where(
        entries.c.action_id == action_id, entries.c.fight_id == fight_id, undoing.exists()
    )
    row = (await tx.execute(query)).first()
    return unpack_action(row) if row else None
