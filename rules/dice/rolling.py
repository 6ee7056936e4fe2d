from typing import NamedTuple

from rules.dice.expression import COMPARISONS, Expression, Number, Operation, Term, evaluate
from rules.dice.notation import MAX_DICE
from rules.dice.source import Dice
from rules.refusal import Refusal


class Pool(NamedTuple):
    """What one term rolled, in the order that it was rolled."""

    term: Term
    faces: list[int]
    dropped: frozenset[int]  # positions in `faces`
    total: int


class Result(NamedTuple):
    pools: list[Pool]
    total: Number
    against: Number | None = None
    success: bool | None = None


def roll(expression: Expression, dice: Dice) -> list[Result]:
    """One result for each repeat."""
    roller = _Roller(dice)
    return [roller.once(expression) for _ in range(expression.repeats)]


def faces_of(results: list[Result]) -> tuple[int, ...]:
    """With the notation, all that is needed to work a roll out again."""
    return tuple(face for each in results for pool in each.pools for face in pool.faces)


class _Roller:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.left = MAX_DICE
        self.pools: list[Pool] = []

    def once(self, expression: Expression) -> Result:
        self.pools = []
        total = evaluate(expression.steps, self.leaf, Operation.apply)
        if not expression.comparison:
            return Result(self.pools, total)
        against = evaluate(expression.against, self.leaf, Operation.apply)
        success = COMPARISONS[expression.comparison](total, against)
        return Result(self.pools, total, against, success)

    def leaf(self, step: Number | Term) -> Number:
        if not isinstance(step, Term):
            return step
        faces = counted = self.throw(step)
        dropped: frozenset[int] = frozenset()
        if step.selection:
            ranked = sorted(range(len(faces)), key=faces.__getitem__)
            kept = step.kept(len(faces))
            dropped = frozenset(ranked[: kept.start] + ranked[kept.stop :])
            counted = [faces[i] for i in ranked[kept.start : kept.stop]]
        if step.counting:
            total = sum(step.worth(step.shown(face)) for face in counted)
        else:
            total = sum(counted) + len(counted) * step.shown(0)
        self.pools.append(Pool(step, faces, dropped, total))
        return total

    def throw(self, term: Term) -> list[int]:
        faces: list[int] = []
        owed = term.size
        while owed:
            self.left -= owed
            if self.left < 0:
                raise Refusal(f"As explosões passaram do limite de {MAX_DICE} dados numa rolagem.")
            thrown = [self.dice(term.faces) for _ in range(owed)]
            faces += thrown
            owed = sum(face >= term.explodes_from for face in thrown) if term.explodes_from else 0
        return faces
