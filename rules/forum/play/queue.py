"""The queue of clashes and uses: who answers unasked, what resolves next, what is cancelled."""

from dataclasses import replace
from math import ceil

from rules.dice.source import Dice
from rules.forum import events
from rules.forum.play import (
    aftermath,
    condition_life,
    moves,
    powers,
    prices,
    retargeting,
    standing_orders,
    uses,
)
from rules.forum.play.judging import cache_key, clash_thrower, decide, line_up
from rules.forum.play.moves import ForumPlay
from rules.forum.rulefile.formula import FormulaFailed
from rules.forum.rulefile.ruleset import TAKING
from rules.forum.state import (
    Answer,
    Boost,
    Clash,
    CounterChance,
    Fighter,
    ForumFight,
    PendingUse,
    Strike,
)
from rules.refusal import Refusal
from rules.table.events import Event, Lapsed

VALUES_IN_A_RESULT = 50  # So many values take about as much memory as a clash's result.


def settle(play: ForumPlay) -> bool:
    """Resolve all that can be resolved now, and say whether the round is over."""
    fight = play.fight
    needs_review = True  # Something may have to be dropped or answered.
    while True:
        if needs_review:
            _drop_the_fallen(play)
            moves.stun(play)
        if needs_review or fight.rules.own_conditions:  # A reaction's `quando` may read any bar.
            answer_unasked(play)
        due = _next_to_resolve(fight)
        if due is None:
            break
        told = len(play.events)
        if isinstance(due, PendingUse):
            uses.land(play, due)
        else:
            fight.clashes.remove(due)
            resolve(play, due)
            for target in due.answers:
                counter_as_ordered(play, fight[target])
        needs_review = any(map(_calls_for_review, play.events[told:]))
    return not fight.clashes and holding_up(fight) is None and bool(fight.contenders)


def _calls_for_review(event: Event) -> bool:
    """Say whether, after this event, something may have to be dropped or answered."""
    if isinstance(event, events.BarChanged):
        return event.fell or event.rose
    return not isinstance(event, events.Resolved)


def holding_up(fight: ForumFight) -> Fighter | None:
    """Return the first in initiative who has a post, an attack or a use open.

    Nothing of those behind it resolves until it is done.
    """
    openers = {clash.opener for clash in fight.clashes}
    openers.update([use.fighter for use in fight.uses])
    for fighter in fight.combatants:
        if (not fighter.posted or fighter.id in openers) and fighter.can_act:
            return fighter
    return None


def _next_to_resolve(fight: ForumFight) -> Clash | PendingUse | None:
    """Return the clash or the use that can be resolved now, or None if all of them must wait.

    In an `immediate` fight that is any use, or else any answered clash. Otherwise it is the
    earliest that the fighter who is `holding_up` the queue declared.
    """
    if fight.immediate:
        answered = (clash for clash in fight.clashes if clash.answered)
        return fight.uses[0] if fight.uses else next(answered, None)
    if not (fight.clashes or fight.uses):
        return None
    first = holding_up(fight)
    if first is None:
        return None
    clash = next((each for each in fight.clashes if each.opener == first.id), None)
    for use in fight.uses:
        if use.fighter == first.id and (clash is None or use.after < clash.id):
            return use
    return clash if clash and clash.answered else None


def answer_unasked(play: ForumPlay) -> None:
    """Answer for each target that has no choice to make, or whose standing orders make it."""
    fight = play.fight
    if all(clash.answered for clash in fight.clashes):
        return
    _drop_the_unplayable(play)
    waiting = [clash for clash in fight.clashes if not clash.answered]
    for clash in waiting:
        _decline_for_the_unable(play, clash)
        for target in [fight[who] for who in clash.asking]:
            if unasked := standing_orders.unasked_answer(play, target, clash):
                moves.react(play, target, clash, Answer(unasked.reaction), unasked.why)
    # A reaction may have ended the post of somebody invited to an earlier clash.
    for clash in fight.clashes:
        if clash.invited and any(fight[ally].posted for ally in clash.invited):
            answer_unasked(play)
            return


