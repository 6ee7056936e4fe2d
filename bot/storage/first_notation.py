"""Rolls stored up to format 2, respelt so that today's grammar gives them the result they had.

Then, `>>` and `++` reached only the group that they touched, and a label ran to the end.
"""

import re
from contextlib import suppress

from rules.dice.notation import NORMAL, parse
from rules.refusal import Refusal

SUFFIX = r"\s*(?:(?:[kd][hl]?|>>|<<|\+\+|--)\s*[0-9]+|!(?:\s*[0-9]+)?|ns(?![^\W\dkd]))"
DICE = rf"(?:[0-9]+\s*)?d\s*(?:[0-9]+|%|f(?=\W|$|[kd][hl]?\s*[0-9]|ns))(?:{SUFFIX})*"
# A value, with the signs and parentheses around it.
OPERAND = re.compile(
    rf"(?P<before>(?:[0-9]+\s*#)?[-+*/<>=(\s]*)(?:(?P<dice>{DICE})|[0-9]+(?:[.,][0-9]+)?)(?:\s*\))*"
)
GOES_ON = re.compile(r"\s*[-+*/<>=]")
SPREADS = re.compile(r">>|<<|\+\+|--")


def respelt(notation: str) -> str:
    text = notation.strip()
    normal = text.translate(NORMAL)
    arithmetic = ""
    position = 0
    while (operand := OPERAND.match(normal, position)) and (
        not position or GOES_ON.match(normal, position)
    ):
        before = re.sub(r"(?<=[-+])(?=[-+])", " ", operand["before"])
        value = text[operand.end("before") : operand.end()]
        if position and SPREADS.search(dice := operand["dice"] or ""):
            value = f"({value[: len(dice)]}){value[len(dice) :]}"
        arithmetic += before + value
        position = operand.end()
    label = text[position:].strip()
    with suppress(Refusal):
        if parse(both := f"{arithmetic} {label}".strip()).label == label:
            return both
    return f"{arithmetic} ({label.replace(';', ',')})" if label else arithmetic
