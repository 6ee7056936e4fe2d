"""Free rolls, kept so that their buttons work after a restart."""

from dataclasses import dataclass

from sqlalchemy import insert, select, update

from bot.storage.database import Tx
from bot.storage.tables import rolls
from rules.fight import Person


@dataclass(frozen=True)
class StoredRoll:
    action_id: str
    person: Person
    fight_id: int | None
    notation: str
    secret_faces: tuple[int, ...] | None


async def add(tx: Tx, guild_id: int, roll: StoredRoll) -> None:
    faces = None if roll.secret_faces is None else " ".join(map(str, roll.secret_faces))
    await tx.execute(insert(rolls), vars(roll) | {"guild_id": guild_id, "secret_faces": faces})


async def in_server(tx: Tx, guild_id: int, action_id: str | None = None) -> list[StoredRoll]:
    query = select(rolls).where(rolls.c.guild_id == guild_id)
    rows = await tx.execute(query.where(rolls.c.action_id == action_id) if action_id else query)
    return [
        StoredRoll(
            row.action_id,
            row.person,
            row.fight_id,
            row.notation,
            None if row.secret_faces is None else tuple(map(int, row.secret_faces.split())),
        )
        for row in rows
    ]


async def reveal(tx: Tx, action_id: str) -> bool:
    unrevealed = update(rolls).where(rolls.c.action_id == action_id, ~rolls.c.revealed)
    return bool((await tx.execute(unrevealed.values(revealed=True))).rowcount)
