"""/recompensa: staff pay at once, and a narrator's reward waits for them."""

from dataclasses import replace
from typing import Annotated

from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.inquiry import Inquiry
from bot.commanding.options import Option
from bot.commanding.questions import Question, amended
from bot.commanding.request import PersonId, Upload
from bot.commands.ledger import characters, opening_balances
from bot.commands.ledger.books import Books
from bot.commands.suggestions import matching
from bot.storage import fights, ledger, rewards, sheets
from bot.storage.database import Tx
from bot.storage.documents import Payment, Reward
from bot.storage.rewards import StoredReward
from bot.storage.sheets import StoredSheet
from bot.views import accounts
from bot.views.card import Button, Card, Link, Row
from bot.views.markup import bold, clip, escape, mention
from rules.accounts import MAX_BALANCE, Account, Change
from rules.names import clean_name, listing
from rules.refusal import Refusal
from rules.systems import SYSTEMS

MAX_WAITING = 100
MAX_PAID = 50
MAX_REASON = 200
MOST_PINGED = 50
ROOM = 5000
ANY_AMOUNT = (-MAX_BALANCE, MAX_BALANCE)
ALREADY = {"paid": "já foi paga", "refused": "foi recusada", "undone": "já foi desfeita"}
PAID_BEFORE = "❗ Uma recompensa igual já tinha sido paga nesta missão.\n"
RewardId = Annotated[str, Option("")]
commands = Commands()


async def _wares(inquiry: Inquiry, typed: str) -> list[str]:
    async with inquiry.database.transaction() as tx:
        wares = (await Books.of(inquiry, tx)).wares
    return matching((w.name for w in sorted(wares, key=lambda w: not w.is_spent)), typed)


async def table_names(inquiry: Inquiry, typed: str) -> list[str]:
    async with inquiry.database.transaction() as tx:
        here = await characters.at_the_table(
            tx, await fights.latest(tx, inquiry.request.channel_id)
        )
    return matching((each.name for each in here), typed)


@commands.command("recompensa", "Dá XP, moedas e itens; a de quem narra espera a staff")
async def reward(
    context: Context,
    xp: Annotated[int, Option("XP para cada um; negativo tira", bounds=ANY_AMOUNT)] = 0,
    moedas: Annotated[int, Option("Moedas para cada um; negativo tira", bounds=ANY_AMOUNT)] = 0,
    item: Annotated[str | None, Option("Um item, do catálogo ou não", suggest=_wares)] = None,
    quantidade: Annotated[
        int | None, Option("Quantos desse item (padrão: 1); negativo tira", bounds=ANY_AMOUNT)
    ] = None,
    quem: Annotated[
        str | None, Option("Os personagens (padrão: um de cada pessoa daqui)", suggest=table_names)
    ] = None,
    jogador: Annotated[PersonId | None, Option("De quem é o personagem")] = None,
    descansar: Annotated[bool, Option("Recuperar também o que os combates tiraram?")] = False,
    motivo: Annotated[str, Option("Por quê; fica em cada conta")] = "",
    arquivo: Annotated[Upload | None, Option("Saldos iniciais, numa planilha (staff)")] = None,
    livre: Annotated[bool, Option("")] = False,
) -> Card:
    """With `livre`, an item is only a name, though it is like one in the catalogue."""
    reason = clean_name(motivo, "O motivo", MAX_REASON) if motivo.strip() else ""
    request = context.request
    asked = Reward(person=context.caller.id, channel_id=request.channel_id, at=context.stamp.at)
    asked = replace(asked, reason=reason, rests=descansar)
    if arquivo:
        return await _from_a_file(context, arquivo, asked)
    if quantidade is not None and (not item or not quantidade):
        raise Refusal("A quantidade vai junto com um item, e não pode ser zero.")
    if not (xp or moedas or item or descansar):
        raise Refusal("Diga o que cada um recebe: xp, moedas, item ou descansar.")
    async with context.changing_server() as tx:
        record = await fights.latest(tx, request.channel_id)
        staff = await context.is_staff(tx)
        if not (staff or (record and context.caller.id in record.fight.narrators)):
            raise Refusal("Só a staff recompensa. Quem narra neste canal pode pedir a ela.")
        books = await Books.of(context, tx)
        here = await characters.at_the_table(tx, record)
        others = await characters.in_the_server(context, tx) if staff and (quem or jogador) else []
        paid = characters.rewarded(here, others, quem, jogador)
        if len(paid) > MAX_PAID:
            raise Refusal(f"Uma recompensa vai para até {MAX_PAID} personagens.")
        given = [Change("xp", xp), Change("moedas", moedas)]
        if item:
            given.append(Change("coisa", quantidade or 1, _thing(context, books, item, livre)))
        changes = tuple(each for each in given if each.amount)
        asked.payments = [Payment(each.id, each.name, each.owner, changes) for each in paid]
        if record and any(each in here for each in paid):
            asked.fight_id = record.id
        earlier = await rewards.paid_for(tx, request.guild_id, record.id) if record else []
        new = StoredReward(request.id, "waiting", asked)
        repeats = any(each.payments == asked.payments for each in earlier)
        card = await (_pay if staff else _ask_staff)(context, tx, books, new, PAID_BEFORE * repeats)
        await rewards.add(tx, request.guild_id, new._replace(state="paid" if staff else "waiting"))
    if gone := [] if quem or jogador else characters.without_a_sheet(record, here):
        card.body += f"\n-# Ficou de fora, por não ter mais ficha: {escape(listing(gone))}."
    if item and not books.ware(changes[-1].thing):
        card.body += f"\n-# {escape(changes[-1].thing)} não está no catálogo: é só um nome."
    return card


