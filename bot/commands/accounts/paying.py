"""This module pays a reward or takes it back, and writes its cards.

`rewarding`, `settling` and `grading` call it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.commands.accounts import new_points
from bot.commands.books import Books, new_doubt
from bot.dispatch.context import Context
from bot.dispatch.questions import ask_first
from bot.storage import ledger, rewards, sheets, whereabouts
from bot.storage.database import Tx
from bot.storage.documents import Payment, Reward
from bot.storage.rewards import StoredReward
from bot.storage.sheet_changes import PAID_REST
from bot.storage.sheets import StoredSheet
from bot.views import accounts
from bot.views.card import Button, Card, Link
from bot.views.markup import bold, clip, escape, mention
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from rules.table.accounts import Account
from rules.table.rests import ONLY_STAFF_REVIVE
from rules.text.folding import fold
from rules.text.lists import listing

MOST_PINGED = 50
ROOM = 5000  # A card's body is cut at this many characters.
A_DAY = 24 * 3600
BACKPACK = Button("Mochila", Link("mochila"), "notice")


def undo_topic(reward_id: str) -> str:
    """Return the topic of the cards that offer to undo this reward."""
    return f"{reward_id} paga"


async def require_staff(context: Context, tx: Tx) -> None:
    if not await context.is_staff(tx):
        raise Refusal("Só a staff faz isso: quem tem o cargo de narração ou gerencia o servidor.")


async def ask_if_repeated(context: Context, tx: Tx, reward: Reward, verb: str) -> None:
    """Ask before giving anybody what they already got in this scene, or in the last day.

    A yes is about those very payments, so that one made meanwhile is asked about too.
    """
    since = context.journal.now() - A_DAY
    wanted = {payment.sheet_id: payment for payment in reward.payments if payment.changes}
    totals = {sheet_id: _totals(payment) for sheet_id, payment in wanted.items()}
    names = []
    repeated = []
    for earlier in await rewards.paid_lately(tx, context.request.guild_id, reward.fight_id, since):
        for paid in earlier.payments:
            again = wanted.get(paid.sheet_id)
            if again and totals[again.sheet_id] == _totals(paid):
                names.append(again.name)
                repeated.append(f"{again.sheet_id} {earlier.at}")
    if not names:
        return
    who = list(dict.fromkeys(names))
    got = "já receberam" if len(who) > 1 else "já recebeu"
    yes = f"{verb} de novo"
    question = f"{listing(who)} {got} uma recompensa igual, nesta missão ou no último dia. {yes}?"
    ask_first(context, "repeated_reward", question, yes, about=", ".join(sorted(repeated)))


def _totals(payment: Payment) -> Counter[tuple[str, str]]:
    """Return the payment's sum of XP, of coins and of each thing, so that two can be compared."""
    totals = Counter[tuple[str, str]]()
    for change in payment.changes:
        totals[change.kind, fold(change.thing)] += change.amount
    return totals


async def pay(context: Context, tx: Tx, books: Books, stored: StoredReward) -> Card:
    """Make the reward's entries, for everybody or for nobody, and return its card."""
    reward = stored.reward
    how: ledger.How = "saldo inicial" if reward.opens else "recompensa"
    gains = await _enter(context, tx, books, reward, "atividade" if reward.activity else how)
    await rewards.note_gains(tx, stored, gains)
    points = await new_points.lines(context, tx, books, reward.payments)
    evolve = [new_points.button(stored.id)] if points and not reward.opens else []
    lines = [*accounts.payments(reward, books.labels), *gains, *points]
    if reward.rests:
        lines += await _late_rests(context, tx, reward)
        lines += await _rests_of_the_dead(context, tx, reward)
    owners = list(dict.fromkeys(each.owner for each in reward.payments))[:MOST_PINGED]
    undo = Button("Desfazer", Link("recompensa desfazer", {"pedido": stored.id}))
    return Card(
        clip("\n".join(lines), ROOM),
        "Recompensa",
        f"🎁 {' '.join(map(mention, owners))}: {escape(context.caller.name)} pagou uma recompensa.",
        owners,
        rows=[[*evolve, BACKPACK, undo]],
        tone="good",
    )


def taken_back(reward: Reward) -> Reward:
    """Return the reward that undoes this one. Its rest stays, or somebody in a scene could fall."""
    payments = []
    for payment in reward.payments:
        if payment.changes:
            payments.append(replace(payment, changes=tuple(-each for each in payment.changes)))
    activity = reward.activity and replace(reward.activity, rest=None)
    return replace(reward, payments=payments, rests=False, activity=activity)


async def take_back(context: Context, tx: Tx, books: Books, reward: Reward) -> Card:
    """Make the entries that undo the reward, for everybody or for nobody, and return the card."""
    opposite = taken_back(reward)
    lines = accounts.payments(opposite, books.labels)
    lines += await _enter(context, tx, books, opposite, "desfeita")
    if reward.rests:
        lines.append("-# O descanso fica.")
    lead = f"↩️ {escape(context.caller.name)} desfez a recompensa."
    return Card(clip("\n".join(lines), ROOM), "Recompensa desfeita", lead, private=reward.opens)


