"""A free roll: each die, with the dropped struck out and the exploded marked."""

from collections.abc import Sequence

from bot.views.markup import bold, escape, number
from rules.dice.expression import Expression
from rules.dice.notation import parse
from rules.dice.rolling import Pool, Result, roll
from rules.names import size

MOST = 3500
FUDGE = {-1: "−", 0: "0", 1: "+"}
SIGNS = str.maketrans({"*": " × ", "×": " × ", "/": " ÷ ", "÷": " ÷ ", "+": " + ", "-": " − "})
COMPARISONS = {">=": "≥", "<=": "≤"}


def show_roll(notation: str, faces: Sequence[int]) -> str:
    """A roll is kept as its notation and its faces, and worked out again to be shown."""
    expression = parse(notation)
    results = _results(expression, faces)
    head = f"🎲 `{_typed(expression)}` {bold(expression.label) if expression.label else ''}"
    for most_dice in (200, 20, 0):
        lines = [_line(expression, result, most_dice) for result in results]
        if sum(map(size, lines)) <= MOST:
            break
    else:
        lines = [" · ".join(_verdict(result) for result in results)]
    warning = [f"⚠️ {escape(expression.warning)}"] if expression.warning else []
    return "\n".join([head.strip(), *lines, *warning])


def show_total(notation: str, faces: Sequence[int] | None) -> str:
    """One line, with no dice."""
    expression = parse(notation)
    label = f" {escape(expression.label)}" if expression.label else ""
    line = f"🎲 `{_typed(expression)}`{label}: {_totals(expression, faces)}"
    return f"{line}\n⚠️ {escape(expression.warning)}" if expression.warning else line


def in_prose(notation: str, faces: Sequence[int] | None) -> str:
    expression = parse(notation)
    return f"🎲 {_totals(expression, faces)} ({escape(expression.label) or _typed(expression)})"


def _typed(expression: Expression) -> str:
    return " ".join(expression.text.removesuffix(expression.label).split())


def _totals(expression: Expression, faces: Sequence[int] | None) -> str:
    if faces is None:
        return "sem resultado"
    return " · ".join(map(_verdict, _results(expression, faces)))


def _results(expression: Expression, faces: Sequence[int]) -> list[Result]:
    thrown = iter(faces)
    return roll(expression, lambda _: next(thrown))


def _verdict(result: Result) -> str:
    outcome = {True: " ✅ sucesso", False: " ❌ falha", None: ""}[result.success]
    return f"**{number(result.total)}**{outcome}"


def _line(expression: Expression, result: Result, most_dice: int) -> str:
    working = _working(expression.text, expression.span, result.pools, most_dice)
    line = f"**{number(result.total)}** ⟵ {working}"
    if result.against is None:
        return line
    against = _working(expression.text, expression.against_span, result.pools, most_dice)
    if against != number(result.against):
        against = f"**{number(result.against)}** ⟵ {against}"
    sign = COMPARISONS.get(expression.comparison, expression.comparison)
    return f"{'✅ Sucesso' if result.success else '❌ Falha'}: {line} {sign} {against}"


def _working(text: str, span: tuple[int, int], pools: list[Pool], most_dice: int) -> str:
    position = span[0]
    parts = []
    for pool in pools:
        if span[0] <= pool.term.start < span[1]:
            parts += [text[position : pool.term.start].translate(SIGNS), _pool(pool, most_dice)]
            position = pool.term.end
    parts.append(text[position : span[1]].translate(SIGNS))
    return " ".join("".join(parts).split())


def _pool(pool: Pool, most_dice: int) -> str:
    term = pool.term
    if len(pool.faces) > most_dice:
        return f"{number(pool.total)} ({term.text})"
    order = list(range(len(pool.faces)))
    if not term.unsorted:
        order.sort(key=lambda position: (-pool.faces[position], position in pool.dropped))
    return f"\\[{', '.join(_die(pool, position) for position in order)}\\] {term.text}"


def _die(pool: Pool, position: int) -> str:
    term = pool.term
    face = pool.faces[position]
    shown = term.shown(face)
    text = FUDGE[shown] if term.fudge and not term.shift else number(shown)
    if term.explodes_from and face >= term.explodes_from:
        text += "💥"
    if position in pool.dropped:
        return f"~~{text}~~"
    return f"**{text}**" if term.counting and term.worth(shown) else text
