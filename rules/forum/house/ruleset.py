"""A rule file, ready to play."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import floor
from typing import Literal, get_args

from rules.dice.expression import Number, Table
from rules.forum.house.formula import Formula
from rules.names import fold

Kind = Literal["fisico", "distancia", "magico", "bala", "area", "mental"]
Reaction = Literal["defesa", "esquiva", "revidar", "aceitar"]
Grade = Literal["critical", "full", "partial", "none", "counter", "tie"]
MAX_VALUE = 1_000_000
MAX_TEMPO = 20
USUAL_TEMPO = 5
# What a formula may name, besides the file's own values.
BLOW = tuple(f"golpe.{name}" for name in ("surpresa", "contra_ataque", *get_args(Kind)))
CURRENT = ("pv_atual", "pm_atual", "ordem")
ROLLED = ("dado", "total", "completo")
FOR_WHEN = ("bloqueia_balas", "golpe.esquivavel")
SIDES = ("atacante", "alvo")
# Rows with these names are told in Fórum's own words.
GRADES: dict[str, Grade] = {
    "critico": "critical",
    "dano completo": "full",
    "dano parcial": "partial",
    "empate": "tie",
    "sem dano": "none",
    "abre contra-ataque": "counter",
}
REACTION_WORDS: dict[Reaction, tuple[str, str]] = {
    "defesa": ("Defender", "Defesa"),
    "esquiva": ("Esquivar", "Esquiva"),
    "revidar": ("Revidar", "Revide"),
    "aceitar": ("Aceitar", "Defesa passiva"),
}


@dataclass(frozen=True)
class Row:
    name: str
    condition: Formula | None
    damage: Formula | None
    riposte: Formula | None
    counter: bool

    @cached_property
    def is_usual(self) -> bool:
        return GRADES.get(fold(self.name)) == self.grade

    @cached_property
    def grade(self) -> Grade:
        if not (self.damage or self.riposte):
            return "counter" if self.counter else "none"
        named = GRADES.get(fold(self.name), "full")
        return "full" if named in ("none", "counter") else named

    @property
    def formulas(self) -> list[Formula]:
        return [each for each in (self.condition, self.damage, self.riposte) if each]


@dataclass(frozen=True)
class Test:
    die: Formula | None
    total: Formula

    @property
    def formulas(self) -> list[Formula]:
        return [self.die, self.total] if self.die else [self.total]


@dataclass(frozen=True)
class ReactionRule:
    label: str  # on its button
    noun: str  # what its total is called
    test: Test
    ladder: tuple[Row, ...]
    cost: int
    when: Formula | None
    one_by_one: bool  # it meets a joint attack blow by blow, and not by its ladder

    @property
    def formulas(self) -> list[Formula]:
        return [*self.test.formulas, *(each for row in self.ladder for each in row.formulas)]

    def reads_total(self, side: str) -> bool:
        names = {name for row in self.ladder for each in row.formulas for name in each.names}
        return bool(names & {"margem", f"{side}.total"})

    @cached_property
    def compares_totals(self) -> bool:
        named = (set(row.condition.names) for row in self.ladder if row.condition)
        return any("margem" in each or {"atacante.total", "alvo.total"} <= each for each in named)


@dataclass(frozen=True, eq=False, kw_only=True)
class Ruleset:
    text: str
    name: str
    attributes: dict[str, int]  # with their defaults
    tables: dict[str, Table]
    derived: dict[str, Formula]  # each after those that it reads
    labels: dict[str, str]
    actions: Formula | None
    fixed_order: bool
    initiative: Test
    attack: Test
    damage: Formula
    joint: bool
    reactions: dict[Reaction, ReactionRule]
    shipped: bool  # it is Fórum itself
    reload: tuple[Callable[..., "Ruleset"], tuple[object, ...]]

    def __reduce__(self) -> tuple[Callable[..., "Ruleset"], tuple[object, ...]]:
        """Its formulas are functions, so another process reads the text again."""
        return self.reload

    def label(self, key: str) -> str:
        return self.labels.get(key) or key.replace("_", " ").capitalize()

    def with_derived(self, attributes: Mapping[str, int]) -> dict[str, Number]:
        values: dict[str, Number] = {"pm": 0, **attributes}
        for key, formula in self.derived.items():
            values[key] = floor(formula.value(values))
        return values

    @cached_property
    def clash_formulas(self) -> list[Formula]:
        of_reactions = (each for rule in self.reactions.values() for each in rule.formulas)
        return [*self.attack.formulas, self.damage, *of_reactions]

    @cached_property
    def clash_size(self) -> int:
        """In steps: the most that judging one target, under each reaction, can take."""
        return sum(formula.size for formula in self.clash_formulas)

    @cached_property
    def clash_names(self) -> tuple[str, ...]:
        """What a clash reads of either combatant."""
        names = (name for formula in self.clash_formulas for name in formula.names)
        own = (name if name in BLOW else name.rpartition(".")[2] for name in names)
        return tuple(name for name in dict.fromkeys(own) if name not in (*ROLLED, "margem"))

    @cached_property
    def gauged(self) -> bool:
        return "pv_atual" in self.clash_names or "pm_atual" in self.clash_names

    @cached_property
    def by_order(self) -> frozenset[Reaction]:
        """The reactions whose outcome may depend on the order of initiative."""
        return frozenset(
            key
            for key, rule in self.reactions.items()
            for formula in (*self.attack.formulas, self.damage, *rule.formulas)
            if any(name.rpartition(".")[2] == "ordem" for name in formula.names)
        )

    @cached_property
    def cheapest_reaction(self) -> int | None:
        """In actions. None where all that one can do is take the blow."""
        return min((r.cost for key, r in self.reactions.items() if key != "aceitar"), default=None)

    @cached_property
    def reactions_cost(self) -> bool:
        return any(rule.cost for rule in self.reactions.values())


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
