"""The rolls in a post's brackets, checked before any real die."""

from bot.commanding import binding
from bot.inputs.brackets import Bracket, Reading, blaming
from rules.dice.notation import parse
from rules.dice.rolling import faces_of, roll
from rules.events import PostRoll
from rules.fight import Person
from rules.refusal import Refusal
from rules.system import AnyPlay

MAX_DICE = 1000


def rolls_of(
    play: AnyPlay, person: Person, reading: Reading, como: str | None = None
) -> tuple[PostRoll, ...]:
    rolls = []
    dice = 0
    for bracket in reading.rolls:
        with blaming(bracket.text):
            wanted = _bound(play, person, reading, bracket, bracket.roller or como)
            dice += len(faces_of(roll(parse(wanted.notation), lambda _: 1, wanted.scope)))
            if dice > MAX_DICE:
                raise Refusal(f"Um post rola no máximo {MAX_DICE} dados. Para mais, use /rolar.")
        rolls.append(wanted)
    return tuple(rolls)


def _bound(
    play: AnyPlay, person: Person, reading: Reading, bracket: Bracket, como: str | None
) -> PostRoll:
    try:
        sources = binding.in_fight(play.system, play.fight, person, como)
        bound = binding.bind(bracket.notation, reading.saved, sources)
    except binding.WhoseSheet as several:
        raise Refusal(
            f"{several.question} Comece o colchete pelo nome, como em "
            f"[{several.example}: {bracket.notation}]."
        ) from None
    if bound.hidden:
        raise Refusal(
            f"Essa rolagem mostraria a todos a ficha oculta de {bound.scope.whose}. "
            "Faça-a com /rolar, que a mantém em segredo."
        )
    return PostRoll(bound.notation, scope=bound.scope)
