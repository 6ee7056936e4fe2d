"""What a clash comes to, given its dice. It changes nothing, so play and odds both use it."""

from collections.abc import Hashable, Iterator, Mapping
from copy import deepcopy
from functools import cache
from typing import NamedTuple

from rules.dice.expression import Number
from rules.dice.source import Dice
from rules.forum.bars import reading
from rules.forum.events import Resolved
from rules.forum.model import DAMAGE, Modifier
from rules.forum.play import conditions, contest, modifiers, origins, powers, sheet_values
from rules.forum.play.contest import Contest, Side, Thrower
from rules.forum.power_spec import Kind
from rules.forum.rulefile.formula import EXTRA, Amount, Value
from rules.forum.rulefile.lexicon import BLOW, COUNT
from rules.forum.rulefile.ruleset import ATTACKING, Reaction, Ruleset
from rules.forum.state import PLAIN, Answer, Boost, Clash, Fighter, ForumFight
from rules.table import effects

COUNTER_BONUS = Modifier("contra-ataque", ("ataque",), 1)


@cache
def blow_values(kind: Kind, surprise: bool = False, counter: bool = False) -> dict[str, Number]:
    """Return the flags that any blow has, such as `golpe.area`, each as 1 or 0."""
    flags = {f"golpe.{kind}": 1, "golpe.surpresa": surprise, "golpe.contra_ataque": counter}
    return {name: int(flags.get(name, 0)) for name in BLOW}


def flags_of(clash: Clash) -> dict[str, Number]:
    return blow_values(clash.kind, clash.surprise, clash.counter)


def amounts_of(fighter: Fighter, boost: Boost) -> dict[str, Amount]:
    """Return the [golpe] fields that the fighter's powers set.

    If those powers have formulas of damage, their sum is there too, under EXTRA.
    """
    found = powers.fields(fighter, boost)
    rolled = [each.damage_formula for each in powers.in_play(fighter, boost) if each.damage_formula]
    if rolled:
        found[EXTRA] = " + ".join(f"({each})" for each in rolled)
    return found


def with_fields(
    rules: Ruleset, own: Mapping[str, Number], amounts: Mapping[str, Amount]
) -> dict[str, Value]:
    """Return a fighter's values together with the fields of its blow, which read them."""
    values: dict[str, Value] = dict(own)
    # EXTRA comes last, since it reads the rest.
    for key, amount in (rules.fields | dict(amounts)).items():
        name = key if key == EXTRA else f"golpe.{key}"
        if isinstance(amount, int):
            values[name] = amount
        else:
            where = "dano de um poder" if key == EXTRA else name
            values[name] = rules.lexicon.formula(amount, where).bound(values)
    return values


def own_values(
    fight: ForumFight, fighter: Fighter, boost: Boost, flags: Mapping[str, Number]
) -> dict[str, Value]:
    """Return every value that a formula may read of a fighter who uses this boost."""
    values = sheet_values.current(fight, _as_it_uses(fight, fighter, boost))
    values.update(flags)
    return with_fields(fight.rules, values, amounts_of(fighter, boost))


def _as_it_uses(fight: ForumFight, fighter: Fighter, boost: Boost) -> Fighter:
    """Return the fighter with the conditions that its powers give it, which count at once."""
    gained: list[str] = []
    for power in boost.powers:
        gained += power.conditions_given
    if not gained:
        return fighter
    rules = fight.rules
    later = deepcopy(fighter)
    for key in gained:
        effect = origins.laid_by(fight, rules.effect_of(key, 1), fighter)
        if not origins.is_immune(fight, later, effect):
            rivals = origins.rivals(rules, later, effect)
            later.effects = tuple(each for each in later.effects if each not in rivals)
            later.effects = effects.with_effect(later, origins.piled_on(rules, later, effect))
    conditions.work_out(fight, later)
    return later


def answering(rules: Ruleset, own: dict[str, Value], blow: Mapping[str, Value]) -> dict[str, Value]:
    """Change a target's values in place into those that its reaction reads, and return them.

    Its own `golpe.X` fields become `resposta.X`, and `golpe.X` takes the attacker's value.
    """
    for key in rules.fields:
        own[f"resposta.{key}"] = own[f"golpe.{key}"]
        own[f"golpe.{key}"] = blow.get(f"golpe.{key}", 0)
    return own


