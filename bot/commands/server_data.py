"""All that the bot keeps about a server, for those who manage it."""

from typing import Annotated

from bot.core.archive import server_archive
from bot.core.call import Call
from bot.core.options import Option
from bot.core.registry import command
from bot.storage import servers
from bot.views.card import MAX_ATTACHMENT, Card, File
from rules.names import fold
from rules.refusal import Refusal

CONFIRMATION = "apagar tudo"


def _require_manager(call: Call) -> None:
    if not call.caller.manages_server:
        raise Refusal("Só quem tem a permissão Gerenciar servidor pode fazer isso.")


@command("servidor exportar", "Baixa os combates, fichas e regras daqui (gerenciar servidor)")
async def export(call: Call) -> Card:
    _require_manager(call)
    with call.workers.slot("exportação", call.caller.id):
        data = await server_archive(call.database, call.request.guild_id)
    if len(data) > MAX_ATTACHMENT:
        raise Refusal(
            "O arquivo não cabe no Discord. Quem hospeda o bot pode gerá-lo com: "
            f"escaramuca exportar-servidor {call.request.guild_id} servidor.zip"
        )
    lead = "📦 Tudo o que guardo deste servidor, inclusive fichas ocultas."
    return Card(lead=lead, files=[File("servidor.zip", data)], private=True)


@command("servidor apagar", "Apaga de vez os combates, fichas e regras daqui (gerenciar servidor)")
async def erase(
    call: Call, confirmar: Annotated[str, Option(f"Escreva: {CONFIRMATION}")] = ""
) -> Card:
    _require_manager(call)
    if fold(confirmar) != CONFIRMATION:
        raise Refusal(
            "Isso apaga os combates e as fichas de todo mundo, sem volta. Guarde antes uma cópia "
            f"com /servidor exportar. Para seguir, escreva em confirmar: {CONFIRMATION}"
        )
    async with call.changing_server() as tx:
        await servers.erase(tx, call.request.guild_id)
    return Card(lead="🗑️ Apaguei todos os combates, fichas, rolagens e regras deste servidor.")
