"""Open clashes: who answers by itself, which resolves next, and what is cancelled."""

from dataclasses import replace

from rules import effects, recap
from rules.events import Lapsed
from rules.forum import events, moves
from rules.forum.judging import judge, throw
from rules.forum.moves import ForumPlay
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


def ordered_reaction(fighter: Fighter, clash: Clash, order: Order) -> Reaction | None:
    legal = moves.legal_reactions(fighter, clash)
    if order == "melhor":
        dodges = "esquiva" in legal and fighter.sheet.dodge > fighter.sheet.defence
        return "esquiva" if dodges or "defesa" not in legal else "defesa"
    return next((reaction for reaction in legal if reaction == order), None)


def answer_unasked(play: ForumPlay) -> None:
    fight = play.fight
    for clash in fight.clashes:
        _decline_for_the_unable(play, clash)
        for target in map(fight.__getitem__, clash.asking):
            reaction = ordered_reaction(target, clash, target.posture.reaction)
            if not target.actions:
                moves.react(play, target, clash, Answer("aceitar"), "spent")
            elif reaction == "aceitar" or (reaction and target.actions > target.posture.reserve):
                moves.react(play, target, clash, Answer(reaction), "posture")
    # A reaction may have ended the post of somebody invited to an earlier clash.
    if any(fight[ally].posted for clash in fight.clashes for ally in clash.invited):
        answer_unasked(play)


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
    fight = play.fight
    fight.clashes.remove(clash)
    spent = [(strike.fighter, strike.boost) for strike in clash.strikes]
    spent += [(t, a.boost) for t, a in clash.answers.items() if a and a.reaction != "aceitar"]
    refunded = [(fight[who], boost) for who, boost in spent if fight[who].standing]
    for fighter, boost in refunded:
        _refund(fighter, boost)
    play.emit(events.Cancelled(clash.id, out, True, tuple(fighter.id for fighter, _ in refunded)))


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


def _refund(fighter: Fighter, boost: Boost) -> None:
    fighter.actions += 1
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
    resolved = judge(fight, clash, lambda: throw(fight.house.die, play.dice))
    powers = tuple(strike.boost.power.name for strike in clash.strikes if strike.boost.power)
    play.emit(replace(resolved, powers=powers))
    for verdict in resolved.verdicts:
        _note_blows(fight, resolved, verdict)
        if verdict.grade == "counter":
            fight[verdict.target].openings += (Opening(clash.id, clash.opener),)
        if verdict.damage and verdict.victim is not None:
            victim = fight[verdict.victim]
            hurt(play, victim, verdict.damage)
            for boost in _landed(clash, resolved, verdict):
                effect = boost.power and boost.power.effect
                harms = effect and not effect.helpful and effects.has_room(victim, effect)
                if effect and harms and victim.standing:
                    effects.begin(play, victim, effect)


def _note_blows(fight: ForumFight, resolved: events.Resolved, verdict: events.Verdict) -> None:
    """A joint attack counts as its opener's."""
    struck_back = verdict.victim != verdict.target
    recap.note_blow(fight, resolved.opener, verdict.target, 0 if struck_back else verdict.damage)
    if struck_back:
        recap.note_blow(fight, verdict.target, resolved.opener, verdict.damage)


def _landed(clash: Clash, resolved: events.Resolved, verdict: events.Verdict) -> list[Boost]:
    if verdict.victim != verdict.target:
        answer = clash.answers[verdict.target]
        return [answer.boost] if answer else []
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
