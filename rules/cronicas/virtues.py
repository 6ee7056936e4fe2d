"""The virtues, as a table. Their bonuses never add up: a test gets +1 at most."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from rules.cronicas.sheet import CASCA_GROSSA, FRAGIL, MEDIUM, Virtue
from rules.cronicas.situation import Situation
from rules.cronicas.state import Piece
from rules.names import clean_name, fold, shorten
from rules.refusal import Refusal

Use = Literal["automatic", "declared", "lent", "reroll", "passive"]
Condition = Callable[[Situation, str], bool]
MAX_VIRTUES = 30
MAX_PARAMETER = 40
ACROBATICA = "Esquiva Acrobática"
GRITO = "Grito de Guerra"
PEQUENINO = "Pequenino"
REFLEXOS = "Reflexos Afiados"


@dataclass(frozen=True)
class VirtueRule:
    name: str
    use: Use
    when: str
    holds: Condition = lambda situation, parameter: True
    daily: bool = False


def _names_weapon(s: Situation, parameter: str) -> bool:
    named = _singular(parameter)
    held = _singular(s.weapon.name)
    skill = "manejo" if s.weapon.manejo else "pontaria"
    return not parameter or named in held or held in named or fold(parameter) == skill


def _style(s: Situation, parameter: str) -> bool:
    lacks_shield = " escudo " in _singular(parameter) and not s.piece.sheet.shield
    return _names_weapon(s, parameter) and not lacks_shield


def _names_group(s: Situation, parameter: str) -> bool:
    named = {_singular(group) for group in re.split("[,/]", parameter)}
    return any(_singular(group) in named for group in s.target.sheet.groups)


def _singular(text: str) -> str:
    """Padded with spaces, so that `in` matches whole words."""
    words = (re.sub(r"(oes|aes|aos)$", "ao", word).removesuffix("s") for word in fold(text).split())
    return f" {' '.join(words)} "


def _manejo_with(trait: str) -> Condition:
    return lambda s, _: s.weapon.manejo and trait in s.weapon.traits


# fmt: off
TABLE = (
    VirtueRule("Acuidade", "automatic", "com arma leve",
               lambda s, _: "leve" in s.weapon.traits),
    VirtueRule("Ataque Furtivo", "automatic", "contra Alvo surpreendido, de flanco ou de costas",
               lambda s, _: s.target_unready),
    VirtueRule("Esmagador", "automatic", "com arma de Manejo esmagadora",
               _manejo_with("esmagadora")),
    VirtueRule("Estocada Cruel", "automatic", "com arma de Manejo perfuradora",
               _manejo_with("perfuradora")),
    VirtueRule("Lâmina Mortal", "automatic", "com arma de Manejo cortante",
               _manejo_with("cortante")),
    VirtueRule("Especialização com Arma", "automatic", "com a arma entre parênteses",
               _names_weapon),
    VirtueRule("Estilo de Combate", "automatic", "com as armas entre parênteses",
               _style),
    VirtueRule("Precisão Impressionante", "automatic", "com a arma de Pontaria entre parênteses",
               lambda s, weapon: not s.weapon.manejo and _names_weapon(s, weapon)),
    VirtueRule("Relíquia", "automatic", "com a arma entre parênteses",
               _names_weapon),
    VirtueRule("Gigantesco", "automatic", "contra Alvo médio ou menor",
               lambda s, _: s.target.sheet.size_level <= MEDIUM),
    VirtueRule("Inimigo Favorito", "automatic", "contra Alvo do grupo entre parênteses",
               _names_group),
    VirtueRule("Fúria Religiosa", "automatic", "contra Alvo do grupo entre parênteses",
               _names_group),
    VirtueRule(PEQUENINO, "passive", "−1 para atacantes médios ou maiores, na primeira rodada"),
    VirtueRule("Ataque Súbito", "declared", "ao sacar a arma de repente"),
    VirtueRule("Estudar Oponente", "declared", "se já estudou o Alvo"),
    VirtueRule("Fúria", "declared", "enquanto estiver em fúria"),
    VirtueRule("Investida Furiosa", "declared", "na primeira rodada",
               lambda s, _: s.fight.round == 1),
    VirtueRule(ACROBATICA, "declared", "com uma casa livre ao lado; se vencer, tem de mover",
               lambda s, _: s.room > 0),
    VirtueRule("Especialização Aprimorada", "declared", "com a arma entre parênteses",
               _names_weapon, daily=True),
    VirtueRule(GRITO, "lent", "para todos os aliados, nesta rodada", daily=True),
    VirtueRule("Motivar Aliado", "lent", "para o próximo ataque de um aliado", daily=True),
    VirtueRule("Preces Respondidas", "lent", "para o próximo ataque de um aliado", daily=True),
    VirtueRule(REFLEXOS, "reroll", "rola de novo um ataque; vale o segundo", daily=True),
    VirtueRule(CASCA_GROSSA, "passive", "só cai com 3 Ferimentos"),
    VirtueRule(FRAGIL, "passive", "fraqueza: cai com 1 Ferimento"),
)
# fmt: on
RULES = {rule.name: rule for rule in TABLE}
BY_KEY = {fold(name): name for name in RULES}


def usable(situation: Situation, use: Use) -> list[str]:
    """The names of the attacker's virtues of this kind whose condition holds."""
    piece = situation.piece
    holding = (
        rule.name
        for virtue in piece.sheet.virtues
        if (rule := RULES[virtue.name]).use == use
        and piece.can_spend(rule.name)
        and rule.holds(situation, virtue.parameter)
    )
    return list(dict.fromkeys(holding))


