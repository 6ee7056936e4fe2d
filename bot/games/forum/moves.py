from functools import partial
from typing import Annotated

from bot.commanding import lookup
from bot.commanding.commands import Commands
from bot.commanding.options import Option
from bot.commands import effects, shared_moves
from bot.commands.posts.tactics import TacticOption
from bot.commands.suggestions import ANYBODY, Anybody, As, Target
from bot.games.forum.options import (
    AttackKind,
    Bonus,
    Damage,
    Helped,
    OwnAction,
    PowerName,
    Which,
    aimed_at,
    boost,
    clash_number,
    clashes_meant,
    helped,
    means_all,
    power_named,
)
from bot.games.forum.words import ORDERS, orders
from bot.views.markup import count
from rules import rounds
from rules.events import PostureSet
from rules.forum import ahead, moves, queue
from rules.forum.events import Stepped
from rules.forum.moves import ForumPlay
from rules.forum.state import (
    MAX_TEMPO,
    MAX_VALUE,
    Answer,
    Clash,
    Fighter,
    ForumPosture,
    Opening,
    Order,
    Reaction,
)
from rules.names import listing
from rules.refusal import Refusal

commands = Commands()


@commands.move("ataque", shared_moves.ATTACK, in_round=True)
def attack(
    play: ForumPlay,
    alvo: Target,
    poder: PowerName = None,
    tipo: AttackKind = None,
    vezes: Annotated[int, Option("Fórum: quantos ataques iguais", bounds=(1, MAX_TEMPO))] = 1,
    bonus: Bonus = 0,
    dano: Damage = 0,
    pm: Annotated[int, Option("Fórum: PM gastos", bounds=(0, MAX_VALUE))] = 0,
    com: Annotated[str | None, Option("Fórum: aliados a convidar", suggest=ANYBODY)] = None,
    surpresa: Annotated[bool, Option("Fórum: ataque surpresa? (quem narra)")] = False,
    esquivavel: Annotated[bool, Option("Fórum: ataque mental que dá para esquivar?")] = False,
    como: As = None,
) -> None:
    fight = play.fight
    attackers = lookup.acting(fight, play.actor, como, partial(moves.why_not_now, fight))
    invited = lookup.targets(fight, com) if com else []
    if invited and len(attackers) > 1:
        raise Refusal(
            "Um ataque conjunto é aberto por um só: ele vai na opção “como”, "
            "e os outros na opção “com”."
        )
    for attacker in attackers:
        if vezes > attacker.actions and len(attackers) == 1:
            left = count(attacker.actions, "ação", "ações")
            raise Refusal(f"{attacker.name} tem {left} nesta rodada: não dá para {vezes} ataques.")
        how = moves.Attack(boost(attacker, poder, bonus, dano, pm), tipo, surpresa, esquivavel)
        allies = [ally for ally in invited if ally is not attacker or "*" not in (com or "")]
        aimed = aimed_at(fight, attacker, alvo)
        for _ in range(min(vezes, attacker.actions)):
            moves.attack(play, attacker, aimed, how, allies)


