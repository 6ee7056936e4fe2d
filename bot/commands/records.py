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
from rules.fight import Person
from rules.refusal import Refusal, require_range

PAGE = 4  # each entry may take two of a message's ten embeds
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
    await archive.read_into(context.database, chronicle)
    if formato == "html":
        shown = {
            post.portrait for each in chronicle.passages for post in each.posts if post.portrait
        }
        async with context.database.transaction() as tx:
            chronicle.voices.portraits = await portraits.of_sheets(tx, shown)
    file = await asyncio.to_thread(archive.written, chronicle, formato, prose_only=so_historia)
    if len(file.data) > MAX_ATTACHMENT:
        file = File(
            f"{file.name}.zip", await asyncio.to_thread(archive.zipped, file.name, file.data)
        )
    if len(file.data) > MAX_ATTACHMENT:
        raise Refusal("Nem compactado o arquivo cabe no Discord. Tente em formato:markdown.")
    lead = "📜 Aqui está o combate."
    if chronicle.narrator and not so_historia:
        lead += " Como você narra, ele inclui os segredos. Para compartilhar, marque `publico`."
    return Card(lead=lead, files=[file], private=True)
