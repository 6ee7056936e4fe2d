"""What a combatant can do. Each move checks everything before it changes the fight."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from rules import effects
from rules.events import RoundBegan
from rules.forum import aftermath, events, powers
from rules.forum.house.formula import FormulaFailed, Values
from rules.forum.house.models import shipped
from rules.forum.house.ruleset import REACTION_WORDS
from rules.forum.judging import TEST_OF, clash_values
from rules.forum.state import (
    Answer,
    Boost,
    Clash,
    Fighter,
    ForumFight,
    Kind,
    Power,
    Reaction,
    Strike,
)
from rules.names import listing
from rules.refusal import Refusal
from rules.roster import MAX_COMBATANTS
from rules.system import Play

ForumPlay = Play[ForumFight]
MAX_DIFFERENCE = 4
MAX_OPEN_CLASHES = 250
MAX_TARGETS = 1250  # summed over the open attacks, and over those of one move
STEPS_IN_A_MOVE = 500_000
REACTIONS: tuple[Reaction, ...] = ("defesa", "esquiva", "revidar", "aceitar")


@dataclass(frozen=True)
class Attack:
    boost: Boost = Boost()
    kind: Kind | None = None
    surprise: bool = False
    dodgeable: bool = False

    @property
    def kind_typed(self) -> bool:
        power = self.boost.power
        return self.dodgeable or self.kind not in (None, (power and power.kind) or "fisico")


def why_not_attack(fighter: Fighter) -> str | None:
    if not fighter.standing:
        return f"{fighter.name} está fora de combate."
    if fighter.stunned:
        return f"{fighter.name} está sob atordoamento, e não age enquanto ele durar."
    if fighter.posted:
        return f"{fighter.name} já encerrou o post desta rodada e só volta a agir na próxima."
    return None


def why_not_now(fight: ForumFight, fighter: Fighter) -> str | None:
    """For attacks and powers, which a fixed order keeps to one's turn."""
    turn = fight.turn
    if turn and turn.id != fighter.id and not why_not_attack(fighter):
        return (
            f"Agora é a vez de {turn.name}. Num post, {fighter.name} já pode deixar o ataque "
            "pronto para a sua vez."
        )
    return why_not_attack(fighter)


def why_not_react(
    fighter: Fighter,
    clash: Clash,
    reaction: Reaction,
    boost: Boost,
    fight: ForumFight | None = None,
) -> str | None:
    """With no fight, under Fórum's own rules."""
    rules = fight.rules if fight else shipped()
    if (rule := rules.reactions.get(reaction)) is None:
        return f"Em {rules.name} não existe {REACTION_WORDS[reaction][0].lower()}."
    if fight and rule.when:
        with suppress(FormulaFailed):  # the queue cancels such a clash
            if rule.when.value(values_for_when(fight, fighter, clash, boost)):
                return None
        return f"{fighter.name} não cumpre a condição de {rule.label} contra esse ataque."
    usual = rule.label == REACTION_WORDS[reaction][0]
    verb = rule.label.lower() if usual else f"usar {rule.label}"
    match reaction, clash.kind:
        case "defesa", "bala" if not powers.blocks_bullets(fighter, boost):
            return f"{fighter.name} não tem como bloquear balas."
        case "esquiva", "area":
            return f"Não dá para {verb} contra um ataque em área."
        case "esquiva", "mental" if not clash.dodgeable:
            return f"Não dá para {verb} contra este ataque mental."
        case "revidar", "bala" | "area" | "mental":
            return f"Não dá para {verb} contra tiros, ataques em área nem ataques mentais."
    return None


def values_for_when(fight: ForumFight, fighter: Fighter, clash: Clash, boost: Boost) -> Values:
    blocks = powers.blocks_bullets(fighter, boost)
    flags = {"bloqueia_balas": int(blocks), "golpe.esquivavel": int(clash.dodgeable)}
    return clash_values(fight, fighter, clash) | flags


def legal_reactions(
    fighter: Fighter, clash: Clash, fight: ForumFight | None = None
) -> list[Reaction]:
    return [r for r in REACTIONS if not why_not_react(fighter, clash, r, Boost(), fight)]


def cost_of(fight: ForumFight, reaction: Reaction) -> int:
    rule = fight.rules.reactions.get(reaction)
    return rule.cost if rule else 0


def affordable_reactions(fight: ForumFight, fighter: Fighter, clash: Clash) -> list[Reaction]:
    legal = legal_reactions(fighter, clash, fight)
    return [reaction for reaction in legal if cost_of(fight, reaction) <= fighter.actions]


