"""What a clash comes to, given its dice. It changes nothing, so play and odds both use it."""

from collections.abc import Callable, Hashable
from functools import cache

from rules import effects
from rules.dice.expression import Number
from rules.dice.limits import MAX_DICE
from rules.dice.notation import parse
from rules.dice.rolling import roll
from rules.dice.source import Dice
from rules.fight import Effect
from rules.forum import contest, powers, sheets
from rules.forum.contest import Contest, Roller, Side, Thrower
from rules.forum.events import Resolved, Total
from rules.forum.house.formula import Thrown
from rules.forum.house.models import shipped
from rules.forum.house.ruleset import BLOW
from rules.forum.state import Answer, Boost, Clash, Fighter, ForumFight, Kind, Reaction, Strike

Throw = tuple[tuple[int, ...], Number]  # the faces, and what they come to
COUNTER_BONUS = ("contra-ataque", 1)
TEST_OF = {"defesa": "defesa", "esquiva": "esquiva", "revidar": "ataque"}


@cache
def blow_values(kind: Kind, surprise: bool, counter: bool) -> dict[str, Number]:
    flags = {f"golpe.{kind}": 1, "golpe.surpresa": surprise, "golpe.contra_ataque": counter}
    return {name: int(flags.get(name, 0)) for name in BLOW}


def clash_values(fight: ForumFight, fighter: Fighter, clash: Clash) -> dict[str, Number]:
    return sheets.current(fight, fighter) | blow_values(clash.kind, clash.surprise, clash.counter)


def bonuses(
    fighter: Fighter, test: str, boost: Boost, *more: tuple[str, int]
) -> tuple[tuple[str, int], ...]:
    found = [(boost.power.name, boost.power.bonus)] if boost.power else []
    found += [(each.name, each.bonus) for each in fighter.sheet.passives if test in each.tests]
    found += [*more, ("declarado", boost.bonus)]
    if test != "iniciativa":
        found += [(effect.name, effect.modifier(test)) for effect in _effects(fighter, boost)]
    return tuple(bonus for bonus in found if bonus[1])


def extra_damage(fighter: Fighter, boost: Boost) -> int:
    extra = boost.damage + sum([power.damage for power in powers.in_play(fighter, boost)])
    return extra + sum([effect.modifier("dano") for effect in _effects(fighter, boost)])


def _effects(fighter: Fighter, boost: Boost) -> tuple[Effect, ...]:
    """What a power gives to its user counts from the very blow."""
    gift = boost.power and boost.power.gift
    if gift and effects.has_room(fighter, gift):
        return effects.with_effect(fighter, gift)
    return fighter.effects


def attackers(fight: ForumFight, clash: Clash) -> list[Side]:
    """In initiative order."""
    more = [COUNTER_BONUS] if clash.counter else []
    sides = [
        Side(
            fighter=strike.fighter,
            values=clash_values(fight, fighter := fight[strike.fighter], clash),
            bonuses=bonuses(fighter, "ataque", strike.boost, *more),
            extra_damage=extra_damage(fighter, strike.boost),
        )
        for strike in clash.strikes
    ]
    return sorted(sides, key=lambda side: side.values["ordem"])


def defender(fight: ForumFight, clash: Clash, target: int, answer: Answer) -> tuple[Side, Reaction]:
    fighter = fight[target]
    test = TEST_OF.get(answer.reaction)
    side = Side(
        fighter=target,
        values=clash_values(fight, fighter, clash),
        bonuses=bonuses(fighter, test, answer.boost) if test else (),
        extra_damage=extra_damage(fighter, answer.boost),
    )
    return side, answer.reaction


def clash_thrower(fight: ForumFight, dice: Dice, sides: int) -> Thrower:
    if fight.rules.shipped:  # `/regras forum` bounds its dice
        return lambda formula, values: formula.throw(values, dice, MAX_DICE)
    return contest.thrower(dice, contest.DICE_FOR_A_CLASH + sides * contest.DICE_FOR_EACH_SIDE)


def decide(fight: ForumFight, clash: Clash, thrower: Thrower) -> Resolved:
    rules = fight.rules
    targets = [
        defender(fight, clash, target, answer or Answer("aceitar"))
        for target, answer in clash.answers.items()
    ]
    held = Contest(rules, attackers(fight, clash), clash.opener, targets, thrower)
    verdicts = tuple(held.verdict(*target) for target in held.targets)
    involved = (
        [*(strike.fighter for strike in clash.strikes), *clash.answers] if rules.gauged else []
    )
    return Resolved(
        clash=clash.id,
        kind=clash.kind,
        surprise=clash.surprise,
        counter=clash.counter,
        opener=clash.opener,
        strikes=tuple(each.record() for each in held.strikes),
        discarded=held.discarded.side.fighter if held.discarded else None,
        attack=held.attack,
        verdicts=verdicts,
        powers=tuple(strike.boost.power.name for strike in clash.strikes if strike.boost.power),
        gauges=tuple((who, fight[who].pv, fight[who].pm) for who in involved),
    )


def likeness(fight: ForumFight, clash: Clash) -> Hashable:
    """While no sheet changes, clashes alike in this come to the same on the same dice."""
    parts: list[object] = [clash.kind, clash.surprise, clash.counter]
    sides: list[tuple[int, Strike | Answer | None]] = [(s.fighter, s) for s in clash.strikes]
    rules = fight.rules
    ordered = len(sides) > 1 or any(
        answer and answer.reaction in rules.by_order for answer in clash.answers.values()
    )
    for who, part in [*sides, *clash.answers.items()]:
        fighter = fight[who]
        parts += who, part, fighter.effects, ordered and fight.rank(who)
        if rules.gauged:
            parts += fighter.pv, fighter.pm
    return tuple(parts)


# The rest serves programs that throw their own dice. Play does not use it.


def throw(notation: str, dice: Dice) -> Throw:
    [result] = roll(parse(notation), dice)
    faces = (pool.term.shown(face) for pool in result.pools for face in pool.faces)
    return tuple(faces), result.total


def judge(fight: ForumFight, clash: Clash, next_throw: Callable[[], Throw]) -> Resolved:
    return decide(fight, clash, lambda *_: _thrown(next_throw()))


def total(
    fighter: Fighter, test: str, boost: Boost, thrown: Throw, *more: tuple[str, int]
) -> Total:
    """Under Fórum's own rules."""
    rules = shipped()
    tests = {"ataque": rules.attack, "iniciativa": rules.initiative}
    tests |= {key: rules.reactions[key].test for key in ("defesa", "esquiva")}
    side = Side(
        fighter.id, sheets.values(rules, fighter.sheet), bonuses(fighter, test, boost, *more)
    )
    return Roller(side, tests[test], rules.damage, lambda *_: _thrown(thrown)).record()


def full_damage(fighter: Fighter, boost: Boost) -> int:
    """Under Fórum's own rules."""
    return max(0, fighter.sheet.damage + extra_damage(fighter, boost))


def _thrown(given: Throw) -> Thrown:
    return Thrown(given[1], given[0])
