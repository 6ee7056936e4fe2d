"""Packs a fight's state with a number in the place of each sheet.

A sheet seldom changes in a fight, so each version of it is stored once, in `fight_sheets`, and not
in every entry.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import bindparam, insert, select

from bot.storage import codec
from bot.storage.database import Tx
from bot.storage.documents import Json, adapter, from_plain
from bot.storage.tables import fight_sheets
from rules.table.fight import AnyFight
from rules.table.system import AnySystem

_OF_FIGHT = (
    select(fight_sheets.c.data, fight_sheets.c.format)
    .where(fight_sheets.c.fight_id == bindparam("fight"))
    .order_by(fight_sheets.c.number)
)
# A state leaves these out: the sheet is on the shelf, and the others come from the account.
_KEPT_ELSEWHERE = {"combatants": {"__all__": {"sheet", "backpack", "has_undoable_step"}}}


class PackedSheet(NamedTuple):
    data: bytes
    format: int


@dataclass
class FightSheets:
    """A shelf holds, by number, every sheet that has been in a fight.

    It unpacks each one when that is first needed.
    """

    system: AnySystem
    packed: Sequence[PackedSheet] = ()
    _unpacked: dict[int, object] = field(default_factory=dict)
    # Each sheet of the state that was last packed is here. Equal sheets have one number.
    _last_packed: Sequence[tuple[object, int]] = ()

    def unpack(self, data: bytes, stored_format: int) -> AnyFight:
        """Return a stored state with its sheets put back."""
        fight: AnyFight = codec.unpack(self.system.fight_type, data, stored_format, self._put_back)
        return fight

    def _put_back(self, state: Json) -> None:
        """Replace each sheet's number with the sheet. Up to format 3, states held them whole."""
        for combatant in state.get("combatants", ()):
            if isinstance(combatant["sheet"], int):
                combatant["sheet"] = self._sheet(combatant["sheet"])

    def _sheet(self, number: int) -> object:
        if number not in self._unpacked:
            packed = self.packed[number]
            sheet: object = codec.unpack(self.system.sheet_type, packed.data, packed.format)
            self._unpacked[number] = sheet
        return self._unpacked[number]

    def pack(self, fight: AnyFight) -> tuple[bytes, "FightSheets"]:
        """Return the packed state, and a copy of this shelf that has its new sheets too."""
        shelf = FightSheets(self.system, self.packed, dict(self._unpacked))
        # Sheets are known by identity, so a move need not pack them to compare them.
        numbers = {id(sheet): number for number, sheet in shelf._unpacked.items()}
        numbers |= {id(sheet): number for sheet, number in self._last_packed}
        state = adapter(type(fight)).dump_python(
            fight, mode="json", exclude=_KEPT_ELSEWHERE, exclude_defaults=True
        )
        for combatant, stored in zip(fight.combatants, state.get("combatants", ()), strict=True):
            if id(combatant.sheet) not in numbers:
                numbers[id(combatant.sheet)] = shelf._add(combatant.sheet)
            stored["sheet"] = numbers[id(combatant.sheet)]
        shelf._last_packed = [(each.sheet, numbers[id(each.sheet)]) for each in fight.combatants]
        return codec.pack(state), shelf

    def _add(self, sheet: object) -> int:
        """Put a sheet on the shelf, unless an equal one is there, and return its number."""
        packed = PackedSheet(codec.pack(sheet), codec.FORMAT)
        if packed not in self.packed:
            self.packed = [*self.packed, packed]
        number = self.packed.index(packed)
        self._unpacked[number] = sheet
        return number


def house_in(system: AnySystem, data: bytes, stored_format: int) -> object:
    """Return a stored state's house rules alone, or raise `Damaged`."""
    state = codec.upgraded(system.fight_type, data, stored_format)
    try:
        return from_plain(system.house_type, state.get("house", {}))
    except codec.UNREADABLE as error:
        raise codec.Damaged from error


async def load(tx: Tx, fight_id: int, system: AnySystem) -> FightSheets:
    rows = await tx.execute(_OF_FIGHT, {"fight": fight_id})
    return FightSheets(system, [PackedSheet(row.data, row.format) for row in rows])


async def save(tx: Tx, fight_id: int, shelf: FightSheets, before: FightSheets) -> None:
    """Store the sheets that `shelf` has gained since it was `before`."""
    for number in range(len(before.packed), len(shelf.packed)):
        data, stored_format = shelf.packed[number]
        row = {"fight_id": fight_id, "number": number, "format": stored_format, "data": data}
        await tx.execute(insert(fight_sheets), row)