def _side(
    fighter: Fighter,
    values: dict[str, Value],
    selectors: tuple[str, ...],
    boost: Boost,
    *more: Modifier,
) -> Side:
    return Side(
        fighter=fighter.id,
        values=values,
        bonuses=modifiers.gather(fighter, selectors, boost, *more),
        extra_damage=sum(value for _, value in modifiers.gather(fighter, (DAMAGE,), boost)),
    )


def attackers(fight: ForumFight, clash: Clash) -> list[Side]:
    """Return the side of each attacker, in initiative order."""
    more = [COUNTER_BONUS] if clash.counter else []
    sides = []
    for strike in sorted(clash.strikes, key=lambda each: fight.rank(each.fighter)):
        fighter = fight[strike.fighter]
        values = own_values(fight, fighter, strike.boost, flags_of(clash))
        sides.append(_side(fighter, values, ATTACKING, strike.boost, *more))
    return sides


def defenders(
    fight: ForumFight, clash: Clash, attacking: list[Side], answers: Mapping[int, Answer]
) -> list[Side]:
    """Return the side of each target, given its answer and the attackers' sides."""
    blow = next(side.values for side in attacking if side.fighter == clash.opener)
    return [_defending(fight, clash, blow, *each) for each in answers.items()]


def defender(fight: ForumFight, clash: Clash, target: int, answer: Answer) -> Side:
    """Return one target's side. The attacker, who may be hidden, is read only for its fields."""
    blow: dict[str, Value] = {}
    if fight.rules.fields:
        blow = own_values(fight, fight[clash.opener], clash.strikes[0].boost, flags_of(clash))
    return _defending(fight, clash, blow, target, answer)


def _defending(
    fight: ForumFight, clash: Clash, blow: Mapping[str, Value], target: int, answer: Answer
) -> Side:
    rules = fight.rules
    fighter = fight[target]
    boost = powers.ready(fight, fighter, answer.boost)
    values = answering(rules, own_values(fight, fighter, boost, flags_of(clash)), blow)
    return _side(fighter, values, rules.reactions[answer.reaction].selectors, boost)


def clash_thrower(dice: Dice, sides: int) -> Thrower:
    return contest.thrower(dice, contest.DICE_FOR_A_CLASH + sides * contest.DICE_FOR_EACH_SIDE)


class Lineup(NamedTuple):
    """All that a clash needs of its fighters. No die changes it."""

    attackers: list[Side]
    targets: list[tuple[Side, Reaction]]
    # These two explain the clash afterwards. Each entry starts with a fighter's id.
    gauges: tuple[tuple[int, str, int], ...]
    fields: tuple[tuple[int, str, Amount], ...]


def line_up(fight: ForumFight, clash: Clash) -> Lineup:
    """Work out each fighter's part in a clash. A target that has not answered takes the blow."""
    answers = {target: answer or Answer("aceitar") for target, answer in clash.answers.items()}
    attacking = attackers(fight, clash)
    defending = defenders(fight, clash, attacking, answers)
    targets = [(side, answers[side.fighter].reaction) for side in defending]
    boosts = _boosts(fight, clash)
    gauges: list[tuple[int, str, int]] = []
    fields: list[tuple[int, str, Amount]] = []
    for who in [side.fighter for side in attacking] + list(answers):
        fighter = fight[who]
        gauges += [(who, *each) for each in _gauges(fight, fighter, boosts[who])]
        fields += [(who, *each) for each in amounts_of(fighter, boosts[who]).items()]
    return Lineup(attacking, targets, tuple(gauges), tuple(fields))


def decide(rules: Ruleset, clash: Clash, lineup: Lineup, thrower: Thrower) -> Resolved:
    """Throw the dice of a clash, and return what it comes to."""
    met = Contest(rules, lineup.attackers, clash.opener, lineup.targets, thrower)
    return record(clash, lineup, met)


def _boosts(fight: ForumFight, clash: Clash) -> dict[int, Boost]:
    """Return what each fighter puts into the clash, by its id."""
    boosts = {strike.fighter: strike.boost for strike in clash.strikes}
    for target, answer in clash.answers.items():
        boosts[target] = powers.ready(fight, fight[target], answer.boost if answer else PLAIN)
    return boosts


