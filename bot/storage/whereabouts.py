"""Queries that tell who is in which open fight, and what is hidden there.

They are answered from the fights' rows, so that no state has to be read. Every move rewrites those
columns with `columns_of`.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, bindparam, func, select, update

from bot.storage.database import Tx
from bot.storage.tables import fights
from rules.table.fight import AnyFight, Person

AT_ONCE = 0  # This time has always passed, so a panel that is due then is redrawn now.
_OUTDATE = update(fights).values(account_changes=fights.c.account_changes + 1)
_OUTDATE_THESE = _OUTDATE.where(fights.c.id.in_(bindparam("ids", expanding=True)))
_REDRAW_THESE = _OUTDATE_THESE.values(panel_at=func.coalesce(fights.c.panel_at, AT_ONCE))
_WHO_IS_IN_OPEN_ONES = select(fights.c.id, fights.c.people, fights.c.characters).where(
    fights.c.guild_id == bindparam("guild"), fights.c.open_channel_id.is_not(None)
)
_LATEST_PEOPLE = (
    select(fights.c.people)
    .where(fights.c.channel_id == bindparam("channel"))
    .order_by(fights.c.id.desc())
    .limit(1)
)


class Place(NamedTuple):
    """A place is an open scene or fight that a character is in."""

    channel_id: int
    name: str
    under_way: bool


def as_lines(values: Iterable[object]) -> str:
    """Return the text of a column that lists values, each between two line breaks."""
    return "\n".join(["", *map(str, values), ""])


def _from_lines(lines: str) -> list[str]:
    return [line for line in lines.split("\n") if line]


def has_line(column: ColumnElement[str], value: object) -> ColumnElement[bool]:
    """Return the condition that a column written by `as_lines` lists this value."""
    return column.contains(as_lines([value]), autoescape=True)


def columns_of(fight: AnyFight) -> dict[str, object]:
    """Return what a fight's row says of this state. Every move writes it."""
    return {
        "people": as_lines(fight.people),
        "players": as_lines(fight.players),
        "characters": as_lines(fight.characters),
        "hidden_models": as_lines(fight.hidden_models),
        "hidden_monsters": as_lines(fight.hidden_monsters),
        "under_way": fight.round > 0,
    }


def is_open_in(guild_id: int) -> ColumnElement[bool]:
    """Return the condition that a fight belongs to this server and is open."""
    return and_(fights.c.guild_id == guild_id, fights.c.open_channel_id.is_not(None))


async def of_character(tx: Tx, guild_id: int, sheet_id: int) -> list[Place]:
    """Return the open scenes and fights that a character is in, the oldest first."""
    query = select(fights.c.channel_id, fights.c.name, fights.c.under_way).where(
        is_open_in(guild_id), has_line(fights.c.characters, sheet_id)
    )
    return [Place(*row) for row in await tx.execute(query.order_by(fights.c.id))]


async def open_with(tx: Tx, guild_id: int, person: Person) -> tuple[int, ...]:
    """Return the ids of the open scenes and fights in which the person takes or took part."""
    query = select(fights.c.id).where(is_open_in(guild_id), has_line(fights.c.people, person))
    return tuple(await tx.scalars(query.order_by(fights.c.id)))


async def people_in(tx: Tx, channel_id: int) -> list[Person]:
    """Return all who took part in the channel's open scene or fight, or else in its last."""
    lines = await tx.scalars(_LATEST_PEOPLE, {"channel": channel_id})
    return _from_lines(lines.first() or "")


async def last_channel_of(tx: Tx, guild_id: int, person: Person) -> int | None:
    """Return the channel of the person's scene or fight in which somebody acted most recently."""
    query = select(fights.c.channel_id).where(
        fights.c.guild_id == guild_id, ~fights.c.unreachable, has_line(fights.c.people, person)
    )
    found: int | None = await tx.scalar(query.order_by(fights.c.moved_at.desc()).limit(1))
    return found


async def hidden_from(tx: Tx, guild_id: int, person: Person) -> set[int]:
    """Return the sheets behind the hidden NPCs of the open fights in which the person plays."""
    query = select(fights.c.hidden_models).where(
        is_open_in(guild_id), has_line(fights.c.players, person)
    )
    models: set[int] = set()
    for lines in await tx.scalars(query):
        models.update(map(int, _from_lines(lines)))
    return models


async def is_behind_a_hidden_npc(tx: Tx, guild_id: int, sheet_id: int) -> bool:
    """Say whether a hidden NPC of some open fight was copied from the sheet."""
    hiding = is_open_in(guild_id), has_line(fights.c.hidden_models, sheet_id)
    return await tx.scalar(select(fights.c.id).where(*hiding).limit(1)) is not None


async def monsters_hidden_from(tx: Tx, guild_id: int, person: Person, system: str) -> set[str]:
    """Return the folded names of that game's ready-made monsters hidden from the person."""
    plays_in = is_open_in(guild_id), fights.c.system == system, has_line(fights.c.players, person)
    monsters: set[str] = set()
    for lines in await tx.scalars(select(fights.c.hidden_monsters).where(*plays_in)):
        monsters.update(_from_lines(lines))
    return monsters


async def check_channels_of(tx: Tx, guild_id: int, person: Person) -> None:
    """Redraw the panels of the person's open fights, which finds any channel that is gone."""
    theirs = update(fights).where(is_open_in(guild_id), has_line(fights.c.people, person))
    await tx.execute(theirs.values(panel_at=func.coalesce(fights.c.panel_at, AT_ONCE)))


async def note_new_catalogue(tx: Tx, guild_id: int) -> None:
    """Have all the server's open fights read their characters' accounts anew."""
    await tx.execute(_OUTDATE.where(is_open_in(guild_id)))


async def note_account_change(tx: Tx, guild_id: int, owners: Mapping[int, Person]) -> None:
    """Have the open fights of these owners, given by their sheets' ids, read the accounts anew.

    A character that has left follows its account too, since it may come back. Only the panels that
    show one of the characters are redrawn.
    """
    people, sheet_ids = set(owners.values()), set(map(str, owners))
    showing, others = [], []
    for row in await tx.execute(_WHO_IS_IN_OPEN_ONES, {"guild": guild_id}):
        if sheet_ids.intersection(_from_lines(row.characters)):
            showing.append(row.id)
        elif people.intersection(_from_lines(row.people)):
            others.append(row.id)
    if showing:
        await tx.execute(_REDRAW_THESE, {"ids": showing})
    if others:
        await tx.execute(_OUTDATE_THESE, {"ids": others})
