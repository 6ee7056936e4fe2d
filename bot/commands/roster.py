"""Coming into a fight, and leaving it."""

from typing import Annotated

from bot.commands import lookup
from bot.commands.suggestions import Anybody, As, from_fight, sheets_for_fight
from bot.core.call import Call
from bot.core.options import Option
from bot.core.registry import Description, command, move
from bot.storage import sheets
from bot.views.card import Card
from rules import roster
from rules.system import AnyPlay

SIDES = from_fight(lambda fight, _: ["jogadores", "oponentes", *fight.sides_standing])


@command("combate entrar", "Entra no combate com uma ficha sua")
async def join(
    call: Call,
    personagem: Annotated[
        str | None, Option("Qual ficha (padrão: a que você usa)", suggest=sheets_for_fight)
    ] = None,
    lado: Annotated[str | None, Option("Seu lado (padrão: jogadores)", suggest=SIDES)] = None,
    descricao: Description = "",
) -> Card:
    def enter(play: AnyPlay) -> None:
        call.narrate(play, descricao)
        roster.join(play, call.caller.id, stored.id, stored.name, stored.sheet, lado)

    async with call.drafting() as draft:
        owned = await sheets.owned(draft.tx, call.request.guild_id, call.caller.id)
        stored = lookup.sheet(owned, personagem, draft.record.fight.system)
        return await draft.apply(enter)


@command("combate npc", "Põe no combate cópias de uma ficha sua (quem narra)")
async def add_npcs(
    call: Call,
    ficha: Annotated[str, Option("A ficha que serve de modelo", suggest=sheets_for_fight)],
    quantidade: Annotated[int, Option("Quantas cópias", bounds=(1, roster.MAX_COMBATANTS))] = 1,
    lado: Annotated[str, Option("Lado (padrão: oponentes)", suggest=SIDES)] = "oponentes",
    oculto: Annotated[bool, Option("Esconder PV e ficha dos jogadores? (padrão: sim)")] = True,
    descricao: Description = "",
) -> Card:
    def enter(play: AnyPlay) -> None:
        call.narrate(play, descricao)
        owner = call.caller.id
        roster.add_npcs(play, owner, stored.name, stored.sheet, quantidade, lado, hidden=oculto)

    async with call.drafting() as draft:
        call.require_narrator(draft.record.fight)
        owned = await sheets.owned(draft.tx, call.request.guild_id, call.caller.id)
        stored = lookup.sheet(owned, ficha, draft.record.fight.system)
        return await draft.apply(enter)


@move("combate sair", "Tira seu personagem do combate; voltar não restaura nada")
def leave(play: AnyPlay, como: As = None) -> None:
    for combatant in lookup.acting(play.fight, play.actor, como, lambda _: None):
        roster.leave(play, combatant)


@move("combate remover", "Tira alguém do combate (quem narra)", who="narrator")
def remove(play: AnyPlay, alvo: Anybody) -> None:
    for combatant in lookup.combatants(play.fight, alvo):
        roster.leave(play, combatant)