def _thing(context: Context, books: Books, typed: str, is_meant: bool) -> str:
    name = books.thing_named(typed)
    if not (is_meant or books.ware(name)) and (alike := books.alike(name)[:4]):
        answers = {each: amended(context.move, item=each) for each in alike}
        answers[f"Só “{name}”"] = amended(context.move, livre=True)
        raise Question(f"O catálogo não tem {name}. Seria {listing(alike, 'ou')}?", answers)
    return name


async def _from_a_file(context: Context, file: Upload, asked: Reward) -> Card:
    if spare := context.move.options.keys() - {"motivo"}:
        raise Refusal(f"O arquivo já diz quem recebe o quê. Tire {listing(sorted(spare))}.")
    async with context.database.transaction() as tx:
        await _require_staff(context, tx)
    rows, notes = await opening_balances.read(context, file)
    async with context.changing_server() as tx:
        books = await Books.of(context, tx)
        known = await characters.in_the_server(context, tx)
        asked.payments, skipped = opening_balances.payments(books, rows, known)
        asked.opens = True
        new = StoredReward(context.request.id, "paid", asked)
        card = await _pay(context, tx, books, new)
        await rewards.add(tx, context.request.guild_id, new)
    card.body = "\n".join([*(f"❗ {escape(note)}" for note in [*skipped, *notes]), card.body])
    return replace(card, title="Saldos iniciais", lead="", notify=(), private=True)


async def _require_staff(context: Context, tx: Tx) -> None:
    if not await context.is_staff(tx):
        raise Refusal("Só a staff faz isso: quem tem o cargo de narração ou gerencia o servidor.")


def waiting_buttons(reward_id: str, which: str = "") -> Row:
    link = {"pedido": reward_id}
    return [
        Button(f"Aprovar {which}".strip(), Link("recompensa aprovar", link), "good"),
        Button(f"Recusar {which}".strip(), Link("recompensa recusar", link)),
    ]


async def _ask_staff(
    context: Context, tx: Tx, books: Books, asked: StoredReward, note: str
) -> Card:
    if len(await rewards.waiting(tx, context.request.guild_id)) >= MAX_WAITING:
        raise Refusal(f"Já há {MAX_WAITING} recompensas esperando a staff, que é o limite.")
    card = Card(
        note + "\n".join(accounts.payments(asked.reward, books.labels)),
        "Recompensa à espera da staff",
        f"⏳ {mention(context.caller.id)} pede esta recompensa em <#{asked.reward.channel_id}>.",
        rows=[waiting_buttons(asked.id)],
        tone="notice",
    )
    await context.tell_staff(tx, card)
    return card


async def _enter(
    context: Context, tx: Tx, books: Books, reward: Reward, how: ledger.How
) -> list[str]:
    """All or nothing. Returns a line for each character whose sheet comes to something else."""
    await ledger.tell_open_fights(tx, context.request.guild_id)
    found = {s.id: s for s in await sheets.for_update(tx, [p.sheet_id for p in reward.payments])}
    forms = context.registry.forms.under(await context.houses(tx))
    by = context.stamp._replace(how=how)
    undoes = how == "desfeita"
    rests = reward.rests and not undoes
    lines = []
    for payment in reward.payments:
        if (stored := found.get(payment.sheet_id)) is None:
            raise Refusal(f"A ficha de {payment.name} foi apagada. Nada mudou.")
        changes = [-each for each in payment.changes] if undoes else payment.changes
        after = await books.enter(tx, stored.id, stored.name, changes, by, reward.reason, rests)
        if rests and stored.is_readable:
            await sheets.mark(tx, stored, SYSTEMS[stored.system].rested, context.stamp)
        if gains := stored.is_readable and forms[stored.system].gains(*_both(stored, after)):
            lines.append(f"{'⬇️' if undoes else '⬆️'} {bold(stored.name)}: {listing(gains, most=4)}.")
    return lines


