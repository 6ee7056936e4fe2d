"""Works out the exact odds of a roll, without throwing any die.

A distribution maps each possible total to a whole-number weight. A total's chance is its weight
over the sum of all the weights.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import comb, lcm, prod
from typing import NamedTuple

from rules.dice.expression import (
    COMPARISONS,
    NO_NAMES,
    Dependent,
    Expression,
    Leaf,
    Name,
    Number,
    Operation,
    Scope,
    Steps,
    Term,
    evaluate,
)
from rules.refusal import Refusal

MAX_WORK = 4_000_000  # One unit of work is about what it takes to combine one pair of totals.
# Explosions have no last outcome: chains rarer than this, in all, are left out.
NEGLIGIBLE = Fraction(1, 10**12)
Weights = dict[Number, int]


@dataclass(frozen=True)
class Odds:
    """Holds the distribution of a roll's total."""

    weights: Weights
    success: Fraction | None = None  # Only a roll with a comparison has this chance.
    unbounded: bool = False  # Some dice explode, so no total is the highest.
    work: int = field(default=0, compare=False)  # The calculation took this much of `most_work`.
    # These totals pass its comparison. None is listed if the other side has dice too.
    successes: frozenset[Number] = field(default=frozenset(), compare=False)

    @property
    def mean(self) -> Fraction:
        weighted = sum(value * weight for value, weight in self.weights.items())
        return Fraction(weighted, sum(self.weights.values()))


def odds(expression: Expression, scope: Scope = NO_NAMES, most_work: int = MAX_WORK) -> Odds:
    """Return the odds of the expression's first roll. Refuse it if they take too much work."""
    calculator = _Calculator(scope, most_work)
    weights = calculator.weights(expression.steps)
    success = None
    successes: frozenset[Number] = frozenset()
    if expression.comparison:
        compare = COMPARISONS[expression.comparison]
        against = calculator.weights(expression.against)
        verdicts = calculator.cross(weights, against, compare)
        success = Fraction(verdicts.get(True, 0), sum(verdicts.values()))
        if len(against) == 1:
            [mark] = against
            successes = frozenset(total for total in weights if compare(total, mark))
    in_order = dict(sorted(weights.items()))
    return Odds(in_order, success, calculator.unbounded, calculator.work, successes)


def critical_chance(expression: Expression, most_work: int = MAX_WORK) -> Fraction | None:
    """Return the chance that some kept die is critical, or None if no plain group marks any."""
    chances_of_none = []
    for step in expression.steps:
        if isinstance(step, Term) and step.critical_from is not None:
            counting_criticals = step._replace(shift=0, counting=(">>", step.critical_from))
            counts = _Calculator(NO_NAMES, most_work).leaf(counting_criticals)
            chances_of_none.append(Fraction(counts.get(0, 0), sum(counts.values())))
    if not chances_of_none:
        return None
    return 1 - Fraction(prod(chances_of_none))


class _Face(NamedTuple):
    worth: int  # The face adds this to the total.
    weight: int


def _face_weights(term: Term, faces: range) -> dict[int, int]:
    """Return how likely one die is to end on each of these faces.

    A die that is rolled again may end on any face, and on a high one also at its first try.
    """
    rerolled = min(term.rerolls_up_to, term.faces)
    if not rerolled:
        return dict.fromkeys(faces, 1)
    weights = dict.fromkeys(faces, rerolled)
    for face in faces:
        if face > rerolled:
            weights[face] += term.faces
    return weights


