"""Open clashes: who answers by itself, which resolves next, and what is cancelled."""

from dataclasses import replace
from typing import Literal

from rules import effects, recap
from rules.events import Lapsed
from rules.forum import events, moves
from rules.forum.house.formula import FormulaFailed
from rules.forum.judging import clash_thrower, decide
from rules.forum.moves import ForumPlay
from rules.forum.odds import clash_odds
from rules.forum.state import (
    Answer,
    Boost,
    Clash,
    Fighter,
    ForumFight,
    Opening,
    Order,
    Reaction,
    Strike,
)
from rules.refusal import Refusal

CHANGING = frozenset({"pv_atual", "pm_atual", "ordem"})
THROWS_IN_A_MOVE = 4000
MOST_THROWS = 1000
FEWEST_THROWS = 8


def settle(play: ForumPlay) -> bool:
    fight = play.fight
    while True:
        _drop_the_fallen(play)
        answer_unasked(play)
        clash = _next_to_resolve(fight)
        if clash is None:
            break
        fight.clashes.remove(clash)
        resolve(play, clash)
        for target in clash.answers:
            counter_as_ordered(play, fight[target])
    standing = fight.standing
    return bool(standing) and not fight.clashes and all(fighter.posted for fighter in standing)


def holding_up(fight: ForumFight) -> Fighter | None:
    """The first in initiative who has a post or an attack open. Nobody behind it resolves."""
    openers = {clash.opener for clash in fight.clashes}
    return next((c for c in fight.standing if not c.posted or c.id in openers), None)


def _next_to_resolve(fight: ForumFight) -> Clash | None:
    if fight.immediate:
        return next((clash for clash in fight.clashes if clash.answered), None)
    first = holding_up(fight)
    oldest = next((c for c in fight.clashes if first and c.opener == first.id), None)
    return oldest if oldest and oldest.answered else None


def ordered_reaction(
    fighter: Fighter, clash: Clash, order: Order, fight: ForumFight | None = None
) -> Reaction | None:
    """With no fight, under Fórum's own rules."""
    if order == "perguntar":
        return None
    if order == "melhor" and fight and not fight.rules.shipped:
        return _least_harmful(fight, fighter, clash)
    legal = moves.legal_reactions(fighter, clash, fight)
    if order == "melhor":
        dodges = "esquiva" in legal and fighter.sheet.dodge > fighter.sheet.defence
        return "esquiva" if dodges or "defesa" not in legal else "defesa"
    return next((reaction for reaction in legal if reaction == order), None)


