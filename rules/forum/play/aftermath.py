"""What follows from a resolved clash: its damage, and the outcomes of its rows and its powers."""

from collections.abc import Iterator

from rules.forum import events
from rules.forum.bars import PV
from rules.forum.play import applying, powers
from rules.forum.play.outcomes.move_bar import MoveBar
from rules.forum.play.outcomes.outcome import Outcome, Outcomes
from rules.forum.rulefile.ruleset import BLOW_BY_BLOW, Row
from rules.forum.state import UNHURT, Boost, Clash, CounterChance, Fighter, ForumFight, Strike
from rules.table import recap
from rules.table.system import Play

ForumPlay = Play[ForumFight]
# This counts hundredths of a PV, by who drains them and by the name of the power.
Drained = dict[tuple[int, str], int]


def row_of(fight: ForumFight, verdict: events.Verdict) -> Row:
    """Return the row of the ladder that the verdict came from."""
    if verdict.row is None:
        return BLOW_BY_BLOW
    return fight.rules.reactions[verdict.reaction].ladder[verdict.row]


def of_clash(play: ForumPlay, clash: Clash, resolved: events.Resolved) -> None:
    """Apply each verdict, then what was drained, then what the powers give to their users."""
    fight = play.fight
    if not play.memory:  # Nobody reads a simulation's summaries.
        _note_for_the_summary(fight, resolved)
    drained: Drained = {}
    for verdict in resolved.verdicts:
        _apply_verdict(play, clash, verdict, _landed(clash, resolved, verdict), drained)
    for (who, name), hundredths in drained.items():
        if fight[who].can_be_targeted and fight[who].health < UNHURT and hundredths >= 100:
            applying.move_bar(play, fight[who], PV, hundredths // 100, name)
    for strike in clash.strikes if not clash.is_spent else ():  # One price gives them once.
        _give_to_user(play, fight[strike.fighter], strike.boost)
    for target, answer in clash.answers.items():
        if answer:
            _give_to_user(play, fight[target], answer.boost)


def _note_for_the_summary(fight: ForumFight, resolved: events.Resolved) -> None:
    """Add each verdict to the round's summary. A joint attack counts as its opener's."""
    for verdict in resolved.verdicts:
        landed = row_of(fight, verdict).lands_without_damage
        recap.note_blow(fight, resolved.opener, verdict.target, verdict.dealt, landed=landed)
        if verdict.returned:
            recap.note_blow(fight, verdict.target, resolved.opener, verdict.returned, returned=True)


def _landed(clash: Clash, resolved: events.Resolved, verdict: events.Verdict) -> list[Strike]:
    """Return the strikes that reached this target."""
    kept = [strike for strike in clash.strikes if strike.fighter != resolved.discarded]
    if verdict.hits is None:
        return kept
    return [strike for strike in kept if strike.fighter in verdict.hits]


def _apply_verdict(
    play: ForumPlay, clash: Clash, verdict: events.Verdict, landed: list[Strike], drained: Drained
) -> None:
    target = play.fight[verdict.target]
    opener = play.fight[clash.opener]
    row = row_of(play.fight, verdict)
    # A counter-attack opens no other, or two could go on for ever.
    earns_a_counter = row.counter and not clash.counter
    is_held_back = target.stunned
    if earns_a_counter and not is_held_back:
        target.counter_chances += (CounterChance(clash.id, clash.opener),)
    _hurt(play, target, verdict.dealt, landed, drained)
    if row.takes_effect(verdict.dealt):
        _on_hit(play, target, landed)
    answer = clash.answers[target.id]
    if verdict.returned and answer:
        back = [Strike(target.id, answer.boost)]
        _hurt(play, opener, verdict.returned, back, drained)
        _on_hit(play, opener, back)
    amounts = iter(verdict.amounts)
    sides = (target, row.on_target, opener), (opener, row.on_attacker, target)
    for fighter, written, other in sides:
        outcomes = _with_amounts(written, amounts)
        if outcomes and fighter.can_be_targeted:
            applying.apply(play, fighter, outcomes, row.name, other)
    if earns_a_counter and is_held_back:
        play.emit(events.CounterChanceLapsed(target.id))


def _with_amounts(written: Outcomes, amounts: Iterator[int]) -> Outcomes:
    """Put in each bar's amount, which was rolled with the clash. An amount of 0 is left out."""
    outcomes: list[Outcome] = []
    for outcome in written:
        if not isinstance(outcome, MoveBar):
            outcomes.append(outcome)
        elif amount := next(amounts):
            outcomes.append(MoveBar(outcome.bar, amount))
    return tuple(outcomes)


def _hurt(
    play: ForumPlay, victim: Fighter, damage: int, strikes: list[Strike], drained: Drained
) -> None:
    """Deal the damage, and note what is drained. Joint attackers drain from equal shares of it."""
    if not damage:
        return
    applying.move_bar(play, victim, PV, -damage)
    for strike in strikes:
        for power in powers.in_play(play.fight[strike.fighter], strike.boost):
            key = strike.fighter, power.name
            drained[key] = drained.get(key, 0) + damage * power.drain // len(strikes)


def _on_hit(play: ForumPlay, victim: Fighter, strikes: list[Strike]) -> None:
    for strike in strikes:
        user = play.fight[strike.fighter]
        for power in powers.in_play(user, strike.boost):
            if power.on_hit and victim.can_be_targeted:
                with applying.unless_it_fails(play, user):
                    suffered = applying.worked_out(play, user, strike.boost, power, power.on_hit)
                    applying.apply_power(play, victim, suffered, power, user, used=False)


def _give_to_user(play: ForumPlay, user: Fighter, boost: Boost) -> None:
    for power in boost.powers:
        if power.on_use and user.can_act:
            applying.give_to_its_user(play, user, boost, power)