def draft(
    fight: ForumFight,
    attacker: Fighter,
    targets: Sequence[Fighter],
    attack: Attack,
    allies: Sequence[Fighter] = (),
) -> Clash:
    """The clash that this attack would open, if it is a legal one."""
    power = attack.boost.power
    kind = attack.kind or (power and power.kind) or "fisico"
    for target in targets:
        if target is attacker or target in allies:
            raise Refusal(f"{target.name} não pode atacar a si. Escolha outro alvo.")
        if not target.standing:
            raise Refusal(f"{target.name} já está fora de combate. Escolha outro alvo.")
    if allies and not fight.rules.joint:
        raise Refusal(f"Em {fight.rules.name} não há ataques conjuntos. Cada um faz o seu.")
    if attacker in allies:
        raise Refusal(f"{attacker.name} já abre o ataque. Convide só os aliados.")
    if len(targets) > 1 and not allies and kind != "area":
        raise Refusal("Só ataques em área ou conjuntos têm vários alvos. Faça um ataque para cada.")
    if allies and abs(1 + len(allies) - len(targets)) > MAX_DIFFERENCE:
        raise Refusal(
            f"Seriam {1 + len(allies)} contra {len(targets)}, e num ataque conjunto a diferença "
            f"é de no máximo {MAX_DIFFERENCE}."
        )
    if len(fight.clashes) >= MAX_OPEN_CLASHES:
        raise Refusal(f"Já há {MAX_OPEN_CLASHES} ataques em aberto, que é o limite.")
    if _open_targets(fight) + len(targets) > (most := _most_targets(fight)):
        raise Refusal(
            f"Os ataques em aberto passariam de {most} alvos, que é o limite. "
            "Faça uma parte agora, e o resto depois que essa se resolver."
        )
    return Clash(
        id=0,
        strikes=[Strike(attacker.id, attack.boost)],
        answers={t.id: Answer("aceitar") if attack.surprise else None for t in targets},
        invited=[ally.id for ally in allies],
        kind=kind,
        surprise=attack.surprise,
        dodgeable=attack.dodgeable or bool(power and power.dodgeable),
    )


def attack(
    play: ForumPlay,
    attacker: Fighter,
    targets: Sequence[Fighter],
    how: Attack,
    allies: Sequence[Fighter] = (),
) -> None:
    if reason := why_not_now(play.fight, attacker):
        raise Refusal(reason)
    if how.surprise and not play.by_narrator:
        raise Refusal("Só quem narra pode declarar um ataque surpresa.")
    check_boost(play, attacker, how.boost, "ataque", typed_kind=how.kind_typed)
    clash = draft(play.fight, attacker, targets, how, allies)
    most = _most_targets(play.fight)
    if len(targets) > 1 and _aimed_so_far(play) + len(targets) > most:
        raise Refusal(f"Uma jogada só atinge até {most} alvos. Divida-a em duas.")
    clash.id = play.fight.next_id("clash")
    play.fight.clashes.append(clash)
    play.emit(
        events.Attacked(
            fighter=attacker.id,
            boost=how.boost,
            clash=clash.id,
            targets=tuple(clash.answers),
            invited=tuple(clash.invited),
            kind=clash.kind,
            kind_typed=how.kind_typed,
            surprise=how.surprise,
        )
    )
    spend(play, attacker, how.boost)
    for ally in allies:
        if ally.owner == attacker.owner and not why_not_attack(ally):
            join(play, ally, clash, Boost())


def _aimed_so_far(play: ForumPlay) -> int:
    """A round that the move opens starts a count of its own."""
    latest = takewhile(lambda event: not isinstance(event, RoundBegan), reversed(play.events))
    return sum(len(event.targets) for event in latest if isinstance(event, events.Attacked))


def _open_targets(fight: ForumFight) -> int:
    return sum([len(clash.answers) for clash in fight.clashes])


