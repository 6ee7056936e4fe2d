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
from rules.dice.limits import MAX_DICE
from rules.dice.source import Dice
from rules.refusal import Refusal


class Pool(NamedTuple):
    """What one term rolled, in the order that it was rolled."""

    term: Term
    faces: list[int]
    dropped: frozenset[int]  # positions in `faces`; those rolled again too
    total: int
    rerolled: frozenset[int] = frozenset()

    def is_critical(self, position: int) -> bool:
        mark = self.term.critical_from
        return mark is not None and self.faces[position] >= mark and position not in self.dropped


class Result(NamedTuple):
    pools: list[Pool]
    total: Number
    against: Number | None = None
    success: bool | None = None


def roll(
    expression: Expression, dice: Dice, scope: Scope = NO_NAMES, most_dice: int = MAX_DICE
) -> list[Result]:
    """One result for each repeat of each of its rolls."""
    roller = _Roller(dice, scope, most_dice)
    return [roller.once(each) for each in expression.rolls for _ in range(each.repeats)]


def faces_of(results: list[Result]) -> tuple[int, ...]:
    """With the notation and its scope, all that is needed to work a roll out again."""
    return tuple(face for each in results for pool in each.pools for face in pool.faces)


class _Roller:
    def __init__(self, dice: Dice, scope: Scope, most_dice: int) -> None:
        self.dice = dice
        self.scope = scope
        self.most_dice = most_dice
        self.thrown = 0
        self.pools: list[Pool] = []

    def once(self, expression: Expression) -> Result:
        self.pools = []
        total = self.value(expression.steps)
        if not expression.comparison:
            return Result(self.pools, total)
        against = self.value(expression.against)
        success = COMPARISONS[expression.comparison](total, against)
        return Result(self.pools, total, against, success)

    def value(self, steps: Steps) -> Number:
        return evaluate(steps, self.leaf, Operation.apply)

    def leaf(self, step: Leaf) -> Number:
        if isinstance(step, int):
            return step
        if isinstance(step, Name):
            return step.value(self.scope)
        if isinstance(step, Term):
            return self.pool(step)
        if isinstance(step, Dependent):
            return self.value(step.resolve([self.value(each) for each in step.inputs], self.scope))
        return step

    def pool(self, term: Term) -> int:
        faces, rerolled = self.throw(term)
        counted = faces
        dropped = rerolled
        if term.selection or rerolled:
            ranked = sorted(set(range(len(faces))) - rerolled, key=lambda i: (faces[i], i))
            kept = term.kept(len(ranked))
            dropped |= frozenset(ranked[: kept.start] + ranked[kept.stop :])
            counted = [faces[i] for i in ranked[kept.start : kept.stop]]
        if term.counting:
            total = sum(term.worth(term.shown(face)) for face in counted)
        else:
            total = sum(counted) + len(counted) * term.shown(0)
        self.pools.append(Pool(term, faces, dropped, total, rerolled))
        return total

    def throw(self, term: Term) -> tuple[list[int], frozenset[int]]:
        faces: list[int] = []
        rerolled: list[int] = []
        owed = term.size
        while owed:
            standing = self.handful(owed, term.faces)
            first = len(faces)
            faces += standing
            if limit := term.rerolls_up_to:
                low = [place for place, face in enumerate(standing, first) if face <= limit]
                again = self.handful(len(low), term.faces)
                rerolled += low
                faces += again
                standing = [face for face in standing if face > limit] + again
            owed = sum(face >= term.explodes_from for face in standing) if term.explodes_from else 0
        return faces, frozenset(rerolled)

    def handful(self, size: int, faces: int) -> list[int]:
        self.thrown += size
        if self.thrown > self.most_dice:
            raise Refusal(
                f"Com explosões e dados calculados, passou do limite de {self.most_dice} dados."
            )
        return [self.dice(faces) for _ in range(size)]
