from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import delete, insert, select

from bot.storage import codec
from bot.storage.database import Tx
from bot.storage.tables import entries, fights, rolls, servers, sheets
from rules.fight import DEFAULT_DEADLINE
from rules.system import System
from rules.systems import SYSTEMS


@dataclass
class ServerRules:
    """Field names are a stored format."""

    system: str = next(iter(SYSTEMS))
    deadline: int | None = DEFAULT_DEADLINE
    narrator_role: str | None = None
    houses: dict[str, dict[str, Any]] = field(default_factory=dict)

    def house(self, system: System[Any]) -> Any:
        return codec.from_plain(system.house_type, self.houses.get(system.key, {}))

    def set_house(self, system: System[Any], house: object) -> None:
        self.houses[system.key] = codec.to_plain(house)


async def load(tx: Tx, guild_id: int) -> ServerRules:
    row = (await tx.execute(select(servers).where(servers.c.guild_id == guild_id))).first()
    return codec.unpack(ServerRules, row.data, row.format) if row else ServerRules()


async def save(tx: Tx, guild_id: int, rules: ServerRules) -> None:
    await tx.execute(delete(servers).where(servers.c.guild_id == guild_id))
    row = {"guild_id": guild_id, "format": codec.FORMAT, "data": codec.pack(rules)}
    await tx.execute(insert(servers), row)


async def erase(tx: Tx, guild_id: int) -> None:
    its_fights = select(fights.c.id).where(fights.c.guild_id == guild_id)
    await tx.execute(delete(entries).where(entries.c.fight_id.in_(its_fights)))
    for table in (fights, sheets, rolls, servers):
        await tx.execute(delete(table).where(table.c.guild_id == guild_id))
