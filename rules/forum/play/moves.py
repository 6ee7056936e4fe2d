"""What a fighter can do: attack, join, react, use a power and end its post.

Each move checks everything before it changes the fight. Each `why_not_…` function returns the
refusal for a player to read, or None if there is none. `queue.py` resolves what these moves open.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import takewhile

from rules.forum import events
from rules.forum.model import DAMAGE, Power
from rules.forum.play import judging, origins, powers, prices, users_numbers, uses
from rules.forum.play.prices import Obstacle, Price
from rules.forum.rulefile.formula import Formula, FormulaFailed, Values
from rules.forum.rulefile.ruleset import TAKING, USUAL_REACTIONS, Reaction, ReactionRule, Ruleset
from rules.forum.state import (
    PLAIN,
    Answer,
    Boost,
    Clash,
    Fighter,
    ForumFight,
    LostTurn,
    PendingUse,
    Strike,
)
from rules.refusal import Refusal
from rules.table import effects
from rules.table.events import RoundBegan
from rules.table.roster import MAX_COMBATANTS
from rules.table.system import Play
from rules.text.lists import listing

ForumPlay = Play[ForumFight]
MAX_DIFFERENCE = 4  # The two sides of a joint attack differ by at most this many fighters.
MAX_OPEN_CLASHES = 250
MAX_TARGETS = 1250  # This holds for all the open attacks, and for all those of one move.
STEPS_IN_A_MOVE = 500_000  # One move should work out no more steps of formulas than this.
HINDRANCES = {
    "out": "{} está fora de combate.",
    "no actions": "{} já encerrou o post desta rodada e só volta a agir na próxima.",
}


def lapse_key(cause: Refusal) -> str:
    """Return the key by which a `Lapsed` event tells why something could not be done."""
    return cause.key if isinstance(cause, Obstacle) else "impossible"


def _hindrance(fighter: Fighter) -> str | None:
    """Return the key of whatever keeps the fighter from attacking, if anything does."""
    if not fighter.can_act:
        return "out"
    if fighter.stunned:
        return "stunned"
    return "no actions" if fighter.posted else None


def why_not_attack(fighter: Fighter) -> str | None:
    key = _hindrance(fighter)
    if key is None:
        return None
    if key == "stunned":
        return why_impeded(fighter, "agir")
    return HINDRANCES[key].format(fighter.name)


def why_impeded(fighter: Fighter, what: str) -> str | None:
    """Say which effect keeps the fighter from "agir" or from "reagir"."""
    if (effect := fighter.impeded(what)) is None:
        return None
    verb = "age" if what == "agir" else "reage"
    if effect.condition:
        return f"{fighter.name} não {verb} enquanto durar a condição {effect.name}."
    return f"{fighter.name} está sob atordoamento, e não {verb} enquanto ele durar."


def _require_turn(fight: ForumFight, fighter: Fighter) -> None:
    if reason := why_not_now(fight, fighter):
        raise Obstacle(reason, _hindrance(fighter) or "impossible")


def why_not_now(fight: ForumFight, fighter: Fighter) -> str | None:
    """Say why the fighter cannot attack or use a power now, as when it is not its turn."""
    turn = fight.turn
    if turn and turn.id != fighter.id and not why_not_attack(fighter):
        return (
            f"Agora é a vez de {turn.name}. Num post, {fighter.name} já pode deixar a ação "
            "pronta para a sua vez."
        )
    return why_not_attack(fighter)


def why_not_react(
    fight: ForumFight, fighter: Fighter, clash: Clash, reaction: Reaction, boost: Boost = PLAIN
) -> str | None:
    """Say why the rule file does not let this reaction meet this attack, whatever it costs."""
    rules = fight.rules
    rule = rules.reactions.get(reaction)
    if rule is None:
        usual = USUAL_REACTIONS.get(reaction)
        name = usual.label.lower() if usual else "essa reação"
        return f"Em {rules.name} não existe {name}."
    only = forced(fight, fighter, clash)
    if only == reaction:
        return None
    if only:
        return f"Contra esse ataque só vale {rules.reactions[only].label}."
    if rule.mandatory:
        return f"{rule.label} não vale contra esse ataque."
    if _holds(fight, fighter, clash, reaction, boost):
        return None
    if rule.own_condition:
        return f"{fighter.name} não cumpre a condição de {rule.label} contra esse ataque."
    is_usual = not rule.is_new and rule.label == USUAL_REACTIONS[reaction].label
    verb = rule.label.lower() if is_usual else f"usar {rule.label}"
    return rule.refusal.format(name=fighter.name, verb=verb)


def _holds(
    fight: ForumFight, fighter: Fighter, clash: Clash, reaction: Reaction, boost: Boost
) -> bool:
    """Say whether the reaction's `quando` holds. If it cannot be worked out, it does not."""
    rule = fight.rules.reactions[reaction]
    if rule.when is None:
        return True
    with suppress(FormulaFailed):  # The queue cancels such a clash.
        return is_met(fight, fighter, clash, rule.when, boost)
    return False


