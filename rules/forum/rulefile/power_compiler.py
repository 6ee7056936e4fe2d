"""Makes a `Power` of a `PowerSpec`, and a `Condition` of an effect.

The short keys (`cura`, `pm`, `efeito`) end here: play sees only costs, modifiers and outcomes.
No rule file is needed, so a stored power is compiled as it is read.
"""

import re
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter
from typing import Annotated, Any

from pydantic import GetCoreSchemaHandler, GetPydanticSchema
from pydantic_core import CoreSchema, core_schema

from rules.forum.bars import PM, PV
from rules.forum.model import (
    DAMAGE,
    EVERY_ROLL,
    Condition,
    Cost,
    Gate,
    Modifier,
    Power,
    PowerModifiers,
)
from rules.forum.play.outcomes.kinds import read_outcomes
from rules.forum.play.outcomes.lay_effect import LayEffect
from rules.forum.play.outcomes.move_bar import MoveBar
from rules.forum.play.outcomes.outcome import Outcomes, of_kind
from rules.forum.play.outcomes.remove import ANY_STUN
from rules.forum.power_spec import LongKeys, PowerSpec, Results
from rules.forum.rulefile.formula import Amount
from rules.forum.rulefile.shapes import MAX_BLOWS, MAX_DEGREE, MAX_USES, MAX_VALUE
from rules.table.effects import MAX_ROUNDS
from rules.table.fight import Effect
from rules.text.folding import key_of

# These kinds of effect move a bar when a round ends.
BAR_OF_EFFECT = {"dano": PV, "cura": PV, "pm": PM}
DEGREE = re.compile(r"\bpoder\.grau\b", re.IGNORECASE)
# Each of these numbers of a power may be a formula, and has the least and the most that it may be.
BOUNDS = {
    "bonus": (-MAX_VALUE, MAX_VALUE),
    "usos": (0, MAX_USES),
    "recarga": (0, MAX_ROUNDS),
    "graus": (0, MAX_DEGREE),
    "golpes": (1, MAX_BLOWS),
}


def forbidden_by(effect: Effect) -> tuple[str, ...]:
    """Return what the effect keeps its bearer from: "agir", "reagir", both or neither."""
    return ("agir", "reagir") if effect.kind == "atordoado" else effect.forbids


@lru_cache(maxsize=1024)
def condition_of(effect: Effect) -> Condition:
    """Return what an effect does to its bearer.

    Of one of the file's conditions, the effect knows only what it forbids. `Ruleset.condition`
    gives the rest.
    """
    named = Condition(effect.name, frozenset([key_of(effect.name)]), forbids=forbidden_by(effect))
    if effect.condition:
        return named
    if effect.kind == "atordoado":
        return named._replace(answers_to=named.answers_to | {ANY_STUN})
    value = effect.amount if effect.helpful else -effect.amount
    if effect.kind not in BAR_OF_EFFECT:
        modifier = Modifier(effect.name, effect.tests or (EVERY_ROLL,), value)
        return named._replace(modifiers=(modifier,))
    amount: Amount = value
    if effect.dice:
        sign = "" if effect.helpful else "-"
        amount = f"{sign}max(0; {effect.dice})"
    return named._replace(each_round=(MoveBar(BAR_OF_EFFECT[effect.kind], amount),))


@lru_cache(maxsize=256)  # A fight's entries hold the same few specs over and over.
def compile_power(written: PowerSpec) -> Power:
    """Return the power that a spec stands for, at its degree."""
    spec = _at_its_degree(written)
    long = spec.long_keys
    damage_formula, damage = "", 0
    if isinstance(spec.damage, str):
        damage_formula = spec.damage
    else:
        damage = spec.damage
    numbers = _numbers(spec)
    # An NPC has one of each item, unless `usos` gives it more.
    uses = numbers["usos"] or int(long.item)
    formulas = [amount for _, amount in long.numbers + long.bars if isinstance(amount, str)]
    return Power(
        spec=written,
        name=spec.name,
        text=spec.text,
        fault=spec.fault,
        cost=_cost(spec),
        gate=Gate(uses, numbers["recarga"], long.when, long.group),
        fields=long.fields,
        modifiers=PowerModifiers(
            test=Modifier(spec.name, spec.tests, numbers["bonus"]),
            damage=Modifier(spec.name, (DAMAGE,), damage),
        ),
        damage_formula=damage_formula,
        on_hit=_on_hit(spec),
        on_use=_on_use(spec),
        condition=_as_a_passive(spec),
        degrees=numbers["graus"],
        blows=numbers["golpes"],
        stacks=long.stacks,
        number_formulas=tuple(dict.fromkeys(formulas)),
        kind=spec.kind,
        dodgeable=spec.dodgeable,
        blocks_bullets=spec.blocks_bullets,
        drain=spec.drain,
        revives=spec.revives,
        passive=spec.passive,
        weapon=long.weapon,
        with_weapon=long.with_weapon,
        item=long.item,
        shop_price=long.price,
        listed=spec.listed,
        carried=spec.carried,
    )


