from typing import Annotated

from bot.core.call import Call
from bot.core.options import Option
from bot.core.registry import COMMANDS, command
from bot.views.card import Card, Link, Menu
from bot.views.help import TOPICS

TITLES = {key: title for key, (title, _) in TOPICS.items()} | {"comandos": "Todos os comandos"}


@command("ajuda", "Como jogar e como narrar")
async def show_help(
    call: Call, tema: Annotated[str, Option("Sobre o quê", TITLES)] = "inicio"
) -> Card:
    listed = (f"`/{c.name}` {c.help}" for _, c in sorted(COMMANDS.items()) if c.typed)
    body = TOPICS[tema][1] if tema in TOPICS else "\n".join(listed)
    others = [(title, key) for key, title in TITLES.items() if key != tema]
    menu = Menu("Outros temas…", Link("ajuda", {"tema": ""}), others)
    pressed = bool(call.request.link)
    return Card(body, TITLES[tema], rows=[menu], tone="notice", private=True, replaces=pressed)
