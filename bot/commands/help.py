from collections.abc import Iterable

from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.game import Game, Topic
from bot.commanding.options import Option
from bot.views import help as pages
from bot.views.card import Card, Choice, Link, Menu

commands = Commands()


def _topics(games: Iterable[Game], command_list: str = "") -> dict[str, Topic]:
    return {
        "inicio": Topic("Escaramuça: primeiros passos", pages.START),
        **{key: topic for game in games for key, topic in game.help.items()},
        "narrar": Topic("Para quem narra", pages.NARRATING),
        "dados": Topic("Dados", pages.DICE),
        "comandos": Topic("Todos os comandos", command_list),
    }


def topic_option(games: Iterable[Game]) -> Option:
    titles = {key: topic.title for key, topic in _topics(games).items()}
    return Option("Sobre o quê", titles, name="tema")


@commands.command("ajuda", "Como jogar e como narrar")
async def show_help(context: Context, tema: str = "inicio") -> Card:
    registry = context.registry
    listed = (f"`/{c.name}` {c.help}" for _, c in sorted(registry.commands.items()) if c.typed)
    topics = _topics(registry.games.values(), "\n".join(listed))
    others = [Choice.of(topic.title, key) for key, topic in topics.items() if key != tema]
    return Card(
        title=topics[tema].title,
        body=topics[tema].markup,
        rows=[Menu("Outros temas…", Link("ajuda", {"tema": ""}), others)],
        tone="notice",
        private=True,
        replaces=bool(context.request.link),
    )
