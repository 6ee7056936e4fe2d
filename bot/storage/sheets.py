"""Queries on people's sheets.

A sheet's row holds its owner's version and, while that waits for staff, the last approved one. A
sheet is read together with its account, and every change to it is noted in `sheet_changes`.
"""

import hashlib
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from sqlalchemy import bindparam, func, insert, select, update

from bot.storage import accounts, codec, portraits, removals, sheet_changes, tables
from bot.storage.database import AnyRow, Conflict, Tx
from bot.storage.documents import Removed
from bot.storage.sheet_changes import Stamp
from bot.storage.tables import NOWHERE, sheets
from rules.systems import SYSTEMS
from rules.table.accounts import Account
from rules.table.fight import Person
from rules.text.folding import fold

_WITH_ACCOUNTS = select(sheets, *accounts.COLUMNS).outerjoin(
    tables.accounts, tables.accounts.c.sheet_id == sheets.c.id
)
_BY_IDS = _WITH_ACCOUNTS.where(sheets.c.id.in_(bindparam("ids", expanding=True)))
_IN_SERVER = _WITH_ACCOUNTS.where(sheets.c.guild_id == bindparam("guild")).order_by(
    sheets.c.key, sheets.c.system
)
_OWNED = _IN_SERVER.where(sheets.c.owner == bindparam("person"))
_SHARED = _IN_SERVER.where(sheets.c.shared)
_FOR_UPDATE = (
    _BY_IDS.where(sheets.c.guild_id != NOWHERE).order_by(sheets.c.id).with_for_update(of=sheets)
)


# A draft is a new sheet that its owner is still building, and has yet to send to staff.
Review = Literal["waiting", "refused", "draft"]
# The column `review` says why a sheet waits: the server approves every change, or else only because
# the sheet has something that points cannot price.
_IS_WAITING = sheets.c.review.in_(["waiting", "unpriced"])
# An approved sheet has all these columns null.
_NOT_UNDER_REVIEW: dict[str, object] = dict.fromkeys(
    ["review", "reason", "approved_name", "approved_format", "approved_data", "review_channel"]
)


@dataclass(frozen=True)
class NamedSheet:
    """This is a game's sheet, with the name that its owner gave it."""

    system: str
    name: str
    sheet: Any


def version_of(name: str, data: bytes) -> str:
    return hashlib.sha256(name.encode() + b"\0" + data).hexdigest()[:20]


class StoredSheet:
    """This is a sheet's row.

    The sheet is unpacked only when it is read, since most commands want one out of many names.
    """

    def __init__(self, row: AnyRow) -> None:
        self.id: int = row.id
        self.owner: Person = row.owner
        self.system: str = row.system
        self.name: str = row.name
        self.in_use: bool = row.in_use
        self.shared: bool = row.shared
        self.public: bool = row.public
        self.waits_only_for_unpriced: bool = row.review == "unpriced"
        self.review: Review | None = "waiting" if self.waits_only_for_unpriced else row.review
        self.reason: str = row.reason or ""
        self.review_channel: int | None = row.review_channel
        self.data: bytes = row.data
        self._format: int = row.format
        self.row = row

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StoredSheet) and self.row == other.row

    def __hash__(self) -> int:
        return self.id

    @property
    def version(self) -> str:
        """Return a digest of the name and sheet, so that a button acts only on what was shown."""
        return version_of(self.name, self.data)

    @cached_property
    def approved(self) -> NamedSheet | None:
        """Return the version that fights take, or None if staff have never approved one."""
        row = self.row
        if not self.review:
            return NamedSheet(self.system, self.name, self.sheet)
        if row.approved_name is None:
            return None
        kind = SYSTEMS[self.system].sheet_type
        sheet: object = codec.unpack(kind, row.approved_data, row.approved_format)
        return NamedSheet(self.system, row.approved_name, sheet)

    @property
    def differs_from_approved(self) -> bool:
        return self.approved != NamedSheet(self.system, self.name, self.sheet)

    @cached_property
    def sheet(self) -> Any:
        """Return the owner's version, whether or not staff have approved it."""
        return codec.unpack(SYSTEMS[self.system].sheet_type, self.data, self._format)

    @cached_property
    def account(self) -> Account:
        return accounts.in_row(self.row)

    @property
    def has_an_account(self) -> bool:
        """Say whether its account has been opened. Until then, `account` is an empty one."""
        return self.row.account is not None

    def with_account(self, sheet: Any) -> Any:
        """Return a version of this sheet with what formulas read from its account."""
        return SYSTEMS[self.system].inventory.with_account(sheet, self.account)

    def peek(self) -> Any | None:
        """Return the owner's version without keeping it, or None if it is damaged.

        A walk through a whole server uses this, so that it holds one unpacked sheet at a time.
        """
        try:
            return codec.unpack(SYSTEMS[self.system].sheet_type, self.data, self._format)
        except codec.Damaged:
            return None

    @property
    def is_readable(self) -> bool:
        try:
            return self.sheet is not None
        except codec.Damaged:
            return False