def forced(fight: ForumFight, fighter: Fighter, clash: Clash) -> Reaction | None:
    """Return the first mandatory reaction that applies to this attack, or None if none does."""
    for reaction in fight.rules.mandatory:
        if _holds(fight, fighter, clash, reaction, PLAIN):
            return reaction
    return None


def is_met(fight: ForumFight, fighter: Fighter, clash: Clash, when: Formula, boost: Boost) -> bool:
    """Work out a reaction's `quando`. Most read only the blow, and need no sheet worked out."""
    facts = judging.flags_of(clash) | {"golpe.esquivavel": int(clash.dodgeable)}
    if "bloqueia_balas" in when.names:
        facts["bloqueia_balas"] = int(powers.blocks_bullets(fighter, powers.armed(fighter, boost)))
    values: Values = facts | clash.facts
    if set(when.names).difference(values):
        own = judging.own_values(fight, fighter, powers.armed(fighter, boost), facts)
        values = judging.answering(fight.rules, own, clash.facts)
    return bool(when.value(values))


def legal_reactions(fight: ForumFight, fighter: Fighter, clash: Clash) -> list[Reaction]:
    """Return the reactions that can meet this attack with no power, whatever they cost."""
    if only := forced(fight, fighter, clash):
        return [only]
    if clash.surprise or fighter.impeded("reagir"):
        return [TAKING]
    optional = (key for key, rule in fight.rules.reactions.items() if not rule.mandatory)
    return [key for key in optional if _holds(fight, fighter, clash, key, PLAIN)]


def as_made(fight: ForumFight, fighter: Fighter, answer: Answer) -> Answer:
    """Return the answer as it is paid for, which for "revidar" includes the weapon."""
    boost = powers.armed(fighter, answer.boost) if answer.reaction == "revidar" else answer.boost
    boost = users_numbers.of_boost(fight, fighter, boost)
    return answer if boost is answer.boost else replace(answer, boost=boost)


def affords(fight: ForumFight, fighter: Fighter, answer: Answer) -> bool:
    price = prices.of_answer(fight.rules, as_made(fight, fighter, answer))
    return prices.obstacle(fight, fighter, price) is None


def affordable_reactions(fight: ForumFight, fighter: Fighter, clash: Clash) -> list[Reaction]:
    legal = legal_reactions(fight, fighter, clash)
    return [reaction for reaction in legal if affords(fight, fighter, Answer(reaction))]


def clash_of(
    fight: ForumFight,
    attacker: Fighter,
    targets: Sequence[Fighter],
    boost: Boost,
    *,
    counter: bool = False,
) -> Clash:
    """Build the clash of an attack, with no checks.

    Whoever is surprised has answered already, and a counter-attack is always a surprise.
    """
    rules = fight.rules
    boost = powers.ready(fight, attacker, boost)
    clash = Clash(
        id=0,
        strikes=[Strike(attacker.id, boost)],
        answers=dict.fromkeys(target.id for target in targets),
        kind=boost.attack_kind,
        surprise=boost.surprise or counter,
        dodgeable=boost.dodgeable or any(power.dodgeable for power in boost.powers),
        counter=counter,
    )
    if rules.deciding_fields:
        values = judging.own_values(fight, attacker, boost, judging.flags_of(clash))
        for name in rules.deciding_fields:
            value = values[name]
            if not isinstance(value, tuple):  # A field with dice has no value yet.
                clash.facts[name] = value
    if clash.surprise:
        for target in targets:
            clash.answers[target.id] = Answer(forced(fight, target, clash) or TAKING)
    return clash


