"""/mochila: an account, and buying, giving and using from it."""

from dataclasses import replace
from typing import Annotated

from bot.commanding import lookup
from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.inquiry import Inquiry
from bot.commanding.options import Option
from bot.commanding.questions import Question, amended
from bot.commands.forms import form_for
from bot.commands.ledger import characters
from bot.commands.ledger.books import Books
from bot.commands.ledger.rewarding import table_names
from bot.commands.posts.publishing import publish
from bot.commands.suggestions import filled, matching, sheet_names
from bot.inputs.bracket_words import move
from bot.storage import fights, ledger, sheets
from bot.storage.database import Tx
from bot.storage.sheets import StoredSheet
from bot.views import accounts
from bot.views.card import MAX_CHOICES, Card, Choice, Link, Menu, Row
from bot.views.markup import bold, clip, escape, mention
from rules.accounts import MAX_BALANCE, MAX_THINGS, Account, Change, Ware
from rules.names import find_one, listing
from rules.refusal import Refusal

MOST_ENTRIES = 8
MOST_USES = 20
AFTER_THE_FIGHT = " O que se compra ou ganha de presente numa luta só vale depois dela."
commands = Commands()


async def _own(inquiry: Inquiry, tx: Tx, typed: str | None) -> StoredSheet:
    """The one named, else the caller's character in this channel, else the one in use."""
    owned = await sheets.owned(tx, inquiry.request.guild_id, inquiry.caller.id)
    if typed is None:
        here = await characters.at_the_table(
            tx, await fights.latest(tx, inquiry.request.channel_id)
        )
        if mine := [each for each in here if each.owner == inquiry.caller.id]:
            return mine[0]
        if len(with_one := [each for each in owned if each.account.entries]) == 1:
            return with_one[0]
    return lookup.sheet(owned, typed)


def _for_sale(books: Books) -> list[Ware]:
    return [ware for ware in books.wares if ware.price is not None]


async def _buyable(inquiry: Inquiry, typed: str) -> list[str]:
    async with inquiry.database.transaction() as tx:
        return matching((ware.name for ware in _for_sale(await Books.of(inquiry, tx))), typed)


async def _usable(inquiry: Inquiry, typed: str) -> list[str]:
    async with inquiry.database.transaction() as tx:
        stored = await _own(inquiry, tx, filled(inquiry, "personagem"))
    return matching(stored.account.things, typed)


async def _givable(inquiry: Inquiry, typed: str) -> list[str]:
    return [*matching(["moedas"], typed), *await _usable(inquiry, typed)]


@commands.command("mochila", "Mostra XP, moedas e itens; compra, usa ou dá")
async def backpack(
    context: Context,
    comprar: Annotated[str | None, Option("Algo do catálogo", suggest=_buyable)] = None,
    usar: Annotated[str | None, Option("Algo da mochila", suggest=_usable)] = None,
    dar: Annotated[str | None, Option("Algo da mochila, ou moedas", suggest=_givable)] = None,
    para: Annotated[
        str | None, Option("O personagem que recebe, ou em quem se usa", suggest=table_names)
    ] = None,
    quantidade: Annotated[
        int | None, Option("Quantos (padrão: 1)", bounds=(1, MAX_BALANCE))
    ] = None,
    personagem: Annotated[
        str | None, Option("Qual ficha (padrão: a que está aqui)", suggest=sheet_names)
    ] = None,
    certeza: Annotated[bool, Option("")] = False,
) -> Card:
    chosen = [name for name, v in (("comprar", comprar), ("usar", usar), ("dar", dar)) if v]
    if chosen[1:]:
        raise Refusal(f"Uma coisa de cada vez: {listing(chosen, 'ou')}.")
    if (quantidade and not chosen) or (para and not (dar or usar)):
        raise Refusal("Diga também o que fazer: dar, usar ou, sem “para”, comprar.")
    async with context.database.transaction() as tx:
        stored = await _own(context, tx, personagem)
        books = await Books.of(context, tx)
        if not chosen:
            return await _card(tx, books, stored, stored.account)
    count = quantidade or 1
    if comprar:
        return await _buy(context, books, stored, comprar, count)
    if usar:
        thing = _held(stored, usar)
        return await _use_here(context, stored, thing, count, para) or await _use_up(
            context, books, stored, thing, count, is_sure=certeza, para=para
        )
    if para:
        return await _give(context, books, stored, dar or "", count, para)
    if context.request.link and "texto" not in context.request.link.options:
        return form_for(context, "mochila", {"Dar": dar or "", "Personagem": stored.name})
    raise Refusal("Diga quem recebe, em “para”.")


def _held(stored: StoredSheet, typed: str) -> str:
    things = [Ware(name, None, False) for name in stored.account.things]
    return find_one(typed, things, f"na mochila de {stored.name} nada").name


async def _card(
    tx: Tx, books: Books, stored: StoredSheet, account: Account, lead: str = ""
) -> Card:
    lines = [clip(accounts.summary(account, books.labels, MAX_THINGS), 3500)]
    if entries := await ledger.latest(tx, stored.id, MOST_ENTRIES):
        lines += [
            "\n**Últimos lançamentos**",
            *(accounts.entry_line(e, books.labels, stored.owner) for e in entries),
        ]
    else:
        lines.append("-# XP, moedas e itens chegam por `/recompensa`.")
    rows = _menus(books, stored, account)
    return Card("\n".join(lines), f"Mochila de {stored.name}", lead, rows=rows, private=True)


