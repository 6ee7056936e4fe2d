"""Fórum outside the round: opening, house rules and powers."""

from typing import Annotated, Any

from bot.commands import lookup
from bot.commands.combat import opening
from bot.commands.house_rules import set_house
from bot.commands.sheets import change_sheet, with_part
from bot.commands.suggestions import SheetName, matching
from bot.core.call import Call
from bot.core.options import Option
from bot.core.registry import command
from bot.sheets.forms import FORMS
from bot.storage.sheets import StoredSheet
from bot.views.card import Card
from rules.dice.house import check_house_dice
from rules.forum.state import MAX_TEMPO
from rules.forum.system import FORUM

FORM = FORMS[FORUM.key]
RESOLUTIONS = {"iniciativa": "na ordem de iniciativa", "imediata": "assim que respondidos"}


@opening(FORUM)
def settings(
    tempo: Annotated[int, Option("Fórum: ações por rodada (padrão: 5)", bounds=(1, MAX_TEMPO))] = 5,
    resolucao: Annotated[str, Option("Fórum: quando os ataques se resolvem", RESOLUTIONS)] = "",
) -> dict[str, Any]:
    return {"tempo": tempo, "immediate": resolucao == "imediata"}


@command("regras forum", "Regras da casa para Fórum (gerenciar servidor)")
async def house_rules(
    call: Call,
    dado: Annotated[str | None, Option("O dado dos testes (padrão: 1d6)")] = None,
    dado_iniciativa: Annotated[str | None, Option("O dado da iniciativa (padrão: 1d6)")] = None,
    estrito: Annotated[bool | None, Option("Só quem narra digita bônus, dano e tipo?")] = None,
) -> Card:
    die, initiative = (None if d is None else check_house_dice(d) for d in (dado, dado_iniciativa))
    return await set_house(call, FORUM, die=die, initiative_die=initiative, strict=estrito)


async def _powers(call: Call, typed: str) -> list[str]:
    stored = lookup.sheet(
        await lookup.own_sheets(call), call.request.options.get("ficha"), FORUM.key
    )
    return matching((power.name for power in stored.sheet.powers), typed)


@command(
    "ficha poder",
    "Fórum: cria, muda ou tira um poder, golpe ou perícia",
    FORM.part_options.values(),
)
async def set_power(
    call: Call,
    nome: Annotated[str, Option("Nome do poder", suggest=_powers)],
    ficha: SheetName = None,
    remover: Annotated[bool, Option("Tirar o poder da ficha?")] = False,
    **values: Any,
) -> Card:
    def change(stored: StoredSheet) -> Any:
        old = FORM.values(stored.sheet)
        return FORM.build(
            old | {FORM.parts: with_part(old[FORM.parts], nome, values, remove=remover)}
        )

    return await change_sheet(call, ficha, FORUM.key, change)