def _both(stored: StoredSheet, after: Account) -> tuple[object, object]:
    """Returns the sheet that fights take, before and after."""
    sheet = (stored.approved or stored).sheet
    system = SYSTEMS[stored.system]
    return system.with_account(sheet, stored.account), system.with_account(sheet, after)


async def _pay(
    context: Context, tx: Tx, books: Books, stored: StoredReward, note: str = ""
) -> Card:
    reward = stored.reward
    gains = await _enter(
        context, tx, books, reward, "saldo inicial" if reward.opens else "recompensa"
    )
    owners = list(dict.fromkeys(each.owner for each in reward.payments))[:MOST_PINGED]
    return Card(
        clip(note + "\n".join([*accounts.payments(reward, books.labels), *gains]), ROOM),
        "Recompensa",
        f"🎁 {' '.join(map(mention, owners))}: {escape(context.caller.name)} pagou uma recompensa.",
        owners,
        rows=[
            [
                Button("Mochila", Link("mochila"), "notice"),
                Button("Desfazer", Link("recompensa desfazer", {"pedido": stored.id})),
            ]
        ],
        tone="good",
    )


async def _in_state(context: Context, tx: Tx, reward_id: str, state: rewards.State) -> StoredReward:
    found = await rewards.by_id(tx, context.request.guild_id, reward_id)
    if found is None or found.state != state:
        raise Refusal(f"Essa recompensa {ALREADY.get(found.state if found else '', 'não existe')}.")
    return found


async def _also_where_asked(context: Context, tx: Tx, reward: Reward, card: Card) -> Card:
    """The button may have been pressed in the staff's channel, or in /pendencias."""
    if reward.channel_id == context.request.channel_id:
        return card
    await context.tell(tx, reward.channel_id, card)
    return replace(card, notify=())


@commands.command("recompensa aprovar", "", typed=False)
async def approve(context: Context, pedido: RewardId) -> Card:
    async with context.changing_server() as tx:
        await _require_staff(context, tx)
        asked = await _in_state(context, tx, pedido, "waiting")
        card = await _pay(context, tx, await Books.of(context, tx), asked)
        await rewards.set_state(tx, pedido, "paid")
        return await _also_where_asked(context, tx, asked.reward, card)


@commands.command("recompensa recusar", "", typed=False)
async def refuse(context: Context, pedido: RewardId) -> Card:
    """Whoever asked for it may also withdraw it."""
    async with context.changing_server() as tx:
        reward = (await _in_state(context, tx, pedido, "waiting")).reward
        if reward.person != context.caller.id:
            await _require_staff(context, tx)
        await rewards.set_state(tx, pedido, "refused")
        lead = f"🚫 {mention(reward.person)}, a recompensa pedida não será paga."
        told = "\n".join(accounts.payments(reward, (await Books.of(context, tx)).labels))
        card = Card(told, f"Recusada por {context.caller.name}", lead, [reward.person])
        return await _also_where_asked(context, tx, reward, card)


@commands.command("recompensa desfazer", "", typed=False)
async def undo(context: Context, pedido: RewardId) -> Card:
    async with context.changing_server() as tx:
        await _require_staff(context, tx)
        reward = (await _in_state(context, tx, pedido, "paid")).reward
        books = await Books.of(context, tx)
        losses = await _enter(context, tx, books, reward, "desfeita")
        await rewards.set_state(tx, pedido, "undone")
        taken = [replace(p, changes=tuple(-each for each in p.changes)) for p in reward.payments]
        taken = [each for each in taken if each.changes]
        lines = accounts.payments(replace(reward, payments=taken, rests=False), books.labels)
        lines += [*losses, *["-# O descanso fica."] * reward.rests]
        lead = f"↩️ {escape(context.caller.name)} desfez a recompensa."
        card = Card(clip("\n".join(lines), ROOM), "Recompensa desfeita", lead, private=reward.opens)
        return card if reward.opens else await _also_where_asked(context, tx, reward, card)
