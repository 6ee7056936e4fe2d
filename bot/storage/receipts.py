"""Discord may deliver an event twice. These rows make it count once."""

from sqlalchemy import delete, insert, select

from bot.storage.database import Tx
from bot.storage.tables import entries, receipts, rolls

KEPT_FOR = 24 * 3600


async def stamp(tx: Tx, action_id: str, now: float) -> None:
    await tx.execute(delete(receipts).where(receipts.c.at < now - KEPT_FOR))
    await tx.execute(insert(receipts).values(action_id=action_id, at=now))


async def was_applied(tx: Tx, action_id: str) -> bool:
    first, *others = (
        select(table.c.action_id).where(table.c.action_id == action_id)
        for table in (entries, receipts, rolls)
    )
    return await tx.scalar(first.union_all(*others)) is not None
