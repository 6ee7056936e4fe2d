"""Queries on free rolls, which are kept so that their buttons work after a restart."""

from dataclasses import dataclass

from sqlalchemy import bindparam, insert, select, update

from bot.storage.database import AnyRow, Tx
from bot.storage.documents import adapter
from bot.storage.first_notation import respelt
from bot.storage.tables import rolls
from rules.dice.expression import Scope
from rules.table.fight import Person

_REVEALED = select(rolls.c.action_id).where(
    rolls.c.guild_id == bindparam("guild"), rolls.c.fight_id == bindparam("fight"), rolls.c.revealed
)


@dataclass(frozen=True)
class StoredRoll:
    """This is a roll as its buttons need it. Only a secret roll keeps its faces."""

    action_id: str
    person: Person
    fight_id: int | None
    notation: str
    secret_faces: tuple[int, ...] | None
    scope: Scope


async def add(tx: Tx, guild_id: int, roll: StoredRoll) -> None:
    faces = None
    if roll.secret_faces is not None:
        faces = " ".join(str(face) for face in roll.secret_faces)
    scope = adapter(Scope).dump_json(roll.scope).decode()
    row = vars(roll) | {"guild_id": guild_id, "secret_faces": faces, "scope": scope}
    await tx.execute(insert(rolls), row)


async def in_server(tx: Tx, guild_id: int, action_id: str | None = None) -> list[StoredRoll]:
    """Return all the server's rolls, or only the one that an action made."""
    query = select(rolls).where(rolls.c.guild_id == guild_id)
    if action_id:
        query = query.where(rolls.c.action_id == action_id)
    return [_roll_in(row) for row in await tx.execute(query)]


async def after(tx: Tx, guild_id: int, action_id: str, most: int) -> list[StoredRoll]:
    """Return a page of the server's rolls: the first `most` whose ids sort after this one."""
    query = select(rolls).where(rolls.c.guild_id == guild_id, rolls.c.action_id > action_id)
    rows = await tx.execute(query.order_by(rolls.c.action_id).limit(most))
    return [_roll_in(row) for row in rows]


def _roll_in(row: AnyRow) -> StoredRoll:
    notation = row.notation
    faces = None
    if row.secret_faces is not None:
        faces = tuple(int(face) for face in row.secret_faces.split())
        if row.scope is None:  # It was thrown in the first notation, and must keep its result.
            notation = respelt(notation)
    return StoredRoll(
        action_id=row.action_id,
        person=row.person,
        fight_id=row.fight_id,
        notation=notation,
        secret_faces=faces,
        scope=adapter(Scope).validate_json(row.scope or "{}"),
    )


async def reveal(tx: Tx, action_id: str) -> bool:
    """Mark a secret roll as revealed, and say whether it was still secret."""
    unrevealed = update(rolls).where(rolls.c.action_id == action_id, ~rolls.c.revealed)
    return bool((await tx.execute(unrevealed.values(revealed=True))).rowcount)


async def revealed_in(tx: Tx, guild_id: int, fight_id: int) -> set[str]:
    """Return the action ids of the fight's secret rolls that have been revealed."""
    return set(await tx.scalars(_REVEALED, {"guild": guild_id, "fight": fight_id}))