async def owned(tx: Tx, guild_id: int, owner: Person | None) -> list[StoredSheet]:
    """Return a person's sheets or, with no owner, every sheet in the server."""
    rows = await tx.execute(_OWNED if owner else _IN_SERVER, {"guild": guild_id, "person": owner})
    return [StoredSheet(row) for row in rows]


async def owners(tx: Tx, guild_id: int) -> list[Person]:
    """Return everybody who has a sheet in the server."""
    query = (
        select(sheets.c.owner)
        .where(sheets.c.guild_id == guild_id)
        .distinct()
        .order_by(sheets.c.owner)
    )
    return list(await tx.scalars(query))


async def ids_by_name(tx: Tx, guild_id: int) -> dict[int, bool]:
    """Return each sheet's id, in the order of the names, with whether it is in the bestiary."""
    query = select(sheets.c.id, sheets.c.shared).where(sheets.c.guild_id == guild_id)
    rows = await tx.execute(query.order_by(sheets.c.key, sheets.c.id))
    return {row.id: row.shared for row in rows}


async def shared(tx: Tx, guild_id: int) -> list[StoredSheet]:
    """Return the sheets in the server's bestiary."""
    return [StoredSheet(row) for row in await tx.execute(_SHARED, {"guild": guild_id})]


async def under_review(tx: Tx, guild_id: int) -> list[StoredSheet]:
    """Return the sheets that wait for staff or that staff have refused, the oldest first."""
    query = _WITH_ACCOUNTS.where(
        sheets.c.guild_id == guild_id, sheets.c.review.is_not(None), sheets.c.review != "draft"
    ).order_by(sheets.c.id)
    return [StoredSheet(row) for row in await tx.execute(query)]


async def count_waiting(tx: Tx, guild_id: int) -> int:
    query = select(func.count()).where(sheets.c.guild_id == guild_id, _IS_WAITING)
    return await tx.scalar(query) or 0


async def by_ids(tx: Tx, ids: Iterable[int]) -> list[StoredSheet]:
    return [StoredSheet(row) for row in await tx.execute(_BY_IDS, {"ids": list(ids)})]


async def for_update(tx: Tx, ids: Iterable[int]) -> list[StoredSheet]:
    """Return these sheets, and on PostgreSQL lock their rows until the transaction ends."""
    return [StoredSheet(row) for row in await tx.execute(_FOR_UPDATE, {"ids": list(ids)})]


async def require_unchanged(tx: Tx, guild_id: int, owner: Person, seen: list[StoredSheet]) -> None:
    """Raise `Conflict` unless the person's sheets are still as slow work saw them earlier.

    It locks their rows, as a closing fight does, so that none changes before the commit.
    """
    theirs = sheets.c.guild_id == guild_id, sheets.c.owner == owner
    query = _WITH_ACCOUNTS.where(*theirs).order_by(sheets.c.id).with_for_update(of=sheets)
    rows_now = {tuple(row) for row in await tx.execute(query)}
    rows_seen = {tuple(each.row) for each in seen}
    if rows_now != rows_seen:
        raise Conflict