def checked_clash(
    fight: ForumFight,
    attacker: Fighter,
    targets: Sequence[Fighter],
    boost: Boost,
    allies: Sequence[Fighter] = (),
) -> Clash:
    """Return the clash that this attack would open, or refuse it. Nothing is changed."""
    _check_sides(fight, attacker, targets, boost, allies)
    boost = powers.ready(fight, attacker, boost)
    require_gates(fight, attacker, boost, targets)
    if allies and boost.blows > 1:
        raise Refusal("Um ataque conjunto é de um golpe só. Tire os aliados, ou o poder.")
    _check_room(fight, len(targets), boost.blows)
    clash = clash_of(fight, attacker, as_guarded(fight, attacker, targets, allies), boost)
    clash.invited = [ally.id for ally in allies]
    return clash


def require_gates(
    fight: ForumFight, user: Fighter, boost: Boost, targets: Sequence[Fighter]
) -> None:
    """Refuse a power whose `quando` does not hold of one of these targets."""
    if reason := powers.why_not_against(fight, user, boost, targets):
        raise Refusal(reason)


def as_guarded(
    fight: ForumFight, attacker: Fighter, targets: Sequence[Fighter], allies: Sequence[Fighter] = ()
) -> Sequence[Fighter]:
    """Return whom an attack on these targets reaches. A lone target's guardian takes its place."""
    guardian = origins.guardian(fight, attacker, targets[0]) if len(targets) == 1 else None
    return [guardian] if guardian and guardian not in allies else targets


def _check_sides(
    fight: ForumFight,
    attacker: Fighter,
    targets: Sequence[Fighter],
    boost: Boost,
    allies: Sequence[Fighter],
) -> None:
    for target in targets:
        if target is attacker or target in allies:
            raise Refusal(f"{target.name} não pode atacar a si. Escolha outro alvo.")
        if not target.can_be_targeted:
            raise Obstacle(
                f"{target.name} já está fora de combate. Escolha outro alvo.", "target out"
            )
    if allies and not fight.rules.joint:
        raise Refusal(f"Em {fight.rules.name} não há ataques conjuntos. Cada um faz o seu.")
    if attacker in allies:
        raise Refusal(f"{attacker.name} já abre o ataque. Convide só os aliados.")
    if len(targets) > 1 and not allies and not powers.strikes_an_area(attacker, boost):
        raise Refusal("Só ataques em área ou conjuntos têm vários alvos. Faça um ataque para cada.")
    if allies and abs(1 + len(allies) - len(targets)) > MAX_DIFFERENCE:
        raise Refusal(
            f"Seriam {1 + len(allies)} contra {len(targets)}, e num ataque conjunto a diferença "
            f"é de no máximo {MAX_DIFFERENCE}."
        )


def _check_room(fight: ForumFight, targets: int, blows: int) -> None:
    if len(fight.clashes) + blows > MAX_OPEN_CLASHES:
        raise Refusal(f"Cabem {MAX_OPEN_CLASHES} ataques em aberto, que é o limite.")
    most = _most_targets(fight)
    if _open_targets(fight) + targets * blows > most:
        raise Refusal(
            f"Os ataques em aberto passariam de {most} alvos, que é o limite. "
            "Faça uma parte agora, e o resto depois que essa se resolver."
        )


def checked_attack(
    play: ForumPlay,
    attacker: Fighter,
    targets: Sequence[Fighter],
    boost: Boost,
    allies: Sequence[Fighter] = (),
) -> Clash:
    """Return the clash of an attack that may be made now, or refuse it. Nothing is changed."""
    _require_turn(play.fight, attacker)
    if boost.surprise and not play.by_narrator:
        raise Refusal("Só quem narra pode declarar um ataque surpresa.")
    boost = powers.ready(play.fight, attacker, boost)
    check_boost(play, attacker, boost, "ataque")
    clash = checked_clash(play.fight, attacker, targets, boost, allies)
    aimed_at = len(targets) * boost.blows
    if aimed_at > 1 and _aimed_so_far(play) + aimed_at > (most := _most_targets(play.fight)):
        raise Refusal(f"Uma jogada só atinge até {most} alvos. Divida-a em duas.")
    return clash


def attack(
    play: ForumPlay,
    attacker: Fighter,
    targets: Sequence[Fighter],
    boost: Boost,
    allies: Sequence[Fighter] = (),
) -> None:
    """Check an attack, and declare it."""
    declare(play, checked_attack(play, attacker, targets, boost, allies), targets[0])


