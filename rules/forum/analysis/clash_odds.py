"""The odds of a clash, for forecasts, drafts, standing orders and tactics.

Every way that the dice can fall is judged by the same code as in play. If there are too many ways,
a sample of them is.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from math import lcm, prod, trunc
from random import Random
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from rules.dice.distributions import MAX_WORK, odds
from rules.dice.expression import Number, walk
from rules.dice.source import from_generator
from rules.forum.play import contest, judging, origins, powers
from rules.forum.play.contest import Contest, LadderValues, Roller, Side, Thrower, amount
from rules.forum.play.moves import affordable_reactions
from rules.forum.play.outcomes.lay_condition import LayCondition
from rules.forum.rulefile.formula import EXTRA, Formula, FormulaFailed, Thrown, Value, Values
from rules.forum.rulefile.lexicon import COUNT
from rules.forum.rulefile.ruleset import BLOW_BY_BLOW, Reaction, RollRule, Ruleset
from rules.forum.state import Answer, Boost, Clash, Fighter, ForumFight
from rules.refusal import Refusal

MAX_THROWS = 50_000
MOST_SAMPLES = 4000
USUAL_SIZE = 100  # If a reaction's formulas have more steps, fewer throws are tried.
WORK_FOR_A_THROW = 80
DICE_FOR_A_THROW = 8
# Multiples of these two numbers (the R2 low-discrepancy sequence) spread a sample's first two dice
# evenly, so that few samples are enough.
EVEN_STEPS = (0.7548776662466927, 0.5698402909980532)
THROWS_IN_A_SIMULATION = 40  # A simulation weighs thousands of choices, so each gets few throws.
# These stand for a row's number where no row decided: a joint attack was met blow by blow, or a
# formula failed.
ALL_DODGED, SOME_HIT, FAILED = -1, -2, -3
# A distribution has each possible value, with the number of ways in which it comes up.
Weights = tuple[tuple[Number, int], ...]
# For its odds, a side is the values that the rules read, its bonus and its extra damage.
SideKey = tuple[tuple[Value | None, ...], int, int]
# A result is a row's number, with the weights of its damage, its riposte and the target's bars.
Result = tuple[int, tuple[Weights, ...]]
# Each of a side's bars that absorb damage is here with its level, in the order in which they do.
Shields = tuple[tuple[str, int], ...]
ALWAYS_ZERO: Weights = ((0, 1),)
FULL_DAMAGE = "atacante.completo"


@dataclass(frozen=True)
class ReactionOdds:
    """What one reaction to an attack is expected to come to."""

    reaction: Reaction
    damage_taken: Fraction  # This and `damage_returned` are what gets past any bars that absorb.
    damage_returned: Fraction
    rows: dict[int, Fraction] = field(default_factory=dict)  # Each row's number has its chance.
    hurts: Fraction = Fraction(0)  # This is the chance that the target loses any PV.
    samples: int = 0  # An estimate is from this many throws. Exact odds have 0.
    lands: Fraction = Fraction(0)  # This is the chance that a power's `on_hit` lands.
    # On average, the clash adds this much to each of the target's bars, apart from `damage_taken`.
    bars: dict[str, Fraction] = field(default_factory=dict)
    # On average, each of those bars absorbs this much. It is counted in `bars` too.
    absorbed: dict[str, Fraction] = field(default_factory=dict)

    @property
    def damage_dealt(self) -> Fraction:
        """Return the damage that the target is expected to be dealt, before any is absorbed."""
        return self.damage_taken + sum(self.absorbed.values())


def clash_odds(
    fight: ForumFight,
    clash: Clash,
    target: int,
    boosts: dict[Reaction, Boost] | None = None,
    most_throws: int = MAX_THROWS,
) -> list[ReactionOdds]:
    """Return the odds of each reaction that the target can make, against one blow."""
    boosts = boosts or {}
    return [
        reaction_odds(fight, clash, target, Answer(each, boosts.get(each, Boost())), most_throws)
        for each in affordable_reactions(fight, fight[target], clash)
    ]


def defending_with(rules: Ruleset, clash: Clash, target: int) -> dict[int, Answer]:
    """Return the other targets whose answers would add to this one's against a joint attack."""
    if len(clash.strikes) < 2 or clash.kind == "area":
        return {}
    allies = {}
    for other, answer in clash.answers.items():
        if other != target and answer and rules.reactions[answer.reaction].adds_up:
            allies[other] = answer
    return allies