class _Calculator:
    """Evaluates steps to distributions, and counts its work so as to give up in time."""

    def __init__(self, scope: Scope, most_work: int = MAX_WORK) -> None:
        self.most_work = most_work
        self.scope = scope
        self.unbounded = False
        self.work = 0
        # For a kind of die, item N of the list is the distribution of the sum of N of them.
        self.sums: dict[tuple[Term, range], list[Weights]] = {}

    def spend(self, work: int) -> None:
        """Count work that is about to be done, and refuse to go past the limit."""
        self.work += work
        if self.work > self.most_work:
            raise Refusal("São combinações demais para uma conta exata. Use menos dados ou faces.")

    def cross(
        self, left: Weights, right: Mapping[Number, int], join: Callable[..., Number]
    ) -> Weights:
        """Return the distribution of `join(a, b)`, for two independent values."""
        self.spend(len(left) * len(right))
        result: Weights = {}
        for a, weight_a in left.items():
            for b, weight_b in right.items():
                value = join(a, b)
                result[value] = result.get(value, 0) + weight_a * weight_b
        return result

    def combine(self, operation: Operation, left: Weights, right: Weights) -> Weights:
        self.spend(15 * len(left) * len(right))  # Fractions cost far more than whole numbers.
        return self.cross(left, right, operation.apply)

    def weights(self, steps: Steps) -> Weights:
        return evaluate(steps, self.leaf, self.combine)

    def mixture(self, step: Dependent) -> Weights:
        """Mix the ways that the step can go on, each in the share of the inputs that lead to it."""
        inputs = [self.weights(each) for each in step.inputs]
        self.spend(30 * prod(map(len, inputs)))
        shares = Counter[Steps]()
        for picked in itertools.product(*(each.items() for each in inputs)):
            values, weights = zip(*picked, strict=True)
            shares[step.resolve(values, self.scope)] += prod(weights)
        outcomes = [self.weights(steps) for steps in shares]
        # The outcomes' weights add up to different totals, so all are scaled to a common one.
        common = lcm(*(sum(outcome.values()) for outcome in outcomes))
        result = Counter[Number]()
        for outcome, share in zip(outcomes, shares.values(), strict=True):
            self.spend(len(outcome) * (1 + common.bit_length() // 500))
            scale = share * common // sum(outcome.values())
            for value, weight in outcome.items():
                result[value] += weight * scale
        return dict(result)

    def leaf(self, step: Leaf) -> Weights:
        """Return the distribution of a step that is not an operation."""
        if isinstance(step, Name):
            return {step.value(self.scope): 1}
        if isinstance(step, Dependent):
            return self.mixture(step)
        if not isinstance(step, Term):
            return {step: 1}
        self.spend(20 * step.faces)
        if step.explodes_from is None:
            return self.pool(step, range(1, step.faces + 1), step.size, step.kept(step.size))
        return self.exploding(step, step.explodes_from)

    def exploding(self, term: Term, threshold: int) -> Weights:
        """Return the distribution of dice that explode from `threshold` upwards.

        Each die ends on a low face after some high ones. So, for each number of extra dice, the
        group is two plain pools: `size` low dice, and `extra` high ones.
        """
        self.unbounded = True
        low = range(1, threshold)
        high = range(threshold, term.faces + 1)
        weight_of_a_die = term.faces**2 if term.rerolls_up_to else term.faces
        size = term.size
        extra = 0
        chance_left = Fraction(1)
        result: Weights = {}
        while chance_left > NEGLIGIBLE:
            kept = term.kept(size + extra)
            # The extra dice can be shared out among the first ones in so many ways.
            orders = comb(size + extra - 1, extra)
            kept_low = range(min(kept.start, size), min(kept.stop, size))
            kept_high = range(max(kept.start - size, 0), max(kept.stop - size, 0))
            lows = self.pool(term, low, size, kept_low)
            highs = self.pool(term, high, extra, kept_high)
            both = self.cross(lows, highs, int.__add__)
            self.spend(len(result) + 20 * extra)
            # This pass has one more die, so the earlier weights are scaled up to match it.
            result = {value: weight * weight_of_a_die for value, weight in result.items()}
            for value, weight in both.items():
                result[value] = result.get(value, 0) + weight * orders
            chance_left -= Fraction(orders * sum(both.values()), weight_of_a_die ** (size + extra))
            extra += 1
        return result

    def pool(self, term: Term, faces: range, size: int, kept: range) -> Weights:
        """Return the distribution of `size` dice that show only these faces.

        `kept` has the positions that count, among the dice sorted from the lowest.
        """
        weights = _face_weights(term, faces)
        if not kept:
            return {0: sum(weights.values()) ** size}
        die = [_Face(term.worth(term.shown(face)), weight) for face, weight in weights.items()]
        if len(kept) < size:
            return self.selected(die, size, kept)
        sums = self.sums.setdefault((term, faces), [{0: 1}])
        one_die = Counter[Number]()
        for worth, weight in die:
            one_die[worth] += weight
        while len(sums) <= size:
            sums.append(self.cross(sums[-1], one_die, int.__add__))
        return sums[size]

    def selected(self, die: list[_Face], size: int, kept: range) -> Weights:
        """Return the distribution of a pool in which only some of the dice count.

        It goes through the faces from the lowest, and tries every number of dice on each.
        `placed[n]` is the distribution of the total once n dice have been given a face.
        """
        placed: list[Weights] = [{0: 1}, *({} for _ in range(size))]
        for worth, face_weight in die:
            following: list[Weights] = [{} for _ in range(size + 1)]
            for before, totals in enumerate(placed):
                self.spend((size + 1 - before) * (len(totals) + 2) * (1 + size // 20))
                for after in range(before, size + 1):
                    gain = worth * max(0, min(after, kept.stop) - max(before, kept.start))
                    ways = comb(size - before, after - before) * face_weight ** (after - before)
                    into = following[after]
                    for total, weight in totals.items():
                        into[total + gain] = into.get(total + gain, 0) + weight * ways
            placed = following
        return placed[size]
