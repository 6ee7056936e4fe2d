"""Queries on each sheet's history: who changed it and when, and what it was before.

Staff read that history, and an import is undone from it.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, func, insert, select

from bot.storage import codec, removals
from bot.storage.database import AnyRow, Tx
from bot.storage.documents import Removed
from bot.storage.tables import sheet_changes, sheets
from rules.systems import SYSTEMS
from rules.table.fight import Person

MOST_KEPT = 100  # Each sheet keeps this many changes.
PAID_REST = "descanso"  # This is the `how` of a rest that came with a reward.
UNDONE_REST = "descanso desfeito"
_OF_SHEET = (
    select(sheet_changes)
    .where(sheet_changes.c.sheet_id == bindparam("sheet"))
    .order_by(sheet_changes.c.number.desc())
)


class Stamp(NamedTuple):
    """A stamp says which action made a change, who made it, when and how."""

    action_id: str
    person: Person | None
    at: float
    how: str


@dataclass(frozen=True)
class SheetChange:
    """This is one change in a sheet's history.

    `name` and `data` are what the sheet had before it.
    """

    sheet_id: int
    by: Stamp
    name: str | None  # It is None if this change created the sheet.
    data: bytes | None
    format: int
    is_latest: bool

    def sheet(self, system: str) -> Any:
        """Return the sheet as it was before this change."""
        return codec.unpack(SYSTEMS[system].sheet_type, self.data or b"", self.format)


async def note_new(tx: Tx, sheet_ids: Collection[int], by: Stamp) -> None:
    """Start the history of each of these new sheets."""
    first = insert(sheet_changes).values(number=1, format=codec.FORMAT, **by._asdict())
    await tx.execute(first, [{"sheet_id": each} for each in sheet_ids])


async def note(tx: Tx, sheet_id: int, by: Stamp) -> None:
    """Add a change to the sheet's history. Call it before the sheet itself is written."""
    its_own = sheet_changes.c.sheet_id == sheet_id
    last_number = select(func.coalesce(func.max(sheet_changes.c.number), 0)).where(its_own)
    query = select(sheets.c.name, sheets.c.format, sheets.c.data, last_number.label("last_number"))
    before = (await tx.execute(query.where(sheets.c.id == sheet_id))).one()
    number = before.last_number + 1
    row = {
        "sheet_id": sheet_id,
        "number": number,
        "name": before.name,
        "format": before.format,
        "data": before.data,
        **by._asdict(),
    }
    await tx.execute(insert(sheet_changes), row)
    if number > MOST_KEPT:
        too_old = sheet_changes.c.number <= number - MOST_KEPT
        await tx.execute(delete(sheet_changes).where(its_own, too_old))


async def made_by(tx: Tx, action_id: str) -> list[SheetChange]:
    """Return the changes that one action made, to any sheet."""
    later = sheet_changes.alias()
    newer = select(later).where(
        later.c.sheet_id == sheet_changes.c.sheet_id, later.c.number > sheet_changes.c.number
    )
    query = select(sheet_changes, newer.exists().label("stale")).where(
        sheet_changes.c.action_id == action_id
    )
    return [_change(row, is_latest=not row.stale) for row in await tx.execute(query)]


async def of_sheet(tx: Tx, sheet_id: int) -> list[SheetChange]:
    """Return a sheet's changes, the newest first."""
    rows = await tx.execute(_OF_SHEET, {"sheet": sheet_id})
    return [_change(row, is_latest=place == 0) for place, row in enumerate(rows)]


def _change(row: AnyRow, *, is_latest: bool) -> SheetChange:
    by = Stamp(row.action_id, row.person, row.at, row.how)
    return SheetChange(row.sheet_id, by, row.name, row.data, row.format, is_latest)


async def remove(tx: Tx, sheet_ids: Collection[int]) -> Removed:
    """Delete the history of these sheets, and return its rows."""
    return await removals.take(tx, sheet_changes, sheet_changes.c.sheet_id.in_(sheet_ids))