def declare(play: ForumPlay, clash: Clash, aimed_at: Fighter) -> None:
    """Open a checked attack and pay for it. The allies that have the same owner join it at once."""
    attacker = play.fight[clash.opener]
    allies = [play.fight[each] for each in clash.invited]
    price = prices.of_attack(clash.strikes[0].boost)
    if aimed_at.id not in clash.answers:
        play.emit(events.Guarded(next(iter(clash.answers)), aimed_at.id, attacker.id))
    _open_blows(play, clash)
    spend(play, attacker, price)
    for ally in allies:
        is_unasked = ally.owner == attacker.owner or ally.summoning is not None
        if is_unasked and passes(partial(_check_join, play, ally, clash, PLAIN)):
            join(play, ally, clash, Boost())
        elif ally.summoning:
            decline(play, ally, clash)


def _open_blows(play: ForumPlay, first: Clash) -> None:
    """Put the attack in the queue, once for each of its blows."""
    fight = play.fight
    boost = first.strikes[0].boost
    blows = [first, *(deepcopy(first) for _ in range(boost.blows - 1))]
    for number, clash in enumerate(blows, 1):
        clash.id = fight.next_id("clash")
        clash.volley = first.id if len(blows) > 1 else 0
        fight.clashes.append(clash)
        play.emit(
            events.Attacked(
                fighter=clash.opener,
                boost=boost,
                clash=clash.id,
                targets=tuple(clash.answers),
                invited=tuple(clash.invited),
                kind=clash.kind,
                kind_typed=boost.kind_typed,
                surprise=boost.surprise,
                blow=number,
            )
        )


def other_blows(fight: ForumFight, clash: Clash) -> list[Clash]:
    """Return the open clashes that were bought for the same price as this one."""
    if not clash.volley:
        return []
    return [each for each in fight.clashes if each.volley == clash.volley and each.id != clash.id]


def _aimed_so_far(play: ForumPlay) -> int:
    """Count the targets of this move's attacks. A round that it opens starts a count of its own."""
    latest = takewhile(lambda event: not isinstance(event, RoundBegan), reversed(play.events))
    return sum(len(event.targets) for event in latest if isinstance(event, events.Attacked))


def _open_targets(fight: ForumFight) -> int:
    return sum([len(clash.answers) for clash in fight.clashes])