def reaction_odds(
    fight: ForumFight, clash: Clash, target: int, answer: Answer, most_throws: int
) -> ReactionOdds:
    """Return the odds of one answer. Allies who have chosen the same count with it."""

    def key_of(side: Side) -> SideKey:
        values = tuple(side.values.get(name) for name in _names(rules))
        return values, sum(bonus for _, bonus in side.bonuses), side.extra_damage

    rules = fight.rules
    answers = {target: answer}
    for ally, its_answer in defending_with(rules, clash, target).items():
        if its_answer.reaction == answer.reaction:
            answers[ally] = its_answer
    try:
        attackers = judging.attackers(fight, clash)
        defenders = judging.defenders(fight, clash, attackers, answers)
    except FormulaFailed:
        return ReactionOdds(answer.reaction, Fraction(0), Fraction(0), {FAILED: Fraction(1)})
    found = _odds(
        rules,
        tuple(map(key_of, attackers)),
        [side.fighter for side in attackers].index(clash.opener),
        tuple(map(key_of, defenders)),
        answer.reaction,
        most_throws,
        (_shields(rules, fight[target]), _shields(rules, fight[clash.opener])),
    )
    return replace(found, lands=Fraction(0)) if _is_immune(fight, clash, fight[target]) else found


def _shields(rules: Ruleset, fighter: Fighter) -> Shields:
    return tuple((bar, fighter.bars[bar]) for bar in rules.harm.absorbing if fighter.bars[bar])


def _is_immune(fight: ForumFight, clash: Clash, target: Fighter) -> bool:
    """Say whether all that a hit brings are conditions to which the target is now immune."""
    laid = []
    for strike in clash.strikes:
        attacker = fight[strike.fighter]
        for power in powers.in_play(attacker, strike.boost):
            laid += [(outcome, attacker) for outcome in power.on_hit]
    for outcome, attacker in laid:
        if not isinstance(outcome, LayCondition):
            return False
        effect = origins.laid_by(fight, outcome.effect_under(fight.rules), attacker)
        try:
            if not origins.is_immune(fight, target, effect):
                return False
        except FormulaFailed:  # In play, the condition then lands.
            return False
    return bool(laid)


class OwnOdds(NamedTuple):
    """The weight of each total of one side, with no regard to the other."""

    totals: dict[Number, int]
    full: int | None  # This is its full damage, if no die changes that and the rows add none.


def own_side(
    fight: ForumFight,
    clash: Clash,
    target: int,
    answer: Answer | None,
    most_throws: int = MAX_THROWS,
) -> OwnOdds | None:
    """Return the target's own odds or, with no answer, the attacker's.

    Return None if they cannot be worked out, or would give a secret away.
    """
    rules = fight.rules
    try:
        if answer is None:
            return _own_odds(rules, judging.attackers(fight, clash)[0], rules.attack, most_throws)
        if reads_the_blow(rules, answer):
            return None
        test = rules.reactions[answer.reaction].test
        side = judging.defender(fight, clash, target, answer)
        return _own_odds(rules, side, test, most_throws)
    except FormulaFailed:
        return None


def reads_the_blow(rules: Ruleset, answer: Answer) -> bool:
    """Say whether the answer's test reads the attack's [golpe] fields, which may be hidden."""
    of_the_blow = {f"golpe.{key}" for key in rules.fields}
    formulas = rules.reactions[answer.reaction].test.formulas
    return any(of_the_blow.intersection(formula.fields) for formula in formulas)


def _own_odds(rules: Ruleset, side: Side, test: RollRule, most_throws: int) -> OwnOdds | None:
    weights: Weights | None = ((0, 1),)
    if die := test.die:
        values = tuple(side.values[name] for name in die.names)
        weights, _ = distribution(die, values, min(MAX_WORK, most_throws * WORK_FOR_A_THROW))
    totals = Counter[Number]()
    rolls = rules.damage.rolls(side.values) or isinstance(side.values.get(EXTRA), tuple)
    by_die = any(name.startswith("dado") for name in rules.damage.names)
    fixed = not (rolls or by_die or rules.rows_roll_damage)
    if any(COUNT in name for name in test.total.names):
        return None
    for value, weight in weights or ():
        roller = Roller(rules, side, test, partial(_thrown_as, value))
        totals[roller.total] += weight
    if not totals:
        return None
    return OwnOdds(dict(totals), roller.full if fixed else None)


