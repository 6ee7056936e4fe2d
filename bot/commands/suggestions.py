"""Autocomplete, and the options that many commands share. Only public names are offered."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from bot.commands import lookup
from bot.core.call import Call
from bot.core.options import Option, Suggest
from rules.fight import AnyFight
from rules.names import fold


def matching(names: Iterable[str], typed: str) -> list[str]:
    """On any part of a name. After a comma, it completes the last name of the list."""
    names = list(names)
    key = fold(typed)
    found = [name for name in names if key in fold(name)]
    head, comma, last = typed.rpartition(",")
    if found or not comma:
        return sorted(found, key=lambda name: not fold(name).startswith(key))
    listed = {fold(part) for part in head.split(",")}
    return [f"{head}, {name}" for name in matching(names, last) if fold(name) not in listed]


def among(*names: str) -> Suggest:
    async def suggest(call: Call, typed: str) -> list[str]:
        return matching(names, typed)

    return suggest


def from_fight(names: Callable[[Any, Call], Iterable[str]], system: str | None = None) -> Suggest:
    async def suggest(call: Call, typed: str) -> list[str]:
        fight = (await call.fight()).fight
        return matching(names(fight, call), typed) if system in (None, fight.system) else []

    return suggest


def controlled(fight: AnyFight, call: Call) -> list[Any]:
    """Those whose sheets the caller may know, narrowed to `como` if that is filled in."""
    person = call.caller.id
    if como := call.request.options.get("como"):
        return lookup.acting(fight, person, como)
    return [c for c in fight.standing if c.owner == person or person in fight.narrators]


def _everybody(fight: AnyFight, call: Call) -> list[str]:
    return [c.name for c in sorted(fight.present, key=lambda c: c.down)]


def _targets(fight: AnyFight, call: Call) -> list[str]:
    own_sides = {c.side for c in fight.present if c.owner == call.caller.id}
    return [c.name for c in sorted(fight.standing, key=lambda c: c.side in own_sides)]


def _mine(fight: AnyFight, call: Call) -> list[str]:
    own = [c.name for c in fight.standing if c.owner == call.caller.id]
    others = [c.name for c in fight.standing if call.caller.id in fight.narrators]
    numbered = (name.rpartition(" ") for name in own)
    groups = [f"{stem}*" for stem, _, last in numbered if stem and last.isdigit()]
    everybody = ["todos"] if len(own) > 1 else []
    return groups + own + everybody + others


async def sheet_names(call: Call, typed: str) -> list[str]:
    return matching((each.name for each in lookup.labelled(await lookup.own_sheets(call))), typed)


async def sheets_for_fight(call: Call, typed: str) -> list[str]:
    system = (await call.fight()).fight.system
    return matching((s.name for s in await lookup.own_sheets(call) if s.system == system), typed)


ANYBODY = from_fight(_everybody)
TARGETS = from_fight(_targets)
As = Annotated[
    str | None, Option("Quem age, se você tem vários; Goblin* é o grupo", suggest=from_fight(_mine))
]
Target = Annotated[str, Option("Quem; vários, separados por vírgula", suggest=TARGETS)]
Anybody = Annotated[str, Option("Quem; vários, por vírgula ou como Goblin*", suggest=ANYBODY)]
SheetName = Annotated[
    str | None, Option("Qual ficha (padrão: a que você usa)", suggest=sheet_names)
]
DEADLINES = among("12h", "1d", "1 dia e meio", "2d", "3d", "1 semana", "sem prazo")