def _columns(name: str, sheet: object) -> dict[str, object]:
    """Return the columns that hold the owner's version."""
    return {"name": name, "key": fold(name), **codec.as_columns(sheet)}


def _approved_columns(version: NamedSheet) -> dict[str, object]:
    return {
        "approved_name": version.name,
        "approved_format": codec.FORMAT,
        "approved_data": codec.pack(version.sheet),
    }


def _waiting(only_for_unpriced: bool) -> str:
    return "unpriced" if only_for_unpriced else "waiting"


async def _set(tx: Tx, sheet_id: int, columns: Mapping[str, object]) -> None:
    await tx.execute(update(sheets).where(sheets.c.id == sheet_id).values(**columns))


async def add(
    tx: Tx,
    guild_id: int,
    owner: Person,
    new: list[NamedSheet],
    by: Stamp,
    *,
    waits: bool,
    only_for_unpriced: bool = False,
) -> list[int]:
    """Store new sheets, and return their ids. With `waits`, they wait for staff to approve them."""
    if not new:
        return []
    rows = [{"system": each.system, **_columns(each.name, each.sheet)} for each in new]
    review = _waiting(only_for_unpriced) if waits else None
    adding = insert(sheets).values(guild_id=guild_id, owner=owner, review=review)
    ids = list(await tx.scalars(adding.returning(sheets.c.id), rows))
    await sheet_changes.note_new(tx, ids, by)
    return ids


async def save(
    tx: Tx,
    stored: StoredSheet,
    name: str,
    sheet: object,
    by: Stamp,
    *,
    waits: bool,
    only_for_unpriced: bool = False,
) -> None:
    """Store the owner's new version. With `waits`, fights keep the last approved one meanwhile.

    A rest is never what is unpriced, so it reaches that version if nothing else holds it back.
    A draft stays a draft.
    """
    wounds = SYSTEMS[stored.system].wounds
    if stored.is_readable:
        sheet = wounds.edited(stored.sheet, sheet)
    review = _NOT_UNDER_REVIEW
    if stored.review == "draft":
        review = {}
    elif waits:
        review = {"review": _waiting(only_for_unpriced), "reason": None}
        if approved := stored.approved:
            if only_for_unpriced:
                approved = replace(approved, sheet=wounds.as_wounded_as(approved.sheet, sheet))
            review |= _approved_columns(approved)
    columns = _columns(name, sheet)
    if (name, columns["data"]) != (stored.name, stored.data):
        await sheet_changes.note(tx, stored.id, by)
    await _set(tx, stored.id, columns | review)


async def change_both_versions(
    tx: Tx, stored: StoredSheet, change: Callable[[Any], object], by: Stamp
) -> None:
    """Make a change that needs no approval, such as a fight's wounds, to both of its versions.

    A version that waited only for that very change, as a rest may, waits no more.
    """
    sheet = change(stored.sheet)
    if sheet != stored.sheet:
        await sheet_changes.note(tx, stored.id, by)
    columns = _columns(stored.name, sheet)
    if stored.review and stored.approved:
        marked = replace(stored.approved, sheet=change(stored.approved.sheet))
        if marked.name == stored.name and marked.sheet == sheet and stored.differs_from_approved:
            columns |= _NOT_UNDER_REVIEW
        else:
            columns |= _approved_columns(marked)
    await _set(tx, stored.id, columns)


async def begin_draft(tx: Tx, sheet_id: int) -> None:
    """Make a sheet that has just been added a draft."""
    await _set(tx, sheet_id, {"review": "draft"})


