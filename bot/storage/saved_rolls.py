"""Queries on the rolls that each person keeps under a name, in a server."""

from typing import NamedTuple

from sqlalchemy import bindparam, insert, select, update

from bot.storage import removals
from bot.storage.database import Tx
from bot.storage.documents import Removed
from bot.storage.tables import saved_rolls
from rules.table.fight import Person

MAX_SAVED = 100  # One person may save this many in a server.
_IN_SERVER = select(
    saved_rolls.c.person, saved_rolls.c.key, saved_rolls.c.name, saved_rolls.c.notation
).where(saved_rolls.c.guild_id == bindparam("guild"))
_OWNED = _IN_SERVER.where(saved_rolls.c.person == bindparam("owner"))


class SavedRoll(NamedTuple):
    person: Person
    key: str
    name: str
    notation: str


async def owned(tx: Tx, guild_id: int, person: Person | None) -> list[SavedRoll]:
    """Return a person's saved rolls or, with no person, everybody's."""
    rows = await tx.execute(_OWNED if person else _IN_SERVER, {"guild": guild_id, "owner": person})
    return sorted(SavedRoll(*row) for row in rows)


async def notations(tx: Tx, guild_id: int, person: Person) -> dict[str, str]:
    """Return the text of each of the person's saved rolls, by its key."""
    return {each.key: each.notation for each in await owned(tx, guild_id, person)}


async def save(tx: Tx, guild_id: int, roll: SavedRoll) -> Removed:
    """Store a roll, and return the one of that name that it replaced."""
    replaced = await remove(tx, guild_id, roll)
    await tx.execute(insert(saved_rolls).values(guild_id=guild_id, **roll._asdict()))
    return replaced


async def respell(tx: Tx, guild_id: int, person: Person, key: str, old: str, new: str) -> bool:
    """Change a saved roll from `old` to `new`, and say whether it now reads `new`.

    A roll that has become something else meanwhile is left alone.
    """
    that_one = (
        saved_rolls.c.guild_id == guild_id,
        saved_rolls.c.person == person,
        saved_rolls.c.key == key,
    )
    unchanged = update(saved_rolls).where(*that_one, saved_rolls.c.notation.in_([old, new]))
    return (await tx.execute(unchanged.values(notation=new))).rowcount > 0


async def remove(tx: Tx, guild_id: int, roll: SavedRoll) -> Removed:
    that_one = (
        saved_rolls.c.guild_id == guild_id,
        saved_rolls.c.person == roll.person,
        saved_rolls.c.key == roll.key,
    )
    return await removals.take(tx, saved_rolls, *that_one)
