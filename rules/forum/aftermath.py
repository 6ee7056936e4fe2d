"""What a blow or a power leaves behind: damage, healing, drain and effects."""

from rules import effects, recap
from rules.events import Lapsed
from rules.fight import Effect
from rules.forum import events, powers
from rules.forum.state import Clash, Fighter, ForumFight, Opening, Power, Strike
from rules.system import Play

ForumPlay = Play[ForumFight]
Drained = dict[tuple[int, str], int]  # hundredths of a PV, by who drains and with which power


def of_clash(play: ForumPlay, clash: Clash, resolved: events.Resolved) -> None:
    """All the damage comes first, since the card pairs each verdict with the change after it."""
    fight = play.fight
    drained: Drained = {}
    answers = {target: answer.boost for target, answer in clash.answers.items() if answer}
    for verdict in resolved.verdicts:
        if not play.memory:  # nobody reads a simulation's summaries
            _note_blows(fight, resolved, verdict)
        target = fight[verdict.target]
        ladder = fight.rules.reactions[verdict.reaction].ladder
        # A counter-attack opens no other, or two could go on for ever.
        if verdict.row is not None and ladder[verdict.row].counter and not clash.counter:
            target.openings += (Opening(clash.id, clash.opener),)
        if verdict.dealt:
            _land(play, target, verdict.dealt, _landed(clash, resolved, verdict), drained)
        if verdict.returned:
            back = Strike(target.id, answers[target.id])
            _land(play, fight[clash.opener], verdict.returned, [back], drained)
    for (who, name), amount in drained.items():
        if fight[who].standing and fight[who].pv < fight[who].sheet.pv and amount >= 100:
            hurt(play, fight[who], -(amount // 100), name)
    for who, boost in [*[(each.fighter, each.boost) for each in clash.strikes], *answers.items()]:
        if boost.power and fight[who].standing:
            bless(play, fight[who], boost.power)


def _land(
    play: ForumPlay, victim: Fighter, damage: int, strikes: list[Strike], drained: Drained
) -> None:
    """Of a joint attack, each drains from an equal share."""
    hurt(play, victim, damage)
    for strike in strikes:
        for power in powers.in_play(play.fight[strike.fighter], strike.boost):
            _lay(play, victim, power.harm)
            key = strike.fighter, power.name
            drained[key] = drained.get(key, 0) + damage * power.drain // len(strikes)


def _lay(play: ForumPlay, target: Fighter, effect: Effect | None) -> None:
    if effect and target.standing and effects.has_room(target, effect):
        effects.begin(play, target, effect)
    elif effect and target.standing:
        play.emit(Lapsed(target.id, "effect", "no room"))


def bless(play: ForumPlay, target: Fighter, power: Power) -> None:
    if power.healing:
        hurt(play, target, -power.healing, power.name)
    _lay(play, target, power.gift)


def _note_blows(fight: ForumFight, resolved: events.Resolved, verdict: events.Verdict) -> None:
    """A joint attack counts as its opener's."""
    recap.note_blow(fight, resolved.opener, verdict.target, verdict.dealt)
    if verdict.victim != verdict.target or verdict.returned:
        recap.note_blow(fight, verdict.target, resolved.opener, verdict.returned)


def _landed(clash: Clash, resolved: events.Resolved, verdict: events.Verdict) -> list[Strike]:
    return [
        strike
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
    rose = before == 0 < fighter.pv
    play.emit(events.PvChanged(fighter.id, change, fighter.pv, fighter.health, fell, cause, rose))


def regain_pm(play: ForumPlay, fighter: Fighter, effect: Effect) -> None:
    """Up to the sheet's. That a hidden one was short of any is not told."""
    gained = max(0, min(effect.amount, fighter.sheet.pm - fighter.pm))
    fighter.pm += gained
    if gained and not fighter.hidden:
        play.emit(events.PmRegained(fighter.id, gained, fighter.pm, effect.name))