def _drop_the_unplayable(play: ForumPlay) -> None:
    """Cancel the clashes for which some reaction's `quando` cannot be worked out."""
    fight = play.fight
    conditions = fight.rules.own_conditions
    if not conditions:
        return
    for clash in list(fight.clashes):
        try:
            for target in clash.asking:
                for condition in conditions:
                    moves.is_met(fight, fight[target], clash, condition, Boost())
        except FormulaFailed as failure:
            fight.clashes.remove(clash)
            _fail(play, clash, failure)


def _fail(play: ForumPlay, clash: Clash, failure: FormulaFailed) -> None:
    play.emit(events.RuleFailed(clash.involved, failure.where, failure.cause))
    _give_back(play, clash, None)


def _decline_for_the_unable(play: ForumPlay, clash: Clash) -> None:
    for ally in [play.fight[invited] for invited in clash.invited]:
        if moves.why_not_attack(ally):
            moves.decline(play, ally, clash)


def _drop_the_fallen(play: ForumPlay) -> None:
    """Redirect or cancel whatever cannot go on because somebody is out of the fight."""
    fight = play.fight
    condition_life.drop_dependents(play)
    may_counter = any(fighter.counter_chances for fighter in fight.combatants)
    if not (fight.clashes or fight.uses or may_counter):
        return
    out = {c.id for c in fight.combatants if not c.can_act}
    if not out:
        return
    uses.drop_the_fallen(play)
    for fighter in fight.combatants:
        if fighter.counter_chances:
            kept = [chance for chance in fighter.counter_chances if chance.against not in out]
            fighter.counter_chances = () if fighter.id in out else tuple(kept)
    for number in [clash.id for clash in fight.clashes]:
        _redirect_or_cancel(play, number, out)
    for clash in fight.clashes:
        if len(clash.strikes) + len(clash.answers) > 2:
            _go_on_without(play, clash, out)


def _redirect_or_cancel(play: ForumPlay, number: int, out: set[int]) -> None:
    """See to a clash that has lost a whole side. An earlier blow may have changed or removed it."""
    clash = next((each for each in play.fight.clashes if each.id == number), None)
    if clash is None:
        return
    if clash.opener in out:
        cancel(play, clash, clash.opener)
    elif out.issuperset(clash.answers):
        found_another = retargeting.redirect_clash(play, clash)
        if not found_another:
            cancel(play, clash, next(iter(clash.answers)))


def _go_on_without(play: ForumPlay, clash: Clash, out: set[int]) -> None:
    """Take those who are out of the fight from a clash that still has both its sides."""
    for gone in sorted(out.intersection(clash.involved)):
        play.emit(_cancelled(clash, gone, whole=False, refunded=()))
    for strike in clash.strikes:
        if strike.fighter in out:
            prices.refund(play, play.fight[strike.fighter], prices.of_attack(strike.boost))
    clash.answers = {who: answer for who, answer in clash.answers.items() if who not in out}
    clash.strikes = [strike for strike in clash.strikes if strike.fighter not in out]


def cancel(play: ForumPlay, clash: Clash, out: int | None = None) -> None:
    """Call off a clash, and refund it. `out` is the fighter whose fall is the reason, if any is."""
    play.fight.clashes.remove(clash)
    _give_back(play, clash, out)


def _give_back(play: ForumPlay, clash: Clash, out: int | None) -> None:
    """Refund all who paid for a clash that has left the queue, and tell that it was cancelled."""
    fight = play.fight
    price = prices.of_counter if clash.counter else prices.of_attack
    spent = []
    # The blows of one price give it back when the last of them goes, if none was rolled.
    if not (clash.is_spent or moves.other_blows(fight, clash)):
        spent = [(strike.fighter, price(strike.boost)) for strike in clash.strikes]
    for target, answer in clash.answers.items():
        is_free = not answer or answer.reaction in (TAKING, *fight.rules.mandatory)
        if answer and (answer.boost.powers or not is_free):
            spent.append((target, prices.of_answer(fight.rules, answer)))
    refunded = tuple(who for who, _ in spent if fight[who].can_act)
    for who, paid in spent:
        prices.refund(play, fight[who], paid)
    play.emit(_cancelled(clash, out, whole=True, refunded=refunded))


