"""The story: paging through it, and taking it away."""

import asyncio
from dataclasses import replace
from typing import Annotated

from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.options import Option
from bot.commands import archive
from bot.storage import portraits
from bot.storage.fights import Record
from bot.views.card import MAX_ATTACHMENT, Card, File
from bot.views.chronicle.as_text import history_page
from bot.views.chronicle.passages import Chronicle
from bot.views.markup import count
from rules.fight import Person
from rules.refusal import Refusal, require_range

PAGE = 4  # each entry may take two of a message's ten embeds
FEW_COMBATANTS = 10
LARGE_RECORD = 3000  # entries times combatants, since each entry holds the whole state
FORMATS = {"markdown": "Markdown (texto)", "html": "HTML (crônica ilustrada)", "json": "JSON"}
commands = Commands()


def _chronicle(context: Context, record: Record, viewer: Person | None) -> Chronicle:
    narrates = viewer in record.fight.narrators
    return Chronicle(context.game(record).presenter, record, viewer, narrator=narrates)


@commands.command("combate historico", "Folheia tudo o que aconteceu no combate")
async def history(
    context: Context, pagina: Annotated[int | None, Option("Qual página (padrão: a última)")] = None
) -> Card:
    record = await context.fight(or_closed=True)
    pages = -(-record.revision // PAGE)
    page = pages if pagina is None else require_range("A página", pagina, 1, pages)
    numbers = range(1, record.revision + 1)[(page - 1) * PAGE : page * PAGE]
    chronicle = await archive.read_into(
        context.database, _chronicle(context, record, context.caller.id), numbers
    )
    return replace(history_page(chronicle, page, pages), replaces=bool(context.request.link))


@commands.command("combate exportar", "Baixa o combate deste canal, aberto ou o último")
async def export(
    context: Context,
    formato: Annotated[str, Option("Formato (padrão: Markdown)", FORMATS)] = "markdown",
    so_historia: Annotated[bool, Option("Só os textos, sem resultados nem contas?")] = False,
    publico: Annotated[bool, Option("Sem nenhum segredo, para compartilhar?")] = False,
) -> Card:
    if so_historia and formato == "json":
        raise Refusal("O JSON sempre traz tudo. Para só a história, escolha Markdown ou HTML.")
    record = await context.fight(or_closed=True)
    chronicle = _chronicle(context, record, None if publico else context.caller.id)
    large = record.revision * max(FEW_COMBATANTS, len(record.fight.combatants)) > LARGE_RECORD
    async with context.slots.exporting(context.caller.id, large=large):
        file = await _as_file(context, chronicle, formato, prose_only=so_historia)
    lead = "📜 Aqui está o combate."
    if chronicle.damaged:
        lead += f" Não consegui ler {count(chronicle.damaged, 'ação', 'ações')} do registro."
    if chronicle.narrator and not so_historia:
        lead += " Como você narra, ele inclui os segredos. Para compartilhar, marque `publico`."
    return Card(lead=lead, files=[file], private=True)


async def _as_file(context: Context, chronicle: Chronicle, kind: str, *, prose_only: bool) -> File:
    await archive.read_into(context.database, chronicle)
    if kind == "html":
        shown = {
            post.portrait for each in chronicle.passages for post in each.posts if post.portrait
        }
        async with context.database.transaction() as tx:
            chronicle.voices.portraits = await portraits.of_sheets(tx, shown)
    file = await asyncio.to_thread(archive.written, chronicle, kind, prose_only=prose_only)
    if len(file.data) > MAX_ATTACHMENT:
        file = File(
            f"{file.name}.zip", await asyncio.to_thread(archive.zipped, file.name, file.data)
        )
    if len(file.data) > MAX_ATTACHMENT:
        raise Refusal("Nem compactado o arquivo cabe no Discord. Tente em formato:markdown.")
    return file
