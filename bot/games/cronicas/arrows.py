"""The shape of the arrow from a piece to its Alvo. Points are complex numbers, in pixels."""

import cmath
from math import cos, radians
from typing import NamedTuple

SEGMENTS = 16


class Arrow(NamedTuple):
    shaft: list[complex]
    head: list[complex]  # the tip, then the barbs


def between(start: complex, end: complex, cell: int) -> Arrow:
    """It bows to one side, and lands on the Alvo pointing at its centre.

    So two who aim at each other show two arrows, and those of a pile-on land apart. The shorter
    it is, the wider it bows, to get round the name between neighbours.
    """
    length, angle = cmath.polar(end - start)
    under_the_names = cos(angle) > 0.5  # where a wide bow would take it
    bow = radians(10 if under_the_names else max(14, 58 * (cell / length) ** 1.5))
    leaving = cmath.rect(cell, angle + bow)
    landing = -cmath.rect(cell, angle - bow)
    tail = start + 0.3 * leaving
    tip = end + 0.24 * landing
    neck = end + 0.47 * landing
    pull = abs(neck - tail) / cell / 3
    controls = tail, tail + pull * leaving, neck + pull * landing, neck
    shaft = [_on_curve(controls, step / SEGMENTS) for step in range(SEGMENTS + 1)]
    return Arrow(shaft, [tip, neck + 0.13j * landing, neck - 0.13j * landing])


def _on_curve(controls: tuple[complex, complex, complex, complex], t: float) -> complex:
    a, b, c, d = controls
    return (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d