def _react(
    play: ForumPlay,
    reaction: Reaction,
    power: str | None,
    bonus: int,
    which: str | None,
    como: str | None,
) -> None:
    clashes = clashes_meant(play.fight, which)

    def facing(fighter: Fighter) -> list[Clash]:
        return [clash for clash in clashes if fighter.id in clash.asking]

    def why_not(fighter: Fighter) -> str | None:
        if any(fighter.id in clash.answers and clash.invited for clash in clashes) and not facing(
            fighter
        ):
            return f"O ataque a {fighter.name} ainda espera os aliados convidados."
        return None if facing(fighter) else f"{fighter.name} não tem esse ataque para responder."

    for fighter in lookup.acting(play.fight, play.actor, como, why_not):
        answer = Answer(reaction, boost(fighter, power, bonus))
        chosen = facing(fighter)
        if means_all(which):
            legal = [
                c
                for c in chosen
                if not moves.why_not_react(fighter, c, reaction, answer.boost, play.fight)
            ]
            cost = moves.cost_of(play.fight, reaction)
            chosen = (legal or chosen)[: max(1, fighter.actions // cost) if cost else None]
        for clash in chosen[: None if means_all(which) else 1]:
            moves.react(play, fighter, clash, answer)


def _declare_reaction(reaction: Reaction, help: str) -> None:
    @commands.move(reaction, help, in_round=True)
    def react(
        play: ForumPlay,
        poder: PowerName = None,
        bonus: Bonus = 0,
        ataque: Which = None,
        como: As = None,
    ) -> None:
        if reaction == "aceitar" and (poder or bonus):
            raise Refusal(
                "Quem aceita o golpe não rola nada, então não há onde pôr poder ou bônus."
            )
        _react(play, reaction, poder, bonus, ataque, como)


_declare_reaction("defesa", "Fórum: bloqueia um ataque")
_declare_reaction("esquiva", shared_moves.DODGE)
_declare_reaction("revidar", "Fórum: responde ao ataque com outro ataque")
_declare_reaction("aceitar", "Fórum: leva o golpe sem reagir, e sem gastar ação")


def _invitations(
    play: ForumPlay, which: str | None, como: str | None
) -> list[tuple[Fighter, Clash]]:
    clashes = clashes_meant(play.fight, which)

    def why_not(fighter: Fighter) -> str | None:
        invited = any(fighter.id in clash.invited for clash in clashes)
        return None if invited else f"{fighter.name} não tem convite para responder."

    return [
        (fighter, clash)
        for fighter in lookup.acting(play.fight, play.actor, como, why_not)
        for clash in [c for c in clashes if fighter.id in c.invited][
            : None if means_all(which) else 1
        ]
    ]


@commands.move("juntar", "Fórum: aceita o convite para um ataque conjunto (1 ação)", in_round=True)
def join(
    play: ForumPlay,
    poder: PowerName = None,
    bonus: Bonus = 0,
    ataque: Which = None,
    como: As = None,
) -> None:
    for fighter, clash in _invitations(play, ataque, como):
        if not fighter.posted:
            moves.join(play, fighter, clash, boost(fighter, poder, bonus))


@commands.move("recusar", "Fórum: recusa o convite para um ataque conjunto", in_round=True)
def decline(play: ForumPlay, ataque: Which = None, como: As = None) -> None:
    for fighter, clash in _invitations(play, ataque, como):
        moves.decline(play, fighter, clash)


@commands.move("contra-ataque", "Fórum: usa um contra-ataque que você ganhou", in_round=True)
def counter_attack(
    play: ForumPlay,
    poder: PowerName = None,
    bonus: Bonus = 0,
    ataque: Which = None,
    como: As = None,
) -> None:
    number = clash_number(ataque)
    named = ataque and number is None and not means_all(ataque)
    against = {c.id for c in lookup.combatants(play.fight, ataque or "")} if named else None

    def openings(fighter: Fighter) -> list[Opening]:
        numbered = (each for each in fighter.openings if number in (None, each.id))
        return [each for each in numbered if against is None or each.against in against]

    def why_not(fighter: Fighter) -> str | None:
        if openings(fighter):
            return None
        return (
            f"{fighter.name} não tem esse contra-ataque. Ele surge quando a Defesa ou a Esquiva "
            "passa do dobro do ataque, e vale até o fim do post."
        )

    for fighter in lookup.acting(play.fight, play.actor, como, why_not):
        for opening in openings(fighter)[: None if means_all(ataque) else 1]:
            if play.fight[opening.against].standing:
                queue.counter_attack(play, fighter, opening, boost(fighter, poder, bonus))


@commands.move(
    "usar", "Fórum: usa um poder que não é ataque, como uma cura (1 ação)", in_round=True
)
def use(play: ForumPlay, poder: OwnAction, alvo: Helped = None, como: As = None) -> None:
    fight = play.fight
    for fighter in lookup.acting(fight, play.actor, como, partial(moves.why_not_now, fight)):
        power = power_named(fighter, poder)
        moves.use_power(play, fighter, power, helped(fight, fighter, power, alvo))


@commands.move("movimento", "Fórum: conta um movimento, sem gastar ação", in_round=True)
def step(play: ForumPlay, como: As = None) -> None:
    for fighter in lookup.acting(play.fight, play.actor, como):
        play.emit(Stepped(fighter.id))


@commands.move("passar", shared_moves.PASS, in_round=True)
def end_post(play: ForumPlay, como: As = None) -> None:
    for fighter in lookup.acting(play.fight, play.actor, como, moves.why_not_attack):
        moves.end_post(play, fighter)


@commands.move("cancelar", shared_moves.CANCEL)
def cancel(play: ForumPlay, ataque: Which = None, como: As = None) -> None:
    """A post left ahead is its author's latest action, so it goes first."""
    fight = play.fight
    rounds.require_started(play)
    whose = lookup.acting(fight, play.actor, como) if como else lookup.controlled(fight, play.actor)
    if ataque is None and (kept := [fighter for fighter in whose if fighter.ahead]):
        for fighter in kept:
            ahead.withdraw(play, fighter)
        return
    anybody = como is None and play.by_narrator
    fighters = fight.standing if anybody else lookup.acting(fight, play.actor, como or "*")
    ids = {fighter.id for fighter in fighters}
    own = [
        (clash, strike)
        for clash in clashes_meant(fight, ataque)
        for strike in [s for s in clash.strikes if s.fighter in ids][:1]
    ]
    if not own:
        raise Refusal("Não há ataque seu em aberto para cancelar.")
    allowed = [each for each in own if play.by_narrator or not each[0].was_faced] or own
    for clash, strike in allowed if means_all(ataque) else allowed[-1:]:
        queue.withdraw(play, clash, strike)


@commands.move("postura", shared_moves.POSTURE, private=True)
def set_posture(
    play: ForumPlay,
    reacao: Annotated[Order | None, Option("Fórum: como reagir aos ataques", ORDERS)] = None,
    reservar: Annotated[
        int | None, Option("Fórum: ações que a postura nunca gasta", bounds=(0, MAX_TEMPO))
    ] = None,
    tatica: TacticOption = None,
    como: As = None,
) -> None:
    if tatica == "mais_proximo":
        raise Refusal("Fórum não tem tabuleiro. Escolha atacar ao acaso ou o mais fraco.")
    if reacao and reacao not in (known := orders(play.fight.rules)):
        options = listing((f"{key} ({words})" for key, words in known.items()), "ou")
        raise Refusal(f"Em {play.fight.rules.name} não há essa reação. Pode ser {options}.")
    for fighter in lookup.acting(play.fight, play.actor, como):
        old = fighter.posture
        reserve = old.reserve if reservar is None else reservar
        saving = old.saving and reacao is None and reservar is None
        fighter.posture = ForumPosture(
            reacao or old.reaction, reserve, tatica or old.tactic, saving
        )
        play.emit(PostureSet(play.actor or fighter.owner, fighter.id))


@commands.move("efeito", shared_moves.EFFECT)
def set_effect(
    play: ForumPlay,
    alvo: Anybody,
    nome: effects.Name = None,
    tipo: effects.Kind = None,
    valor: effects.Amount = None,
    rodadas: effects.Rounds = None,
    testes: effects.Tests = None,
    remover: effects.Remove = False,
    poder: PowerName = None,
    como: As = None,
) -> None:
    if poder is None:
        if not play.by_narrator:
            raise Refusal("Só quem narra cria efeitos. Para usar o de um poder seu, diga o poder.")
        effects.set_effect(play, alvo, nome, tipo, valor, rodadas, testes, remover)
        return
    if any((nome, tipo, valor, rodadas, testes, remover)):
        raise Refusal("O efeito de um poder vem da ficha: diga só o alvo e o poder.")
    rounds.require_running(play)
    use(play, poder, alvo, como)