async def end_draft(
    tx: Tx, stored: StoredSheet, sheet: object, *, waits: bool, only_for_unpriced: bool
) -> None:
    """Store a draft as `add` does a new sheet."""
    review = _waiting(only_for_unpriced) if waits else None
    await _set(tx, stored.id, {"review": review, **_columns(stored.name, sheet)})


async def note_review_channel(tx: Tx, guild_id: int, owner: Person, channel_id: int) -> None:
    """Note where the person has just asked for approval, so that the answer is told there."""
    waiting = sheets.c.guild_id == guild_id, sheets.c.owner == owner, _IS_WAITING
    await tx.execute(update(sheets).where(*waiting).values(review_channel=channel_id))


async def hold_for_unpriced(tx: Tx, stored: StoredSheet) -> None:
    """Put an approved sheet in the staff's queue, with both of its versions as it is now."""
    version = NamedSheet(stored.system, stored.name, stored.sheet)
    await _set(tx, stored.id, {"review": "unpriced", **_approved_columns(version)})


async def release(tx: Tx, stored: StoredSheet) -> None:
    """Make the owner's version count, since it no longer has anything for staff to judge."""
    await _set(tx, stored.id, _NOT_UNDER_REVIEW)


async def approve(tx: Tx, stored: StoredSheet, vouched: Callable[[Any], object], by: Stamp) -> None:
    """Make the owner's version the approved one. If it heals every wound, it counts as a rest.

    `vouched` notes on the sheet that staff have seen all of it.
    """
    await sheet_changes.note(tx, stored.id, by._replace(how="aprovada"))
    await _set(tx, stored.id, _columns(stored.name, vouched(stored.sheet)) | _NOT_UNDER_REVIEW)
    rested = SYSTEMS[stored.system].wounds.rested
    earlier = stored.approved
    was_wounded = earlier is not None and rested(earlier.sheet) != earlier.sheet
    if was_wounded and rested(stored.sheet) == stored.sheet:
        await accounts.note_sheet_rest(tx, stored.id)


async def refuse(tx: Tx, stored: StoredSheet, reason: str, by: Stamp) -> None:
    """Mark the sheet as refused. Its owner's version stays, so that it can be mended."""
    await sheet_changes.note(tx, stored.id, by._replace(how="recusada"))
    await _set(tx, stored.id, {"review": "refused", "reason": reason})


async def approve_waiting(tx: Tx, guild_id: int, but_for: Collection[int]) -> int:
    """Approve the sheets that wait, and return how many there were.

    Those with these ids go on waiting, for what is unpriced. A refused sheet stays refused, and
    keeps its approved version.
    """
    for sheet_id in but_for:
        await _set(tx, sheet_id, {"review": "unpriced"})
    waiting = update(sheets).where(sheets.c.guild_id == guild_id, sheets.c.review == "waiting")
    return (await tx.execute(waiting.values(**_NOT_UNDER_REVIEW))).rowcount


async def share(tx: Tx, sheet_id: int, *, shared: bool, public: bool) -> None:
    """Put a sheet in the bestiary or take it out. A `public` one is not for staff only."""
    await _set(tx, sheet_id, {"shared": shared, "public": public})


async def use(tx: Tx, guild_id: int, chosen: StoredSheet) -> None:
    """Make this the sheet that its owner plays with in its game, in the place of any other."""
    alike = (
        sheets.c.guild_id == guild_id,
        sheets.c.owner == chosen.owner,
        sheets.c.system == chosen.system,
    )
    await tx.execute(update(sheets).where(*alike).values(in_use=sheets.c.id == chosen.id))


async def remove(tx: Tx, ids: Collection[int], now: float) -> Removed:
    """Delete the sheets, and return their rows. Their accounts stay for a while."""
    await accounts.note_deletion(tx, ids, now)
    removed = await portraits.remove(tx, ids)
    removed += await sheet_changes.remove(tx, ids)
    removed += await removals.take(tx, sheets, sheets.c.id.in_(ids))
    return removed
