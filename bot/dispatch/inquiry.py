"""Holds `Inquiry`, the half of a command's `Context` that only reads. Autocomplete gets one."""

from dataclasses import dataclass

from bot.dispatch.remembered import FightCache
from bot.dispatch.request import Caller, Request
from bot.storage import fights, saved_rolls, servers, sheets, whereabouts
from bot.storage.database import Database, Tx
from bot.storage.documents import ServerRules
from bot.storage.fights import Record
from bot.storage.sheets import StoredSheet
from rules.refusal import Refusal
from rules.table.system import AnySystem, ReadyMade
from rules.text.folding import fold


@dataclass
class Inquiry:
    """An inquiry is a request, with the ways to read the fight and the sheets it is about."""

    request: Request
    database: Database
    recent: FightCache

    @property
    def caller(self) -> Caller:
        return self.request.caller

    async def server(self, tx: Tx) -> ServerRules:
        return await servers.load(tx, self.request.guild_id)

    async def is_staff(self, tx: Tx) -> bool:
        return self.caller.is_staff(await self.server(tx))

    async def off_limits(self, tx: Tx) -> set[int]:
        """Return the ids of the sheets of the hidden NPCs that the caller is playing against.

        They are hidden even from a caller who is staff.
        """
        return await whereabouts.hidden_from(tx, self.request.guild_id, self.caller.id)

    async def faced_monsters(self, tx: Tx, system: str) -> set[str]:
        """Return the folded names of the hidden ready-made monsters that the caller faces."""
        guild_id = self.request.guild_id
        return await whereabouts.monsters_hidden_from(tx, guild_id, self.caller.id, system)

    async def reads_npc_powers(self, tx: Tx, system: str) -> bool:
        """Say whether the caller is staff, and faces no hidden monster that might have them."""
        if not (self.caller.sets_rules or await self.is_staff(tx)):
            return False
        return not await self.faced_monsters(tx, system)

    async def ready_made(self, tx: Tx, system: AnySystem, house: object) -> list[ReadyMade]:
        """Return the rules' own sheets that the caller may put in a fight that they run."""
        faced = await self.faced_monsters(tx, system.key)
        offered = system.ready_made(house)
        return [sheet for sheet in offered if not (sheet.npc and fold(sheet.name) in faced)]

    async def readable(self, tx: Tx, found: list[StoredSheet]) -> list[StoredSheet]:
        """Leave out the sheets that are hidden from the caller.

        Every sheet of somebody else's that is shown or used comes through here.
        """
        if all(each.owner == self.caller.id for each in found):
            return list(found)
        hidden = await self.off_limits(tx)
        return [each for each in found if each.owner == self.caller.id or each.id not in hidden]

    async def bestiary(self, tx: Tx) -> list[StoredSheet]:
        """Return the sheets in the server's bestiary that the caller may read."""
        server = await self.server(tx)
        found = await sheets.shared(tx, self.request.guild_id)
        if not self.caller.is_staff(server):
            sees_public = self.caller.may_open_fights(server)
            person = self.caller.id
            found = [
                each for each in found if each.owner == person or (each.public and sees_public)
            ]
        return await self.readable(tx, found)

    async def own_sheets(self) -> list[StoredSheet]:
        async with self.database.transaction() as tx:
            return await sheets.owned(tx, self.request.guild_id, self.caller.id)

    async def saved_rolls(self, tx: Tx, post: str) -> dict[str, str]:
        """Return the caller's saved rolls, if the post has a bracket that could name one."""
        if "[" not in post:
            return {}
        return await saved_rolls.notations(tx, self.request.guild_id, self.caller.id)

    async def fight_to_read(self, tx: Tx) -> Record | None:
        """Return the channel's open or last fight. Its state is shared, so do not change it."""
        return await fights.latest(tx, self.request.channel_id, self.recent)

    async def find_fight(self) -> Record | None:
        """Return the channel's latest fight, open or closed, or None if it never had one."""
        async with self.database.transaction() as tx:
            return await self.fight_to_read(tx)

    async def fight(self, *, or_closed: bool = False) -> Record:
        """Return the channel's fight, or refuse as `checked` does."""
        return self.checked(await self.find_fight(), or_closed=or_closed)

    def checked(self, record: Record | None, *, or_closed: bool = False) -> Record:
        """Return the record, but refuse if the fight is missing or closed.

        A control is also refused if it was made for another fight, or for a moment that has passed.
        """
        link = self.request.link
        if link and link.fight and (record is None or record.id != link.fight):
            raise Refusal("Esse botão é de um combate que já acabou. Veja /combate status.")
        if record is None:
            raise Refusal(
                "Não há combate neste canal, nem cena. Use /combate abrir ou /cena abrir."
            )
        if record.fight.closed and not or_closed:
            if record.fight.scene:
                raise Refusal("A cena deste canal já foi encerrada. Abra outra com /cena abrir.")
            raise Refusal("O combate deste canal já foi encerrado. Abra outro com /combate abrir.")
        if link and link.moment and link.moment != record.fight.moment:
            raise Refusal("Esse botão é de um momento que já passou. Use /combate status.")
        return record
