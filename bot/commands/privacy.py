"""What the bot keeps of a person, and erasing their writing on request."""

from typing import Annotated

from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.options import Option
from bot.commanding.questions import Question
from bot.storage import drafts, erasure, followups
from bot.storage.database import AnyRow
from bot.views.card import Button, Card, Link
from bot.views.markup import count
from rules.move import Move

BATCH = 100
KEPT = """\
Guardo o seu ID e o seu nome no Discord, as suas fichas, retratos, rascunhos e rolagens, e o que \
você escreve e joga em combates e cenas. Tudo fica com quem hospeda este bot, e não vai para mais \
ninguém. Quem gerencia o servidor pode baixar uma cópia, sem os seus rascunhos.

**Para levar o que é seu:** `/ficha exportar` e `/combate exportar`.
**Para apagar:** `/ficha apagar` tira uma ficha, com o retrato. O botão abaixo tira os seus textos \
e retratos dos combates e cenas encerrados."""
ARE_YOU_SURE = (
    "Isso apaga, sem volta, os seus textos e retratos de todos os combates e cenas encerrados "
    "deste servidor, e também os seus rascunhos, os rótulos das suas rolagens e o que os seus "
    "botões de Desfazer trariam de volta. Ficam os dados rolados, os resultados, os nomes e as "
    "suas fichas."
)
STILL_THERE = (
    "Combates e cenas abertos não mudam: repita quando terminarem. As mensagens que já estão no "
    "Discord ficam, e quem modera pode apagá-las. Os backups de quem hospeda guardam o que havia."
)
commands = Commands()


@commands.command("privacidade", "O que o bot guarda de você, e como apagar")
async def explain(context: Context) -> Card:
    rows = [[Button("Apagar meus textos", Link("apagar textos"))]]
    return Card(KEPT, title="Os seus dados", rows=rows, private=True)


@commands.command("apagar textos", "", typed=False)
async def erase(context: Context, confirmar: Annotated[bool, Option("")] = False) -> Card:
    """It goes a few entries at a time, so nobody waits for it. Run again, it does what is left."""
    if not confirmar:
        raise Question(ARE_YOU_SURE, {"Apagar de vez": Move("apagar textos", {"confirmar": True})})
    owner = followups.Owner(context.request.guild_id, context.caller.id)
    with context.slots.take("exportação", owner.person):
        async with context.database.transaction() as tx:
            closed = await erasure.closed_fights(tx, owner.guild_id)
        changed = [await _erase_from(context, fight) for fight in closed]
    async with context.changing_server() as tx:
        await erasure.erase_roll_labels(tx, *owner)
        await drafts.remove_all(tx, *owner)
        await followups.remove_all(tx, owner)
    total = sum(map(bool, changed))
    places = count(total, "combate ou cena", "combates ou cenas")
    lead = f"🗑️ Apaguei os seus textos e retratos de {places}."
    if not total:
        lead = "🗑️ Não há textos nem retratos seus em combates ou cenas encerrados."
    return Card(STILL_THERE, lead=lead, private=True)


async def _erase_from(context: Context, fight: AnyRow) -> int:
    changed = 0
    for first in range(1, fight.revision + 1, BATCH):
        async with context.journal.writing(fight.channel_id) as tx:
            changed += await erasure.erase(tx, fight, first, first + BATCH - 1, context.caller.id)
    return changed
