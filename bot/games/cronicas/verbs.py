"""Crônicas' brackets, as moves."""

from bot.inputs.bracket_words import Verb, Words, bare, move
from rules.cronicas.sheet import FIST
from rules.move import Move
from rules.names import fold
from rules.refusal import Refusal

ON_WIN = {
    "ferir": ("ferir", "firo", "fere"),
    "fugir": ("fugir", "fujo", "foge"),
    "mover": ("mover", "movo", "move", "ando", "andar", "passo"),
    "nada": ("nada",),
}


def _attack(words: Words) -> Move:
    words.allow("subject", "on", "using")
    return move("ataque", alvo=words.whom, arma=words.tool)


def _punch(words: Words) -> Move:
    words.allow("subject", "on")
    return move("ataque", alvo=words.whom, arma=FIST)


def _flee(words: Words) -> Move:
    """Only a winner can."""
    words.allow()
    return move("se_vencer", opcao="fugir")


def _defend(words: Words) -> Move:
    """With no word on how, it rolls the better of Esquiva and Escudo."""
    words.allow("using")
    guard = fold(words.tool)
    if guard not in ("", "escudo", "esquiva"):
        raise Refusal("Para só se defender, escreva [esquiva] ou [escudo].")
    return Move(guard or "defesa")


def _virtue(words: Words) -> Move:
    words.allow("subject", "on")
    if fold(words.subject) in ("ela", "um ela"):
        return Move("ela")
    if not words.subject:
        raise Refusal("Diga qual virtude, como em [virtude Fúria].")
    return move("virtude", virtude=words.subject, alvo=words.on)


def _on_win(words: Words) -> Move:
    words.allow("subject", "on")
    said, *rest = fold(words.whom).replace(",", " ").split() or [""]
    option = next((option for option, forms in ON_WIN.items() if said in forms), None)
    rest = [word for word in rest if word not in ("para", "pra", "a", "de", "novo", "casa")]
    if option is None or (rest and option != "mover"):
        raise Refusal(
            "Depois de “se vencer” vai ferir, fugir, nada, ou mover com a casa: mover d4."
        )
    return move("se_vencer", opcao=option, casa=" ".join(rest))


def _walk(words: Words) -> Move:
    words.allow("subject", "on")
    if not words.whom:
        raise Refusal("Diga para qual casa, como em [mover d4], ou escreva [aproximar].")
    return move("mover", casa=words.whom)


SAID: list[tuple[str, Verb]] = [
    ("ataque, atacar, ataco, ataca, atacam, atacando, eu ataco", _attack),
    ("soco, socar, dou um soco", _punch),
    ("fugir, fujo, foge, fogem", _flee),
    ("esquiva, esquivar, esquivo, esquivam, me esquivo, eu esquivo", bare("esquiva")),
    ("escudo", bare("escudo")),
    ("defesa, defender, defendo, defende, defendem, me defendo, eu defendo", _defend),
    ("passar, passo, passa, passam, passar a vez, passo a vez", bare("passar")),
    ("ela, gastar ela, gasto ela, gastar um ela, gasto um ela", bare("ela")),
    ("virtude, usar, uso, usa", _virtue),
    ("se vencer, se ganhar", _on_win),
    ("mover, movo, move, me movo", _walk),
    ("aproximar, aproximo, aproxima, aproximam, aproximar se, me aproximo", bare("aproximar")),
    ("ficar, fico, fica, ficam, fico parado, fico parada", bare("ficar")),
    ("sem interceptar, nao interceptar, nao intercepto", bare("sem_interceptar")),
    ("render se, render, rendo me, me rendo", bare("render")),
]
VERBS = {word: verb for words, verb in SAID for word in words.split(", ")}