def _thrown_as(value: Number, formula: Formula, values: Values) -> Thrown:
    """Stand in for a throw, with a die that came to this value."""
    return Thrown(value)


def _names(rules: Ruleset) -> tuple[str, ...]:
    """Return the names whose values are all that the odds need of a side."""
    return (*rules.clash_names, "golpe.area", EXTRA)


def _bulk(found: tuple[Weights | None, int]) -> int:
    """Return roughly how much of the cache a distribution takes."""
    weights, _ = found
    return 100 + sum(1 + weight.bit_length() // 500 for _, weight in weights or ())


@cached(LRUCache(50_000, getsizeof=_bulk), lambda formula, *rest: (formula.key, *rest), Lock())
def distribution(
    formula: Formula, given: tuple[Value, ...], most_work: int
) -> tuple[Weights | None, int]:
    """Return the weight of each result of a formula, and the work that finding them took.

    The weights are None if that is too much work, or if some throw fails.
    """
    values = dict(zip(formula.names, given, strict=True))
    try:
        found = odds(formula.inlined(values), formula.scope(values), most_work)
        weights = [(formula.checked(value), weight) for value, weight in found.weights.items()]
        return tuple(weights), found.work
    except Refusal:
        return None, most_work


class _TooMany(Exception):
    """Exact odds would take too long, so a sample must do."""


@cached(LRUCache(4096), lambda rules, *rest: (rules.key, *rest), Lock())
def _odds(
    rules: Ruleset,
    attackers: tuple[SideKey, ...],
    opener: int,
    defenders: tuple[SideKey, ...],
    reaction: Reaction,
    most_throws: int,
    shields: tuple[Shields, Shields],
) -> ReactionOdds:
    """Return exact odds if they can be had in so many throws, and otherwise a sample's.

    `shields` are the target's, and then the opener's.
    """
    sides = []
    longest_field = 0
    for number, (given, bonus, extra) in enumerate(attackers + defenders):
        values = {}
        for name, value in zip(_names(rules), given, strict=True):
            if value is not None:
                values[name] = value
            if isinstance(value, tuple):
                longest_field = max(longest_field, len(walk(value)))
        sides.append(Side(number, values, (("", bonus),), extra))
    formulas = [*rules.attack.formulas, rules.damage, *rules.reactions[reaction].formulas]
    size = sum(each.size + each.mentions_of_fields * longest_field for each in formulas)
    most = max(1, most_throws * USUAL_SIZE // max(size, USUAL_SIZE))
    attacking, defending = sides[: len(attackers)], sides[len(attackers) :]
    tally = _Tally(rules, attacking, opener, defending, reaction, most, shields)
    try:
        return tally.exact(most)
    except _TooMany:
        return tally.sampled(min(most, MOST_SAMPLES), most * DICE_FOR_A_THROW)


class _Distributions:
    """The distributions of one reaction's formulas, within one budget of work.

    Each throw may give the formulas other values.
    """

    def __init__(self, most_work: int) -> None:
        self.most_work = most_work
        self.work_left = 2 * most_work
        self.known: dict[Hashable, Weights] = {}

    def _spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise _TooMany

    def weights(self, formula: Formula, values: Values) -> Weights:
        """Return the formula's distribution. Raise `_TooMany` if the budget does not cover it."""
        if not formula.rolls(values):
            return ((formula.value(values), 1),)
        key = formula, tuple(values[name] for name in formula.names)
        if key not in self.known:
            self._spend(0)  # This raises if the budget has run out already.
            found, work = distribution(*key, self.most_work)
            self._spend(work)
            if found is None:
                raise _TooMany
            self.known[key] = found
        return self.known[key]

    def of_row(self, formula: Formula, meeting: LadderValues) -> Weights:
        """Return the distribution of one of a row's formulas.

        If it reads a lone attacker's full damage, the result mixes every value of that damage.
        `_Walk` then need not go through the damage's dice.
        """
        opener, *allies = meeting.contest.strikes
        if allies or FULL_DAMAGE not in formula.names or opener.known_full is not None:
            return self.weights(formula, meeting)
        damages = self.weights(*opener.damage)
        values = {name: meeting[name] for name in formula.names if name != FULL_DAMAGE}
        key = formula, damages, *values.values()
        if key not in self.known:
            self._spend((len(damages) - 1) * formula.size)
            try:
                parts = []
                for damage, weight in damages:
                    full = opener.full_from(damage)
                    parts.append((self.weights(formula, values | {FULL_DAMAGE: full}), weight))
            except FormulaFailed:
                if len(damages) > 1:  # Perhaps only some of the throws fail.
                    raise _TooMany from None
                raise
            self.known[key] = _mixed(parts)
        return self.known[key]


def _mixed(parts: Sequence[tuple[Weights, int]]) -> Weights:
    """Return the distribution of picking one of these, each with its share of the chance."""
    common = lcm(*(_total(weights) for weights, _ in parts))
    mixed = Counter[Number]()
    for weights, share in parts:
        scale = share * common // _total(weights)
        mixed.update({value: weight * scale for value, weight in weights})
    return tuple(mixed.items())


class _Tally:
    """Counts what one reaction comes to, over every throw or over a sample."""

    def __init__(
        self,
        rules: Ruleset,
        attackers: Sequence[Side],
        opener: int,
        defenders: Sequence[Side],
        reaction: Reaction,
        most_throws: int,
        shields: tuple[Shields, Shields],
    ) -> None:
        self.rules = rules
        self.targets_shields, self.openers_shields = shields
        self.attackers = attackers
        self.opener = opener
        self.targets = [(side, reaction) for side in defenders]
        self.reaction = reaction
        self.ladder = rules.reactions[reaction].ladder
        self.distributions = _Distributions(min(MAX_WORK, most_throws * WORK_FOR_A_THROW))
        self.is_exact = True

    def exact(self, most: int) -> ReactionOdds:
        """Judge every way that the tests' dice can fall, or raise `_TooMany`.

        A row's damage is not thrown: each result holds its whole distribution.
        """
        seen = Counter[tuple[int, Result]]()
        ways = _Walk(self, most)
        for _ in ways.throws():
            result = self._result(ways.throw)
            seen[ways.out_of, result] += ways.weight
        chances = {}
        for (out_of, result), weight in seen.items():
            chances[out_of, result] = Fraction(weight, out_of)
        return self._summed(chances, 0)

    def sampled(self, times: int, dice_in_all: int) -> ReactionOdds:
        """Judge a sample. It always has the same dice, so that asking twice gives one answer."""
        source = from_generator(Random(0))
        thrown = 0
        evenly: list[float] = []

        def dice(faces: int) -> int:
            nonlocal thrown
            thrown += 1
            return int(evenly.pop() * faces) + 1 if evenly else source(faces)

        self.is_exact = False
        sides = len(self.attackers) + len(self.targets)
        seen = Counter[tuple[int, Result]]()
        done = 0
        while done < times and thrown <= dice_in_all:
            evenly = [(0.5 + done * step) % 1 for step in EVEN_STEPS]
            seen[0, self._result(judging.clash_thrower(dice, sides))] += 1
            done += 1
        return self._summed({key: Fraction(count, done) for key, count in seen.items()}, done)

    def _result(self, throw: Thrower) -> Result:
        """Judge the clash once, on the dice that `throw` gives."""

        def spread(formula: Formula | None) -> Weights:
            try:
                return self.distributions.of_row(formula, meeting) if formula else ALWAYS_ZERO
            except _TooMany:
                if self.is_exact or formula is None:
                    raise
                return ((contest.worked_out(formula, meeting, throw).value, 1),)

        try:
            held = Contest(self.rules, self.attackers, self.opener, self.targets, throw)
            hits = held.hits(*held.targets[0])
            if hits is not None:
                damage = sum(blow.full for blow in hits)
                return SOME_HIT if hits else ALL_DODGED, (((damage, 1),), ALWAYS_ZERO)
            meeting = held.meeting(*held.targets[0])
            number, _ = held.climb(self.reaction, meeting)
            row = self.ladder[number]
            on_target = row.amounts[: len(row.target_bars)]
            return number, tuple(map(spread, (row.damage, row.riposte, *on_target)))
        except FormulaFailed:
            return FAILED, (ALWAYS_ZERO, ALWAYS_ZERO)

    def _summed(self, chances: dict[tuple[int, Result], Fraction], samples: int) -> ReactionOdds:
        """Add the results up by their chances. The number in each key is not read here."""
        rows: dict[int, Fraction] = {}
        bars: dict[str, Fraction] = {}
        absorbed: dict[str, Fraction] = {}
        taken = returned = hurts = lands = Fraction(0)
        for (_, result), chance in chances.items():
            number, (dealt, back, *others) = result
            row = self.ladder[number] if number >= 0 else BLOW_BY_BLOW
            rows[number] = rows.get(number, 0) + chance
            left, soaked = _past_shields(dealt, self.targets_shields)
            taken += chance * _mean(left)
            returned += chance * _mean(_past_shields(back, self.openers_shields)[0])
            hurting = chance * _mean([(value >= 1, weight) for value, weight in left])
            hurts += hurting
            if row.effect is not None:
                lands += chance * row.effect
            elif soaked:  # A blow that is all absorbed has still hit.
                lands += chance * _mean([(value >= 1, weight) for value, weight in dealt])
            else:
                lands += hurting
            for bar, mean in soaked.items():
                absorbed[bar] = absorbed.get(bar, 0) + chance * mean
                bars[bar] = bars.get(bar, 0) - chance * mean
            for bar, added in zip(row.target_bars, others, strict=True):
                mean = _mean([(trunc(value), weight) for value, weight in added])
                bars[bar] = bars.get(bar, 0) + chance * mean
        return ReactionOdds(
            self.reaction, taken, returned, rows, hurts, samples, lands, bars, absorbed
        )


def _past_shields(
    damage: Weights, shields: Shields
) -> tuple[list[tuple[int, int]], dict[str, Fraction]]:
    """Return the distribution of the damage that gets through, and the mean that each absorbs."""
    left = [(amount(value), weight) for value, weight in damage]
    absorbed = {}
    for bar, level in shields:
        absorbed[bar] = _mean([(min(value, level), weight) for value, weight in left])
        left = [(max(0, value - level), weight) for value, weight in left]
    return left, absorbed


def _mean(weights: Sequence[tuple[int, int]]) -> Fraction:
    return Fraction(sum(value * weight for value, weight in weights), sum(w for _, w in weights))


class _Walk:
    """Goes through every way that the dice can fall, like an odometer.

    Each throw in a clash is one wheel. A throw may depend on earlier ones, so the wheels are found
    anew on each turn.
    """

    def __init__(self, tally: _Tally, most: int) -> None:
        self.tally = tally
        self.most = most
        self.choices: list[int] = []  # Each wheel stands at this position.
        self.sizes: list[int] = []  # Each wheel that this turn has reached has this many positions.
        self.weight = self.out_of = 1  # This turn's chance is `weight / out_of`.

    def throw(self, formula: Formula, values: Values) -> Thrown:
        """Return this turn's throw. A die whose faces are counted is walked face by face."""
        rules = self.tally.rules
        dice = rules.attack.die, rules.reactions[self.tally.reaction].test.die
        if rules.counted_faces and formula in dice:
            return formula.throw(values, self._face, contest.DICE_FOR_A_CLASH)
        return Thrown(self._pick(self.tally.distributions.weights(formula, values)))

    def _face(self, faces: int) -> int:
        if prod(self.sizes) * faces > self.most or len(self.sizes) > DICE_FOR_A_THROW * 4:
            raise _TooMany
        return int(self._pick(tuple((face, 1) for face in range(1, faces + 1))))

    def _pick(self, weights: Weights) -> Number:
        """Return the value at which the next wheel stands, and count it in this turn's chance."""
        place = len(self.sizes)
        if place == len(self.choices):
            self.choices.append(0)
        value, weight = weights[self.choices[place]]
        self.sizes.append(len(weights))
        self.weight *= weight
        self.out_of *= _total(weights)
        return value

    def throws(self) -> Iterator[None]:
        """Yield once for each way. The caller makes its throws before it asks for the next."""
        for _ in range(self.most):
            self.sizes = []
            self.weight = self.out_of = 1
            yield
            if prod(self.sizes) > self.most:
                break
            while self.choices and self.choices[-1] + 1 == self.sizes[len(self.choices) - 1]:
                self.choices.pop()
            if not self.choices:
                return
            self.choices[-1] += 1
        raise _TooMany


def _total(weights: Weights) -> int:
    return sum([weight for _, weight in weights])
