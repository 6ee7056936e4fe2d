"""Queries on corrections, which are later texts of an entry's prose. The entry keeps the first.

A correction's `version` is the fight's revision when it was written, or the next free number. So it
puts a post's texts in order, and also tells which entries came before each.
"""

from sqlalchemy import bindparam, func, insert, select

from bot.storage.database import Tx
from bot.storage.tables import corrections, fights

# The key is an entry's number and the prose's place among its events. The oldest text comes first.
Corrections = dict[tuple[int, int], list[str]]
_BETWEEN = (
    select(corrections)
    .where(corrections.c.fight_id == bindparam("fight"))
    .where(corrections.c.number.between(bindparam("first"), bindparam("last")))
    .order_by(corrections.c.version)
)


async def between(
    tx: Tx, fight_id: int, first: int, last: int, *, written_before: int | None = None
) -> Corrections:
    """Return the corrections of the entries from `first` to `last`.

    `written_before` is an entry's number, and leaves out the corrections that came after that
    entry.
    """
    query = _BETWEEN
    if written_before is not None:
        query = query.where(corrections.c.version < written_before)
    found: Corrections = {}
    for row in await tx.execute(query, {"fight": fight_id, "first": first, "last": last}):
        found.setdefault((row.number, row.place), []).append(row.text)
    return found


async def add(tx: Tx, fight_id: int, number: int, place: int, text: str) -> None:
    """Store a new text for the prose at that place among an entry's events."""
    revision = await tx.scalar(select(fights.c.revision).where(fights.c.id == fight_id))
    of_post = (
        corrections.c.fight_id == fight_id,
        corrections.c.number == number,
        corrections.c.place == place,
    )
    latest = await tx.scalar(select(func.max(corrections.c.version)).where(*of_post))
    version = max(revision or 0, (latest or 0) + 1)
    await tx.execute(
        insert(corrections).values(
            fight_id=fight_id, number=number, place=place, version=version, text=text
        )
    )
