"""Later texts of an entry's prose. The entry itself keeps the first."""

from sqlalchemy import insert, select

from bot.storage.database import Tx
from bot.storage.tables import corrections

Corrections = dict[tuple[int, int], list[str]]  # by entry and place, the oldest first
_c = corrections.c


async def between(tx: Tx, fight_id: int, first: int, last: int) -> Corrections:
    query = select(corrections).where(_c.fight_id == fight_id, _c.number.between(first, last))
    found: Corrections = {}
    for row in await tx.execute(query.order_by(_c.version)):
        found.setdefault((row.number, row.place), []).append(row.text)
    return found


async def add(tx: Tx, fight_id: int, number: int, place: int, version: int, text: str) -> None:
    await tx.execute(
        insert(corrections).values(
            fight_id=fight_id, number=number, place=place, version=version, text=text
        )
    )
