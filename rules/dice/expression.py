"""A parsed roll. Its steps are in postfix order, so no depth of nesting needs recursion."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeVar

from rules.refusal import Refusal

Number = int | Fraction
T = TypeVar("T")


class Term(NamedTuple):
    """One group of dice, such as `4d6k3`. Dice explode, are shifted, selected, then counted."""

    start: int
    end: int
    text: str
    size: int
    faces: int
    fudge: bool = False
    explodes_from: int | None = None
    shift: int = 0
    selection: tuple[str, int] | None = None
    counting: tuple[str, int] | None = None
    unsorted: bool = False

    def shown(self, face: int) -> int:
        return (face - 2 if self.fudge else face) + self.shift

    def worth(self, shown: int) -> int:
        if self.counting is None:
            return shown
        sign, mark = self.counting
        return int(shown >= mark if sign == ">>" else shown <= mark)

    def kept(self, rolled: int) -> range:
        """The positions that count, among `rolled` dice sorted from the lowest."""
        if self.selection is None:
            return range(rolled)
        mode = self.selection[0]
        amount = min(self.selection[1], rolled)
        return {
            "kh": range(rolled - amount, rolled),
            "kl": range(amount),
            "dl": range(amount, rolled),
            "dh": range(rolled - amount),
        }[mode]


class Operation(NamedTuple):
    sign: Literal["+", "-", "*", "/"]
    position: int

    def apply(self, left: Number, right: Number) -> Number:
        if self.sign != "/":
            result: Number = ARITHMETIC[self.sign](left, right)
        elif right == 0:
            raise Refusal(f"Não dá para dividir por zero (na posição {self.position + 1}).")
        else:
            result = Fraction(left, right)
        return result.numerator if result.denominator == 1 else result


Step = Number | Term | Operation
ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}


class Expression(NamedTuple):
    text: str
    span: tuple[int, int]  # the arithmetic, without repeats, comparison or label
    steps: tuple[Step, ...]
    comparison: str = ""
    against: tuple[Step, ...] = ()
    against_span: tuple[int, int] = (0, 0)
    repeats: int = 1
    label: str = ""
    warning: str = ""

    @property
    def terms(self) -> list[Term]:
        return [step for step in self.steps + self.against if isinstance(step, Term)]


def evaluate(
    steps: tuple[Step, ...],
    leaf: Callable[[Number | Term], T],
    combine: Callable[[Operation, T, T], T],
) -> T:
    stack: list[T] = []
    for step in steps:
        if isinstance(step, Operation):
            right = stack.pop()
            stack[-1] = combine(step, stack[-1], right)
        else:
            stack.append(leaf(step))
    return stack[0]
