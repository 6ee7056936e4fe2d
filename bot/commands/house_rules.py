"""A server's own rules. A fight keeps the ones that it opened with."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from bot.commands.suggestions import DEADLINES
from bot.core.call import Call
from bot.core.options import Option
from bot.core.registry import command
from bot.core.request import RoleId
from bot.storage import servers
from bot.storage.documents import ServerRules
from bot.views.card import Card
from bot.views.durations import duration, read_deadline
from bot.views.presenters import PRESENTERS
from rules.refusal import Refusal
from rules.system import AnySystem
from rules.systems import SYSTEMS, TITLES


@command("regras ver", "Mostra as regras da casa deste servidor")
async def show(call: Call) -> Card:
    async with call.database.transaction() as tx:
        return replace(_card(await servers.load(tx, call.request.guild_id)), private=True)


@command("regras servidor", "Sistema e prazo padrão, e quem abre combates (gerenciar servidor)")
async def set_server(
    call: Call,
    sistema: Annotated[str | None, Option("Sistema padrão", TITLES)] = None,
    prazo: Annotated[
        str | None, Option("Prazo padrão: 12h, 2d, sem prazo", suggest=DEADLINES)
    ] = None,
    cargo: Annotated[RoleId | None, Option("Só quem tem este cargo abre combates")] = None,
    sem_cargo: Annotated[bool, Option("Voltar a deixar qualquer pessoa abrir?")] = False,
) -> Card:
    def change(rules: ServerRules) -> None:
        rules.system = sistema or rules.system
        rules.deadline = rules.deadline if prazo is None else read_deadline(prazo)
        rules.narrator_role = cargo or (None if sem_cargo else rules.narrator_role)

    return await _change(call, change)


async def set_house(call: Call, system: AnySystem, **fields: Any) -> Card:
    """Fields that are None stay as they are."""
    given = {name: value for name, value in fields.items() if value is not None}
    return await _change(call, lambda r: r.set_house(system, replace(r.house(system), **given)))


async def _change(call: Call, change: Callable[[ServerRules], None]) -> Card:
    if not call.request.options:
        return await show(call)
    if not call.caller.sets_rules:
        raise Refusal("Só quem tem a permissão Gerenciar servidor muda as regras da casa.")
    async with call.changing_server() as tx:
        rules = await servers.load(tx, call.request.guild_id)
        change(rules)
        await servers.save(tx, call.request.guild_id, rules)
        return _card(rules)


def _card(rules: ServerRules) -> Card:
    openers = (
        f"quem tem o cargo <@&{rules.narrator_role}>" if rules.narrator_role else "qualquer pessoa"
    )
    lines = [
        f"Sistema padrão: **{SYSTEMS[rules.system].title}**",
        f"Prazo padrão: **{duration(rules.deadline)}**",
        f"Abre combates: {openers}",
        *(f"**{s.title}** · {PRESENTERS[key].house(rules.house(s))}" for key, s in SYSTEMS.items()),
        "-# Combates já abertos seguem com as regras que tinham.",
    ]
    return Card("\n".join(lines), "Regras da casa", tone="notice")
