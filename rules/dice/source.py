from collections.abc import Callable
from random import Random

# Given a number of faces, the next result from 1 to that number.
Dice = Callable[[int], int]


def from_generator(generator: Random) -> Dice:
    pick = generator.randrange
    return lambda faces: pick(faces) + 1
