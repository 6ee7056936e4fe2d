"""A Card as a Discord message, always within Discord's limits."""

import asyncio
import io
import logging
from collections.abc import Sequence

import discord

from bot.discord_ui.internals import Json
from bot.views.card import Card, File, Form, Menu, Row
from bot.views.markup import clip, escape, plain
from rules.names import size

CONTENT = 2000
DESCRIPTION = 4096
ALL_EMBEDS = 6000
TITLE = 256
LABEL = 80
CHOICE = 100
FORM_TEXT = 4000
COLOURS = {"plain": 0x8A7A66, "good": 0x3BA55D, "danger": 0xC4161C, "notice": 0x14569E}
STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "good": discord.ButtonStyle.success,
    "danger": discord.ButtonStyle.danger,
    "notice": discord.ButtonStyle.primary,
}
CONTINUES = "\n-# Não coube tudo: o texto inteiro está no arquivo anexo."
log = logging.getLogger(__name__)


async def message(card: Card) -> Json:
    """Keyword arguments for sending."""
    lead = card.lead
    body = card.body
    files = list(card.files)
    if size(lead) > CONTENT:
        body = f"{lead}\n{body}"
        lead = ""
    title = clip(escape(card.title), TITLE)
    pages, whole = _paginate(body, ALL_EMBEDS - size(title) - size(CONTINUES))
    if not whole:
        pages[-1] += CONTINUES
        files.append(File("texto-inteiro.txt", plain(body).encode("utf-8-sig")))
    embeds = [discord.Embed(description=p or None, colour=COLOURS[card.tone]) for p in pages]
    embeds[0].title = title or None
    if card.picture:
        try:
            files.append(await asyncio.to_thread(card.picture.draw))
        except Exception:  # the words must still go out
            log.exception("Erro ao desenhar uma imagem")
    users = [discord.Object(person) for person in card.notify if person.isdigit()][:100]
    return {
        "content": lead or None,
        "embeds": embeds if body or title else [],
        "view": _view(card.rows),
        "files": [
            discord.File(io.BytesIO(f.data), f.name, description=f.alt or None) for f in files
        ],
        "allowed_mentions": discord.AllowedMentions(everyone=False, roles=False, users=users),
    }


def as_edit(sending: Json) -> Json:
    return {("attachments" if key == "files" else key): value for key, value in sending.items()}


def _paginate(body: str, room: int) -> tuple[list[str], bool]:
    """Breaks between lines where it can. Also says whether everything fitted."""
    pages: list[str] = []
    while room > 100:
        most = min(room, DESCRIPTION - size(CONTINUES))
        if size(body) <= most:
            return [*pages, body], True
        page = clip(body, most)[:-1]
        if (cut := page.rfind("\n")) > len(page) // 2:
            page = page[:cut]
        pages.append(page)
        body = body[len(page) :].lstrip("\n")
        room = room - size(page)
        if len(pages) == 2:
            break
    return pages, False


def _view(rows: Sequence[Row]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(rows):
        if isinstance(row, Menu):
            options = [
                discord.SelectOption(label=clip(choice.label, CHOICE), value=choice.value)
                for choice in row.choices
            ]
            # Two menus may share a link when the choices are too many for one.
            code = f"{row.link.code}:{number}"
            view.add_item(
                discord.ui.Select(
                    custom_id=code, placeholder=row.label, options=options, row=number
                )
            )
            continue
        for button in row:
            label = clip(button.label, LABEL)
            style = STYLES[button.tone]
            view.add_item(
                discord.ui.Button(label=label, style=style, custom_id=button.link.code, row=number)
            )
    view.stop()  # or discord.py would keep it in memory for ever
    return view


def modal(form: Form) -> discord.ui.Modal:
    shown = discord.ui.Modal(title=form.title, custom_id=form.link.code, timeout=None)
    field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        label=form.label, custom_id="texto", style=discord.TextStyle.paragraph, max_length=FORM_TEXT
    )
    shown.add_item(field)
    shown.stop()
    return shown
