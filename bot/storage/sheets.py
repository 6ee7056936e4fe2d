from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlalchemy import delete, insert, select, update

from bot.storage import codec, portraits, sheet_changes
from bot.storage.database import AnyRow, Conflict, Tx
from bot.storage.sheet_changes import Stamp
from bot.storage.tables import sheets
from rules.fight import Person
from rules.names import fold
from rules.systems import SYSTEMS

_s = sheets.c


class StoredSheet:
    """Unpacked only when it is read, since most commands want one sheet out of many names."""

    def __init__(self, row: AnyRow) -> None:
        self.id: int = row.id
        self.owner: Person = row.owner
        self.system: str = row.system
        self.name: str = row.name
        self.in_use: bool = row.in_use
        self.data: bytes = row.data
        self._format: int = row.format

    @cached_property
    def sheet(self) -> Any:
        return codec.unpack(SYSTEMS[self.system].sheet_type, self.data, self._format)

    @property
    def is_readable(self) -> bool:
        try:
            return self.sheet is not None
        except codec.Damaged:
            return False


@dataclass(frozen=True)
class NamedSheet:
    system: str
    name: str
    sheet: object


async def owned(tx: Tx, guild_id: int, owner: Person | None) -> list[StoredSheet]:
    """With no owner, every sheet in the server."""
    query = select(sheets).where(_s.guild_id == guild_id).order_by(_s.key, _s.system)
    rows = await tx.execute(query.where(_s.owner == owner) if owner else query)
    return [StoredSheet(row) for row in rows]


async def for_update(tx: Tx, ids: Iterable[int]) -> list[StoredSheet]:
    query = select(sheets).where(_s.id.in_(ids)).order_by(_s.id).with_for_update()
    return [StoredSheet(row) for row in await tx.execute(query)]


async def require_unchanged(tx: Tx, guild_id: int, owner: Person, seen: list[StoredSheet]) -> None:
    """For slow work that was done outside the transaction. A closing fight takes these locks."""
    mine = _s.guild_id == guild_id, _s.owner == owner
    query = select(_s.id, _s.name, _s.data).where(*mine).order_by(_s.id).with_for_update()
    now = {tuple(row) for row in await tx.execute(query)}
    if now != {(each.id, each.name, each.data) for each in seen}:
        raise Conflict


def _columns(name: str, sheet: object) -> dict[str, object]:
    return {"name": name, "key": fold(name), "format": codec.FORMAT, "data": codec.pack(sheet)}


async def add(tx: Tx, guild_id: int, owner: Person, new: list[NamedSheet], by: Stamp) -> None:
    if new:
        rows = [{"system": each.system, **_columns(each.name, each.sheet)} for each in new]
        adding = insert(sheets).values(guild_id=guild_id, owner=owner).returning(_s.id)
        await sheet_changes.note_new(tx, list(await tx.scalars(adding, rows)), by)


async def save(tx: Tx, sheet_id: int, name: str, sheet: object, by: Stamp) -> None:
    await sheet_changes.note(tx, sheet_id, by)
    await tx.execute(update(sheets).where(_s.id == sheet_id).values(_columns(name, sheet)))


async def use(tx: Tx, guild_id: int, chosen: StoredSheet) -> None:
    alike = _s.guild_id == guild_id, _s.owner == chosen.owner, _s.system == chosen.system
    await tx.execute(update(sheets).where(*alike).values(in_use=_s.id == chosen.id))


async def remove(tx: Tx, ids: Collection[int]) -> None:
    await portraits.remove(tx, ids)
    await sheet_changes.remove(tx, ids)
    await tx.execute(delete(sheets).where(_s.id.in_(ids)))
