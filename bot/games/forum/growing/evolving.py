"""The controls of Evoluir: open the card, take a step, and take the last one back.

A step needs no approval, so it goes to both versions of the sheet.
"""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated

from bot.commands.sheets.saving import save_sheet
from bot.dispatch.context import Context
from bot.dispatch.declarations import Commands
from bot.dispatch.options import Option
from bot.dispatch.questions import Choose
from bot.games.forum.growing.card import evolving_card
from bot.games.forum.growing.pupil import Offer, Pupil
from bot.games.forum.sheets.sheet_form import FORM
from bot.games.forum.text.point_words import cost_words
from bot.storage import accounts, rewards, sheet_changes, sheets
from bot.storage.database import Tx
from bot.views.card import Card, Choice, Link, menus
from bot.views.markup import bold, escape, number
from rules.forum.play import building, growing
from rules.forum.play.building import Step
from rules.forum.sheet import ForumSheet
from rules.forum.system import FORUM
from rules.refusal import Refusal
from rules.table import growth
from rules.table.accounts import TakenStep

FromTheControl = Annotated[str, Option("")]
commands = Commands()


@commands.command("evoluir", "", typed=False)
async def open_card(
    context: Context, ficha: FromTheControl = "", pedido: FromTheControl = ""
) -> Card:
    """Open the card of a sheet, or of the caller's character in the reward `pedido`."""
    return await evolving_card(context, ficha or await _rewarded(context, pedido))


async def _rewarded(context: Context, reward_id: str) -> str:
    """Return the reference of the caller's character that the reward paid. Ask among several."""
    async with context.database.transaction() as tx:
        found = await rewards.by_id(tx, context.request.guild_id, reward_id)
        payments = found.reward.payments if found else []
        paid = [each.sheet_id for each in payments if each.owner == context.caller.id]
        own = [each for each in await sheets.by_ids(tx, paid) if each.system == FORUM.key]
    if not own:
        raise Refusal("Nenhum personagem seu ganhou pontos aí. Os seus estão em /ficha ver.")
    if len(own) > 1:
        choices = [Choice.of(each.name, f"#{each.id}") for each in own]
        rows = menus("Escolher a ficha…", Link("evoluir", {"ficha": ""}), choices)
        raise Choose("Diga qual dos seus personagens vai evoluir.", rows)
    return f"#{own[0].id}"


@commands.command("evoluir passo", "", typed=False)
async def spend(
    context: Context,
    ficha: FromTheControl,
    pagina: Annotated[int, Option("")] = 0,
    qual: FromTheControl = "",
    quantidade: Annotated[int, Option("")] = 1,
    versao: FromTheControl = "",
) -> Card:
    """Take the step `qual`, if it is still what the menu showed. With no step, turn the page."""
    lead = ""
    if qual:
        async with context.changing_server() as tx:
            pupil = await Pupil.of(context, tx, ficha, locks=True)
            step = Step.of_code(qual, quantidade)
            offer = await asyncio.to_thread(pupil.offer, step)
            if offer and offer.version == versao:
                lead = await _take(context, tx, pupil, offer)
            else:
                cause = await asyncio.to_thread(_why_stale, pupil, step, offer)
                lead = f"⚠️ {escape(cause)} Nada foi gasto agora, e o menu está em dia."
    return replace(await evolving_card(context, ficha, lead, pagina), replaces=True)


async def _take(context: Context, tx: Tx, pupil: Pupil, offer: Offer) -> str:
    """Save the step, and return the line that tells of it."""
    step, reached = offer.step, offer.reached
    await _save(context, tx, pupil, partial(growing.forward, pupil.rules, step, reached))
    now, entries = context.journal.now(), pupil.stored.account.entries
    taken = TakenStep(context.request.id, step.code, step.amount, reached, now, entries)
    await accounts.change_steps(tx, pupil.stored.id, partial(growth.with_step, step=taken))
    what = "entrou na ficha" if step.is_a_power else f"subiu para {number(reached)}"
    return f"✅ {bold(pupil.name_of(step))} {what} ({escape(cost_words(pupil.rules, offer.cost))})."


async def _save(
    context: Context, tx: Tx, pupil: Pupil, change: Callable[[ForumSheet], ForumSheet]
) -> None:
    """Change the sheet. A new one that staff refused is judged again, as after any change."""
    stored = pupil.stored
    if stored.review == "refused" and not stored.approved:
        form = FORM.under(pupil.house)
        await save_sheet(context, tx, form, stored, stored.name, change(stored.sheet))
    else:
        await sheets.change_both_versions(tx, stored, change, context.stamp)


def _why_stale(pupil: Pupil, step: Step, offer: Offer | None) -> str:
    """Say why a choice no longer holds. `offer` is what the same step is now, if it is legal."""
    rules, sheet = pupil.rules, pupil.sheet
    name = pupil.name_of(step)
    level = growing.level(rules, sheet, step)
    if not step.is_a_power:
        if level is None:
            return f"{name} já não faz parte do sistema."
        if offer is None:
            return f"{name} está em {number(level)}, e esse passo já não cabe."
        return f"{name} está em {number(level)}. O passo seguinte: {cost_words(rules, offer.cost)}."
    if offer:
        return f"O preço de {name} mudou: {cost_words(rules, offer.cost)}."
    if step.key in sheet.possessions:
        return f"{pupil.stored.name} já tem {name}."
    if step.key not in rules.catalogue or building.is_for_npcs(rules, name):
        return "Esse poder saiu do catálogo."
    if pupil.is_full:
        return f"A ficha não tem lugar para {name}."
    known = building.faults(rules, sheet)
    causes = building.faults(rules, building.taken(rules, sheet, step))
    return " ".join([f"{name} não cabe.", *(each for each in causes if each not in known)])


@commands.command("evoluir desfazer", "", typed=False)
async def take_back(context: Context, ficha: FromTheControl, acao: FromTheControl) -> Card:
    """Take back the step that the command `acao` took, if it is the latest and is not final."""
    async with context.changing_server() as tx:
        pupil = await Pupil.of(context, tx, ficha, locks=True)
        last = pupil.last_step
        if last is None:
            name = pupil.stored.name
            raise Refusal(f"Não há passo para desfazer: ele já voltou, ou {name} já jogou com ele.")
        if last.id != acao:
            raise Refusal("Esse já não é o último passo. Abra Evoluir de novo, em /ficha ver.")
        if reason := await asyncio.to_thread(pupil.why_final, last):
            raise Refusal(reason)
        step = Step.of_code(last.code, last.amount)
        await _save(context, tx, pupil, await _undoing(tx, pupil, last))
        await accounts.change_steps(tx, pupil.stored.id, growth.without_last_step)
    what = (
        "saiu da ficha" if step.is_a_power else f"voltou para {number(last.reached - last.amount)}"
    )
    lead = f"↩️ {bold(pupil.name_of(step))} {what}."
    return replace(await evolving_card(context, ficha, lead), replaces=True)


async def _undoing(tx: Tx, pupil: Pupil, taken: TakenStep) -> Callable[[ForumSheet], ForumSheet]:
    """Return the change that takes the step back from each version of the sheet that it changed.

    A version that waits for staff may have had that value already, and then keeps it.
    """
    stored = pupil.stored
    back = partial(growing.back, pupil.rules, Step.of_code(taken.code, taken.amount), taken.reached)
    if not (stored.review and stored.approved):
        return back
    changes = await sheet_changes.of_sheet(tx, stored.id)
    if any(change.by.action_id == taken.id for change in changes):
        return back
    return lambda sheet: sheet if sheet is stored.sheet else back(sheet)