def _cancelled(
    clash: Clash, out: int | None, *, whole: bool, refunded: tuple[int, ...]
) -> events.Cancelled:
    return events.Cancelled(clash.id, out, whole, refunded, clash.opener, tuple(clash.answers))


def withdraw(play: ForumPlay, clash: Clash, strike: Strike) -> None:
    """Take a strike back. The opener takes the whole attack with it, and an ally only its part."""
    if clash not in play.fight.clashes:
        return  # It has gone with another blow of the same price.
    blows = [clash, *moves.other_blows(play.fight, clash)]
    if any(blow.was_faced for blow in blows) and not play.by_narrator:
        raise Refusal("Esse ataque já foi respondido. Agora só quem narra o cancela.")
    if strike.fighter == clash.opener:
        for blow in blows:
            cancel(play, blow)
    else:
        clash.strikes.remove(strike)
        prices.refund(play, play.fight[strike.fighter], prices.of_attack(strike.boost))
        play.emit(_cancelled(clash, None, whole=False, refunded=(strike.fighter,)))


def counter_attack(play: ForumPlay, fighter: Fighter, chance: CounterChance, boost: Boost) -> None:
    """Take a chance to counter-attack. It costs no action, and resolves at once."""
    if fighter.stunned:
        raise Refusal(moves.why_not_attack(fighter))
    moves.check_boost(play, fighter, boost, "contra-ataque")
    target = play.fight[chance.against]
    boost = powers.ready(play.fight, fighter, boost)
    moves.require_gates(play.fight, fighter, boost, [target])
    clash = moves.clash_of(play.fight, fighter, [target], boost, counter=True)
    clash.id = chance.id
    fighter.counter_chances = tuple(other for other in fighter.counter_chances if other != chance)
    prices.pay(play, fighter, prices.of_counter(boost))
    if boost.power:
        play.emit(events.PowerUsed(fighter.id, boost))
    for _ in range(boost.blows):
        if fighter.can_act and target.can_be_targeted:
            resolve(play, clash)
            clash = replace(clash, strikes=_as_later_blows(clash.strikes), is_spent=True)


def _as_later_blows(strikes: list[Strike]) -> list[Strike]:
    """Return the strikes without what their powers give to their users, which the first gave."""
    return [Strike(each.fighter, each.boost.with_each(powers.without_gifts)) for each in strikes]


def counter_as_ordered(play: ForumPlay, fighter: Fighter) -> None:
    """Take the counter-attacks that the fighter's post asked for, as far as it has the chances."""
    if not fighter.counters:
        return
    waiting = []
    for order in fighter.counters:
        fitting = filter(order.fits, fighter.counter_chances)
        chance = next((each for each in fitting if play.fight[each.against].can_be_targeted), None)
        if chance is None or not fighter.can_act:
            waiting.append(order)
            continue
        try:
            counter_attack(vetted(play), fighter, chance, order.boost)
        except Refusal as cause:
            play.emit(Lapsed(fighter.id, "counter", moves.lapse_key(cause)))
    fighter.counters = tuple(waiting)


def vetted(play: ForumPlay) -> ForumPlay:
    """Return the play marked as `vetted`, for deeds that were checked when they were posted.

    They may run inside somebody else's move, whose permissions must not decide them.
    """
    return replace(play, vetted=True)


def resolve(play: ForumPlay, clash: Clash) -> None:
    """Roll a clash and apply what comes of it. If a formula fails, it is refunded."""

    def judged(dice: Dice) -> events.Resolved:
        bulk = sides * ceil(len(fight.rules.lexicon.of_reaction) / VALUES_IN_A_RESULT)
        lineup = play.recalling(lambda: ("lineup", key), lambda: line_up(fight, clash), bulk)
        return decide(fight.rules, clash, lineup, clash_thrower(dice, sides))

    fight = play.fight
    sides = len(clash.strikes) + len(clash.answers)
    key = cache_key(fight, clash) if play.memory else None
    try:
        resolved = play.throwing(lambda: key, judged)
    except FormulaFailed as failure:
        _fail(play, clash, failure)
        return
    play.emit(resolved)
    for blow in moves.other_blows(fight, clash):
        blow.is_spent = True
        blow.strikes = _as_later_blows(blow.strikes)
    aftermath.of_clash(play, clash, resolved)
