"""A rule file's formula as markup, with each value that the reader may know in its place."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from bot.views.dice import SIGNS
from bot.views.markup import escape, number
from rules.dice.expression import (
    Branch,
    Computed,
    Expression,
    Leaf,
    Lookup,
    Name,
    Number,
    Operation,
    Scope,
    Steps,
    Term,
    evaluate,
)
from rules.dice.rolling import roll
from rules.forum.house.formula import Formula
from rules.refusal import Refusal

MOST_FACES = 12
LOGIC, COMPARISON, SUM, PRODUCT, WHOLE = range(5)
LEVELS = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT}
Namer = Callable[[str, Number | None], str]


class Shown(NamedTuple):
    text: str
    value: Number | None = None
    level: int = WHOLE

    def inside(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def operand(value: Number) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def thrown(value: Number, faces: Sequence[int]) -> str:
    if not faces or tuple(faces) == (value,):
        return f"🎲 {number(value)}"
    more = ", …" if faces[MOST_FACES:] else ""
    return f"🎲 {number(value)} \\[{', '.join(map(number, faces[:MOST_FACES]))}{more}\\]"


def working(
    formula: Formula, known: Mapping[str, Number], name: Namer, faces: Sequence[int] = ()
) -> Shown:
    """A `se` whose condition is known shows only the way that it took."""
    return _Writer(formula, known, name, faces).shown(formula.expression.steps)


class _Writer:
    def __init__(
        self, formula: Formula, known: Mapping[str, Number], name: Namer, faces: Sequence[int]
    ) -> None:
        self.scope = Scope(tables=formula.tables)
        self.known = known
        self.name = name
        self.faces = list(reversed(faces))

    def shown(self, steps: Steps) -> Shown:
        return evaluate(steps, self.leaf, _combined)

    def unrolled(self, steps: Steps) -> Shown:
        faces, self.faces = self.faces, []
        shown = self.shown(steps)
        self.faces = faces
        return shown

    def leaf(self, step: Leaf) -> Shown:
        match step:
            case Name():
                return Shown(self.name(step.key, known := self.known.get(step.key)), known)
            case Term():
                return self.dice(step, step.text)
            case Branch():
                return self.branch(step) if step.word == "se" else self.logic(step)
            case Lookup():
                key = self.shown(step.inputs[0])
                call = f"tabela {escape(step.table.key)} em {key.inside(WHOLE)}"
                if key.value is None:
                    return Shown(f"{escape(step.table.key)}({key.text})")
                value = self.shown(step.resolve([key.value], self.scope)).value or 0
                return Shown(f"{operand(value)} ({call})", value)
            case Computed():
                return self.computed(step)
        return Shown(number(step), step)

    def dice(self, term: Term, written: str) -> Shown:
        if not self.faces:
            return Shown(escape(written))
        [result] = roll(Expression("", (0, 0), (term,)), lambda _: self.faces.pop())
        faces = [term.shown(face) for face in result.pools[0].faces]
        return Shown(f"{thrown(result.total, faces)} ({escape(written)})", result.total)

    def computed(self, step: Computed) -> Shown:
        inputs = dict(zip(step.signs, map(self.shown, step.inputs), strict=True))
        values = [each.value for each in inputs.values() if each.value is not None]
        parts = {"size": str(step.term.size), "faces": str(step.term.faces)}
        parts |= {sign: f"({each.text})" for sign, each in inputs.items()}
        text = f"{parts.pop('size')}d{parts.pop('faces')}"
        text += re.sub(r"^[0-9]*d(?:[0-9]+|%|F)?", "", step.term.text)
        text += "".join(sign + amount for sign, amount in parts.items())
        if len(values) < len(inputs):
            return Shown(text)
        [resolved] = step.resolve(values, self.scope)
        if not isinstance(resolved, Term):
            return Shown(text, 0)
        shown = self.dice(resolved, "")
        return (
            Shown(text) if shown.value is None else shown._replace(text=f"{shown.text[:-1]}{text})")
        )

    def branch(self, step: Branch) -> Shown:
        had = len(self.faces)
        test = self.shown(step.inputs[0])
        if test.value is None:
            then, otherwise = self.unrolled(step.then), self.unrolled(step.otherwise)
            return Shown(
                f"se {test.text}, {then.inside(COMPARISON)}; senão, {otherwise.inside(COMPARISON)}",
                level=LOGIC,
            )
        taken = self.shown(step.resolve([test.value], self.scope))
        if had == len(self.faces):
            return taken
        return Shown(
            f"{taken.text}, {'pois' if test.value else 'pois não deu'} {test.text}",
            taken.value,
            LOGIC,
        )

    def logic(self, step: Branch) -> Shown:
        left = self.shown(step.inputs[0])
        if step.word == "nao":
            value = None if left.value is None else int(not left.value)
            return Shown(f"não {left.inside(WHOLE)}", value, COMPARISON)
        decided = left.value is None or bool(left.value) == (step.word == "ou")
        rest = (step.then if step.word == "e" else step.otherwise)[:-2]  # less its `<> 0`
        right = self.unrolled(rest) if decided else self.shown(rest)
        outcome = left.value if decided else right.value
        text = f"{left.inside(COMPARISON)} {step.word} {right.inside(COMPARISON)}"
        return Shown(text, None if outcome is None else int(bool(outcome)), LOGIC)


def _combined(operation: Operation, left: Shown, right: Shown) -> Shown:
    value = None
    if left.value is not None and right.value is not None:
        with suppress(Refusal):  # on a way that play did not take
            value = operation.apply(left.value, right.value)
    sign = operation.sign
    if sign in ("piso", "teto"):
        return Shown(f"{sign}({left.text})", value)
    if sign in ("min", "max"):
        return Shown(f"{sign}({left.text}; {right.text})", value)
    if (sign, left.text) == ("-", "0"):
        return Shown(f"−{right.inside(WHOLE)}", value, PRODUCT)
    level = LEVELS.get(sign, COMPARISON)
    text = f"{left.inside(max(level, SUM))} {SIGNS.get(sign, sign)} {right.inside(level + 1)}"
    return Shown(text, value, level)
