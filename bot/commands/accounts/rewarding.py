"""/recompensa gives XP, coins and things.

Staff pay at once, and a narrator's reward waits for them.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

from bot.commands.accounts import characters, opening_balances, paying, settling
from bot.commands.accounts.characters import Character, Table
from bot.commands.books import Books
from bot.commands.suggestions import completions
from bot.dispatch.context import Context
from bot.dispatch.declarations import Commands
from bot.dispatch.inquiry import Inquiry
from bot.dispatch.options import Option
from bot.dispatch.questions import amended, ask_first
from bot.dispatch.request import PersonId, Upload
from bot.storage import rewards
from bot.storage.database import Tx
from bot.storage.documents import Payment, Reward
from bot.storage.rewards import StoredReward
from bot.values.thing_lists import Counted
from bot.views.card import Card
from bot.views.markup import escape
from rules.refusal import Refusal
from rules.table.accounts import MAX_BALANCE, Change
from rules.table.fight import Person
from rules.text.lists import listing
from rules.text.names import clean_name

MAX_PAID = 50
MAX_REASON = 200
MOST_GUESSES = 4
ANY_AMOUNT = (-MAX_BALANCE, MAX_BALANCE)
commands = Commands()


async def _wares(inquiry: Inquiry, typed: str) -> list[str]:
    async with inquiry.database.transaction() as tx:
        wares = (await Books.of(inquiry, tx)).wares
    items_first = sorted(wares, key=lambda ware: not ware.is_item)
    return completions((ware.name for ware in items_first), typed)


@commands.command("recompensa", "Dá XP, moedas e itens; a de quem narra espera a staff")
async def reward(
    context: Context,
    xp: Annotated[int, Option("XP para cada um; negativo tira", bounds=ANY_AMOUNT)] = 0,
    moedas: Annotated[int, Option("Moedas para cada um; negativo tira", bounds=ANY_AMOUNT)] = 0,
    item: Annotated[
        str | None, Option("Um item, ou vários: 2 Poção, Corda x3", suggest=_wares)
    ] = None,
    quantidade: Annotated[
        int | None, Option("Quantos desse item (padrão: 1); negativo tira", bounds=ANY_AMOUNT)
    ] = None,
    quem: Annotated[
        str | None,
        Option("Os personagens (padrão: um de cada pessoa daqui)", suggest=characters.suggest),
    ] = None,
    jogador: Annotated[PersonId | None, Option("De quem é o personagem")] = None,
    descansar: Annotated[bool, Option("Recuperar também o que os combates tiraram?")] = False,
    motivo: Annotated[str, Option("Por quê; fica em cada conta")] = "",
    arquivo: Annotated[Upload | None, Option("Saldos iniciais, numa planilha (staff)")] = None,
) -> Card:
    """Pay a reward, or ask the staff for it."""
    request = context.request
    asked = Reward(
        person=context.caller.id,
        channel_id=request.channel_id,
        at=context.journal.now(),
        reason=clean_name(motivo, "O motivo", MAX_REASON) if motivo.strip() else "",
        rests=descansar,
    )
    if arquivo:
        return await _from_a_file(context, arquivo, asked)
    if quantidade is not None and (not item or not quantidade):
        raise Refusal("A quantidade vai junto com um item, e não pode ser zero.")
    async with context.database.transaction() as tx:
        table = await Table.of(context, tx)
        is_staff = await context.is_staff(tx)
    if not (is_staff or table.is_narrated_by(context.caller.id)):
        raise Refusal("Só a staff recompensa. Quem narra neste canal pode pedir a ela.")
    paid = await _recipients(context, table, quem, jogador, is_staff=is_staff)
    async with context.changing_server() as tx:
        books = await Books.of(context, tx)
        changes = _changes(xp, moedas, _things(context, books, paid, item or "", quantidade))
        if not (changes or descansar):
            raise Refusal("Diga o que cada um recebe: xp, moedas, item ou descansar.")
        asked.payments = [Payment(each.id, each.name, each.owner, changes) for each in paid]
        if table.record and any(each.is_at_the_table for each in paid):
            asked.fight_id = table.record.id
        if not jogador:
            characters.ask_about_outsiders(context, table, paid, "Pagar")
        verb = "Pagar" if is_staff else "Pedir"
        await paying.ask_if_repeated(context, tx, asked, verb)
        left_out = [] if quem or jogador else table.without_a_sheet
        notes = _notes(books, asked, left_out)
        if is_staff:
            return await _pay_now(context, tx, books, asked, notes)
        waiting = StoredReward(request.id, "waiting", asked)
        return await settling.ask_staff(context, tx, books, waiting, notes)


async def _recipients(
    context: Context, table: Table, typed: str | None, owner: Person | None, *, is_staff: bool
) -> list[Character]:
    """Return those whom the reward is for. Only staff may name somebody away from the table.

    Seeking many names among many sheets is slow, so it is done before the server is locked.
    """
    others = []
    if is_staff and (typed or owner):
        async with context.database.transaction() as tx:
            others = await characters.in_the_server(context, tx)
    find = partial(characters.rewarded, table, others, typed, owner)
    paid = await asyncio.to_thread(find) if typed or owner else find()
    if len(paid) > MAX_PAID:
        raise Refusal(f"Uma recompensa vai para até {MAX_PAID} personagens.")
    return paid


def _changes(xp: int, coins: int, things: list[Change]) -> tuple[Change, ...]:
    """Return what each character gets, without the amounts of zero."""
    given = [Change("xp", xp), Change("moedas", coins), *things]
    return tuple(each for each in given if each.amount)


async def _pay_now(
    context: Context, tx: Tx, books: Books, reward: Reward, notes: Sequence[str]
) -> Card:
    stored = StoredReward(context.request.id, "paid", reward)
    await rewards.add(tx, context.request.guild_id, stored)
    card = await paying.pay(context, tx, books, stored)
    card.body = "\n".join([card.body, *notes])
    card = await paying.tell_those_away(context, tx, books, reward, card)
    return await context.announce(tx, card, paying.undo_topic(stored.id))


def _things(
    context: Context, books: Books, paid: Sequence[Character], typed: str, count: int | None
) -> list[Change]:
    """Return a change for each thing in the typed list. `count` is the option `quantidade`."""
    held: set[str] = set()
    for each in paid:
        held.update(each.stored.account.things)
    listed = books.things_in(typed, held)
    if count is not None and (len(listed) != 1 or listed[0].amount not in (None, count)):
        raise Refusal(
            "A opção “quantidade” é para um item só, sem número. Numa lista, escreva cada "
            "quantidade junto do nome: 2 Poção, 3 Corda."
        )
    _ask_about_near_names(context, books, listed, held)
    return [Change("coisa", amount or count or 1, name) for name, amount in listed]


def _ask_about_near_names(
    context: Context, books: Books, listed: list[Counted], held: set[str]
) -> None:
    """Ask in turn about each thing that is not in the catalogue, but is like something in it."""
    answered_up_to = int(context.request.agreed.get("unlisted_item", -1))
    for place, thing in enumerate(listed):
        if place <= answered_up_to or books.ware(thing.name) or thing.name in held:
            continue
        alike = books.near(thing.name)[:MOST_GUESSES]
        if not alike:
            continue
        answers = {}
        for name in alike:
            mended = [*listed[:place], Counted(name, thing.amount), *listed[place + 1 :]]
            answers[name] = amended(context.move, item="; ".join(map(_written, mended)))
        question = f"O catálogo não tem {thing.name}. Seria {listing(alike, 'ou')}?"
        ask_first(
            context, "unlisted_item", question, f"Só “{thing.name}”", about=place, instead=answers
        )


def _written(thing: Counted) -> str:
    return thing.name if thing.amount is None else f"{thing.amount} {thing.name}"


def _notes(books: Books, reward: Reward, left_out: Sequence[str]) -> list[str]:
    """Return lines about the characters left out, and about things that the catalogue lacks."""
    notes = []
    if left_out:
        notes.append(f"-# Ficou de fora, por não ter mais ficha: {escape(listing(left_out))}.")
    if unlisted := books.unlisted(reward.payments):
        notes.append(f"-# Fora do catálogo, e por isso só um nome: {escape(listing(unlisted))}.")
    return notes


async def _from_a_file(context: Context, file: Upload, asked: Reward) -> Card:
    """Pay the opening balances in a spreadsheet. Only staff may, and the answer is private."""
    if spare := context.move.options.keys() - {"motivo"}:
        raise Refusal(f"O arquivo já diz quem recebe o quê. Tire {listing(sorted(spare))}.")
    async with context.database.transaction() as tx:
        await paying.require_staff(context, tx)
    rows, notes = await opening_balances.read(context, file)
    async with context.changing_server() as tx:
        books = await Books.of(context, tx)
        known = await characters.in_the_server(context, tx)
        asked.payments, skipped = await opening_balances.payments(tx, books, rows, known)
        asked.opens = True
        new = StoredReward(context.request.id, "paid", asked)
        await rewards.add(tx, context.request.guild_id, new)
        card = await paying.pay(context, tx, books, new)
    warnings = [f"❗ {escape(note)}" for note in skipped + notes]
    card.body = "\n".join([*warnings, card.body])
    return replace(card, title="Saldos iniciais", lead="", notify=(), private=True)
