"""Queries on which of the games' terms have been explained to each person in a server."""

from collections.abc import Sequence

from sqlalchemy import and_, bindparam, delete, insert, select

from bot.storage.database import Tx
from bot.storage.tables import explained_terms
from rules.table.fight import Person

_IS_THEIRS = and_(
    explained_terms.c.guild_id == bindparam("guild"),
    explained_terms.c.person == bindparam("reader"),
)
_KNOWN = select(explained_terms.c.term).where(_IS_THEIRS)


async def known_to(tx: Tx, guild_id: int, person: Person) -> set[str]:
    return set(await tx.scalars(_KNOWN, {"guild": guild_id, "reader": person}))


async def add(tx: Tx, guild_id: int, person: Person, terms: Sequence[str]) -> None:
    rows = [{"guild_id": guild_id, "person": person, "term": term} for term in terms]
    await tx.execute(insert(explained_terms), rows)


async def remove_all(tx: Tx, guild_id: int, person: Person) -> None:
    theirs = {"guild": guild_id, "reader": person}
    await tx.execute(delete(explained_terms).where(_IS_THEIRS), theirs)
