"""Rule files, each stored once for a server. House rules name theirs by its digest."""

import asyncio
from typing import Any

from sqlalchemy import delete, insert, select

from bot.storage.codec import Damaged
from bot.storage.database import Tx
from bot.storage.tables import fights, rule_files
from rules.refusal import Refusal
from rules.system import AnySystem

MOST_REMEMBERED = 64
_r = rule_files.c
_loaded: dict[object, object] = {}  # a digest names one text for ever, so this never goes stale


async def loaded(tx: Tx, guild_id: int, system: AnySystem, house: Any) -> Any:
    """The house rules with their file at hand, if they name one."""
    if not (digest := system.rule_file(house)):
        return house
    if (found := _loaded.pop(house, None)) is None:
        text = await tx.scalar(select(_r.text).where(_r.guild_id == guild_id, _r.digest == digest))
        try:
            found = await asyncio.to_thread(system.with_rule_file, house, text or "")
        except Refusal:
            raise Damaged from None
    _loaded[house] = found
    if len(_loaded) > MOST_REMEMBERED:
        del _loaded[next(iter(_loaded))]
    return found


async def make_current(tx: Tx, guild_id: int, digest: str, text: str) -> None:
    """Earlier ones stay for as long as a fight names them. An empty digest is no file."""
    in_fights = select(fights.c.rule_file).where(
        fights.c.guild_id == guild_id, fights.c.rule_file.is_not(None)
    )
    unused = _r.digest.not_in(in_fights) | (_r.digest == digest)
    await tx.execute(delete(rule_files).where(_r.guild_id == guild_id, unused))
    if digest:
        await tx.execute(insert(rule_files).values(guild_id=guild_id, digest=digest, text=text))


async def in_server(tx: Tx, guild_id: int) -> dict[str, str]:
    rows = await tx.execute(select(_r.digest, _r.text).where(_r.guild_id == guild_id))
    return {row.digest: row.text for row in rows}
