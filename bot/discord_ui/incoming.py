"""An interaction as a Request. Controls are read from their ids, so none is kept in memory."""

from typing import Any

import aiohttp
import discord

from bot.core.request import Caller, Request, Upload
from bot.views.card import Link
from rules.refusal import Refusal

Type = discord.AppCommandOptionType
NESTED = (Type.subcommand.value, Type.subcommand_group.value)


def request_of(interaction: discord.Interaction) -> Request:
    data: Any = interaction.data
    if interaction.guild_id is None or interaction.channel_id is None:
        raise Refusal("Só funciono dentro de um servidor. Use o comando num canal de lá.")
    link = Link.read(data["custom_id"], _values(data)) if "custom_id" in data else None
    command, typed = (link.command, []) if link else _path(data)
    options = {each["name"]: _value(interaction, each) for each in typed}
    return Request(
        str(interaction.id),
        interaction.guild_id,
        interaction.channel_id,
        _caller(interaction),
        command,
        link.options if link else options,
        link,
    )


def focused_option(interaction: discord.Interaction) -> str:
    return next((each["name"] for each in _path(interaction.data)[1] if each.get("focused")), "")


def _path(data: Any) -> tuple[str, list[Any]]:
    words = [data["name"]]
    options = data.get("options") or []
    while options and options[0]["type"] in NESTED:
        words.append(options[0]["name"])
        options = options[0].get("options") or []
    return " ".join(words), options


def _values(data: Any) -> list[str]:
    """A menu's choice, or what was written in a form."""
    if data.get("values"):
        return str(data["values"][0]).split("|")
    rows = data.get("components", ())
    fields = (each for row in rows for each in row.get("components") or [row.get("component", row)])
    return [each.get("value") or " " for each in fields]


def _value(interaction: discord.Interaction, option: Any) -> Any:
    if option["type"] != Type.attachment.value or interaction.type.name == "autocomplete":
        return option["value"]
    data: Any = interaction.data
    attachment = data["resolved"]["attachments"][str(option["value"])]

    async def download() -> bytes:
        try:
            return await interaction.client.http.get_from_cdn(attachment["url"])
        except (discord.HTTPException, aiohttp.ClientError, TimeoutError):
            raise Refusal("Não consegui baixar o arquivo do Discord. Envie de novo.") from None

    return Upload(attachment["filename"], attachment["size"], download)


def _caller(interaction: discord.Interaction) -> Caller:
    user = interaction.user
    permissions = interaction.permissions
    # `Member.roles` leaves out any role that the cache has not seen.
    roles = frozenset(map(str, (interaction.guild_id, *getattr(user, "_roles", ()))))
    manages = permissions.manage_guild or permissions.administrator
    return Caller(str(user.id), user.display_name, roles, manages, sets_rules=manages)