def _most_targets(fight: ForumFight) -> int:
    """Return how many targets the open attacks may have in all.

    One move may resolve them all, so long formulas leave room for fewer.
    """
    size = fight.rules.clash_size + max([c.sheet.formula_size for c in fight.combatants])
    return min(MAX_TARGETS, max(MAX_COMBATANTS, STEPS_IN_A_MOVE // size))


def room_for_attacks(fight: ForumFight) -> int:
    """Return how many more attacks of one target each can be opened."""
    targets = _most_targets(fight) - _open_targets(fight)
    return max(0, min(MAX_OPEN_CLASHES - len(fight.clashes), targets))


def _check_join(play: ForumPlay, fighter: Fighter, clash: Clash, boost: Boost) -> None:
    if reason := why_not_attack(fighter):
        raise Refusal(reason)
    check_boost(play, fighter, boost, "juntar")
    targets = [play.fight[each] for each in clash.answers]
    require_gates(play.fight, fighter, powers.armed(fighter, boost), targets)


def join(play: ForumPlay, fighter: Fighter, clash: Clash, boost: Boost) -> None:
    """Accept the invitation to a joint attack, and pay for it."""
    boost = powers.ready(play.fight, fighter, boost)
    _check_join(play, fighter, clash, boost)
    clash.invited.remove(fighter.id)
    clash.strikes.append(Strike(fighter.id, boost))
    play.emit(events.JoinedAttack(fighter.id, boost, clash.id))
    spend(play, fighter, prices.of_attack(boost))


def decline(play: ForumPlay, fighter: Fighter, clash: Clash) -> None:
    clash.invited.remove(fighter.id)
    play.emit(events.Declined(fighter.id, clash.id))


def check_answer(play: ForumPlay, fighter: Fighter, clash: Clash, answer: Answer) -> None:
    """Refuse the answer unless it is legal and the fighter can pay for it."""
    fight = play.fight
    if reason := why_not_react(fight, fighter, clash, answer.reaction, answer.boost):
        legal = (_command(fight, each) for each in legal_reactions(fight, fighter, clash))
        raise Refusal(f"{reason} Use {listing(legal, 'ou')}.")
    rules = fight.rules
    rule = rules.reactions[answer.reaction]
    is_free = rule.mandatory or (answer.reaction == TAKING and answer.boost == PLAIN)
    if not is_free and (reason := why_impeded(fighter, "reagir")):
        raise Obstacle(reason, "stunned")
    _require_means_to_react(rules, fighter, rule)
    if answer.reaction == TAKING and answer.boost.is_typed:
        raise Refusal(powers.NO_ROLL)
    if not is_free:
        check_boost(play, fighter, answer.boost, answer.reaction)
        require_gates(fight, fighter, answer.boost, [fight[clash.opener]])


def _require_means_to_react(rules: Ruleset, fighter: Fighter, rule: ReactionRule) -> None:
    left = prices.means_to_react(rules, fighter)
    if rule.cost <= left:
        return
    what = "reações" if rules.reactions_a_round else "ações"
    if left:
        reason = f"{rule.label} custa {rule.cost} {what}, e {fighter.name} tem {left}."
    else:
        reason = f"{fighter.name} já não tem {what} nesta rodada, e só pode aceitar o golpe."
    raise Obstacle(reason, "no actions")


def react(
    play: ForumPlay, fighter: Fighter, clash: Clash, answer: Answer, why: events.Why = "chose"
) -> None:
    check_answer(play, fighter, clash, answer)
    answer = as_made(play.fight, fighter, answer)
    clash.answers[fighter.id] = (
        answer if why == "chose" else Answer(answer.reaction, answer.boost, unasked=True)
    )
    play.emit(events.Reacted(fighter.id, answer.boost, clash.id, answer.reaction, why))
    if answer.reaction != TAKING or answer.boost != PLAIN:
        spend(play, fighter, prices.of_answer(play.fight.rules, answer))


def _command(fight: ForumFight, reaction: Reaction) -> str:
    """Return the command that makes this reaction, for a refusal to name."""
    rule = fight.rules.reactions[reaction]
    if rule.is_new:
        return f"/reagir ({rule.label})"
    is_usual = rule.label == USUAL_REACTIONS[reaction].label
    return f"/{reaction}" if is_usual else f"/{reaction} ({rule.label})"


def _needs_its_turn(fight: ForumFight, fighter: Fighter, power: Power) -> bool:
    """Say whether the fighter must be free to attack in order to use this power.

    Between fights anybody who stands may use one. In a round, a power that costs no action may
    also follow the attack that spent the last one.
    """
    hindrance = _hindrance(fighter)
    if fight.between_fights:
        return hindrance == "out"
    return power.cost.actions > 0 or hindrance != "no actions"


def check_use(play: ForumPlay, fighter: Fighter, power: Power, targets: Sequence[Fighter]) -> None:
    """Refuse unless the fighter can use this power on these targets now."""
    if _needs_its_turn(play.fight, fighter, power):
        _require_turn(play.fight, fighter)
    if reason := powers.why_not_alone(play.fight.rules, power):
        raise Refusal(reason)
    if len(targets) > 1 and power.kind != "area":
        raise Refusal(f"{power.name} não é de área, então vale para um alvo só.")
    for target in targets:
        if target.is_dead:
            raise Obstacle(f"{target.name} morreu, e nenhum poder muda isso.", "target out")
        if not powers.reaches(play.fight, power, target):
            reason = f"{target.name} está fora de combate, e {power.name} não levanta ninguém."
            if target.has_fallen and powers.is_first_aid(play.fight.rules, power):
                reason = f"{target.name} já está estável, e {power.name} não levanta ninguém."
            raise Obstacle(reason, "target out")
        if power.gift and not effects.has_room(target, power.gift):
            raise Refusal(f"{target.name} já tem {effects.MAX_EFFECTS} efeitos, que é o limite.")
    power = users_numbers.of_power(play.fight, fighter, power)
    prices.require(play.fight, fighter, prices.of_use(Boost(power)))
    require_gates(play.fight, fighter, Boost(power), targets)
    if play.fight.between_fights and uses.is_needless(play, fighter, power, targets):
        names = listing(target.name for target in targets)
        raise Obstacle(f"{power.name} não mudaria nada em {names} agora.", "needless")


def use_power(play: ForumPlay, fighter: Fighter, power: Power, targets: Sequence[Fighter]) -> None:
    """Check the use of a power by itself, and declare it."""
    check_use(play, fighter, power, targets)
    declare_use(play, fighter, power, targets)


def declare_use(
    play: ForumPlay, fighter: Fighter, power: Power, targets: Sequence[Fighter]
) -> None:
    """Pay for a checked use of a power, and put it in the queue. It needs no roll."""
    fight = play.fight
    power = users_numbers.of_power(fight, fighter, power)
    reached = tuple(each.id for each in targets)
    play.emit(events.PowerUsed(fighter.id, Boost(power), reached))
    if power.on_use:
        fight.uses += (PendingUse(fighter.id, power, reached, fight.serials.get("clash", 0)),)
    spend(play, fighter, prices.of_use(Boost(power)))


def stun(play: ForumPlay) -> None:
    """End the post of each stunned fighter. One that cannot react either loses its actions.

    A stun that is cured within the round gives back what it took. A rule file's condition does not,
    or a blow that wakes a sleeper would hand it a turn.
    """
    for fighter in play.fight.combatants:
        if fighter.lost_to_stun and not (fighter.stunned or play.fight.held):
            _give_turn_back(play, fighter, fighter.lost_to_stun)
        elif fighter.effects and fighter.stunned and fighter.can_act:
            is_a_stun = any(effect.kind == "atordoado" for effect in fighter.effects)
            if is_a_stun and not fighter.lost_to_stun:
                fighter.lost_to_stun = LostTurn(fighter.actions, not fighter.posted)
            if fighter.impeded("reagir"):
                fighter.actions = 0
            if not fighter.posted:
                end_post(play, fighter)
            fighter.counter_chances = ()


def _give_turn_back(play: ForumPlay, fighter: Fighter, lost: LostTurn) -> None:
    fighter.lost_to_stun = None
    fighter.actions = lost.actions
    if lost.post_was_open and fighter.can_act:
        fighter.posted = False
        play.emit(events.PostReopened(fighter.id))


def end_post(play: ForumPlay, fighter: Fighter) -> None:
    fighter.posted = True
    effect = fighter.impeded("agir")
    cause = effect.name if effect and effect.condition else ""
    play.emit(events.PostEnded(fighter.id, not fighter.actions, fighter.stunned, cause))
    if fighter.counter_chances:
        fighter.counter_chances = ()
        play.emit(events.CounterChanceLapsed(fighter.id))


def spend(play: ForumPlay, fighter: Fighter, price: Price) -> None:
    """Pay the price. Spending the last action ends the post."""
    prices.pay(play, fighter, price)
    if not (fighter.actions or fighter.posted or play.fight.between_fights):
        end_post(play, fighter)


def price_of(fight: ForumFight, fighter: Fighter, boost: Boost, action: str) -> Price:
    """Return what an action costs with this boost.

    `action` is a reaction's key, "ataque", "juntar" or "contra-ataque".
    """
    if action in fight.rules.reactions:
        return prices.of_answer(fight.rules, as_made(fight, fighter, Answer(action, boost)))
    price = prices.of_counter if action == "contra-ataque" else prices.of_attack
    return price(powers.ready(fight, fighter, boost))


def check_boost(
    play: ForumPlay, fighter: Fighter, boost: Boost, action: str, *, anew: bool = False
) -> None:
    """Refuse unless the boost is allowed in this action, and the fighter can pay for it.

    `action` is as `price_of` takes it. A `vetted` play was checked when it was posted, so only the
    price is checked again. `anew` says that the boost is being chosen only now, so its powers are
    checked even in such a play.
    """
    if boost.is_typed and not play.vetted:
        _check_typed(play, boost)
    # A vetted boost stands, even if an older release, with fewer checks, accepted it.
    if anew or not play.vetted:
        for power in boost.powers:
            _check_power(play.fight.rules, power, action)
    prices.require(play.fight, fighter, price_of(play.fight, fighter, boost, action))


def _check_typed(play: ForumPlay, boost: Boost) -> None:
    """Refuse a typed bonus, damage, PM or kind where the fight allows none, or it is useless."""
    if play.fight.duel:
        raise Refusal(
            "Num duelo ninguém digita bônus, dano, PM ou tipo. Use um poder da ficha (veja "
            "/ficha ver)."
        )
    if play.fight.house.strict and not play.by_narrator:
        raise Refusal(
            "Neste combate só quem narra digita bônus, dano, PM ou tipo. "
            "Use um poder da ficha (veja /ficha poder)."
        )
    if boost.damage and DAMAGE not in play.fight.rules.live_selectors:
        raise Refusal(f"Dano a mais não mudaria nada. {powers.what_counts(play.fight.rules)}")


def _check_power(rules: Ruleset, power: Power, action: str) -> None:
    if power.weapon and not power.fault and action not in rules.reactions:
        return  # Any weapon will do for an attack.
    if reason := powers.why_useless(rules, power, action):
        raise Refusal(reason)


def passes(check: Callable[[], object]) -> bool:
    """Say whether a check passes. It lets a menu ask the very question that a move will."""
    try:
        check()
    except Refusal:
        return False
    return True