def _least_harmful(fight: ForumFight, fighter: Fighter, clash: Clash) -> Reaction:
    """This runs inside a move, so a crowd gets rougher odds. Of equals, the cheapest."""
    kinds = len({(c.sheet.others, c.sheet.attack, c.sheet.defence) for c in fight.combatants})
    open_targets = sum(len(each.answers) for each in fight.clashes)
    varied = kinds**2 if CHANGING.isdisjoint(fight.rules.clash_names) else open_targets
    throws = max(
        FEWEST_THROWS, min(MOST_THROWS, THROWS_IN_A_MOVE // min(varied, open_targets or 1))
    )
    options = clash_odds(fight, clash, fighter.id, most_throws=throws)
    best = min(
        options,
        key=lambda o: (o.damage_taken, moves.cost_of(fight, o.reaction), -o.damage_returned),
    )
    return best.reaction


def _unasked_answer(
    fight: ForumFight, target: Fighter, clash: Clash
) -> tuple[Reaction, Literal["posture", "spent", "only"]] | None:
    rules = fight.rules.reactions
    if all(rules[each].cost > target.actions for each in rules if each != "aceitar"):
        return "aceitar", "spent" if len(rules) > 1 else "only"
    if not fight.rules.shipped and not _has_a_choice(fight, target, clash):
        return "aceitar", "only"
    reaction = ordered_reaction(target, clash, target.posture.reaction, fight)
    if reaction is None:
        return None
    cost = moves.cost_of(fight, reaction)
    return (
        (reaction, "posture")
        if not cost or target.actions - cost >= target.posture.reserve
        else None
    )


def _has_a_choice(fight: ForumFight, target: Fighter, clash: Clash) -> bool:
    boosts = [Boost(), *(Boost(power) for power in target.sheet.powers if power.blocks_bullets)]
    return any(
        rule.cost <= target.actions and not moves.why_not_react(target, clash, key, boost, fight)
        for key, rule in fight.rules.reactions.items()
        for boost in boosts
        if key != "aceitar"
    )


def answer_unasked(play: ForumPlay) -> None:
    fight = play.fight
    _drop_the_unplayable(play)
    for clash in fight.clashes:
        _decline_for_the_unable(play, clash)
        for target in map(fight.__getitem__, clash.asking):
            if unasked := _unasked_answer(fight, target, clash):
                moves.react(play, target, clash, Answer(unasked[0]), unasked[1])
    # A reaction may have ended the post of somebody invited to an earlier clash.
    if any(fight[ally].posted for clash in fight.clashes for ally in clash.invited):
        answer_unasked(play)


def _drop_the_unplayable(play: ForumPlay) -> None:
    """Those for which a reaction's `quando` cannot be worked out."""
    fight = play.fight
    conditions = [rule.when for rule in fight.rules.reactions.values() if rule.when]
    for clash in list(fight.clashes) if conditions else ():
        try:
            for target in clash.asking:
                values = moves.values_for_when(fight, fight[target], clash, Boost())
                for condition in conditions:
                    condition.value(values)
        except FormulaFailed as failure:
            fight.clashes.remove(clash)
            _fail(play, clash, failure)


def _fail(play: ForumPlay, clash: Clash, failure: FormulaFailed) -> None:
    involved = (*(strike.fighter for strike in clash.strikes), *clash.answers)
    play.emit(events.RuleFailed(involved, failure.where, failure.cause))
    _give_back(play, clash, None)


def _decline_for_the_unable(play: ForumPlay, clash: Clash) -> None:
    for ally in [play.fight[invited] for invited in clash.invited]:
        if moves.why_not_attack(ally):
            moves.decline(play, ally, clash)


def _drop_the_fallen(play: ForumPlay) -> None:
    fight = play.fight
    out = {c.id for c in fight.combatants if not c.standing}
    if not out:
        return
    for fighter in fight.combatants:
        if fighter.openings:
            kept = (o for o in fighter.openings if out.isdisjoint((o.against, fighter.id)))
            fighter.openings = tuple(kept)
    for clash in list(fight.clashes):
        if clash.opener in out:
            cancel(play, clash, clash.opener)
        elif out.issuperset(clash.answers):
            cancel(play, clash, next(iter(clash.answers)))
        else:
            for gone in sorted(out & {*clash.answers, *(s.fighter for s in clash.strikes)}):
                play.emit(events.Cancelled(clash.id, gone, whole=False, refunded=()))
            clash.answers = {t: answer for t, answer in clash.answers.items() if t not in out}
            clash.strikes = [strike for strike in clash.strikes if strike.fighter not in out]


def cancel(play: ForumPlay, clash: Clash, out: int | None = None) -> None:
    play.fight.clashes.remove(clash)
    _give_back(play, clash, out)


def _give_back(play: ForumPlay, clash: Clash, out: int | None) -> None:
    fight = play.fight
    spent = [(strike.fighter, strike.boost, int(not clash.counter)) for strike in clash.strikes]
    spent += [
        (target, answer.boost, moves.cost_of(fight, answer.reaction))
        for target, answer in clash.answers.items()
        if answer and answer.reaction != "aceitar"
    ]
    refunded = [each for each in spent if fight[each[0]].standing]
    for who, boost, actions in refunded:
        _refund(fight[who], boost, actions)
    play.emit(events.Cancelled(clash.id, out, True, tuple(who for who, _, _ in refunded)))


def withdraw(play: ForumPlay, clash: Clash, strike: Strike) -> None:
    """The opener takes the whole attack back; an ally, only its own part."""
    if any(clash.answers.values()) and not play.by_narrator:
        raise Refusal(f"O ataque #{clash.id} já foi respondido. Agora só quem narra o cancela.")
    if strike.fighter == clash.opener:
        cancel(play, clash)
    else:
        clash.strikes.remove(strike)
        _refund(play.fight[strike.fighter], strike.boost)
        play.emit(events.Cancelled(clash.id, None, whole=False, refunded=(strike.fighter,)))


def _refund(fighter: Fighter, boost: Boost, actions: int = 1) -> None:
    fighter.actions += actions
    fighter.pm += boost.cost


def counter_attack(play: ForumPlay, fighter: Fighter, opening: Opening, boost: Boost) -> None:
    moves.check_boost(play, fighter, boost, "ataque")
    fighter.openings = tuple(other for other in fighter.openings if other != opening)
    fighter.pm -= boost.cost
    if boost.power:
        play.emit(events.PowerUsed(fighter.id, boost))
    clash = Clash(
        id=opening.id,
        strikes=[Strike(fighter.id, boost)],
        answers={opening.against: Answer("aceitar")},
        kind=(boost.power and boost.power.kind) or "fisico",
        surprise=True,
        counter=True,
    )
    resolve(play, clash)


def counter_as_ordered(play: ForumPlay, fighter: Fighter) -> None:
    """Takes the counter-attacks that its post asked for, as far as it has them."""
    waiting = []
    for order in fighter.counters:
        fitting = (o for o in fighter.openings if order.against in (None, o.against))
        opening = next((o for o in fitting if play.fight[o.against].standing), None)
        if opening is None or not fighter.standing:
            waiting.append(order)
        elif order.boost.cost > fighter.pm:
            play.emit(Lapsed(fighter.id, "counter", "no pm"))
        else:
            counter_attack(vetted(play), fighter, opening, order.boost)
    fighter.counters = tuple(waiting)


def vetted(play: ForumPlay) -> ForumPlay:
    """For what was checked when it was posted: it may happen during anybody's move."""
    return replace(play, actor=play.fight.narrators[0])


def resolve(play: ForumPlay, clash: Clash) -> None:
    fight = play.fight
    sides = len(clash.strikes) + len(clash.answers)
    try:
        resolved = decide(fight, clash, clash_thrower(fight, play.dice, sides))
    except FormulaFailed as failure:
        _fail(play, clash, failure)
        return
    play.emit(resolved)
    for verdict in resolved.verdicts:
        _note_blows(fight, resolved, verdict)
        ladder = fight.rules.reactions[verdict.reaction].ladder
        # A counter-attack opens no other, or two could go on for ever.
        if verdict.row is not None and ladder[verdict.row].counter and not clash.counter:
            fight[verdict.target].openings += (Opening(clash.id, clash.opener),)
        if verdict.dealt:
            _land(play, fight[verdict.target], verdict.dealt, _landed(clash, resolved, verdict))
        if verdict.returned:
            answer = clash.answers[verdict.target] or Answer("aceitar")
            _land(play, fight[clash.opener], verdict.returned, [answer.boost])


def _land(play: ForumPlay, victim: Fighter, damage: int, boosts: list[Boost]) -> None:
    hurt(play, victim, damage)
    for boost in boosts:
        effect = boost.power and boost.power.effect
        harms = effect and not effect.helpful and effects.has_room(victim, effect)
        if effect and harms and victim.standing:
            effects.begin(play, victim, effect)


def _note_blows(fight: ForumFight, resolved: events.Resolved, verdict: events.Verdict) -> None:
    """A joint attack counts as its opener's."""
    recap.note_blow(fight, resolved.opener, verdict.target, verdict.dealt)
    if verdict.victim != verdict.target or verdict.returned:
        recap.note_blow(fight, verdict.target, resolved.opener, verdict.returned)


def _landed(clash: Clash, resolved: events.Resolved, verdict: events.Verdict) -> list[Boost]:
    return [
        strike.boost
        for strike in clash.strikes
        if strike.fighter != resolved.discarded
        and (verdict.hits is None or strike.fighter in verdict.hits)
    ]


def hurt(play: ForumPlay, fighter: Fighter, amount: int, cause: str = "") -> None:
    """Healing stops at the sheet's PV."""
    before = fighter.pv
    fighter.pv = max(0, min(before - amount, max(before, fighter.sheet.pv)))
    change = fighter.pv - before
    fell = before > 0 and fighter.down
    play.emit(events.PvChanged(fighter.id, change, fighter.pv, fighter.health, fell, cause))