def _at_its_degree(spec: PowerSpec) -> PowerSpec:
    """Return the spec with its degree in the place of `poder.grau`, in every formula."""

    def filled_in(value: Any) -> Any:
        if isinstance(value, str):
            return DEGREE.sub(str(spec.degree), value)
        if isinstance(value, dict):
            return {key: filled_in(each) for key, each in value.items()}
        return tuple(map(filled_in, value)) if isinstance(value, tuple) else value

    long = spec.long_keys
    if "graus" not in dict(long.numbers):
        return spec
    return replace(
        spec,
        damage=filled_in(spec.damage),
        healing=filled_in(spec.healing),
        effect=spec.effect and replace(spec.effect, dice=filled_in(spec.effect.dice)),
        long_keys=LongKeys(**filled_in(vars(long))),
    )


def _number(spec: PowerSpec, amount: Amount, least: int, most: int) -> int:
    """Return the amount within these bounds. A formula that is yet to be worked out counts as 1."""
    if isinstance(amount, str):
        amount = dict(spec.results or ()).get(amount, 1)
    return max(least, min(amount, most))


def _numbers(spec: PowerSpec) -> dict[str, int]:
    """Return each of the numbers in `BOUNDS`."""
    numbers = {"bonus": spec.bonus, "usos": spec.uses, "recarga": spec.cooldown}
    numbers |= {"graus": 0, "golpes": 1}
    for key, amount in spec.long_keys.numbers:
        numbers[key] = _number(spec, amount, *BOUNDS[key])
    return numbers


def named_power(name: str, **keys: Any) -> Power:
    """Return the power of that name that has these fields of `PowerSpec`, and nothing else."""
    return compile_power(PowerSpec(name, **keys))


@lru_cache(maxsize=2048)
def for_one_use(power: Power, degree: int, results: Results | None) -> Power:
    """Return the power at that degree, with what its numbers came to, if that is known."""
    return amended(power, degree=degree, results=results)


def amended(power: Power, **keys: Any) -> Power:
    """Return the power with these fields of its `PowerSpec` changed."""
    return compile_power(replace(power.spec, **keys))


def _cost(spec: PowerSpec) -> Cost:
    """Return `custo`, with the short key `pm` added to it."""
    bars = {bar: _number(spec, amount, 0, MAX_VALUE) for bar, amount in spec.long_keys.bars}
    bars[PM] = bars.get(PM, 0) + spec.pm
    paid = {bar: amount for bar, amount in bars.items() if amount}
    return Cost(paid, spec.long_keys.actions)


def _on_hit(spec: PowerSpec) -> Outcomes:
    """Return `ao_acertar`, followed by the power's effect if that harms."""
    outcomes = read_outcomes(spec.long_keys.hit)
    if spec.effect and not spec.effect.helpful:
        outcomes += (LayEffect(spec.effect),)
    return outcomes


def _on_use(spec: PowerSpec) -> Outcomes:
    """Return `cura` and `ao_usar`, followed by the power's effect if that helps."""
    if spec.passive:
        return ()
    healing = []
    if isinstance(spec.healing, str):
        healing.append(MoveBar(PV, f"max(0; {spec.healing})"))
    elif spec.healing:
        healing.append(MoveBar(PV, spec.healing))
    outcomes = read_outcomes(spec.long_keys.use, *healing)
    if spec.effect and spec.effect.helpful:
        outcomes += (LayEffect(spec.effect),)
    return outcomes


def _as_a_passive(spec: PowerSpec) -> Condition:
    """Return what a passive does besides its modifiers. Its helpful effect runs every round."""
    regained = []
    if spec.effect and spec.effect.helpful:
        regained = of_kind(MoveBar, condition_of(spec.effect).each_round)
    outcomes = read_outcomes(spec.long_keys.each_round, *regained)
    return Condition(spec.name, changes=spec.long_keys.changes, each_round=outcomes)


def _stored_as_its_spec(source: object, handler: GetCoreSchemaHandler) -> CoreSchema:
    """Tell Pydantic to write a power's spec, and to compile the spec that it reads."""
    spec = handler.generate_schema(PowerSpec)
    writer = core_schema.plain_serializer_function_ser_schema(
        attrgetter("spec"), return_schema=spec
    )
    return core_schema.no_info_after_validator_function(compile_power, spec, serialization=writer)


# Every stored field that holds a power has this type.
StoredPower = Annotated[Power, GetPydanticSchema(_stored_as_its_spec)]