def record(clash: Clash, lineup: Lineup, met: Contest) -> Resolved:
    """Return the event of a contest, with all that is needed to explain it afterwards."""
    verdicts = tuple(met.verdict(*target) for target in met.targets)
    counts = []
    for face in met.rules.counted_faces:
        for roller in (*met.strikes, *(target for target, _ in met.targets)):
            count = roller.thrown.kept.count(face)
            counts.append((roller.side.fighter, f"dado{COUNT}{face}", count))
    used = []
    for strike in clash.strikes:
        used += [power.name for power in reversed(strike.boost.powers)]
    return Resolved(
        clash=clash.id,
        kind=clash.kind,
        surprise=clash.surprise,
        counter=clash.counter,
        opener=clash.opener,
        strikes=tuple(each.record() for each in met.strikes),
        discarded=met.discarded.side.fighter if met.discarded else None,
        attack=met.attack,
        verdicts=verdicts,
        powers=tuple(used),
        gauges=(*lineup.gauges, *counts),
        fields=lineup.fields,
    )


def _gauges(fight: ForumFight, fighter: Fighter, boost: Boost) -> Iterator[tuple[str, int]]:
    """Yield the fighter's changing values as they were in this clash, to explain it by later."""
    fighter = _as_it_uses(fight, fighter, boost)
    for bar in _bars_read(fight.rules, fighter, boost):
        yield reading(bar), fighter.bars[bar]
    yield from fighter.changed.items()
    yield from ((effect.condition, effect.level) for effect in fighter.effects if effect.condition)


def _bars_read(rules: Ruleset, fighter: Fighter, boost: Boost) -> list[str]:
    """Return the bars whose level is needed to explain this fighter's part in a clash."""
    passing = rules.lexicon.of_the_moment
    for power in powers.in_play(fighter, boost):
        if power.conditions_given or not passing.isdisjoint(power.names):
            return list(fighter.bars)
    return [bar.key for bar in rules.bars_read]


def cache_key(fight: ForumFight, clash: Clash) -> Hashable:
    """Return a key under which a simulation may reuse this clash's result.

    While no sheet changes, clashes with the same key come to the same on the same dice.
    """
    key: list[object] = [clash.kind, clash.surprise, clash.counter]
    by_order = _reads_the_order(fight.rules, clash)
    for strike in clash.strikes:
        key += strike, circumstances(fight, fight[strike.fighter], strike.boost, by_order=by_order)
    for who, answer in clash.answers.items():
        boost = answer.boost if answer else PLAIN
        key += answer, circumstances(fight, fight[who], boost, by_order=by_order)
    return tuple(key)


def circumstances(fight: ForumFight, fighter: Fighter, boost: Boost, *, by_order: bool) -> Hashable:
    """Return all that a clash may read of the fighter, and that can change in a fight.

    `by_order` says that the rules read its place in the order, whether or not its powers do.
    """
    rules = fight.rules
    key: list[object] = [fighter.id, fighter.dormant, *fighter.changed.items()]
    key.append(tuple(fighter.passive_bonuses.items()))
    for effect in fighter.effects:
        key.append(effect.timeless)
    if fighter.summoning:  # Another run may give its id to another creature.
        key += fighter.monster, *fighter.fixed.items()
    for bar in rules.bars_read:
        key.append(fighter.bars[bar.key])
    if _powers_read_the_moment(rules, fighter, boost):
        key += fight.rank(fighter.id), *fighter.bars.values()
    elif by_order:
        key.append(fight.rank(fighter.id))
    return tuple(key)


def _powers_read_the_moment(rules: Ruleset, fighter: Fighter, boost: Boost) -> bool:
    """Say whether a power in play, or the wielded weapon, may read a bar's level or the order."""
    passing = rules.lexicon.of_the_moment
    for power in (*powers.in_play(fighter, boost), *fighter.sheet.weapons[:1]):
        if power.conditions_given or not passing.isdisjoint(power.names_in_a_clash):
            return True
    return False


def _reads_the_order(rules: Ruleset, clash: Clash) -> bool:
    """Say whether the order of initiative may matter. Joint attackers always roll in it."""
    if len(clash.strikes) > 1:
        return True
    if not rules.by_order:
        return False
    answers = clash.answers.values()
    return any(answer is None or answer.reaction in rules.by_order for answer in answers)
