"""Exact distributions, as whole-number weights."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from rules.dice.expression import COMPARISONS, Expression, Number, Operation, Term, evaluate
from rules.refusal import Refusal

MAX_WORK = 4_000_000
# Explosions have no last outcome: chains rarer than this, in all, are left out.
NEGLIGIBLE = Fraction(1, 10**12)
Weights = dict[Number, int]


@dataclass(frozen=True)
class Odds:
    weights: Weights
    success: Fraction | None = None
    unbounded: bool = False

    @property
    def mean(self) -> Fraction:
        weighted = sum(value * weight for value, weight in self.weights.items())
        return Fraction(weighted, sum(self.weights.values()))


def odds(expression: Expression) -> Odds:
    calculator = _Calculator()
    weights = evaluate(expression.steps, calculator.leaf, calculator.combine)
    success = None
    if expression.comparison:
        against = evaluate(expression.against, calculator.leaf, calculator.combine)
        verdicts = calculator.cross(weights, against, COMPARISONS[expression.comparison])
        success = Fraction(verdicts.get(True, 0), sum(verdicts.values()))
    unbounded = any(term.explodes_from for term in expression.terms)
    return Odds(dict(sorted(weights.items())), success, unbounded)


class _Calculator:
    def __init__(self) -> None:
        self.work = 0
        self.sums: dict[tuple[Term, range], list[Weights]] = {}

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise Refusal("São combinações demais para uma conta exata. Use menos dados ou faces.")

    def cross(self, left: Weights, right: Weights, f: Callable[..., Number]) -> Weights:
        self.spend(len(left) * len(right))
        result: Weights = {}
        for a, weight_a in left.items():
            for b, weight_b in right.items():
                value = f(a, b)
                result[value] = result.get(value, 0) + weight_a * weight_b
        return result

    def combine(self, operation: Operation, left: Weights, right: Weights) -> Weights:
        self.spend(15 * len(left) * len(right))  # fractions cost far more than whole numbers
        return self.cross(left, right, operation.apply)

    def leaf(self, step: Number | Term) -> Weights:
        if not isinstance(step, Term):
            return {step: 1}
        self.spend(20 * step.faces)
        if step.explodes_from is None:
            return self.pool(step, range(1, step.faces + 1), step.size, step.kept(step.size))
        return self.exploding(step, step.explodes_from)

    def exploding(self, term: Term, threshold: int) -> Weights:
        """Each die ends on a low face, after some high ones; so the pool is two plain pools."""
        low, high = range(1, threshold), range(threshold, term.faces + 1)
        size = term.size
        extra = 0
        remaining = Fraction(1)
        result: Weights = {}
        while remaining > NEGLIGIBLE:
            kept = term.kept(size + extra)
            orders = comb(size + extra - 1, extra)
            lows = self.pool(term, low, size, range(min(kept.start, size), min(kept.stop, size)))
            among_high = range(max(kept.start - size, 0), max(kept.stop - size, 0))
            both = self.cross(lows, self.pool(term, high, extra, among_high), int.__add__)
            self.spend(len(result) + 20 * extra)
            result = {value: weight * term.faces for value, weight in result.items()}
            for value, weight in both.items():
                result[value] = result.get(value, 0) + weight * orders
            remaining -= Fraction(orders * sum(both.values()), term.faces ** (size + extra))
            extra += 1
        return result

    def pool(self, term: Term, faces: range, size: int, kept: range) -> Weights:
        if not kept:
            return {0: len(faces) ** size}
        worths = [term.worth(term.shown(face)) for face in faces]
        if len(kept) < size:
            return self.selected(worths, size, kept)
        sums = self.sums.setdefault((term, faces), [{0: 1}])
        one = Counter[Number](worths)
        while len(sums) <= size:
            sums.append(self.cross(sums[-1], one, int.__add__))
        return sums[size]

    def selected(self, worths: list[int], size: int, kept: range) -> Weights:
        """Face by face from the lowest, by how many dice have been placed so far."""
        placed: list[Weights] = [{0: 1}, *({} for _ in range(size))]
        for worth in worths:
            following: list[Weights] = [{} for _ in range(size + 1)]
            for before, totals in enumerate(placed):
                self.spend((size + 1 - before) * (len(totals) + 2) * (1 + size // 20))
                for after in range(before, size + 1):
                    gain = worth * max(0, min(after, kept.stop) - max(before, kept.start))
                    ways = comb(size - before, after - before)
                    into = following[after]
                    for total, weight in totals.items():
                        into[total + gain] = into.get(total + gain, 0) + weight * ways
            placed = following
        return placed[size]
