"""Dice that anybody can recompute once the seed is revealed. The manual gives the recipe."""

import hashlib
import hmac
import itertools

RANGE = 1 << 256


def commitment(seed: str) -> str:
    return hashlib.sha256(bytes.fromhex(seed)).hexdigest()


def derive(seed: str, action_id: str, counter: int, faces: int) -> int:
    # The top of the range would favour the low faces, so it is drawn again.
    unbiased = RANGE - RANGE % faces
    messages = (f"{action_id}:{counter}:{faces}:{attempt}" for attempt in itertools.count())
    draws = (hmac.digest(bytes.fromhex(seed), message.encode(), "sha256") for message in messages)
    return next(n for n in map(int.from_bytes, draws) if n < unbiased) % faces + 1


class SeededDice:
    """The dice of one action, remembered as (faces, value)."""

    def __init__(self, seed: str, action_id: str, counter: int) -> None:
        self.seed = seed
        self.action_id = action_id
        self.first = counter
        self.rolled: list[tuple[int, int]] = []

    def __call__(self, faces: int) -> int:
        value = derive(self.seed, self.action_id, self.first + len(self.rolled), faces)
        self.rolled.append((faces, value))
        return value
