"""`>>`, `<<`, `++` and `--` reach every group of dice in the sum on their left, as in Rollem."""

from rules.dice.expression import Operation, Steps, Term
from rules.dice.groups import Group, computed, has_suffix, term_of


def addends(steps: Steps) -> list[int | None]:
    """For each part of a sum: where its group of dice is, or None if it is anything else."""
    stack: list[list[int | None]] = []
    for place, step in enumerate(steps):
        if isinstance(step, Operation):
            right = stack.pop()
            stack[-1] = stack[-1] + right if step.sign in ("+", "-") else [None]
        else:
            stack.append([place if isinstance(step, Group) else None])
    return stack[0]


def spread(steps: Steps, sign: str, amount: Steps) -> Steps:
    """A group that has such a suffix of its own keeps it, and one that is counted is finished."""
    reached = list(steps)
    for place in addends(steps):
        group = None if place is None else steps[place]
        if place is None or not isinstance(group, Group):
            continue
        if has_suffix(group, sign) or has_suffix(group, ">>"):
            continue
        if isinstance(group, Term) and len(amount) == 1 and isinstance(amount[0], int):
            reached[place] = group.given(sign, amount[0])
        else:
            reached[place] = computed(group, sign, amount)
    return tuple(reached)


def spreading_suffixes(group: Group) -> list[tuple[str, int]]:
    term = term_of(group)
    shift = [("++", term.shift)] if term.shift else []
    return [*shift, term.counting] if term.counting else shift