def granting(situation: Situation) -> str | None:
    """The virtue that gives this attack its +1, if any does."""
    loans = (loan for loan in situation.piece.loans if loan.round in (None, situation.fight.round))
    lent = (loan.veiled().virtue for loan in loans)
    return situation.declared_virtue or next(iter(usable(situation, "automatic") or lent), None)


def lacks_group(virtue: Virtue) -> bool:
    return RULES[virtue.name].holds is _names_group and not virtue.parameter


def spend(piece: Piece, name: str) -> None:
    if RULES[name].daily:
        piece.virtues_spent += (name,)


def read_virtues(typed: str) -> tuple[Virtue, ...]:
    """`Fúria, Inimigo Favorito (orcs)`. A comma inside brackets separates nothing."""
    text = typed.replace("[", "(").replace("]", ")")
    parts = [part for part in re.findall(r"(?:\([^()]*\)|[^,;\n])+", text) if part.strip()]
    if len(parts) > MAX_VIRTUES:
        raise Refusal(f"Uma ficha tem no máximo {MAX_VIRTUES} virtudes e fraquezas.")
    return tuple(dict.fromkeys(map(_read_virtue, parts)))


def _read_virtue(typed: str) -> Virtue:
    name, _, parameter = (part.strip() for part in typed.strip().removesuffix(")").partition("("))
    key = fold(name)
    if key not in BY_KEY and key.startswith("especializacao com"):
        key = "especializacao com arma"
        parameter = parameter or " ".join(name.split()[2:])
    if key not in BY_KEY:
        close = difflib.get_close_matches(key[:60], BY_KEY, 1)
        hint = f"Seria {BY_KEY[close[0]]}?" if close else "A lista está em /ajuda tema:virtudes."
        raise Refusal(f"Não conheço a virtude ou fraqueza “{shorten(name, 60)}”. {hint}")
    if "(" in parameter or ")" in parameter:
        raise Refusal(f"Confira os parênteses em “{shorten(typed.strip(), 60)}”.")
    what = "O que vai entre parênteses"
    return Virtue(BY_KEY[key], parameter and clean_name(parameter, what, MAX_PARAMETER))
