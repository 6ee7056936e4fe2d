"""/ficha compartilhar: sheets that anybody who opens fights can make NPCs of."""

from typing import Annotated

from bot.commanding import lookup
from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.options import Option
from bot.commands.sheets import require_new_to
from bot.commands.suggestions import editable_sheets
from bot.storage import sheets
from bot.views.card import Card
from bot.views.markup import bold
from rules.refusal import Refusal

MAX_BESTIARY = 500
commands = Commands()


@commands.command("ficha compartilhar", "Põe uma ficha sua no bestiário do servidor, ou a tira")
async def share(
    context: Context,
    nome: Annotated[str, Option("Qual ficha", suggest=editable_sheets)],
    remover: Annotated[bool, Option("Tirar do bestiário?")] = False,
) -> Card:
    guild_id = context.request.guild_id
    async with context.changing_server() as tx:
        owned = await sheets.owned(tx, guild_id, context.caller.id)
        bestiary = await sheets.shared(tx, guild_id)
        if remover:
            staff = await context.is_staff(tx)
            removable = [each for each in bestiary if staff or each.owner == context.caller.id]
            if not removable:
                raise Refusal("Você não tem ficha no bestiário, e só a staff tira as dos outros.")
            stored = lookup.sheet(removable, nome)
        else:
            stored = lookup.sheet(owned, nome)
            lookup.for_play(stored)
            if stored.shared:
                raise Refusal(f"{stored.name} já está no bestiário.")
            require_new_to(bestiary, stored.system, stored.name)
            if len(bestiary) >= MAX_BESTIARY:
                raise Refusal(f"O bestiário já tem {MAX_BESTIARY} fichas, que é o limite.")
        await sheets.share(tx, stored.id, shared=not remover)
    if remover:
        return Card(
            lead=f"📕 {bold(stored.name)} saiu do bestiário, sem ser apagada.", private=True
        )
    return Card(
        lead=f"📖 {bold(stored.name)} está no bestiário. Quem pode abrir combates lê a ficha e a "
        "usa em `/combate npc`; só você e a staff a mudam.",
        private=True,
    )