def _most_targets(fight: ForumFight) -> int:
    """One move may resolve them all, so long formulas leave room for fewer."""
    return min(MAX_TARGETS, max(MAX_COMBATANTS, STEPS_IN_A_MOVE // fight.rules.clash_size))


def room_for_attacks(fight: ForumFight) -> int:
    """Of one target each."""
    targets = _most_targets(fight) - _open_targets(fight)
    return max(0, min(MAX_OPEN_CLASHES - len(fight.clashes), targets))


def join(play: ForumPlay, fighter: Fighter, clash: Clash, boost: Boost) -> None:
    check_boost(play, fighter, boost, "ataque")
    clash.invited.remove(fighter.id)
    clash.strikes.append(Strike(fighter.id, boost))
    play.emit(events.JoinedAttack(fighter.id, boost, clash.id))
    spend(play, fighter, boost)


def decline(play: ForumPlay, fighter: Fighter, clash: Clash) -> None:
    clash.invited.remove(fighter.id)
    play.emit(events.Declined(fighter.id, clash.id))


def react(
    play: ForumPlay,
    fighter: Fighter,
    clash: Clash,
    answer: Answer,
    why: events.Why = "chose",
) -> None:
    fight = play.fight
    if reason := why_not_react(fighter, clash, answer.reaction, answer.boost, fight):
        legal = (_command(fight, each) for each in legal_reactions(fighter, clash, fight))
        raise Refusal(f"{reason} Use {listing(legal, 'ou')}.")
    cost = cost_of(fight, answer.reaction)
    if cost > fighter.actions:
        label = fight.rules.reactions[answer.reaction].label
        raise Refusal(
            f"{label} custa {cost} ações, e {fighter.name} tem {fighter.actions}."
            if fighter.actions
            else f"{fighter.name} já não tem ações nesta rodada, e só pode aceitar o golpe."
        )
    tested = answer.reaction != "aceitar"
    if tested:
        check_boost(play, fighter, answer.boost, TEST_OF[answer.reaction])
    clash.answers[fighter.id] = answer if why == "chose" else Answer(answer.reaction, unasked=True)
    play.emit(events.Reacted(fighter.id, answer.boost, clash.id, answer.reaction, why))
    if tested:
        spend(play, fighter, answer.boost, cost)


def _command(fight: ForumFight, reaction: Reaction) -> str:
    label = fight.rules.reactions[reaction].label
    return f"/{reaction}" if label == REACTION_WORDS[reaction][0] else f"/{reaction} ({label})"


def use_power(play: ForumPlay, fighter: Fighter, power: Power, targets: Sequence[Fighter]) -> None:
    """A power that helps takes an action and no roll. One that harms must land as an attack."""
    if reason := why_not_now(play.fight, fighter):
        raise Refusal(reason)
    if reason := powers.why_not_alone(power):
        raise Refusal(reason)
    if len(targets) > 1 and power.kind != "area":
        raise Refusal(f"{power.name} não é de área, então vale para um alvo só.")
    for target in targets:
        if not powers.reaches(power, target):
            raise Refusal(
                f"{target.name} está fora de combate, e {power.name} não levanta ninguém."
            )
        if power.gift and not effects.has_room(target, power.gift):
            raise Refusal(f"{target.name} já tem {effects.MAX_EFFECTS} efeitos, que é o limite.")
    _require_means(play, fighter, Boost(power))
    play.emit(events.PowerUsed(fighter.id, Boost(power), tuple(each.id for each in targets)))
    for target in targets:
        aftermath.bless(play, target, power)
    spend(play, fighter, Boost(power))


def stun(play: ForumPlay) -> None:
    """Whoever is under it loses the actions that it has."""
    for fighter in play.fight.combatants:
        if fighter.effects and fighter.stunned and fighter.standing:
            fighter.actions = 0
            if not fighter.posted:
                end_post(play, fighter)
            fighter.openings = ()


def end_post(play: ForumPlay, fighter: Fighter) -> None:
    fighter.posted = True
    play.emit(events.PostEnded(fighter.id, spent=not fighter.actions, stunned=fighter.stunned))
    if fighter.openings:
        fighter.openings = ()
        play.emit(events.OpeningLapsed(fighter.id))


def spend(play: ForumPlay, fighter: Fighter, boost: Boost, actions: int = 1) -> None:
    fighter.actions -= actions
    powers.pay(play.fight, fighter, boost)
    if not fighter.actions and not fighter.posted:
        end_post(play, fighter)


def check_boost(
    play: ForumPlay, fighter: Fighter, boost: Boost, test: str, *, typed_kind: bool = False
) -> None:
    typed = typed_kind or boost.bonus or boost.damage or boost.pm
    if typed and play.fight.duel and not play.vetted:
        raise Refusal(
            "Num duelo ninguém digita bônus, dano, PM ou tipo. Use um poder da ficha (veja "
            "/ficha ver)."
        )
    if typed and play.fight.house.strict and not (play.by_narrator or play.vetted):
        raise Refusal(
            "Neste combate só quem narra digita bônus, dano, PM ou tipo. "
            "Use um poder da ficha (veja /ficha poder)."
        )
    # What was vetted stands, even if it was posted under a release that asked less.
    power = None if play.vetted else boost.power
    if power and (reason := powers.why_useless(play.fight.rules, power, test)):
        raise Refusal(reason)
    _require_means(play, fighter, boost)


def _require_means(play: ForumPlay, fighter: Fighter, boost: Boost) -> None:
    if reason := powers.why_not_ready(play.fight, fighter, boost.power):
        raise Refusal(reason)
    if boost.cost > fighter.pm:
        pm = play.fight.rules.label("pm")
        raise Refusal(f"Isso custa {boost.cost} {pm}, e {fighter.name} tem {fighter.pm}.")