async def _enter(
    context: Context, tx: Tx, books: Books, reward: Reward, how: ledger.How
) -> list[str]:
    """Make the entries, and return a line for each character whose sheet they change.

    A reward is undone on a deleted sheet's account too, since that sheet may come back.
    """
    ids = [payment.sheet_id for payment in reward.payments]
    found = {each.id: each for each in await sheets.for_update(tx, ids)}
    forms = context.registry.forms.under(books.houses)
    by = context.stamp._replace(how=how)
    batch = await ledger.Batch.of(tx, ids, found.values())
    lines = []
    for payment in reward.payments:
        stored = found.get(payment.sheet_id)
        if stored is None and how != "desfeita":
            raise Refusal(f"A ficha de {payment.name} foi apagada. Nada mudou.")
        if stored is None and not await ledger.latest(tx, payment.sheet_id, most=1):
            continue  # Its account is gone for good.
        account = books.add(
            batch,
            payment.sheet_id,
            payment.name,
            payment.changes,
            by,
            reward.activity.title if reward.activity else reward.reason,
            rests=reward.rests,
        )
        if stored is None or not stored.is_readable:
            continue
        if reward.rests:
            await sheets.change_both_versions(
                tx, stored, SYSTEMS[stored.system].wounds.rested, by._replace(how=PAID_REST)
            )
        form = forms[stored.system]
        before, after = _before_and_after(stored, account)
        if gains := form.gains(before, after):
            lines.append(_line_about(payment, gains))
        takes = any(each.amount < 0 for each in payment.changes)
        if takes and new_doubt(form, before, after):  # The card is public, so it gives no cause.
            name = bold(payment.name)
            lines.append(f"❗ A ficha de {name} deixou de cumprir as regras. Veja em `/ficha ver`.")
    await batch.save(tx)
    return lines


def _line_about(payment: Payment, gains: Sequence[str]) -> str:
    """Return the line that tells what a payment changed on its character's sheet."""
    amounts = {each.kind: each.amount for each in payment.changes}
    is_a_loss = (amounts.get("xp") or amounts.get("moedas", 0)) < 0  # Levels follow XP first.
    arrow = "⬇️" if is_a_loss else "⬆️"
    return f"{arrow} {bold(payment.name)}: {listing(gains, most=4)}."


def _before_and_after(stored: StoredSheet, account: Account) -> tuple[object, object]:
    """Return the sheet twice: with the account it had, and with this new one.

    It is the last approved version if there is one, since that is the one that fights use.
    """
    sheet = (stored.approved or stored).sheet
    inventory = SYSTEMS[stored.system].inventory
    return inventory.with_account(sheet, stored.account), inventory.with_account(sheet, account)


async def _late_rests(context: Context, tx: Tx, reward: Reward) -> list[str]:
    """Return a line about the characters whose rest waits for the end of a fight."""
    fighting = []
    for payment in reward.payments:
        places = await whereabouts.of_character(tx, context.request.guild_id, payment.sheet_id)
        if any(place.under_way for place in places):
            fighting.append(bold(payment.name))
    if not fighting:
        return []
    return [
        f"-# No combate em andamento de {listing(fighting)}, o descanso vale no fim, e só para o "
        "que já estava perdido."
    ]


async def _rests_of_the_dead(context: Context, tx: Tx, reward: Reward) -> list[str]:
    """Return a line for each character whom the rest cannot help, on its sheet or in this scene."""
    ids = [payment.sheet_id for payment in reward.payments]
    advice = {}
    record = await context.fight_to_read(tx)
    if record and not record.fight.closed:
        for combatant in record.fight.present:
            if record.system.wounds.is_dead(combatant):
                advice[combatant.sheet_id] = "Aqui, quem narra traz de volta com /combate ajustar."
    for stored in await sheets.by_ids(tx, ids):
        if stored.is_readable and SYSTEMS[stored.system].wounds.is_dead(stored.sheet):
            advice[stored.id] = ONLY_STAFF_REVIVE
    return [
        f"🪦 {bold(payment.name)} morreu, e descansar não muda isso. {advice[payment.sheet_id]}"
        for payment in reward.payments
        if payment.sheet_id in advice
    ]


async def tell_those_away(
    context: Context, tx: Tx, books: Books, reward: Reward, card: Card
) -> Card:
    """Tell each person who may not read this channel of their own part, where they last played.

    It returns the card for this channel, which no longer pings them.
    """
    by_owner: dict[str, list[Payment]] = {}
    for payment in reward.payments:
        by_owner.setdefault(payment.owner, []).append(payment)
    told = set()
    for owner, channel_id in (await context.channels_to_reach(tx, by_owner)).items():
        payments = by_owner[owner]
        if channel_id != context.request.channel_id:
            lines = accounts.payments(replace(reward, payments=payments), books.labels)
            points = await new_points.lines(context, tx, books, payments)
            buttons = [*new_points.button_on(card), BACKPACK] if points else [BACKPACK]
            body = clip("\n".join([*lines, *points]), ROOM)
            lead = f"🎁 {mention(owner)}, {escape(context.caller.name)} mexeu na sua conta."
            theirs = Card(body, card.title, lead, [owner], [buttons])
            await context.tell(tx, channel_id, theirs)
            told.add(owner)
    return replace(card, notify=[owner for owner in card.notify if owner not in told])
