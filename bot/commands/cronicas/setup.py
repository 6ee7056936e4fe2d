"""Crônicas outside the round: opening, house rules, weapons and rest."""

from dataclasses import replace
from typing import Annotated, Any

from bot.commands import lookup
from bot.commands.combat import opening
from bot.commands.house_rules import set_house
from bot.commands.sheets import change_sheet, with_part
from bot.commands.suggestions import SheetName, among, matching
from bot.core.call import Call
from bot.core.options import Option
from bot.core.registry import command
from bot.sheets.cronicas import WEAPON_OPTIONS, weapon, weapon_values
from bot.sheets.form import distinct
from bot.storage.sheets import StoredSheet
from bot.views.card import Card
from rules.cronicas.geometry import read_size
from rules.cronicas.sheet import PLACES, CronicasSheet
from rules.cronicas.system import CRONICAS
from rules.names import fold
from rules.refusal import Refusal

PLACE_CHOICES = {fold(place): place for place in PLACES}


@opening(CRONICAS)
def settings(
    tabuleiro: Annotated[
        str, Option("Crônicas: casas de lado, até 26 (padrão: 8)", suggest=among("8", "12x8", "26"))
    ] = "8",
) -> dict[str, Any]:
    return {"size": read_size(tabuleiro)}


@command("regras cronicas", "Regras da casa para Crônicas (gerenciar servidor)")
async def house_rules(
    call: Call,
    sucesso: Annotated[
        int | None, Option("Menor face que é Sucesso (padrão: 4)", bounds=(1, 6))
    ] = None,
) -> Card:
    return await set_house(call, CRONICAS, success=sucesso)


async def _weapons(call: Call, typed: str) -> list[str]:
    owned = await lookup.own_sheets(call)
    stored = lookup.sheet(owned, call.request.options.get("ficha"), CRONICAS.key)
    return matching((each.name for each in stored.sheet.weapons), typed)


@command("ficha arma", "Crônicas: cria, muda ou tira uma arma", WEAPON_OPTIONS.values())
async def set_weapon(
    call: Call,
    nome: Annotated[str, Option("Nome da arma", suggest=_weapons)],
    ficha: SheetName = None,
    remover: Annotated[bool, Option("Tirar a arma da ficha?")] = False,
    **values: Any,
) -> Card:
    def change(stored: StoredSheet) -> CronicasSheet:
        sheet: CronicasSheet = stored.sheet
        parts = with_part([weapon_values(w) for w in sheet.weapons], nome, values, remove=remover)
        if not parts:
            raise Refusal("A ficha precisa de uma arma. Para lutar sem, use alcance:desarmado.")
        return replace(sheet, weapons=distinct([weapon(part) for part in parts], "armas"))

    return await change_sheet(call, ficha, CRONICAS.key, change)


@command("ficha curar", "Crônicas: cura Ferimentos de uma ficha sua")
async def heal(
    call: Call,
    nome: SheetName = None,
    ferimentos: Annotated[int, Option("Quantos (padrão: 1)", bounds=(1, 100))] = 1,
    local: Annotated[str | None, Option("Onde (padrão: o mais recente)", PLACE_CHOICES)] = None,
) -> Card:
    def change(stored: StoredSheet) -> CronicasSheet:
        sheet: CronicasSheet = stored.sheet
        fitting = [n for n, at in enumerate(sheet.wounds) if local in (None, fold(PLACES[at - 1]))]
        if not fitting:
            where = " nesse local" if local else ""
            raise Refusal(f"{stored.name} não tem Ferimento{where}.")
        kept = (at for n, at in enumerate(sheet.wounds) if n not in fitting[-ferimentos:])
        return replace(sheet, wounds=tuple(kept))

    return await change_sheet(call, nome, CRONICAS.key, change)


@command("ficha descansar", "Crônicas: recupera Ferimentos, Elã e virtudes diárias")
async def rest(call: Call, nome: SheetName = None) -> Card:
    def change(stored: StoredSheet) -> CronicasSheet:
        sheet: CronicasSheet = stored.sheet
        return replace(sheet, wounds=(), ela_spent=0, virtues_spent=())

    return await change_sheet(call, nome, CRONICAS.key, change)
