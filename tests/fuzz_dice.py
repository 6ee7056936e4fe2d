"""Fuzzes the dice notation: any text is rolled and shown, or refused. It needs atheris."""

import sys
from contextlib import suppress
from random import Random

import atheris

with atheris.instrument_imports(include=["rules", "bot"]):
    from bot.views.dice import show_roll
    from rules.dice.notation import parse
    from rules.dice.rolling import roll
    from rules.dice.source import from_generator
    from rules.refusal import Refusal

# The lexer's regular expressions are opaque to coverage, so half the inputs are spelt in tokens.
TOKENS = [*"0123456789()+-*/#%!<>=,. −fdkhl", "d6", "2d20", "ns", ">>", "++", "1000", " dano"]


def check(data):
    spelt = "".join(TOKENS[byte % len(TOKENS)] for byte in data[1:])
    text = spelt if data[:1] < b"\x80" else data[1:].decode(errors="ignore")
    with suppress(Refusal):
        results = roll(parse(text), from_generator(Random(0)))
        faces = [face for result in results for pool in result.pools for face in pool.faces]
        assert show_roll(text, faces)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