def _menus(books: Books, stored: StoredSheet, account: Account) -> list[Row]:
    """What does not fit in one is still found by typing."""

    def menu(label: str, option: str, choices: list[Choice]) -> list[Row]:
        link = Link("mochila", {"personagem": f"#{stored.id}", option: ""})
        more = f" (os {MAX_CHOICES} primeiros)" if choices[MAX_CHOICES:] else ""
        return [Menu(label + more, link, choices[:MAX_CHOICES])] if choices else []

    def price(ware: Ware) -> str:
        return accounts.amount_of(Change("moedas", ware.price or 0), books.labels)

    wares = sorted(_for_sale(books), key=lambda w: ((w.price or 0) > account.coins, not w.is_spent))
    held = [Choice.of(name, name, hint=f"tem {count}") for name, count in account.things.items()]
    coins = [Choice.of(books.labels["moedas"].capitalize(), "moedas")] if account.coins else []
    return [
        *menu("Comprar…", "comprar", [Choice.of(w.name, w.name, hint=price(w)) for w in wares]),
        *menu("Usar…", "usar", held),
        *menu("Dar…", "dar", coins + held),
    ]


async def _change(
    context: Context,
    tx: Tx,
    books: Books,
    stored: StoredSheet,
    how: ledger.How,
    *changes: Change,
    reason: str = "",
) -> Account:
    await ledger.tell_open_fights(tx, context.request.guild_id)
    if not await sheets.for_update(tx, [stored.id]):
        raise Refusal(f"A ficha de {stored.name} foi apagada. Nada mudou.")
    by = context.stamp._replace(how=how)
    return await books.enter(tx, stored.id, stored.name, changes, by, reason)


async def _buy(context: Context, books: Books, stored: StoredSheet, typed: str, count: int) -> Card:
    if (unpriced := books.ware(typed)) and unpriced.price is None:
        raise Refusal(f"{unpriced.name} não tem preço, então não está à venda.")
    ware = find_one(typed, _for_sale(books), "à venda nada")
    cost = Change("moedas", (ware.price or 0) * count)
    bought = Change("coisa", count, ware.name)
    async with context.changing_server() as tx:
        account = await _change(
            context, tx, books, stored, "compra", -cost, bought, reason=ware.name
        )
        what, price = (escape(accounts.amount_of(each, books.labels)) for each in (bought, cost))
        lead = f"🛒 Comprou {what}, por {price}."
        lead += AFTER_THE_FIGHT * await _is_fighting(context, tx, stored)
        card = await _card(tx, books, stored, account, lead)
    return _in_its_place(context, card)


def _in_its_place(context: Context, card: Card) -> Card:
    return replace(card, replaces=context.request.link is not None)


async def _is_fighting(context: Context, tx: Tx, stored: StoredSheet) -> bool:
    played = await fights.played_by(tx, context.request.guild_id, stored.owner)
    return any(c.sheet_id == stored.id for r in played if r.fight.round for c in r.fight.present)


async def _give(
    context: Context, books: Books, giver: StoredSheet, typed: str, count: int, para: str
) -> Card:
    if typed.strip().lower() in ("xp", books.labels["xp"].lower()):
        raise Refusal("XP não se dá: só moedas e o que está na mochila.")
    is_coins = books.means_coins(typed) and not giver.account.count(typed)
    gift = Change("moedas", count) if is_coins else Change("coisa", count, _held(giver, typed))
    async with context.changing_server() as tx:
        here = await characters.at_the_table(
            tx, await fights.latest(tx, context.request.channel_id)
        )
        taker = characters.recipient(here, await characters.in_the_server(context, tx), para)
        if taker.id == giver.id:
            raise Refusal(f"Isso já é de {giver.name}. Em “para” vai outro personagem.")
        await _change(context, tx, books, giver, "presente", -gift, reason=f"para {taker.name}")
        await _change(context, tx, books, taker, "presente", gift, reason=f"de {giver.name}")
        waits = not is_coins and await _is_fighting(context, tx, taker)
    what = escape(accounts.amount_of(gift, books.labels))
    lead = f"🤲 {bold(giver.name)} dá {what} a {bold(taker.name)} ({mention(taker.owner)})."
    return Card(
        lead=lead + AFTER_THE_FIGHT * waits, notify=[taker.owner] * (taker.owner != giver.owner)
    )


async def _use_here(
    context: Context, stored: StoredSheet, thing: str, count: int, para: str | None
) -> Card | None:
    """As `[usar …]`, where the character is in the channel's open scene or fight."""
    record = await context.find_fight()
    present = record.fight.present if record and not record.fight.closed else []
    if not (found := [c for c in present if c.sheet_id == stored.id]):
        return None
    if count > MOST_USES:
        raise Refusal(f"Numa cena ou num combate, use até {MOST_USES} de cada vez.")
    uses = [move("usar", como=f"#{found[0].id}", poder=thing, alvo=para)] * count
    async with context.writing() as writer:
        return await publish(context, writer, "", picked=uses)


async def _use_up(
    context: Context,
    books: Books,
    stored: StoredSheet,
    thing: str,
    count: int,
    *,
    is_sure: bool,
    para: str | None,
) -> Card:
    if para:
        raise Refusal("Só numa cena ou num combate dá para usar algo em alguém. Aqui, use “dar”.")
    if (ware := books.ware(thing)) and not (ware.is_spent or is_sure):
        raise Question(
            f"{thing} não se gasta com o uso, e já vale em toda cena e combate. Quer jogar fora?",
            {"Jogar fora": amended(context.move, certeza=True)},
        )
    spent = Change("coisa", count, thing)
    async with context.changing_server() as tx:
        account = await _change(context, tx, books, stored, "uso", -spent)
        what = escape(accounts.amount_of(spent, books.labels))
        lead = f"🧪 Gastou {what}. Fora de uma cena ou de um combate, isso não muda a ficha."
        return _in_its_place(context, await _card(tx, books, stored, account, lead))
