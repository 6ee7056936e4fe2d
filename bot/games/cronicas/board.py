"""The narrator's hand on the board and on the modifiers."""

from typing import Annotated

from bot.commanding import lookup
from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.options import Option
from bot.commands.suggestions import Anybody, among
from bot.games.cronicas.board_picture import Board
from bot.games.cronicas.presenter import PRESENTER
from bot.games.cronicas.scene import Scene
from bot.views.announcement import heading
from bot.views.card import Card
from rules.cronicas import favours, placement
from rules.cronicas.modifiers import BY_KEY
from rules.cronicas.placement import CronicasPlay
from rules.cronicas.state import CronicasFight
from rules.names import find_one, fold
from rules.refusal import Refusal
from rules.secrecy import Sight

Squares = Annotated[str, Option("As casas: c3 c4, ou c3-c6")]
Remove = Annotated[bool, Option("Tirar, em vez de pôr?")]
STATES = {"ligado": "vale", "desligado": "não vale", "automatico": "o bot decide"}
MODIFIERS = among(*(rule.name for rule in sorted(BY_KEY.values(), key=lambda r: bool(r.times))))
commands = Commands(groups={"tabuleiro": "Crônicas: o tabuleiro"})


@commands.move("tabuleiro posicionar", "Põe uma peça numa casa (quem narra)", who="narrator")
def place(play: CronicasPlay, alvo: Anybody, casa: Annotated[str, Option("A casa: d4")]) -> None:
    placement.place(play, lookup.combatant(play.fight, alvo), play.fight.size.read(casa))


@commands.move("tabuleiro obstaculo", "Põe ou tira obstáculos (quem narra)", who="narrator")
def set_obstacles(play: CronicasPlay, casas: Squares, remover: Remove = False) -> None:
    placement.shape_terrain(play, "obstacles", play.fight.size.read_many(casas), remove=remover)


@commands.move("tabuleiro elevar", "Marca casas como terreno elevado (quem narra)", who="narrator")
def set_raised(play: CronicasPlay, casas: Squares, remover: Remove = False) -> None:
    placement.shape_terrain(play, "raised", play.fight.size.read_many(casas), remove=remover)


@commands.command("tabuleiro ver", "Mostra o tabuleiro")
async def show(context: Context) -> Card:
    record = await context.fight(or_closed=True)
    fight = Sight(record.system, record.fight).fight
    if not isinstance(fight, CronicasFight):
        raise Refusal(f"Este combate é de {record.system.title}, que não usa tabuleiro.")
    return Card(title=heading(PRESENTER, fight), picture=Board(Scene.of(fight)), private=True)


@commands.move(
    "modificador", "Crônicas: liga ou desliga um modificador (quem narra)", who="narrator"
)
def set_modifier(
    play: CronicasPlay,
    alvo: Anybody,
    nome: Annotated[str, Option("Qual modificador, no ataque desse combatente", suggest=MODIFIERS)],
    estado: Annotated[str, Option("Se ele vale (padrão: vale)", STATES)] = "ligado",
) -> None:
    rule = BY_KEY.get(fold(nome)) or find_one(nome, list(BY_KEY.values()), "modificador")
    for piece in lookup.targets(play.fight, alvo):
        favours.force(play, piece, rule, {"ligado": True, "desligado": False}.get(estado))
