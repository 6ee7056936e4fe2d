"""Saying what the bot may not do in a channel, and how to let it."""

import discord

from rules.names import listing

NEEDED = {
    "view_channel": "Ver canal",
    "send_messages": "Enviar mensagens",
    "embed_links": "Inserir links",
    "attach_files": "Anexar arquivos",
}
IN_THREADS = {"send_messages_in_threads": "Enviar mensagens em tópicos"}
HOW_TO_GRANT = "Quem gerencia o canal libera em Editar canal, Permissões."
TIME_STANDS = "Enquanto eu não puder avisar ninguém, os prazos não vencem."


def lacking(interaction: discord.Interaction) -> list[str]:
    needed = dict(NEEDED)
    if isinstance(interaction.channel, discord.Thread):
        del needed["send_messages"]
        needed |= IN_THREADS
    granted = interaction.app_permissions
    if granted.administrator:
        return []
    return [name for flag, name in needed.items() if not getattr(granted, flag)]


def warning(missing: list[str]) -> str:
    if missing:
        names = listing(f"**{name}**" for name in missing)
        return f"⚠️ Neste canal estou sem {names}. {HOW_TO_GRANT} {TIME_STANDS}"
    return (
        "⚠️ Não consigo escrever aqui por conta própria. Se é um tópico privado, me mencione nele; "
        f"se está trancado, destranque-o; senão, falta **Ver canal**. {HOW_TO_GRANT} {TIME_STANDS}"
    )
