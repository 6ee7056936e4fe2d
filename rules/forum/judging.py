"""What a clash comes to, given its dice. It changes nothing, so play and odds both use it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import dropwhile

from rules.dice.expression import Number
from rules.dice.notation import parse
from rules.dice.rolling import roll
from rules.dice.source import Dice
from rules.forum import ladders
from rules.forum.events import Grade, Resolved, Total, Verdict
from rules.forum.state import Answer, Boost, Clash, Fighter, ForumFight

Throw = tuple[tuple[int, ...], Number]  # the faces, and what they come to
COUNTER_BONUS = ("contra-ataque", 1)
TEST_OF = {"defesa": "defesa", "esquiva": "esquiva", "revidar": "ataque"}


def throw(notation: str, dice: Dice) -> Throw:
    [result] = roll(parse(notation), dice)
    faces = (pool.term.shown(face) for pool in result.pools for face in pool.faces)
    return tuple(faces), result.total


def total(
    fighter: Fighter, test: str, boost: Boost, thrown: Throw, *more: tuple[str, int]
) -> Total:
    sheet = fighter.sheet
    power = boost.power
    attribute = {
        "ataque": sheet.attack,
        "defesa": sheet.defence,
        "esquiva": sheet.dodge,
        "iniciativa": sheet.initiative,
    }[test]
    bonuses = [*more, ("declarado", boost.bonus)]
    if power:
        bonuses.insert(0, (power.name, power.bonus))
    if test != "iniciativa":
        bonuses += [(effect.name, effect.modifier(test)) for effect in fighter.effects]
    counted = tuple(bonus for bonus in bonuses if bonus[1])
    value = thrown[1] + attribute + sum(amount for _, amount in counted)
    return Total(fighter.id, *thrown, attribute, counted, max(0, value))


def full_damage(fighter: Fighter, boost: Boost) -> int:
    extra = boost.damage + (boost.power.damage if boost.power else 0)
    return max(0, fighter.sheet.damage + extra + sum(e.modifier("dano") for e in fighter.effects))


def judge(fight: ForumFight, clash: Clash, next_throw: Callable[[], Throw]) -> Resolved:
    strikes = clash.strikes
    if len(strikes) > 1:
        strikes = sorted(strikes, key=lambda strike: fight.rank(strike.fighter))
    more = [COUNTER_BONUS] if clash.counter else []
    totals = [total(fight[s.fighter], "ataque", s.boost, next_throw(), *more) for s in strikes]
    discarded = min(reversed(totals), key=_value).fighter if len(totals) >= 3 else None
    blows = [
        _Blow(each.fighter, _value(each), full_damage(fight[each.fighter], strike.boost))
        for strike, each in zip(strikes, totals, strict=True)
        if each.fighter != discarded
    ]
    answers = {target: answer or Answer("aceitar") for target, answer in clash.answers.items()}
    rolls = {
        target: total(fight[target], TEST_OF[answer.reaction], answer.boost, next_throw())
        for target, answer in answers.items()
        if answer.reaction != "aceitar"
    }
    judge = _Judge(fight, clash, blows, answers, rolls)
    return Resolved(
        clash=clash.id,
        kind=clash.kind,
        surprise=clash.surprise,
        counter=clash.counter,
        opener=clash.opener,
        strikes=tuple(totals),
        discarded=discarded,
        attack=judge.attack,
        verdicts=tuple(judge.verdict(fight[target]) for target in answers),
    )


def _value(each: Total) -> Number:
    return each.total or 0


@dataclass
class _Blow:
    fighter: int
    total: Number
    damage: int


class _Judge:
    def __init__(
        self,
        fight: ForumFight,
        clash: Clash,
        blows: list[_Blow],
        answers: dict[int, Answer],
        rolls: dict[int, Total],
    ) -> None:
        self.fight = fight
        self.clash = clash
        self.blows = blows
        self.answers = answers
        self.rolls = rolls
        self.attack = sum(blow.total for blow in blows)
        self.full = sum(blow.damage for blow in blows)
        self.joint = len(blows) > 1

    def verdict(self, target: Fighter) -> Verdict:
        return {
            "aceitar": self.take,
            "defesa": self.defend,
            "esquiva": self.dodge_each if self.joint else self.dodge,
            "revidar": self.strike_back,
        }[self.answers[target.id].reaction](target)

    def graded(self, target: Fighter, grade: Grade, met: Number, reduction: int = 0) -> Verdict:
        return Verdict(
            target.id,
            self.answers[target.id].reaction,
            grade,
            met,
            self.rolls.get(target.id),
            victim=target.id,
            damage=ladders.damage(grade, self.full, reduction),
            full=self.full,
            reduction=reduction,
        )

    def take(self, target: Fighter) -> Verdict:
        met = ladders.armour_class(target.sheet, self.clash.kind, surprised=self.clash.surprise)
        return self.graded(target, ladders.unopposed(self.attack, met), met)

    def defend(self, target: Fighter) -> Verdict:
        met = _value(self.rolls[target.id])
        allies = []
        if self.joint and self.clash.kind != "area":
            allies = [self.rolls[t] for t, a in self.answers.items() if a.reaction == "defesa"]
            best_bonus = max(sum(amount for _, amount in each.bonuses) for each in allies)
            met = max(0, sum(each.die + (each.attribute or 0) for each in allies) + best_bonus)
        grade = ladders.against_defence(self.attack, met)
        verdict = self.graded(target, grade, met, target.sheet.defence)
        if len(allies) > 1:
            return replace(verdict, allies=tuple(each.fighter for each in allies))
        return verdict

    def dodge(self, target: Fighter) -> Verdict:
        met = _value(self.rolls[target.id])
        return self.graded(target, ladders.against_dodge(self.attack, met), met, target.sheet.dodge)

    def dodge_each(self, target: Fighter) -> Verdict:
        met = _value(self.rolls[target.id])
        hits = list(dropwhile(lambda blow: met > blow.total, self.blows))
        damage = sum(blow.damage for blow in hits)
        verdict = self.graded(target, "full" if hits else "none", met)
        return replace(verdict, damage=damage, full=damage, hits=tuple(b.fighter for b in hits))

    def strike_back(self, target: Fighter) -> Verdict:
        met = _value(self.rolls[target.id])
        opener = self.clash.opener
        own = full_damage(target, self.answers[target.id].boost)
        grade = ladders.against_attack(max(self.attack, met), min(self.attack, met))
        rank = self.fight.rank
        opener_wins = (self.attack, self.full, -rank(opener)) > (met, own, -rank(target.id))
        full, other = (self.full, own) if opener_wins else (own, self.full)
        return replace(
            self.graded(target, grade, met),
            victim=target.id if opener_wins else opener,
            damage=max(1, full - other) if grade == "tie" else ladders.damage(grade, full),
            full=full,
            reduction=other,
        )
