from typing import Annotated

from bot.commanding import lookup
from bot.commanding.commands import Commands
from bot.commanding.options import Option
from bot.commands import shared_moves
from bot.commands.suggestions import Anybody, from_fight
from bot.sheets.form import pick
from bot.views.story import EFFECT_KINDS
from rules import effects
from rules.fight import Effect, EffectKind
from rules.names import clean_name
from rules.refusal import Refusal
from rules.system import AnyPlay

MAX_AMOUNT = 1_000_000
IN_FORCE = from_fight(lambda fight, _: (e.name for c in fight.standing for e in c.effects))
Name = Annotated[str | None, Option("Nome do efeito: Veneno, Bênção…", suggest=IN_FORCE)]
Kind = Annotated[EffectKind | None, Option("O que ele faz", EFFECT_KINDS)]
Amount = Annotated[int | None, Option("Quanto", bounds=(1, MAX_AMOUNT))]
Rounds = Annotated[
    int | None,
    Option("Rodadas que dura, contando esta (padrão: 1)", bounds=(1, effects.MAX_ROUNDS)),
]
Tests = Annotated[
    str | None, Option("Onde vale: ataque, defesa, esquiva, dano (padrão: nos testes)")
]
Remove = Annotated[bool, Option("Acabar agora com o efeito desse nome?")]
commands = Commands()


@commands.move("efeito", shared_moves.EFFECT, who="narrator")
def set_effect(
    play: AnyPlay,
    alvo: Anybody,
    nome: Name = None,
    tipo: Kind = None,
    valor: Amount = None,
    rodadas: Rounds = None,
    testes: Tests = None,
    remover: Remove = False,
) -> None:
    targets = lookup.targets(play.fight, alvo)
    if remover and nome:
        for target in targets:
            effects.end(play, target, nome)
        return
    if tipo and tipo not in play.system.effect_kinds:
        raise Refusal(f"Esse tipo de efeito não existe em {play.system.title}.")
    amount = 0 if tipo == "atordoado" else valor
    if not (nome and tipo) or amount is None:
        raise Refusal("Um efeito precisa de nome, tipo e valor. Para tirar um, nome e remover.")
    tests = tuple(dict.fromkeys(pick(testes or "", play.system.effect_tests)))
    name = clean_name(nome, "O nome do efeito", effects.MAX_EFFECT_NAME)
    for target in targets:
        effects.begin(play, target, Effect(name, tipo, amount, rodadas or 1, tests))
