"""A sheet's values by name, under any rule file."""

from collections.abc import Mapping
from dataclasses import replace
from math import floor
from typing import Any

from rules.dice.expression import Number
from rules.forum.house.ruleset import MAX_TEMPO, MAX_VALUE, Ruleset
from rules.forum.state import Fighter, ForumFight, ForumSheet
from rules.refusal import Refusal

# Fórum's own attributes are fields. Any other is in `others`.
FIELDS = {
    "pv": "pv",
    "pm": "pm",
    "ataque": "attack",
    "defesa": "defence",
    "esquiva": "dodge",
    "dano": "damage",
    "iniciativa": "initiative",
    "resistencia_natural": "natural_resistance",
    "resistencia_mental": "mental_resistance",
    "armadura": "armour",
}


def held(sheet: ForumSheet) -> dict[str, int]:
    """What was filled in, whichever system it was for."""
    own = {key: getattr(sheet, field) for key, field in FIELDS.items() if key not in sheet.blank}
    return own | dict(sheet.others)


def holding(sheet: ForumSheet, values: Mapping[str, int]) -> ForumSheet:
    """The sheet with these values, and no others."""
    usual = ForumSheet()
    fields: dict[str, Any] = {f: values.get(key, getattr(usual, f)) for key, f in FIELDS.items()}
    return replace(
        sheet,
        **fields,
        others=tuple(sorted(item for item in values.items() if item[0] not in FIELDS)),
        blank=tuple(key for key in FIELDS if key not in values),
    )


def attributes(rules: Ruleset, sheet: ForumSheet) -> dict[str, int]:
    own = held(sheet)
    return {key: own.get(key, usual) for key, usual in rules.attributes.items()}


def values(rules: Ruleset, sheet: ForumSheet) -> dict[str, Number]:
    return rules.with_derived(attributes(rules, sheet))


def for_fight(rules: Ruleset, sheet: ForumSheet) -> ForumSheet:
    """With PV and PM as the rules make them. It refuses here, so that play need not."""
    worked_out = values(rules, sheet)
    for key, least in ("pv", 1), ("pm", 0):
        if (key == "pv" and worked_out[key] < least) or worked_out[key] > MAX_VALUE:
            raise Refusal(
                f"Em {rules.name}, essa ficha fica com {rules.label(key)} {worked_out[key]}, e o "
                f"valor vai de {least} a {MAX_VALUE}. Confira os atributos em /ficha colar."
            )
    given = {"pv": int(worked_out["pv"]), "pm": max(0, int(worked_out["pm"]))}
    if all(getattr(sheet, key) == value for key, value in given.items()):
        return sheet
    return holding(sheet, held(sheet) | given)


def own_actions(sheet: ForumSheet) -> int:
    """0 where it has none."""
    return min(max(0, dict(sheet.others).get("acoes", 0)), MAX_TEMPO)


def own_tempo(fight: ForumFight, sheet: ForumSheet) -> int:
    """0 where the fight's holds."""
    rules = fight.rules
    if "acoes" not in rules.attributes and (own := own_actions(sheet)):
        return own
    if fight.tempo_given or rules.actions is None:
        return 0
    return min(max(1, floor(rules.actions.value(values(rules, sheet)))), MAX_TEMPO)


def current(fight: ForumFight, fighter: Fighter) -> dict[str, Number]:
    now = {"pv_atual": fighter.pv, "pm_atual": fighter.pm, "ordem": fight.rank(fighter.id) + 1}
    return values(fight.rules, fighter.sheet) | now
