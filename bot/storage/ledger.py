"""Queries on the ledger, whose entries are the only way in which an account changes.

Each entry keeps who made it, when, how and why. `Batch` writes entries and their sums together.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, and_, func, insert, or_, select, update

from bot.storage import accounts
from bot.storage.database import AnyRow, Tx
from bot.storage.sheet_changes import Stamp
from bot.storage.sheets import StoredSheet
from bot.storage.tables import fights, ledger
from rules.table.accounts import EMPTY, Account, Change

# An entry comes about in one of these ways. The words are stored, and shown to players.
How = Literal[
    "recompensa",
    "saldo inicial",
    "atividade",
    "desfeita",
    "compra",
    "venda",
    "presente",
    "uso",
    "devolução",
    "descarte",
    "descarte desfeito",
]
TRADES: tuple[How, ...] = ("compra", "venda", "presente", "descarte", "descarte desfeito")
_ADD = insert(ledger)


class LedgerEntry(NamedTuple):
    """An entry is one change to an account, with who made it and why."""

    change: Change
    by: Stamp  # Its `how` is a `How`.
    reason: str


class Batch:
    """A batch gathers entries for some accounts of one server, and writes them together.

    Its transaction must hold the server's lock.
    """

    def __init__(self, opened: dict[int, Account]) -> None:
        self._accounts = opened
        self._rows: list[dict[str, object]] = []

    @classmethod
    async def of(
        cls, tx: Tx, sheet_ids: Collection[int], locked: Iterable[StoredSheet] = ()
    ) -> "Batch":
        """Start a batch for the accounts of these sheets.

        The `locked` sheets were read with their accounts, which are not read again.
        """
        opened = {each.id: each.account for each in locked if each.has_an_account}
        if others := set(sheet_ids) - opened.keys():
            opened |= await accounts.open_if_new(tx, others)
        return cls(opened)

    def add(
        self,
        sheet_id: int,
        changes: Sequence[Change],
        by: Stamp,
        reason: str = "",
        *,
        rests: bool = False,
    ) -> Account:
        """Return the account with these changes, or raise `Short`.

        An account that is gone for good holds nothing, and what is given back to it is not kept.
        """
        account = self._accounts.get(sheet_id, EMPTY)
        in_common = {"sheet_id": sheet_id, "reason": reason, **by._asdict()}
        rows = []
        for change in changes:
            if change.amount:
                named = change._replace(thing=account.spelt(change.thing))
                account = replace(account.changed(change), entries=account.entries + 1)
                rows.append({"number": account.entries, **named._asdict(), **in_common})
        if rests:
            account = replace(account, rests=account.rests + 1)
        if sheet_id not in self._accounts:
            return EMPTY
        self._accounts[sheet_id] = account
        self._rows += rows
        return account

    async def save(self, tx: Tx) -> None:
        """Write the entries and their sums together."""
        if self._rows:
            await tx.execute(_ADD, self._rows)
        await accounts.save(tx, self._accounts)


async def enter(
    tx: Tx, sheet_id: int, changes: Sequence[Change], by: Stamp, reason: str = ""
) -> Account:
    """Write some changes to one account, and return the account as they leave it."""
    batch = await Batch.of(tx, [sheet_id])
    account = batch.add(sheet_id, changes, by, reason)
    await batch.save(tx)
    return account


async def _entries(
    tx: Tx, sheet_id: int, *where: ColumnElement[bool], most: int | None = None
) -> list[LedgerEntry]:
    """Return an account's entries that meet the conditions, the newest first."""
    query = select(ledger).where(ledger.c.sheet_id == sheet_id, *where)
    rows = await tx.execute(query.order_by(ledger.c.number.desc()).limit(most))
    return [_as_entry(row) for row in rows]


def _as_entry(row: AnyRow) -> LedgerEntry:
    by = Stamp(row.action_id, row.person, row.at, row.how)
    return LedgerEntry(Change(row.kind, row.amount, row.thing), by, row.reason)


async def latest(tx: Tx, sheet_id: int, most: int | None = None) -> list[LedgerEntry]:
    """Return an account's entries, the newest first."""
    return await _entries(tx, sheet_id, most=most)


async def between(tx: Tx, sheet_id: int, first: int, last: int) -> list[LedgerEntry]:
    """Return an account's entries from one number to another, the newest first."""
    return await _entries(tx, sheet_id, ledger.c.number.between(first, last))


async def discarded_by(tx: Tx, sheet_id: int, action_id: str) -> Change | None:
    """Return what that command threw away, unless it has been taken back."""
    entries = await _entries(tx, sheet_id, ledger.c.action_id == action_id)
    if [entry.by.how for entry in entries] == ["descarte"]:
        return entries[0].change
    return None


async def in_use(tx: Tx, sheet_ids: Collection[int]) -> set[int]:
    """Return the ids of the sheets whose accounts have been used.

    An account counts as unused if its only entries are payments that were all undone.
    """
    query = select(ledger.c.sheet_id, ledger.c.how, func.count()).where(
        ledger.c.sheet_id.in_(sheet_ids)
    )
    by_sheet: dict[int, dict[str, int]] = {}
    for sheet_id, how, count in await tx.execute(query.group_by(ledger.c.sheet_id, ledger.c.how)):
        by_sheet.setdefault(sheet_id, {})[how] = count
    used = set()
    for sheet_id, counts in by_sheet.items():
        undone = counts.pop("desfeita", 0)
        paid = sum(counts.pop(how, 0) for how in ("recompensa", "saldo inicial", "atividade"))
        if paid != undone or counts:
            used.add(sheet_id)
    return used


async def note_scene(tx: Tx, sheet_id: int, action_id: str, channel_id: int) -> None:
    """Note on a command's entries the fight that is open in its channel, if there is one."""
    open_there = select(fights.c.id).where(fights.c.open_channel_id == channel_id)
    made = ledger.c.sheet_id == sheet_id, ledger.c.action_id == action_id
    await tx.execute(update(ledger).where(*made).values(fight_id=open_there.scalar_subquery()))


async def trades_in(
    tx: Tx, fight_id: int, sheet_ids: Collection[int]
) -> list[tuple[int, list[LedgerEntry]]]:
    """Return each trade or gift that these accounts made in a fight: its sheet and entries."""
    query = select(ledger).where(ledger.c.sheet_id.in_(sheet_ids), ledger.c.fight_id == fight_id)
    trades: dict[str, tuple[int, list[LedgerEntry]]] = {}
    for row in await tx.execute(query.order_by(ledger.c.at, ledger.c.number)):
        _, entries = trades.setdefault(row.action_id, (row.sheet_id, []))
        entries.append(_as_entry(row))
    return list(trades.values())


async def traded_since(tx: Tx, numbers: Mapping[int, int]) -> list[tuple[int, str, int]]:
    """Return what each sheet bought or received after the entry of its number, less what it passed.

    Each row has the sheet's id, the thing and how many.
    """
    if not numbers:
        return []
    later = [and_(ledger.c.sheet_id == each, ledger.c.number > numbers[each]) for each in numbers]
    query = select(ledger.c.sheet_id, ledger.c.thing, func.sum(ledger.c.amount)).where(
        or_(*later), ledger.c.kind == "coisa", ledger.c.how.in_(TRADES)
    )
    sums = await tx.execute(query.group_by(ledger.c.sheet_id, ledger.c.thing))
    return [(sheet_id, thing, int(count)) for sheet_id, thing, count in sums if count > 0]
