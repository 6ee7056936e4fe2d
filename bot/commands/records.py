"""The story: paging through it, and taking it away."""

import asyncio
from dataclasses import replace
from typing import Annotated

from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.options import Option
from bot.commands import archive
from bot.views.card import MAX_ATTACHMENT, Card, File
from bot.views.chronicle.as_text import history_page
from rules.refusal import Refusal, require_range

PAGE = 6
FORMATS = {"markdown": "Markdown (texto)", "html": "HTML (crônica ilustrada)", "json": "JSON"}
commands = Commands()


@commands.command("combate historico", "Folheia tudo o que aconteceu no combate")
async def history(
    context: Context, pagina: Annotated[int | None, Option("Qual página (padrão: a última)")] = None
) -> Card:
    record = await context.fight(or_closed=True)
    pages = -(-record.revision // PAGE)
    page = pages if pagina is None else require_range("A página", pagina, 1, pages)
    numbers = range(1, record.revision + 1)[(page - 1) * PAGE : page * PAGE]
    chronicle = await archive.chronicle(
        context.database, context.game(record).presenter, record, context.caller.id, numbers
    )
    return replace(history_page(chronicle, page, pages), replaces=bool(context.request.link))


@commands.command("combate exportar", "Baixa o combate deste canal, aberto ou o último")
async def export(
    context: Context,
    formato: Annotated[str, Option("Formato (padrão: Markdown)", FORMATS)] = "markdown",
) -> Card:
    record = await context.fight(or_closed=True)
    chronicle = await archive.chronicle(
        context.database, context.game(record).presenter, record, context.caller.id
    )
    extension, write = archive.FORMATS[formato]
    file = File(
        f"combate-{record.id}.{extension}", (await asyncio.to_thread(write, chronicle)).encode()
    )
    if len(file.data) > MAX_ATTACHMENT:
        file = File(
            f"{file.name}.zip", await asyncio.to_thread(archive.zipped, file.name, file.data)
        )
    if len(file.data) > MAX_ATTACHMENT:
        raise Refusal("Nem compactado o arquivo cabe no Discord. Tente em formato:markdown.")
    lead = "📜 Aqui está o combate."
    if chronicle.narrator:
        lead += " Como você narra, ele inclui o que é oculto ou secreto."
    return Card(lead=lead, files=[file], private=True)
