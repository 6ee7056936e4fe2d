"""Fórum's brackets, as moves."""

from functools import partial

from bot.games.forum.words import own_label
from bot.inputs.bracket_words import Verb, Words, bare, move
from bot.inputs.brackets import LONGEST_VERB, WORD
from rules.forum.state import ForumFight
from rules.move import Move
from rules.names import fold


def _attack(words: Words) -> Move:
    """After `com` comes a power or, for a joint attack, allies."""
    names = words.names
    allies = [
        each for each in words.using if names.means_somebody(each) and not names.means_gear(each)
    ]
    words.using = [each for each in words.using if each not in allies]
    return move(
        "ataque",
        alvo=words.whom,
        poder=words.tool,
        com=", ".join(allies),
        vezes=words.times,
        bonus=words.bonus,
    )


def _answer(name: str, words: Words) -> Move:
    """Its subject says which attack: by its number, by who made it, or all."""
    if name in ("aceitar", "recusar"):
        words.allow("subject", "on", "times")
    which = words.whom
    for noun in "ataque", "golpe", "convite":
        if fold(which).split()[:1] == [noun] and fold(which) not in words.names.combatants:
            which = " ".join(w for w in which.split()[1:] if fold(w) not in ("de", "do", "da"))
    if fold(which) in ("todos", "todas", "tudo", "todos os ataques"):
        which = "todos"
    return move(name, ataque=which, poder=words.tool, vezes=words.times, bonus=words.bonus)


def _use(words: Words) -> Move:
    words.allow("subject", "on", "times")
    return move("usar", poder=words.subject, alvo=words.on, vezes=words.times)


SAID: list[tuple[str, Verb]] = [
    ("ataque, atacar, ataco, ataca, atacam, atacando, eu ataco", _attack),
    (
        "defesa, defender, defendo, defende, defendem, me defendo, eu defendo",
        partial(_answer, "defesa"),
    ),
    ("esquiva, esquivar, esquivo, esquivam, me esquivo, eu esquivo", partial(_answer, "esquiva")),
    ("revidar, revide, revido, revida, revidam", partial(_answer, "revidar")),
    ("aceitar, aceito, aceita, aceitam", partial(_answer, "aceitar")),
    (
        "contra ataque, contra atacar, contra ataco, contra ataca, contraataque",
        partial(_answer, "contra-ataque"),
    ),
    ("juntar, juntar se, juntar me, me junto", partial(_answer, "juntar")),
    ("recusar, recuso, recusa", partial(_answer, "recusar")),
    ("usar, uso, usa", _use),
    ("passar, passo, passa, passam, passar a vez, passo a vez", bare("passar")),
]
VERBS = {word: verb for words, verb in SAID for word in words.split(", ")}
FIXED = {word for words, verb in SAID for word in words.split(", ") if verb in (_attack, _use)}
ENDINGS = {"ar": ("o", "a", "am"), "er": ("o", "e", "em"), "ir": ("o", "e", "em")}


def own_verbs(fight: ForumFight) -> dict[str, Verb]:
    """What a rule file calls its reactions: `Bloquear`, and so `bloqueio` and `bloqueia` too."""
    found: dict[str, Verb] = {}
    for reaction in fight.rules.reactions:
        if label := own_label(fight.rules, reaction):
            first, *rest = words = WORD.findall(fold(label.replace("-", " ")))[:LONGEST_VERB] or [
                reaction
            ]
            stem = f"{first[:-2]}i" if first.endswith("ear") else first[:-2]
            said = [words, *([stem + ending, *rest] for ending in ENDINGS.get(first[-2:], ()))]
            found |= {" ".join(each): partial(_answer, reaction) for each in said}
    return {word: verb for word, verb in found.items() if word not in FIXED}
