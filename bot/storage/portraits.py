"""Queries on portraits. A sheet has at most one, and entries refer to it by the sheet's id."""

from collections.abc import Collection

from sqlalchemy import bindparam, insert, select

from bot.storage import removals
from bot.storage.database import Tx
from bot.storage.documents import Removed
from bot.storage.tables import portraits, sheets
from rules.table.fight import Person
from rules.text.folding import fold

_OF_SHEETS = select(portraits).where(portraits.c.sheet_id.in_(bindparam("ids", expanding=True)))


async def of_sheets(tx: Tx, sheet_ids: Collection[int]) -> dict[int, bytes]:
    """Return the portraits of those of these sheets that have one, by the sheet's id."""
    if not sheet_ids:
        return {}
    rows = await tx.execute(_OF_SHEETS, {"ids": list(sheet_ids)})
    return {row.sheet_id: row.data for row in rows}


async def sheet_called(tx: Tx, guild_id: int, owner: Person, name: str, system: str) -> int | None:
    """Return the id of the owner's sheet that has this name and a portrait, in that game first."""
    theirs = sheets.c.guild_id == guild_id, sheets.c.owner == owner, sheets.c.key == fold(name)
    query = select(sheets.c.id).join(portraits).where(*theirs)
    sheet_id: int | None = await tx.scalar(query.order_by(sheets.c.system != system).limit(1))
    return sheet_id


async def remove(tx: Tx, sheet_ids: Collection[int]) -> Removed:
    return await removals.take(tx, portraits, portraits.c.sheet_id.in_(sheet_ids))


async def save(tx: Tx, sheet_id: int, data: bytes) -> Removed:
    """Store a sheet's portrait, and return the one that it replaced."""
    replaced = await remove(tx, [sheet_id])
    await tx.execute(insert(portraits).values(sheet_id=sheet_id, data=data))
    return replaced
